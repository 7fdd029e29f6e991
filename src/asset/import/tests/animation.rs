//! glTF's skins, morph targets and clips.

use glam::{Affine3A, Mat4, Vec3, Vec4};
use serde_json::json;

use super::builder::*;
use super::*;
use crate::asset::{Interpolation, Property};

/// Skins, morphs and animates the square. The file's nodes 1 and 2 change places in the model.
pub fn animated(mut file: Gltf) -> Gltf {
    file.integer_attribute("JOINTS_0", U16, &[[1u16, 0, 999, 999]; 4]);
    file.attribute("WEIGHTS_0", &[[3.0, 1.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.0; 4]]);
    let binds = file.floats(&[Mat4::IDENTITY, Mat4::from_translation(Vec3::X)].map(|matrix| matrix.to_cols_array()));
    file.push("skins", json!({"joints": [1, 2], "inverseBindMatrices": binds}));
    file.push("nodes", json!({}));
    file.push("nodes", json!({"children": [1]}));
    file.primitive()["targets"] = json!([{"POSITION": 0}, {}]);

    let times = file.floats(&[[1.0], [2.5]]);
    let cubic_key = [[0.0, 0.0, 5.0, 0.0], [0.0, 0.0, 0.0, 2.0], [0.0; 4]];
    let samplers = json!([
        {"input": times, "output": file.floats(&[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]), "interpolation": "STEP"},
        {"input": times, "output": file.floats(&[cubic_key; 2].concat()), "interpolation": "CUBICSPLINE"},
        {"input": times, "output": file.floats(&[[0.0], [0.25], [0.5], [1.0]])},
    ]);
    let channels = json!([
        {"sampler": 0, "target": {"node": 1, "path": "translation"}},
        {"sampler": 1, "target": {"node": 2, "path": "rotation"}},
        {"sampler": 2, "target": {"node": 0, "path": "weights"}},
        {"sampler": 0, "target": {"path": "scale"}},
        {"sampler": 2, "target": {"node": 1, "path": "weights"}},
    ]);
    file.push("animations", json!({"name": "wave", "samplers": samplers, "channels": channels}));
    file.with("/nodes/0/skin", 0.into())
}

#[test]
fn a_skin_finds_joints_outside_the_scene_and_tidies_weights() {
    let model = animated(Gltf::square()).with("/scenes", json!([{"nodes": [0]}])).load();
    assert_eq!((model.nodes[0].skin, &model.skins[0].joints[..]), (Some(0), &[2, 1][..]));
    assert_eq!(model.skins[0].inverse_binds, [Affine3A::IDENTITY, Affine3A::from_translation(Vec3::X)]);
    let mesh = first_mesh(&model);
    assert_eq!((mesh.joints[0], mesh.weights[0]), ([1, 0, 0, 0], Vec4::new(0.75, 0.25, 0.0, 0.0)));
    assert_eq!((mesh.joints[3], mesh.weights[3]), ([0; 4], Vec4::X));
}

#[test]
fn all_of_eight_joints_are_kept() {
    let mut file = Gltf::square();
    file.integer_attribute("JOINTS_0", U8, &[[0u8, 1, 2, 3]; 4]);
    file.integer_attribute("JOINTS_1", U8, &[[4u8, 5, 6, 7]; 4]);
    file.attribute("WEIGHTS_0", &[[8.0, 1.0, 2.0, 0.5]; 4]);
    file.attribute("WEIGHTS_1", &[[0.5, 4.0, 0.0, 2.0]; 4]);
    let (model, warnings) = with_warnings(|| file.load());
    let mesh = first_mesh(&model);
    let kept = Vec::from_iter(mesh.influences(3).filter(|(_, weight)| *weight > 0.0));
    let written = [(0, 8.0), (1, 1.0), (2, 2.0), (3, 0.5), (4, 0.5), (5, 4.0), (7, 2.0)];
    assert_eq!(kept, written.map(|(joint, weight)| (joint, weight / 18.0)));
    assert!(warnings.is_empty());
}

#[test]
fn morph_weights_come_from_the_node_then_the_mesh_then_zero() {
    let file = animated(Gltf::square());
    assert_eq!(file.load().nodes[0].morph_weights, [0.0, 0.0]);
    let file = file.with("/meshes/0/weights", json!([0.5]));
    assert_eq!(file.load().nodes[0].morph_weights, [0.5, 0.0]);
    assert_eq!(file.with("/nodes/0/weights", json!([1, 2, 3])).load().nodes[0].morph_weights, [1.0, 2.0]);
}

#[test]
fn a_clip_keeps_the_channels_that_move_something() {
    let model = animated(Gltf::square()).load();
    let clip = &model.clips[0];
    assert_eq!((clip.name.as_str(), clip.duration), ("wave", 2.5));
    let outline = Vec::from_iter(
        clip.channels.iter().map(|channel| (channel.node, channel.property, channel.curve.interpolation)),
    );
    let expected = [
        (2, Property::Translation, Interpolation::Step),
        (1, Property::Rotation, Interpolation::CubicSpline),
        (0, Property::MorphWeights, Interpolation::Linear),
    ];
    assert_eq!(outline, expected);
    assert_eq!(clip.channels[0].curve.times, [1.0, 2.5]);
    // The rotation is normalized, and its tangents are not.
    assert_eq!(clip.channels[1].curve.values[12..20], [0.0, 0.0, 5.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
}
