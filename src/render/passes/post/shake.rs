//! A shaken view: the mean of eight whole renders, from points on a sphere about the camera's subject.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};

use crate::render::context::Frame;
use crate::render::shaders::path_start_comp::MAX_PATH_CAMERAS;
use crate::scene::Camera;

const VIEWS: u32 = 8;
const _: () = assert!(VIEWS <= MAX_PATH_CAMERAS);

/// The turn between neighbours in a sunflower, which spreads points evenly over a disc.
const GOLDEN_ANGLE: f32 = 2.399_963;

/// Turns per second of the whole pattern, which makes the image tremble.
const TREMOR: f64 = 7.0;

/// With no shake, just the view's own.
pub fn cameras(frame: &Frame) -> Vec<Camera> {
    let (degrees, camera) = (frame.scene.now.shake_degrees, frame.view.camera);
    if degrees == 0.0 {
        return vec![camera];
    }
    let tremor = TAU * (frame.scene.now.time * TREMOR).fract() as f32;
    let turned = |index: u32| {
        let reach = degrees.to_radians() * ((index as f32 + 0.5) / VIEWS as f32).sqrt();
        let axis = Vec2::from_angle(tremor + GOLDEN_ANGLE * index as f32) * reach;
        let rotation = camera.rotation * Quat::from_scaled_axis(axis.extend(0.0));
        Camera { eye: camera.eye + (camera.forward() + rotation * Vec3::Z) * camera.distance, rotation, ..camera }
    };
    (0..VIEWS).map(turned).collect()
}
