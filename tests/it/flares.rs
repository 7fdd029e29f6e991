//! A halo fades with the share of its source that is covered.

use std::f64::consts::TAU;

use ashlight::Scene;
use glam::{DVec2, DVec3};

use crate::support::{Camera, Lab, Tolerance, assert_near, scene};

const SOURCE: f64 = 0.5;

/// A flare at the origin, and a black shutter at z = 2 that ends at x = 0 and sways by a metre in four seconds.
fn shuttered(other_entities: &str) -> Scene {
    scene(&format!(
        r#"materials: {{"black": (color: (0, 0, 0), unlit: true)}},
        entities: [
            (light: Point(candela: 1, flare: (size: 1.5, source: {SOURCE}, radiance: 2))),
            (
                position: (-5, 0, 2), shape: Box(size: (10, 10, 0.001)), material: "black",
                motion: [Sway(offset: (1, 0, 0), period: 4)],
            ),
            {other_entities}
        ]"#
    ))
}

#[test]
fn a_halo_is_as_bright_as_its_source_is_uncovered_in_that_very_frame() {
    let lab = &mut Lab::new(Camera::front(1.0));
    for distance in [5.0, 9.0] {
        lab.camera = Camera::front(distance).sized(320, 180);
        let (open, mut scene) = (lab.render_at(&mut shuttered(""), 3.0), shuttered(""));
        // Each is far from the one before, so the count of an earlier frame would be wrong.
        for time in [0.0, 1.0, 3.0, 4.1, 6.9, 8.0, 9.0, 10.1] {
            let edge = (TAU * time / 4.0).sin() * distance / (distance - 2.0);
            let uncovered = (0.5 - edge / (2.0 * SOURCE)).clamp(0.0, 1.0);
            // The shutter and the source each end on a whole pixel.
            let one_column = distance / lab.camera.focal_length() / (2.0 * SOURCE);
            let tolerance = if time.fract() == 0.0 { 0.002 } else { one_column };
            assert_near(lab.render_at(&mut scene, time).sum().x / open.sum().x, uncovered, tolerance);
        }
        let center = open.pixels().map(|(pixel, color)| (pixel.as_dvec2() + 0.5) * color.x).sum::<DVec2>();
        assert_near((center / open.sum().x).distance(lab.camera.project(DVec3::ZERO)), 0.0, 0.1);
    }
}

#[test]
fn each_flare_has_its_own_count_and_its_bulb_does_not_cover_it() {
    let lab = &mut Lab::new(Camera::front(5.0));
    let hidden = "(position: (-2.8, 0, 0), light: Point(candela: 1, flare: (size: 1, source: 0.2, radiance: 2)))";
    let bulb = r#"(shape: Sphere(radius: 0.45), material: "black")"#;
    let alone = lab.render_at(&mut shuttered(""), 3.0);
    lab.render_at(&mut shuttered(&format!("{hidden}, {bulb}")), 3.0).assert_same(&alone, Tolerance::EXACT);
}
