//! Once a live scene has started, no camera makes a pipeline.

use ashlight::Scene;
use glam::{DVec3, dvec3};

use crate::process::LIGHT_WORK;
use crate::support::{Camera, FRAME, Lab, With, scene};

const FLOOR: &str = "(shape: Plane(size: (80, 80))), (position: (0, 0.5, 0), shape: Box(size: (1, 1, 1)))";

/// Far above everything, with its back to it.
const AWAY: [DVec3; 2] = [dvec3(0.0, 900.0, 0.0), dvec3(0.0, 1000.0, 10.0)];

/// Each camera gets two frames: a cut, and a small step from it. None of `passes` has run before the tour, and all
/// have after it.
#[track_caller]
fn assert_tour_makes_none(scene: &mut Scene, tour: &[[DVec3; 2]], passes: &[&str]) {
    let lab = &mut Lab::on_new_device(Camera::front(1.0));
    LIGHT_WORK.iter().for_each(|(key, value)| _ = scene.with(key, value));
    scene.with("settle", 0);
    let mut time = 0.0;
    let mut show = |lab: &mut Lab, [eye, target]: [DVec3; 2], step: f64| {
        (lab.camera, time) = (Camera::new(eye + step, target).sized(48, 27), time + FRAME);
        lab.render_at(scene, time);
        lab.stats().pipelines
    };
    let [_, made] = [(); 2].map(|()| show(lab, AWAY, 0.0));
    passes.iter().for_each(|pass| assert!(!lab.has_run(pass), "`{pass}` runs out of view"));
    for (&camera, step) in tour.iter().flat_map(|camera| [(camera, 0.0), (camera, 0.01)]) {
        assert_eq!(show(lab, camera, step), made, "from {camera:?}");
    }
    passes.iter().for_each(|pass| assert!(lab.has_run(pass), "the tour misses `{pass}`"));
}

/// From 3 m, with the floor behind it.
fn close_to(x: f64) -> [DVec3; 2] {
    [dvec3(x, 2.5, 3.0), dvec3(x, 1.0, 0.0)]
}

#[test]
fn lamps_cascades_flares_haze_and_water_come_into_view_without_one() {
    let scene = &mut scene(&format!(
        r#"materials: {{"holed": (alpha: 0.5, dither: true)}},
        entities: [
            {FLOOR},
            (rotation: (-50, 20, 0), light: Directional(lux: 2, shadows: true)),
            (position: (10, 1, 0), copies: Ring(count: 6, radius: 1),
                light: Point(candela: 2, range: 3, shadows: true)),
            (position: (10, 1, 0), shape: Box(size: (0.5, 0.5, 0.5)), material: "holed"),
            (position: (-10, 1, 0), light: Point(candela: 2, range: 3, flare: (size: 1, source: 0.1, radiance: 1)),
                haze: (radius: 0.5)),
            (position: (20, 4, 0), water: (size: (8, 4, 8))),
        ]"#
    ));
    let tour = [0.0, 10.0, -10.0, 20.0].map(close_to);
    let passes = ["clusters", "shadow.lamps", "flares.halos", "underwater"];
    assert_tour_makes_none(scene.with("shadows.technique", "pcf"), &tour, &passes);
}

#[test]
fn glass_and_blended_surfaces_come_into_view_without_one() {
    let ball = "shape: Sphere(radius: 0.7)";
    let fields = format!(
        r#"materials: {{"veil": (alpha: 0.5), "lens": (transmission: 1, thickness: 0.4), "crystal": (glass: ())}},
        entities: [
            {FLOOR},
            (position: (0, 1, 0), emitter: (rate: 20)),
            (position: (10, 1, 0), {ball}, material: "veil"),
            (position: (20, 1, 0), {ball}, material: "lens"),
            (position: (30, 1, 0), {ball}, material: "crystal"),
        ]"#
    );
    for (transparency, pass) in [("exact", "layers.behind_glass"), ("sorted", "forward.backdrop")] {
        let scene = &mut scene(&fields);
        scene.with("transparency", transparency).with("aa", "taa").with("motion_blur.shutter", 0.5);
        assert_tour_makes_none(scene, &[0.0, 10.0, 20.0, 30.0].map(close_to), &[pass, "probe"]);
    }
}

#[test]
fn a_quake_level_comes_into_view_without_one() {
    let scene = &mut Scene::builtin("quake3").unwrap();
    scene.set_plain();
    let turns = [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z].map(|ahead| [2.0 * DVec3::Y, 2.0 * DVec3::Y + ahead]);
    assert_tour_makes_none(scene, &turns, &["flares.halos"]);
}
