//! Live, nothing stays behind on a wall whose own contrast would let it hide from the clamp.

use ashlight::Scene;
use glam::{DVec3, IVec2, UVec2};
use serde_json::{Value, json};

use super::play;
use crate::support::{Camera, Gltf, Image, Lab, With, pixels, scene};

const FRAMES: u32 = 24;

/// In 8-bit steps.
const UNSEEN: f64 = 14.0;

fn before_a_wall(entities: &str) -> Scene {
    let mut gltf = Gltf::default();
    let stripes =
        gltf.texture(4, json!({}), |x, _| [[60, 140, 220, 140][x as usize], 110, [200, 120, 40, 120][x as usize], 255]);
    let mut material = Gltf::unlit([1.0; 4]);
    material["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": stripes});
    let mut square = gltf.square();
    square["attributes"]["TEXCOORD_0"] = gltf.floats(&Gltf::square_uvs().map(|[u, v]| [16.0 * u, v])).into();
    gltf.show(square, material, json!({"translation": [0, 0, -1], "scale": [3, 3, 3]}));
    let wall = gltf.save();
    let mut scene = scene(&format!(
        r#"materials: {{
            "solid": (unlit: true, color: (0.3, 0.17, 0.2)), "veil": (unlit: true, color: (0.6, 0.1, 0.1), alpha: 0.35),
            "thick": (unlit: true, color: (0.6, 0.1, 0.1), alpha: 0.7),
        }}, entities: [(model: File({:?})), {entities}]"#,
        wall.path()
    ));
    scene.with("aa", "taa");
    scene
}

/// Where the thing has been, but not within a pixel of where it is in the last `grace` frames, the wall is as if alone.
#[track_caller]
fn assert_no_trail(entities: &str, grace: u32) {
    let lab = &mut Lab::new(Camera::front(3.0).sized(96, 54));
    let (scene, wall) = (&mut before_a_wall(entities), &mut before_a_wall(""));
    let bare = play(lab, wall.with("settle", 4), 0..1);
    let changes = |image: &Image, at: UVec2| (image.at(at) - bare.at(at)).abs().max_element();
    let settled =
        Vec::from_iter((FRAMES - 10..FRAMES).map(|frame| play(lab, scene.with("settle", 4), frame..frame + 1)));
    let (earlier, recent) = settled.split_at(settled.len() - grace as usize);
    let is_clear = |pixel: UVec2| {
        let around =
            pixels(UVec2::splat(3)).map(|step| (pixel + step).saturating_add_signed(IVec2::NEG_ONE).min(bare.size - 1));
        around.into_iter().all(|at| recent.iter().all(|image| changes(image, at) < 1.0))
    };
    let left = Vec::from_iter(
        pixels(bare.size).filter(|&at| is_clear(at) && earlier.iter().any(|it| changes(it, at) > UNSEEN)),
    );
    let (live, bare) = (play(lab, scene.with("settle", 0), 0..FRAMES), play(lab, wall.with("settle", "auto"), 0..1));
    let errors = Vec::from_iter(left.iter().map(|&at| (live.at(at) - bare.at(at)).abs().max_element()));
    let worst = errors.iter().copied().fold(0.0, f64::max);
    println!("{} pixels, worst {worst}, mean {:.1}", left.len(), errors.iter().sum::<f64>() / errors.len() as f64);
    assert!(left.len() > 20 && worst < UNSEEN, "{worst} among {} pixels, with {entities}", left.len());
}

#[test]
fn solid_and_blended_things_leave_no_trail() {
    for material in ["solid", "veil", "thick"] {
        let pane = format!(r#"(shape: Plane(size: (0.6, 0.9)), material: "{material}", rotation: (90, 0, 0))"#);
        assert_no_trail(
            &format!("(position: (-1, 0, 0), motion: [Sway(offset: (4, 0, 0), period: 5)], children: [{pane}])"),
            3,
        );
    }
}

#[test]
fn particles_leave_no_trail() {
    assert_no_trail(
        r#"(position: (-1.2, 0, 0), rotation: (0, 0, -90), emitter: (
            bursts: (count: 1), warm: false, speed: (5, 5), spread: 0, gravity: (0, 0, 0), draw: Billboards, blend: Alpha,
            size: Metres(0.9), colors: ((0.6, 0.1, 0.1), (0.6, 0.1, 0.1), (0.6, 0.1, 0.1)), opacity: (0.7, 0.7, 0.7),
        ))"#,
        3,
    );
}

/// It stands still, and is scaled to nothing three frames before the end.
fn vanishing(node: Value) {
    let (mut gltf, scale) = (Gltf::default(), serde_json::from_value::<[f32; 3]>(node["scale"].clone()).unwrap());
    let node = gltf.show_square(Gltf::unlit([0.3, 0.17, 0.2, 1.0]), node);
    gltf.clip((node, "scale"), "STEP", &[0.0, (FRAMES as f32 - 3.5) / 60.0, 9.0], &[scale, [0.0; 3], [0.0; 3]]);
    let file = gltf.save();
    assert_no_trail(&format!("(model: File({:?}))", file.path()), 3);
}

#[test]
fn a_pane_or_a_wire_that_vanishes_is_gone_in_three_frames() {
    let turn = glam::DQuat::from_axis_angle(DVec3::Z, 0.2);
    vanishing(json!({"scale": [0.5, 0.5, 0.5], "rotation": turn}));
    vanishing(json!({"scale": [0.012, 1.0, 1.0], "rotation": turn}));
}
