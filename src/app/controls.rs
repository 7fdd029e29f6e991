//! Orbiting, flying and walking.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec2, Vec3};

use crate::asset::{Aabb, Lens};
use crate::scene::Camera;

/// For a drag of one window height.
const TURN_RADIANS: f32 = 3.0;

/// Per line that the wheel scrolls.
const ZOOM_FACTOR: f32 = 0.88;

/// Per second, in distances to the subject.
const FLYING_SPEED: f32 = 0.6;

const FRAMING_MARGIN: f32 = 1.2;
const STEEPEST_PITCH: f32 = FRAC_PI_2 - 0.01;

/// Turns about the subject, unless `on_the_spot`. Drags are in window heights.
pub fn turn(camera: Camera, drag: Vec2, on_the_spot: bool) -> Camera {
    let pitch = camera.forward().y.clamp(-1.0, 1.0).asin();
    let tilt = (pitch - drag.y * TURN_RADIANS).clamp(-STEEPEST_PITCH, STEEPEST_PITCH) - pitch;
    let rotation =
        (Quat::from_rotation_y(-drag.x * TURN_RADIANS) * camera.rotation * Quat::from_rotation_x(tilt)).normalize();
    let pivot = if on_the_spot { 0.0 } else { camera.distance };
    Camera { eye: camera.eye + (camera.forward() - rotation * Vec3::NEG_Z) * pivot, rotation, ..camera }
}

/// Keeps the subject under the pointer.
pub fn pan(camera: Camera, drag: Vec2) -> Camera {
    let height = 2.0 * camera.half_extent(camera.distance, 1.0).y;
    Camera { eye: camera.eye + camera.rotation * Vec3::new(-drag.x, drag.y, 0.0) * height, ..camera }
}

pub fn zoom(camera: Camera, lines: f32) -> Camera {
    let distance = (camera.distance * ZOOM_FACTOR.powf(lines)).clamp(1e-6, 1e9);
    let factor = distance / camera.distance;
    match camera.lens {
        Lens::Perspective { fov, near, .. } => {
            let eye = camera.eye + camera.forward() * (camera.distance - distance);
            Camera { eye, distance, lens: Lens::Perspective { fov, near: near * factor, far: None }, ..camera }
        }
        Lens::Orthographic { half_height, near, far } => {
            Camera { lens: Lens::Orthographic { half_height: half_height * factor, near, far }, ..camera }
        }
    }
}

/// From the same side, near enough for `bounds` to fill most of `room`, the share of the view at its top left that is
/// not covered. A point keeps its distance.
pub fn frame(camera: Camera, bounds: Aabb, aspect: f32, room: Vec2) -> Camera {
    let radius = FRAMING_MARGIN * bounds.half_size().length();
    let seen = (camera.half_extent(camera.distance, aspect) * room).min_element();
    let zoomed = if radius > 0.0 { zoom(camera, (radius / seen).log(ZOOM_FACTOR)) } else { camera };
    let centred = Camera { eye: bounds.center() - zoomed.forward() * zoomed.distance, ..zoomed };
    pan(centred, 0.5 * (room - 1.0) * Vec2::new(aspect, 1.0))
}

/// `direction` is in the camera's axes, but up is the world's.
pub fn fly(camera: Camera, direction: Vec3, seconds: f32) -> Camera {
    let heading = camera.rotation * direction.with_y(0.0) + Vec3::Y * direction.y;
    Camera { eye: camera.eye + heading * camera.distance * FLYING_SPEED * seconds, ..camera }
}

/// The level unit vector, or zero, for `direction` in the camera's axes. Looking up or down does not change it.
pub fn heading(camera: Camera, direction: Vec3) -> Vec3 {
    let right = (camera.rotation * Vec3::X).with_y(0.0).normalize_or(Vec3::X);
    (right * direction.x + right.cross(Vec3::Y) * direction.z).normalize_or_zero()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_framed_box_is_in_the_middle_of_the_room_and_fills_much_of_it() {
        let (bounds, room) =
            (Aabb { min: Vec3::new(9.0, 3.0, 0.0), max: Vec3::new(9.2, 3.2, 0.2) }, Vec2::new(0.5, 0.8));
        let camera = frame(Camera::look_at(Vec3::new(0.0, 1.0, 50.0), Vec3::ZERO, 0.7), bounds, 1.5, room);
        let shown =
            |point: Vec3| 0.5 * camera.clip_from_relative(1.5).project_point3(point - camera.eye).truncate() + 0.5;
        assert!(shown(bounds.center()).abs_diff_eq(room / 2.0, 1e-3));
        let reach = bounds.corners().map(|corner| (2.0 * shown(corner) / room - 1.0).abs().max_element());
        assert!((0.4..1.0).contains(&reach.into_iter().fold(0.0, f32::max)), "{reach:?}");
    }

    #[test]
    fn orbiting_keeps_the_subject_and_flying_keeps_the_eye() {
        let target = Vec3::new(1.0, 2.0, 3.0);
        let camera = Camera::look_at(target + 4.0 * Vec3::Z, target, 1.0);
        let quarter_turn = Vec2::new(FRAC_PI_2 / TURN_RADIANS, 0.0);
        assert!(turn(camera, quarter_turn, false).eye.abs_diff_eq(target - 4.0 * Vec3::X, 1e-5));
        let flown = turn(camera, quarter_turn, true);
        assert!(flown.eye == camera.eye && flown.forward().abs_diff_eq(Vec3::X, 1e-5));
        let over_the_top = turn(camera, Vec2::new(0.0, 5.0), false);
        assert!((over_the_top.rotation * Vec3::Y).y > 0.0 && over_the_top.eye.y > target.y + 3.9);
    }
}
