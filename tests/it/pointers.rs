//! KHR_animation_pointer. Each animated file is compared with one that has the values of that moment written in it.

use glam::DVec3;
use serde_json::{Value, json};

use crate::support::{Camera, Gltf, Lab, Tolerance, With};

const TRANSFORM: &str = "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform";
const LIGHT: &str = "/extensions/KHR_lights_punctual/lights/0";
const VISIBLE: &str = "/extensions/KHR_node_visibility/visible";

/// Node 0 is a square, 1 a spot light and 2 a camera.
fn model() -> Gltf {
    let mut gltf = Gltf::default();
    let texture = gltf.texture(4, json!({}), |x, y| [60 * x as u8, 60 * y as u8, 200, 255]);
    let transform = json!({"KHR_texture_transform": {"offset": [0, 0], "rotation": 0.3, "scale": [1, 2]}});
    let material = json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": [1, 1, 1, 1], "roughnessFactor": 0.5, "metallicFactor": 0,
            "baseColorTexture": {"index": texture, "extensions": transform},
        },
        "emissiveFactor": [0.1, 0.1, 0.1],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 0.5}},
    });
    let shown = json!({"KHR_node_visibility": {"visible": true}});
    gltf.show_square(material, json!({"translation": [0, 0, 0], "extensions": shown}));
    let spot = json!({"type": "spot", "color": [1, 1, 1], "intensity": 5, "spot": {"outerConeAngle": 0.6}});
    gltf.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [spot]}});
    let lamp = json!({"KHR_lights_punctual": {"light": 0}, "KHR_node_visibility": {"visible": true}});
    gltf.add("nodes", json!({"translation": [0, 0, 2], "extensions": lamp}));
    let camera = gltf.add("cameras", json!({"type": "perspective", "perspective": {"yfov": 0.8, "znear": 0.1}}));
    gltf.add("nodes", json!({"translation": [0, 0, 3], "camera": camera}));
    gltf
}

fn own_view() -> Lab {
    Lab::new(Camera::front(3.0).sized(32, 32))
}

/// A quarter of the way, each pointer has a value that `twin` gets.
fn add<const N: usize>((animated, twin): &mut (Gltf, Gltf), pointer: &str, [from, to]: [[f32; N]; 2]) {
    animated.point(pointer, [from, to]);
    let value = Vec::from_iter((0..N).map(|it| from[it] + 0.25 * (to[it] - from[it])));
    *twin.json.pointer_mut(pointer).unwrap() = if N == 1 { json!(value[0]) } else { json!(value) };
}

#[test]
fn pointers_move_nodes_materials_texture_transforms_lights_and_cameras_all_at_once() {
    let pair = &mut (model(), model());
    add(pair, "/nodes/0/translation", [[0.0; 3], [0.8, 0.0, 0.0]]);
    add(pair, "/materials/0/pbrMetallicRoughness/baseColorFactor", [[1.0; 4], [0.0, 1.0, 0.2, 1.0]]);
    add(pair, "/materials/0/pbrMetallicRoughness/roughnessFactor", [[0.2], [1.0]]);
    add(pair, "/materials/0/emissiveFactor", [[0.0; 3], [0.4, 0.0, 0.8]]);
    add(pair, "/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", [[1.0], [5.0]]);
    add(pair, &format!("{TRANSFORM}/offset"), [[0.0; 2], [1.0, 0.5]]);
    add(pair, &format!("{TRANSFORM}/rotation"), [[0.0], [4.0]]);
    add(pair, &format!("{LIGHT}/color"), [[1.0; 3], [1.0, 0.0, 0.0]]);
    add(pair, &format!("{LIGHT}/intensity"), [[0.0], [40.0]]);
    add(pair, &format!("{LIGHT}/spot/outerConeAngle"), [[0.3], [0.7]]);
    add(pair, "/cameras/0/perspective/yfov", [[0.4], [1.2]]);
    let (lab, scene) = (&mut own_view(), &mut pair.0.open());
    let (expected, at_rest) =
        (lab.render_own_view(&mut pair.1.open(), 0.0), lab.render_own_view(&mut model().open(), 0.0));
    assert!(expected.sum().distance(at_rest.sum()) > 10.0);
    lab.render_own_view(scene.with("animation", "all").with("animation.fade", 0), 1.5);
    lab.render_own_view(scene, 0.5).assert_matches(Tolerance::relative(0.02), |at| Some(expected.at(at)));
    lab.render_own_view(scene.with("animation", "none"), 0.5)
        .assert_matches(Tolerance::HALF_FLOAT, |at| Some(at_rest.at(at)));
}

#[test]
fn a_clip_shows_what_is_hidden_at_rest_and_hides_a_light() {
    let lab = &mut own_view();
    for node in [0, 1] {
        let (mut animated, mut hidden, pointer) = (model(), model(), format!("/nodes/{node}{VISIBLE}"));
        for gltf in [&mut animated, &mut hidden] {
            *gltf.json.pointer_mut(&pointer).unwrap() = Value::Bool(false);
        }
        let clip = animated.point(&pointer, [[0.0], [1.0]]);
        let (times, values) = (animated.floats(&[[0.0], [1.0], [2.0]]), animated.shorts(&[[0], [1], [1]]));
        let sampler = json!({"input": times, "output": values, "interpolation": "STEP"});
        animated.json["animations"][clip]["samplers"][0] = sampler;
        let scene = &mut animated.open();
        for (time, twin) in [(0.5, hidden), (1.5, model())] {
            let expected = lab.render_own_view(&mut twin.open(), 0.0);
            assert_eq!(expected.sum() == DVec3::ZERO, (node, time) == (0, 0.5));
            lab.render_own_view(scene, time).assert_matches(Tolerance::HALF_FLOAT, |at| Some(expected.at(at)));
        }
    }
}
