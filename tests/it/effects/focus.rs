//! Depth of field. The camera is 4 m along +Z.

use ashlight::Scene;
use glam::{DVec3, UVec2};

use super::{Card, cards, moments};
use crate::support::{Camera, Lab, Tolerance, With, assert_near};

const APERTURE: f64 = 0.12;

/// Tall, because the blur is limited to a share of the height.
fn lab() -> Lab {
    Lab::new(Camera::front(4.0).sized(100, 400))
}

fn focused(scene: &mut Scene, distance: f64) -> &mut Scene {
    scene.with("dof.enabled", true).with("dof.aperture", APERTURE).with("dof.focus", distance)
}

/// In pixels, by the thin-lens formula for a focal length that is small beside both distances.
fn circle_diameter(camera: &Camera, focus: f64, distance: f64) -> f64 {
    APERTURE * (1.0 / focus - 1.0 / distance).abs() * camera.focal_length()
}

#[test]
fn a_point_spreads_into_the_thin_lens_circle() {
    let lab = &mut lab();
    let side = 4.0 * 4.0 / lab.camera.focal_length();
    for focus in [2.0, 2.6, 9.0, 100.0] {
        let scene = &mut cards(&[Card::wall(-0.01, DVec3::ZERO), Card::new(DVec3::ZERO, [side; 2], [20.0; 3])], "");
        let (sharp, blurred) = (lab.render(scene), lab.render(focused(scene, focus)));
        // Variances add. A disc's is d²/16, and downsampling and upsampling again adds up to 1.2 pixels².
        let diameter = 4.0 * (moments(&blurred).1 - moments(&sharp).1 - 1.0).x.sqrt();
        assert_near(diameter / circle_diameter(&lab.camera, focus, 4.0), 1.0, 0.07);
        assert_near(blurred.sum().x / sharp.sum().x, 1.0, 0.05);
    }
}

#[test]
fn the_focal_plane_stays_sharp_and_has_no_halo() {
    let (lab, card) = (&mut lab(), Card::new([0.013, 0.007, 0.0], [0.4; 2], [30.0, 10.0, 2.0]));
    let scene = &mut cards(&[card, Card::wall(-40.0, [0.05, 0.1, 0.2])], "");
    let sharp = lab.render(scene);
    for focus in [4.0, 0.0] {
        lab.render(focused(scene, focus)).assert_same(&sharp, Tolerance::relative(0.004));
    }
}

#[test]
fn a_blurred_foreground_spreads_over_what_is_sharp() {
    let lab = &mut lab();
    let scene = &mut cards(&[Card::new([-5.0, 0.0, 2.0], [10.0; 2], DVec3::ONE), Card::wall(0.0, DVec3::Z)], "");
    let (image, radius) = (lab.render(focused(scene, 4.0)), circle_diameter(&lab.camera, 4.0, 2.0) / 2.0);
    // The share of the lens that sees the card is that of a disc beyond a chord.
    image.assert_matches(Tolerance::absolute(0.06), |pixel: UVec2| {
        let x = ((f64::from(pixel.x) + 0.5 - 50.0) / radius).clamp(-1.0, 1.0);
        let covered = (x.acos() - x * (1.0 - x * x).sqrt()) / std::f64::consts::PI;
        Some(DVec3::Z.lerp(DVec3::ONE, covered))
    });
}

#[test]
fn the_focus_eases_to_the_middle_of_the_view_at_any_frame_rate() {
    let lab = &mut Lab::new(Camera::front(4.0).sized(16, 9));
    for frames in [1, 9, 43] {
        let scene = &mut cards(&[Card::wall(0.0, DVec3::ONE)], "");
        focused(scene, 0.0).with("dof.seconds", 0.3);
        lab.camera.eye.z = 4.0;
        lab.render(scene);
        assert_near(lab.buffer::<f32>("dof.lens")[0].into(), 1.0 / 4.0, 1e-4);
        lab.camera.eye.z = 1.0;
        for frame in 1..=frames {
            lab.render_at(scene, 0.3 * f64::from(frame) / f64::from(frames));
        }
        assert_near(lab.buffer::<f32>("dof.lens")[0].into(), 1.0 - 0.75 / std::f64::consts::E, 1e-4);
    }
}
