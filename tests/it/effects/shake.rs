//! The shaken view.

use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec2, DVec3};

use super::patchwork;
use crate::support::{Camera, Image, Lab, Tolerance, With, scene};

/// Eight plain renders, from a sunflower of points on the sphere about the target.
fn mean_of_views(lab: &mut Lab, degrees: f64, time: f64) -> Image {
    let (still, scene) = (lab.camera, &mut patchwork(""));
    let views = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0].map(|index: f64| {
        let turn = DVec2::from_angle(TAU * 7.0 * time + PI * (3.0 - 5.0_f64.sqrt()) * index);
        let axis = turn * degrees.to_radians() * ((index + 0.5) / 8.0).sqrt();
        lab.camera.eye = DQuat::from_scaled_axis(axis.extend(0.0)) * still.eye;
        lab.render(scene)
    });
    lab.camera = still;
    Image::of(still.size, |pixel| views.iter().map(|view| view.at(pixel)).sum::<DVec3>() / 8.0)
}

/// Our cameras stay upright, and the renderer's roll by under 0.05°, which moves a few edge pixels.
#[track_caller]
fn assert_alike(found: &Image, expected: &Image, unshaken: &Image) {
    let [wrong, shaken] = [found, unshaken].map(|image| image.differences(expected, Tolerance::relative(0.01)));
    assert!(shaken > 500 && wrong < shaken / 15, "{wrong} pixels differ, of {shaken} that the shake changes");
}

#[test]
fn it_is_the_mean_of_eight_views() {
    let (lab, scene) = (&mut Lab::new(Camera::front(3.0)), &mut patchwork(""));
    let (still, shaken) = (lab.render(scene), lab.render_at(scene.with("shake.degrees", 3), 0.3));
    assert_alike(&shaken, &mean_of_views(lab, 3.0, 0.3), &still);
}

#[test]
fn a_jolt_starts_at_its_moment_and_decays() {
    let scene = &mut patchwork("actions: [(on: [Time(at: 1)], do: Shake(degrees: 4, seconds: 0.5))],");
    let lab = &mut Lab::new(Camera::front(3.0));
    let still = lab.render(scene);
    lab.render_at(scene, 0.99).assert_same(&still, Tolerance::EXACT);
    for time in [1.0, 1.5_f64] {
        let shaken = lab.render_at(scene, time);
        assert_alike(&shaken, &mean_of_views(lab, 4.0 * (-2.0 * (time - 1.0)).exp(), time), &still);
    }
    lab.renderer.reset_timings().unwrap();
    lab.render_at(scene, 5.0).assert_same(&still, Tolerance::EXACT);
    assert!(!lab.has_run("shake"));
}

#[test]
fn it_starts_when_the_walker_meets_a_wall() {
    let scene = &mut scene(
        r#"camera: (eye: (0, 1.6, 4), target: (0, 1, -9), period: 8, path: [(eye: (0, 1.6, -1), target: (0, 1, -9))]),
        walk: (follows_path: true, radius: 0.3),
        entities: [
            (shape: Box(size: (20, 1, 20)), position: (0, -0.5, 0), body: (kind: Fixed)),
            (name: "wall", shape: Box(size: (20, 9, 1)), position: (0, 0, -0.5), body: (kind: Fixed)),
        ],
        actions: [(on: [Touch("wall")], do: Shake(degrees: 3, seconds: 0.1))]"#,
    );
    let lab = &mut Lab::new(Camera::front(3.0).sized(8, 8));
    let mut is_shaking = |time| {
        lab.renderer.reset_timings().unwrap();
        lab.render_own_view(scene, time);
        lab.has_run("shake")
    };
    // The path eases from z = 4 to -1 in 4 s, along 3u² - 2u³, and so is 0.3 m from the wall after 2.67 s.
    assert_eq!([0.0, 2.5, 2.8, 3.9].map(&mut is_shaking), [false, false, true, false]);
}
