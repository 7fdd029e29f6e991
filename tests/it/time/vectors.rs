//! `view=motion` against the CPU. Deformers and cloth are tested beside their formulas, and skins in `ashlight check`.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3, Vec3, dvec3};
use serde_json::json;

use super::error;
use crate::support::moment::{Moment, TENTH_OF_A_PIXEL, shown_motion};
use crate::support::{Camera, FRAME, Gltf, Lab, Tolerance, With, scene};

const TIME: f64 = 0.4;

fn square(camera: Camera, place: impl Fn(DVec3) -> DVec3) -> Moment {
    Moment { camera, triangles: Gltf::SQUARE.map(|it| place(Vec3::from(it).as_dvec3())).as_chunks().0.to_vec() }
}

#[test]
fn nodes_and_morphs_have_their_vectors_however_they_are_shaded_and_whatever_was_rendered_before() {
    let lab = &mut Lab::new(Camera::new([0.5, 0.3, 5.0], DVec3::ZERO));
    let (axis, lift) = (dvec3(0.0, 0.6, 0.8), |point: DVec3| dvec3(0.0, 4.0 * point.x, 1.0));
    for material in [json!({}), json!({"alphaMode": "BLEND"})] {
        let mut gltf = Gltf::default();
        let mut primitive = gltf.square();
        let lifts = Gltf::SQUARE.map(|it| lift(Vec3::from(it).as_dvec3()).as_vec3().to_array());
        primitive["targets"] = json!([{"POSITION": gltf.floats(&lifts)}]);
        let node = gltf.show(primitive, material, json!({}));
        let turns = [0.0, 3.0].map(|angle| DQuat::from_axis_angle(axis, angle).as_quat().to_array());
        gltf.clip((node, "rotation"), "LINEAR", &[0.0, 1.0], &turns);
        gltf.clip((node, "weights"), "LINEAR", &[0.0, 1.0], &[[-0.4], [0.6]]);
        let mut second = gltf.json["animations"].as_array_mut().unwrap().remove(1);
        second["channels"][0]["sampler"] = 1.into();
        for list in ["samplers", "channels"] {
            gltf.json["animations"][0][list].as_array_mut().unwrap().push(second[list][0].take());
        }
        let moments = [TIME - FRAME, TIME].map(|time| {
            square(lab.camera, |point| DQuat::from_axis_angle(axis, 3.0 * time) * (point + (time - 0.4) * lift(point)))
        });
        let scene = &mut gltf.open();
        for before in [0.0, TIME - FRAME, TIME, 0.9] {
            lab.render_at(scene.with("view", "motion"), before);
            assert!(lab.assert_moves(scene, TIME, moments.each_ref()) > 1.0);
        }

        // A live frame has them too, and draws a blended surface after the depth buffer is finished.
        scene.with("view", "final").with("settle", 0).with("motion_blur.shutter", 1);
        lab.render_at(scene, TIME - FRAME);
        lab.render_at(scene, TIME);
        let live = lab.image("motion").map(|_, texel| shown_motion(texel.truncate()));
        live.assert_matches(TENTH_OF_A_PIXEL, |pixel| moments[1].motion_since(&moments[0], pixel).map(shown_motion));
    }
}

#[test]
fn a_turntable_carries_the_camera_round_its_subject_and_the_sky_past_it() {
    let (period, subject) = (4.0, dvec3(0.3, 0.1, 0.0));
    let lab = &mut Lab::new(Camera::new([0.0, 1.0, 5.0], subject));
    let mut gltf = Gltf::default();
    gltf.show_square(json!({}), json!({}));
    let [then, now] = [TIME - FRAME, TIME].map(|time| {
        let eye = subject + DQuat::from_rotation_y(TAU * time / period) * (lab.camera.eye - subject);
        square(Camera { eye, ..lab.camera }, |point| point)
    });
    let scene = &mut gltf.open();
    lab.assert_moves(scene.with("turntable", period), TIME, [&then, &now]);
    lab.render_at(scene, TIME).assert_matches(TENTH_OF_A_PIXEL, |pixel| {
        let was = then.camera.project(then.camera.eye + now.camera.ray(pixel));
        (pixel.x < 30).then(|| shown_motion(pixel.as_dvec2() + 0.5 - was))
    });
    lab.render_at(scene.with("turntable", 0), TIME)
        .assert_matches(Tolerance::EXACT, |_| Some(shown_motion(DVec2::ZERO)));
}

#[test]
fn the_vectors_of_clouds_lead_to_where_they_were() {
    let lab = &mut Lab::new(Camera { fov_degrees: 12.0, ..Camera::new(DVec3::ZERO, [0.0, 1.0, -1.0]) }.sized(96, 54));
    let scene = &mut scene("");
    scene
        .with("environment", "clouds")
        .with("clouds.coverage", 0.7)
        .with("clouds.wind", 1000)
        .with("clouds.direction", 25);
    let [then, now] = [TIME - FRAME, TIME].map(|time| lab.render_at(scene, time));
    let vectors = lab.render_at(scene.with("view", "motion"), TIME);
    let carried = vectors.map(|pixel, shown| {
        let place = pixel.as_dvec2() - 32.0 * (shown.truncate() - 0.5);
        then.between(place.clamp(DVec2::ZERO, (then.size - 1).as_dvec2()))
    });
    let ratio = error(&carried, &now) / error(&then, &now);
    assert!(ratio < 0.6, "{ratio}");
}
