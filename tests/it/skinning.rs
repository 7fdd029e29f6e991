//! Skinned vertices, against the specification's sum worked out on the CPU.

use glam::{DVec3, DVec4, Vec3, dvec3};
use serde_json::json;

use crate::support::arm::{NORMAL, SHOULDER, SWELLING, TANGENT, arm, bending_arm, bent};
use crate::support::{Camera, Gltf, Lab, Tolerance, With, assert_near};

#[test]
fn positions_normals_and_tangents_match_skinning_on_the_cpu() {
    let (lab, mut scene) = (&mut Lab::new(Camera::front(6.0)), bending_arm().open());
    for time in [0.0, 0.7, 1.6] {
        lab.render_at(&mut scene, time);
        let (positions, frames) = (lab.buffer::<Vec3>("posed.positions"), lab.buffer::<[[i16; 4]; 2]>("posed.frames"));
        for (vertex, rest) in Gltf::SQUARE.into_iter().enumerate() {
            let (skin, position) = bent(rest, time);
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
