//! Boxes. Each face starts its texture at its top left corner.

use std::f32::consts::FRAC_PI_4;

use glam::{Vec3, vec2};

use crate::asset::generate::surface::{Surface, Vertex};

/// A smaller box, grown by `bevel` in every direction. Each face takes its half of the rounded edges around it.
pub fn cuboid(size: Vec3, bevel: f32) -> Surface {
    let bevel = bevel.min(size.min_element() / 2.0);
    let core = size / 2.0 - bevel;
    let steps = (6.0 * (bevel / size.min_element()).sqrt()).ceil() as usize;

    // Lines of vertices cross a face from one side of the core (-1) to the other (1), and tilt as they leave it.
    let tilt = |step: usize| FRAC_PI_4 * (step as f32 / steps.max(1) as f32);
    let near = (0..=steps).rev().map(|step| (-1.0, -tilt(step)));
    let lines: Vec<(f32, f32)> = near.chain((0..=steps).map(|step| (1.0, tilt(step)))).collect();

    let mut surface = Surface::default();
    for front in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        let right = Vertex::planar(Vec3::ZERO, front).tangent;
        let down = right.cross(front);
        let reach = vec2(core.dot(right.abs()), core.dot(down.abs()));
        surface.sheet(lines.len() - 1, lines.len() - 1, |column, row| {
            let ((side_x, tilt_x), (side_y, tilt_y)) = (lines[column], lines[row]);
            let normal = (front + right * tilt_x.tan() + down * tilt_y.tan()).normalize();
            Vertex {
                position: core * (front + right * side_x + down * side_y) + normal * bevel,
                normal,
                tangent: right.reject_from_normalized(normal).normalize(),
                uv: reach * (vec2(side_x, side_y) + 1.0) + bevel * (vec2(tilt_x, tilt_y) + FRAC_PI_4),
            }
        });
    }
    surface
}
