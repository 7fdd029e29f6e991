//! The range of the target, and exposure that follows the light.

use ashlight::Scene;
use glam::{DVec3, UVec2, dvec3};

use super::{Card, cards, luminance};
use crate::process::Folder;
use crate::support::{Camera, Image, Lab, Tolerance, With, assert_near};

const MIDDLE_GREY: f64 = 0.22;
const DIM: f64 = 0.02;
const BRIGHT: f64 = 8.0;

#[test]
fn a_float_target_keeps_what_an_8_bit_one_clips() {
    let (lab, color) = (&mut Lab::new(Camera::front(3.0)), dvec3(40.0, 1.5, 0.25));
    let scene = &mut cards(&[Card::wall(0.0, color)], "");
    lab.render(scene).assert_matches(Tolerance::HALF_FLOAT, |_| Some(color));
    lab.render(scene.with("hdr", false)).assert_matches(Tolerance::ALBEDO, |_| Some(color.min(DVec3::ONE)));
}

#[test]
fn the_meter_weighs_linear_light_as_rec_709_does() {
    let (left, right) = (dvec3(3.0, 0.1, 0.2), dvec3(0.01, 0.05, 0.4));
    let halves = [Card::new([-5.0, 0.0, 0.0], [10.0; 2], left), Card::new([5.0, 0.0, 0.0], [10.0; 2], right)];
    let lab = &mut Lab::new(Camera::front(3.0).sized(128, 64));
    let image = lab.render(cards(&halves, "").with("exposure", "auto").with("exposure.compensation", 1));
    let metered = (luminance(left) * luminance(right)).sqrt();
    assert_near(f64::from(lab.buffer::<f32>("exposure")[1]) / metered, 1.0, 0.003);
    assert_near(image.at(UVec2::ZERO).x / (2.0 * MIDDLE_GREY / metered * left.x), 1.0, 0.003);
}

/// A dim wall ahead, and far to the right a bright one with a dark bar on it.
fn dim_and_bright() -> Scene {
    let mut scene = cards(
        &[
            Card::new(DVec3::ZERO, [20.0; 2], [DIM; 3]),
            Card::new([50.0, 0.0, 0.0], [20.0; 2], [BRIGHT; 3]),
            Card::new([50.0, 5.0, 0.01], [0.5, 2.0], [BRIGHT / 4.0; 3]),
        ],
        "",
    );
    scene.with("exposure", "auto").with("exposure.seconds", 0.5);
    scene
}

fn look_at(lab: &mut Lab, x: f64, y: f64) {
    (lab.camera.eye, lab.camera.target) = (dvec3(x, y, 3.0), dvec3(x, y, 0.0));
}

#[test]
fn exposure_keeps_its_time_constant_at_any_frame_rate() {
    let lab = &mut Lab::new(Camera::front(3.0).sized(16, 9));
    for frames in [1, 15, 72] {
        let scene = &mut dim_and_bright();
        look_at(lab, 0.0, 0.0);
        assert_near(lab.render(scene).middle().x, MIDDLE_GREY, 0.001);
        look_at(lab, 50.0, 0.0);
        let mut stops_over = 0.0;
        for frame in 1..=frames {
            stops_over =
                (lab.render_at(scene, 0.5 * f64::from(frame) / f64::from(frames)).middle().x / MIDDLE_GREY).log2();
        }
        assert_near(stops_over, (BRIGHT / DIM).log2() / std::f64::consts::E, 0.01);
    }
}

#[test]
fn the_picture_blurs_only_while_the_eye_is_dazzled() {
    let (lab, scene) = (&mut Lab::new(Camera::front(3.0).sized(320, 180)), &mut dim_and_bright());
    scene.with("exposure.dazzle", 1);
    let steepest = |image: Image| {
        let row = |x| image.at(UVec2::new(x, 90)).x / image.at(UVec2::ZERO).x;
        (1..320).map(|x| (row(x) - row(x - 1)).abs()).fold(0.0, f64::max)
    };
    lab.render(scene);
    look_at(lab, 50.0, 5.0);
    assert!(steepest(lab.render_at(scene, 0.1)) < 0.3);
    assert_near(steepest(lab.render_at(scene, 10.0)), 0.75, 0.002);
}

#[test]
fn with_preroll_a_frame_equals_that_of_a_longer_run() {
    let folder = Folder::new();
    folder.write(
        "dawn.ron",
        r#"Scene(version: 1, settings: {"exposure": "auto", "environment.intensity": 0.01},
            camera: (eye: (0, 1, 4), target: (0, 0, 0)), entities: [(shape: Sphere(radius: 1))],
            actions: [(on: [Time(at: 0.45)], do: Set({"environment.intensity": 0.1}))])"#,
    );
    let render = |args: &str| folder.render(&format!("dawn.ron --size 48x27 --fps 10 {args}"));
    let whole_run = render("--time 0 --frames 9");
    assert!(render("--time 0.8 --preroll 0.5") == whole_run);
    assert!(render("--time 0.8 --preroll 100 --warmup 1") == whole_run);
    assert!(render("--time 0.8") != whole_run);
}
