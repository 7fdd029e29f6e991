//! Clips, cross-fades and morph targets.

use std::f64::consts::PI;

use ashlight::Scene;
use glam::{DQuat, DVec3, Vec3, dvec3};
use serde_json::json;

use crate::support::{Camera, Gltf, Lab, Tolerance, With, assert_near, scene};

fn lab() -> Lab {
    Lab::new(Camera::front(3.0).sized(64, 64))
}

/// A square that is wholly bound to node 0, so that its posed vertices show that node's transform.
fn probe() -> Gltf {
    let mut gltf = Gltf::default();
    let joint = gltf.add("nodes", json!({}));
    let (skin, mut square) = (gltf.add("skins", json!({"joints": [joint]})), gltf.square());
    square["attributes"]["JOINTS_0"] = gltf.shorts(&[[0; 4]; 6]).into();
    square["attributes"]["WEIGHTS_0"] = gltf.floats(&[[1.0, 0.0, 0.0, 0.0]; 6]).into();
    gltf.show(square, json!({}), json!({"skin": skin}));
    gltf
}

fn pose_at(lab: &mut Lab, scene: &mut Scene, time: f64) -> Vec<DVec3> {
    lab.render_at(scene, time);
    lab.buffer::<Vec3>("posed.positions").into_iter().map(DVec3::from).collect()
}

fn distance(a: &[DVec3], b: &[DVec3]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).max_by(f64::total_cmp).unwrap()
}

#[track_caller]
fn assert_probe(lab: &mut Lab, scene: &mut Scene, time: f64, transform: impl Fn(DVec3) -> DVec3) {
    let expected = Gltf::SQUARE.map(|corner| transform(Vec3::from(corner).into()));
    assert_near(distance(&pose_at(lab, scene, time), &expected), 0.0, 2e-5);
}

/// Appendix C of the specification. Each key is an in-tangent, a value and an out-tangent.
fn interpolate(interpolation: &str, times: [f64; 3], keys: [[DVec3; 3]; 3], time: f64) -> DVec3 {
    let time = (time % times[2]).max(times[0]);
    let k = usize::from(time >= times[1]);
    let ([_, from, leaving], [arriving, to, _], span) = (keys[k], keys[k + 1], times[k + 1] - times[k]);
    let t = (time - times[k]) / span;
    let (t2, t3) = (t * t, t * t * t);
    match interpolation {
        "STEP" => from,
        "LINEAR" => (1.0 - t) * from + t * to,
        _ => {
            (2.0 * t3 - 3.0 * t2 + 1.0) * from
                + span * (t3 - 2.0 * t2 + t) * leaving
                + (3.0 * t2 - 2.0 * t3) * to
                + span * (t3 - t2) * arriving
        }
    }
}

#[test]
fn each_interpolation_follows_the_specification_in_a_clip_that_starts_late_and_loops() {
    let times = [0.5, 1.0, 3.0];
    let keys = [1.0, 2.0, 3.0]
        .map(|key: f64| [0.3, 0.5, 0.9].map(|part| 1.5 + (dvec3(1.0, 4.0, 9.0) * key * part).map(f64::sin)));
    let lab = &mut lab();
    for interpolation in ["STEP", "LINEAR", "CUBICSPLINE"] {
        let stored = if interpolation == "CUBICSPLINE" { keys.concat() } else { keys.map(|key| key[1]).into() };
        let stored: Vec<_> = stored.iter().map(|value| value.as_vec3().to_array()).collect();
        for path in ["translation", "scale"] {
            let mut gltf = probe();
            gltf.clip((0, path), interpolation, &times.map(|time| time as f32), &stored);
            let mut scene = gltf.open();
            for time in [0.0, 0.3, 0.7, 1.0, 2.2, 2.99, 3.2, 7.6] {
                let value = interpolate(interpolation, times, keys, time);
                assert_probe(lab, &mut scene, time, |it| if path == "scale" { it * value } else { it + value });
            }
        }
    }
}

fn about_z(degrees: f64) -> DQuat {
    DQuat::from_rotation_z(degrees.to_radians())
}

#[test]
fn linear_rotation_turns_evenly_by_the_shorter_way() {
    let mut gltf = probe();
    gltf.clip(
        (0, "rotation"),
        "LINEAR",
        &[0.0, 1.0],
        &[about_z(0.0), -about_z(160.0)].map(|it| it.as_quat().to_array()),
    );
    let (lab, mut scene) = (&mut lab(), gltf.open());
    for time in [0.2, 0.5, 0.9] {
        assert_probe(lab, &mut scene, time, |corner| about_z(160.0 * time) * corner);
    }
}

#[test]
fn an_animated_node_carries_its_children() {
    let lab = &mut lab();
    let [moving, twin] = [true, false].map(|is_animated| {
        let mut gltf = Gltf::default();
        let child =
            gltf.show_square(Gltf::unlit([1.0; 4]), json!({"translation": [0.5, 0, 0], "scale": [0.5, 0.3, 1]}));
        let parent = gltf.add("nodes", json!({"children": [child], "scale": [-1.5, 1, 1]}));
        if is_animated {
            // It turns into its mirror image on the way.
            gltf.clip((parent, "scale"), "LINEAR", &[0.0, 1.0], &[[1.5, 1.0, 1.0], [-2.5, 1.0, 1.0]]);
        }
        let mut scene = gltf.open();
        lab.render(&mut scene);
        lab.render_at(&mut scene, 0.75)
    });
    moving.assert_same(&twin, Tolerance::EXACT);
}

#[test]
fn a_fade_between_rotations_takes_the_shorter_way() {
    let mut gltf = probe();
    for degrees in [170.0, -170.0] {
        gltf.clip((0, "rotation"), "STEP", &[0.0], &[about_z(degrees).as_quat().to_array()]);
    }
    let (lab, mut scene) = (&mut lab(), gltf.open());
    lab.render(scene.with("animation.fade", 2));
    assert_probe(lab, scene.with("animation", 1), 1.0, |corner| about_z(180.0) * corner);
}

/// An idle robot that changes to each clip at its time, over half a second.
fn robot(changes: &[(f64, &str)]) -> Scene {
    let action =
        |(time, clip): &(f64, &str)| format!(r#"(on: [Time(at: {time})], do: Play(clip: "{clip}", fade: 0.5)),"#);
    let actions: String = changes.iter().map(action).collect();
    scene(&format!(r#"entities: [(model: Figure(Robot()), clip: "idle")], actions: [{actions}]"#))
}

#[test]
fn the_ends_of_a_fade_equal_the_clips() {
    let lab = &mut lab();
    let mut gap = |clip: &str, time| {
        let fading = pose_at(lab, &mut robot(&[(1.0, "run")]), time);
        distance(&fading, &pose_at(lab, robot(&[]).with("animation", clip), time))
    };
    assert_near(gap("idle", 1.0), 0.0, 1e-6);
    assert_near(gap("run", 1.5), 0.0, 1e-6);
    assert!(gap("idle", 1.25) > 0.02 && gap("run", 1.25) > 0.02);
}

#[test]
fn no_vertex_jumps_even_when_a_fade_is_interrupted() {
    let (lab, mut scene) = (&mut lab(), robot(&[(1.0, "walk"), (1.25, "run"), (1.375, "idle")]));
    // Where fades start and end. Nothing on the robot moves at 10 m/s.
    for time in [1.0, 1.25, 1.375, 1.5, 1.75, 1.875] {
        let [before, after] = [time - 1e-4, time + 1e-4].map(|time| pose_at(lab, &mut scene, time));
        assert_near(distance(&before, &after), 0.0, 10.0 * 2e-4);
    }
}

#[test]
fn morph_weights_mix_positions_and_normals() {
    let (offsets, tilts) = ([dvec3(0.5, 0.0, 0.2), dvec3(0.0, -1.0, 0.4)], [DVec3::X, dvec3(0.0, 0.6, -0.2)]);
    let mut gltf = Gltf::default();
    let mut square = gltf.square();
    let mut target = |n: usize| {
        let positions = Gltf::SQUARE.map(|[x, ..]| (offsets[n].as_vec3() * x).to_array());
        json!({"POSITION": gltf.floats(&positions), "NORMAL": gltf.floats(&[tilts[n].as_vec3().to_array(); 6])})
    };
    square["targets"] = json!([target(0), target(1)]);
    let node = gltf.show(square, json!({}), json!({}));
    gltf.clip((node, "weights"), "LINEAR", &[0.0, 1.0], &[[0.0], [1.0], [1.0], [-0.5]]);
    let (lab, mut scene) = (&mut lab(), gltf.open());
    for time in [0.0, 0.4, 0.9] {
        let mix = |[first, second]: [DVec3; 2]| first * time + second * (1.0 - 1.5 * time);
        assert_probe(lab, scene.with("view", "normal"), time, |corner| corner + mix(offsets) * corner.x);
        let shown = 2.0 * lab.render_at(&mut scene, time).middle() - 1.0;
        assert_near(shown.distance((DVec3::Z + mix(tilts)).normalize()), 0.0, 0.002);
    }
    // Without default weights, they are 0.
    assert_probe(lab, gltf.open().with("animation", "none"), 0.0, |corner| corner);
}

/// The outward normals of a convex solid's faces, each with its distance from the origin.
fn faces(solid: &str, point: DVec3) -> Vec<(DVec3, f64)> {
    let sides = [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z];
    let floor = (DVec3::NEG_Y, 0.5);
    match solid {
        "cube" => sides.into_iter().chain([DVec3::Y]).map(|side| (side, 0.5)).chain([floor]).collect(),
        "sphere" => vec![(point.normalize(), 0.5)],
        _ => {
            let slopes = sides.map(|side| (2.0 * side + DVec3::Y).normalize());
            slopes.into_iter().map(|normal| (normal, 0.5 * normal.y)).chain([floor]).collect()
        }
    }
}

#[test]
fn each_blend_shape_gives_its_solid_and_its_normals() {
    let (lab, mut scene) = (&mut lab(), scene("entities: [(model: Figure(Morph))]"));
    let areas = [("cube", 0.4, 1.0), ("sphere", 2.4, PI / 4.0), ("pyramid", 4.4, 0.5)];
    // From so far off that the picture is the solid's outline, at 60 pixels to the metre.
    lab.camera = Camera { fov_degrees: 1.0, ..Camera::front(32.0 / 60.0 / 0.5_f64.to_radians().tan()).sized(64, 64) };
    for (solid, time, area) in areas {
        let positions = pose_at(lab, scene.with("view", "normal"), time);
        for (point, [x, y, z, ..]) in positions.into_iter().zip(lab.buffer::<[i16; 8]>("posed.frames")) {
            let (faces, normal) = (faces(solid, point), DVec3::from([x, y, z].map(f64::from)) / 32767.0);
            let height = |&(outwards, distance): &(DVec3, f64)| point.dot(outwards) - distance;
            assert!(faces.iter().all(|face| height(face) < 1e-5), "{point} is outside the {solid}");
            let is_own_face = |face: &(DVec3, f64)| height(face) > -1e-5 && face.0.distance(normal) < 1e-4;
            assert!(faces.iter().any(is_own_face), "{point}, with the normal {normal}, is on no face of the {solid}");
        }
        assert_near(lab.render_at(&mut scene, time).lit().count() as f64 / 3600.0, area, 0.02);
    }
}
