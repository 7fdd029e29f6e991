//! Motion blur, against the mean of sharp frames at many times across the shutter.

use ashlight::Scene;

use super::{error, play};
use crate::support::{Camera, FRAME, Image, Lab, With, scene};

const SHUTTER: f64 = 0.7;
const MOMENTS: u32 = 48;
const NUMBER: u32 = 6;

/// A wheel spins, and a bar runs behind a post.
fn things() -> Scene {
    scene(
        r##"materials: {"it": (unlit: true)}, entities: [
            (shape: Plane(size: (20, 20)), material: "it", position: (0, 0, -2), rotation: (90, 0, 0), tints: ["#304050"]),
            (position: (-1, 0, 0), rotation: (90, 0, 0), children: [(
                shape: Plane(size: (0.25, 0.7)), material: "it", copies: Ring(count: 4, radius: 0.6),
                motion: [Orbit(period: 0.4)], tints: ["#f04020", "#f0e0a0"],
            )]),
            (
                shape: Box(size: (0.4, 0.8, 0.01)), material: "it", position: (-1.2, 0.5, -0.5), tints: ["#40e080"],
                motion: [Sway(offset: (8, 0, 0), period: 2)],
            ),
            (shape: Box(size: (0.15, 3, 0.01)), material: "it", position: (1.25, 0, 0), tints: ["#8080ff"]),
        ]"##,
    )
}

#[test]
fn settled_traced_and_live_blur_are_near_the_mean_of_sharp_frames() {
    let (lab, start) = (&mut Lab::new(Camera::front(3.0).sized(128, 72)), f64::from(NUMBER) * FRAME);
    let scene = &mut things();
    let sharp = lab.render_at(scene.with("supersample", 2), start);
    let time = |moment| start + SHUTTER * FRAME * (f64::from(moment) + 0.5) / f64::from(MOMENTS);
    let frames = Vec::from_iter((0..MOMENTS).map(|moment| lab.render_at(scene, time(moment))));
    let mean = Image::of(sharp.size, |at| frames.iter().map(|it| it.at(at) / f64::from(MOMENTS)).sum());

    let live = [("settle", "0")];
    let traced = [("renderer", "path"), ("path.samples", "32")];
    for (settings, most) in [(&[][..], 0.12), (&traced, 0.25), (&live, 0.35)] {
        let scene = &mut things();
        settings.iter().for_each(|(key, value)| scene.set(key, value).unwrap());
        scene.with("aa", "taa").with("motion_blur.shutter", SHUTTER);
        play(lab, scene, if settings == live { 0 } else { NUMBER }..NUMBER);
        let ratio = error(&lab.render_at(scene, start), &mean) / error(&sharp, &mean);
        println!("{settings:?}: {ratio:.2}");
        assert!(ratio < most, "{ratio} of a sharp frame's error, with {settings:?}");
    }
}
