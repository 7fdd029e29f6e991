//! Skinned vertices, against the specification's sum worked out on the CPU.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4, Mat4, Vec3, dvec3};
use serde_json::json;

use crate::support::{Camera, Gltf, Lab, Tolerance, With, assert_near};

const NORMAL: DVec3 = dvec3(0.36, 0.48, 0.8);
const TANGENT: DVec3 = dvec3(0.8, -0.6, 0.0);
const SHOULDER: DVec3 = dvec3(0.2, -1.0, 0.1);
const UPPER_ARM: DVec3 = dvec3(0.0, 1.2, 0.0);
/// What the morph target adds to each position.
const SWELLING: DVec3 = dvec3(0.3, 0.0, 0.1);

/// How much of a vertex the elbow holds. The shoulder has the rest.
fn elbow_weight([x, y, _]: [f32; 3]) -> f32 {
    0.5 + 0.375 * y + 0.125 * x
}

/// The square on two joints, which are nodes 1 and 0, with a morph target at half weight.
fn arm() -> Gltf {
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

#[test]
fn positions_normals_and_tangents_match_skinning_on_the_cpu() {
    let (axis, stretch) = (dvec3(0.6, 0.0, 0.8), dvec3(1.5, 0.8, 1.0));
    let mut gltf = arm();
    gltf.json["nodes"][1]["scale"] = json!(stretch);
    let bends = [0.0, 2.0].map(|angle| DQuat::from_axis_angle(axis, angle).as_quat().to_array());
    gltf.clip((0, "rotation"), "LINEAR", &[0.0, 2.0], &bends);
    let (lab, mut scene) = (&mut Lab::new(Camera::front(6.0)), gltf.open());
    for time in [0.0, 0.7, 1.6] {
        lab.render_at(&mut scene, time);
        let shoulder = DAffine3::from_scale_rotation_translation(stretch, DQuat::IDENTITY, SHOULDER);
        let elbow = shoulder * DAffine3::from_rotation_translation(DQuat::from_axis_angle(axis, time), UPPER_ARM);
        let joints = [(shoulder, SHOULDER), (elbow, SHOULDER + UPPER_ARM)]
            .map(|(joint, bound_at)| DMat4::from(joint * DAffine3::from_translation(-bound_at)));
        let (positions, frames) = (lab.buffer::<Vec3>("posed.positions"), lab.buffer::<[[i16; 4]; 2]>("posed.frames"));
        for (vertex, rest) in Gltf::SQUARE.into_iter().enumerate() {
            let weight = f64::from(elbow_weight(rest));
            let skin = joints[0] * (1.0 - weight) + joints[1] * weight;
            let position = skin.transform_point3(Vec3::from(rest).as_dvec3() + 0.5 * SWELLING);
            assert_near(positions[vertex].as_dvec3().distance(position), 0.0, 1e-5);
            // They are stored in 16 bits.
            let [normal, tangent] = frames[vertex].map(|it| DVec4::from(it.map(f64::from)) / 32767.0);
            let carried = skin.inverse().transpose() * NORMAL.extend(0.0);
            assert_near(normal.truncate().distance(carried.truncate().normalize()), 0.0, 1e-4);
            assert_near(tangent.distance(skin.transform_vector3(TANGENT).normalize().extend(-1.0)), 0.0, 1e-4);
        }
    }
}

/// The arm, whose shoulder goes from `from` to `to` in the first second, and stays there for another.
fn travelling_arm(from: DVec3, to: DVec3) -> Gltf {
    let mut gltf = arm();
    let places = [from, to, to].map(|offset| (SHOULDER + offset - 0.5 * SWELLING).as_vec3().to_array());
    gltf.clip((1, "translation"), "LINEAR", &[0.0, 1.0, 2.0], &places);
    gltf
}

#[test]
fn a_skinned_mesh_is_culled_by_its_pose() {
    let away = dvec3(0.0, 30.0, 0.0);
    let lab = &mut Lab::new(Camera::new(away + 3.0 * DVec3::Z, away));
    let mut scene = travelling_arm(DVec3::ZERO, away).open();
    assert_eq!((lab.render(&mut scene).lit().count(), lab.stats().instances), (0, 0));
    let arrived = lab.render_at(&mut scene, 1.5);
    arrived
        .assert_matches(Tolerance::EXACT, |pixel| Gltf::square_uv_at(&Camera::front(3.0), pixel).map(|_| DVec3::ONE));
}

#[test]
fn a_skinned_mesh_casts_and_receives_in_its_pose() {
    let lab = &mut Lab::new(Camera::front(4.0));
    // First it hangs behind the camera and shades a wall. Then it is the wall, and a square shades it.
    for (arm_z, other) in [(6.0, json!({"scale": [3, 3, 3]})), (0.0, json!({"translation": [1, 0, 6]}))] {
        let mut gltf = travelling_arm(dvec3(9.0, 0.0, arm_z), dvec3(arm_z / 6.0, 0.0, arm_z));
        gltf.show_square(json!({}), other);
        gltf.sun(DVec3::Z, 3.0);
        for technique in ["hard", "pcf"] {
            let mut scene = gltf.open();
            lab.render(scene.with("view", "shadow").with("shadows.technique", technique).with("shadows.cache", true));
            lab.render_at(&mut scene, 1.5).assert_matches(Tolerance::HALF_FLOAT, |pixel| {
                let u = Gltf::square_uv_at(&lab.camera, pixel).filter(|uv| (uv.x - 0.5).abs() > 0.02)?.x;
                Some(DVec3::splat((u < 0.5).into()))
            });
        }
    }
}
