//! A skinned and morphed square, and the glTF specification's sum for it.

use glam::{DAffine3, DMat4, DQuat, DVec3, Mat4, Vec3, dvec3};
use serde_json::json;

use super::Gltf;

pub const NORMAL: DVec3 = dvec3(0.36, 0.48, 0.8);
pub const TANGENT: DVec3 = dvec3(0.8, -0.6, 0.0);
pub const SHOULDER: DVec3 = dvec3(0.2, -1.0, 0.1);
const UPPER_ARM: DVec3 = dvec3(0.0, 1.2, 0.0);
/// What the morph target adds to each position.
pub const SWELLING: DVec3 = dvec3(0.3, 0.0, 0.1);
const AXIS: DVec3 = dvec3(0.6, 0.0, 0.8);
const STRETCH: DVec3 = dvec3(1.5, 0.8, 1.0);

/// How much of a vertex the elbow holds. The shoulder has the rest.
fn elbow_weight([x, y, _]: [f32; 3]) -> f32 {
    0.5 + 0.375 * y + 0.125 * x
}

/// The square on two joints, which are nodes 1 and 0, with a morph target at half weight.
pub fn arm() -> Gltf {
    let mut gltf = Gltf::default();
    let elbow = gltf.add("nodes", json!({"translation": UPPER_ARM}));
    let shoulder = gltf.add("nodes", json!({"translation": SHOULDER, "children": [elbow]}));
    let binds = [SHOULDER, SHOULDER + UPPER_ARM].map(|at| Mat4::from_translation(-at.as_vec3()).to_cols_array());
    let skin = json!({"joints": [shoulder, elbow], "inverseBindMatrices": gltf.floats(&binds)});
    let skin = gltf.add("skins", skin);
    let primitive = json!({
        "attributes": {
            "POSITION": gltf.floats(&Gltf::SQUARE),
            "NORMAL": gltf.floats(&[NORMAL.as_vec3().to_array(); 6]),
            "TANGENT": gltf.floats(&[TANGENT.as_vec3().extend(-1.0).to_array(); 6]),
            "TEXCOORD_0": gltf.floats(&Gltf::square_uvs()),
            "JOINTS_0": gltf.shorts(&[[0, 0, 1, 0]; 6]),
            "WEIGHTS_0": gltf.floats(&Gltf::SQUARE.map(elbow_weight).map(|it| [1.0 - it, 0.0, it, 0.0])),
        },
        "targets": [{"POSITION": gltf.floats(&[SWELLING.as_vec3().to_array(); 6])}],
    });
    let flat = gltf.texture(1, json!({}), |_, _| [128, 128, 255, 255]);
    let material = json!({"emissiveFactor": [1, 1, 1], "normalTexture": {"index": flat}});
    // A skinned mesh ignores its own node's transform.
    gltf.show(primitive, material, json!({"skin": skin, "weights": [0.5], "translation": [50, 0, 0]}));
    gltf
}

/// Its shoulder is stretched, and its elbow bends by a radian a second for two seconds.
pub fn bending_arm() -> Gltf {
    let mut gltf = arm();
    gltf.json["nodes"][1]["scale"] = json!(STRETCH);
    let bends = [0.0, 2.0].map(|angle| DQuat::from_axis_angle(AXIS, angle).as_quat().to_array());
    gltf.clip((0, "rotation"), "LINEAR", &[0.0, 2.0], &bends);
    gltf
}

/// The skin matrix and the position of a vertex of `bending_arm`.
pub fn bent(rest: [f32; 3], time: f64) -> (DMat4, DVec3) {
    let shoulder = DAffine3::from_scale_rotation_translation(STRETCH, DQuat::IDENTITY, SHOULDER);
    let elbow = shoulder * DAffine3::from_rotation_translation(DQuat::from_axis_angle(AXIS, time), UPPER_ARM);
    let joints = [(shoulder, SHOULDER), (elbow, SHOULDER + UPPER_ARM)]
        .map(|(joint, bound_at)| DMat4::from(joint * DAffine3::from_translation(-bound_at)));
    let weight = f64::from(elbow_weight(rest));
    let skin = joints[0] * (1.0 - weight) + joints[1] * weight;
    (skin, skin.transform_point3(Vec3::from(rest).as_dvec3() + 0.5 * SWELLING))
}
