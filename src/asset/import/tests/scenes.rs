//! glTF's nodes, scenes, instances, lights and cameras.

use glam::{Affine3A, Mat4, Quat, Vec3};
use serde_json::json;

use super::builder::*;
use super::*;
use crate::asset::{Lens, Light, LightKind};

#[test]
fn parents_come_first_and_only_the_shown_scene_draws() {
    let node = |x: u32, children: &[u32]| json!({"mesh": 0, "translation": [x, 0, 0], "children": children});
    let file = Gltf::square()
        .with("/nodes", json!([node(0, &[]), node(1, &[]), node(2, &[0])]))
        .with("/scenes", json!([{"nodes": [1]}, {"nodes": [2]}]));
    let outline = |model: Model| -> Vec<_> {
        model.nodes.iter().map(|node| (node.transform.translation.x, node.parent, node.primitives.len())).collect()
    };
    assert_eq!(outline(file.load()), [(1.0, None, 1), (2.0, None, 0), (0.0, Some(1), 0)]);
    assert_eq!(outline(file.with("/scene", 1.into()).load()), [(1.0, None, 0), (2.0, None, 1), (0.0, Some(1), 1)]);
}

#[test]
fn a_very_deep_chain_of_nodes_loads() {
    let chain = (1..=50_000).map(|child| json!({"children": [child]})).chain([json!({"mesh": 0})]);
    assert_eq!(Gltf::square().with("/nodes", chain.collect()).load().nodes[50_000].parent, Some(49_999));
}

#[test]
fn a_matrix_survives_mirroring_flattening_and_any_size() {
    let rotation = Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), 2.0);
    let scales =
        [[1.0, 2.0, 3.0], [-1.0, 2.0, 1.0], [-2.0; 3], [1.0, 0.0, 2.0], [3.0, 1.0, 0.0], [0.0, 2.0, 0.0], [0.0; 3]];
    for (scale, size) in scales.into_iter().flat_map(|scale| [1.0, 1e-20, 1e20].map(|size| (Vec3::from(scale), size))) {
        let matrix = Mat4::from_scale_rotation_translation(scale * size, rotation, Vec3::new(4.0, 5.0, 6.0));
        let file = Gltf::square().with("/nodes/0/matrix", json!(matrix.to_cols_array()));
        let (model, warnings) = with_warnings(|| file.load());
        assert!(Mat4::from(model.nodes[0].transform.affine()).abs_diff_eq(matrix, 1e-5 * size), "{scale} x {size}");
        assert!(warnings.is_empty());
    }
}

#[test]
fn a_rotation_is_normalized() {
    let rotation = |written| Gltf::square().with("/nodes/0/rotation", written).load().nodes[0].transform.rotation;
    assert_eq!(rotation(json!([0, 3, 0, 4])), Quat::from_xyzw(0.0, 0.6, 0.0, 0.8));
    assert_eq!(rotation(json!([0, 0, 0, 0])), Quat::IDENTITY);
}

pub fn instanced(mut file: Gltf) -> Gltf {
    let attributes = json!({
        "TRANSLATION": file.floats(&[[1.0, 0.0, 0.0], [0.0, 2.0, 0.0]]),
        "ROTATION": file.floats(&[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 0.0]]),
        "SCALE": file.floats(&[[1.0; 3], [3.0; 3]]),
    });
    file.with("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes", attributes)
}

#[test]
fn instances_scale_then_rotate_then_move() {
    let model = instanced(Gltf::square()).load();
    let [first, second] = model.nodes[0].instances[..] else { panic!("{model:?}") };
    assert_eq!(first, Affine3A::from_translation(Vec3::X));
    assert_eq!(second.transform_point3(Vec3::ONE), Vec3::new(-3.0, -1.0, 3.0));
}

/// Adds three nodes, each with a light and a camera. The last camera is unusable.
pub fn lit(mut file: Gltf) -> Gltf {
    for index in 0..3 {
        file.push("nodes", json!({"camera": index, "extensions": {"KHR_lights_punctual": {"light": index}}}));
    }
    let lights = json!([
        {"type": "directional"},
        {"type": "point", "color": [1, 0.5, 0], "intensity": 10, "range": 0},
        {"type": "spot", "range": 7, "spot": {"innerConeAngle": 0.25, "outerConeAngle": 0.5}},
    ]);
    let cameras = json!([
        {"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.2}},
        {"type": "orthographic", "orthographic": {"xmag": 3, "ymag": 2, "znear": 0, "zfar": 9}},
        {"type": "perspective", "perspective": {"yfov": 45, "znear": 0.2}},
    ]);
    file.with("/extensions/KHR_lights_punctual/lights", lights).with("/cameras", cameras)
}

#[test]
fn lights_and_cameras_hang_on_their_nodes() {
    let (model, warnings) = with_warnings(|| lit(Gltf::square()).load());
    let lights = [
        Light { kind: LightKind::Directional, intensity: Vec3::ONE, range: None },
        Light { kind: LightKind::Point, intensity: Vec3::new(10.0, 5.0, 0.0), range: None },
        Light { kind: LightKind::Spot { inner: 0.25, outer: 0.5 }, intensity: Vec3::ONE, range: Some(7.0) },
    ];
    let lenses = [
        Lens::Perspective { fov: 0.7, near: 0.2, far: None },
        Lens::Orthographic { half_height: 2.0, near: 0.0, far: 9.0 },
    ];
    assert_eq!(Vec::from_iter(model.nodes.iter().filter_map(|node| node.light)), lights);
    assert_eq!(Vec::from_iter(model.nodes.iter().filter_map(|node| node.lens)), lenses);
    assert_mentions(&warnings.concat(), &["camera 2"]);
}
