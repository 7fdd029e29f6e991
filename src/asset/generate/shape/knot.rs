//! A tube along a torus knot.

use std::f32::consts::TAU;

use glam::{Vec3, vec2, vec3};

use crate::asset::generate::surface::{Surface, Vertex, circle, distances, repeats};

/// The radii of the unseen torus, for a knot of radius 1.
const MAJOR: f32 = 0.68;
const MINOR: f32 = 1.0 - MAJOR;

pub fn knot(radius: f32, tube: Option<f32>, [p, q]: [u32; 2], segments: usize) -> Surface {
    // With a common factor the curve would pass over itself again.
    let factor = (1..=p).rfind(|&factor| p.is_multiple_of(factor) && q.is_multiple_of(factor)).unwrap_or(1);
    let (p, q) = ((p / factor) as usize, (q / factor) as usize);
    let tube = tube.unwrap_or(radius * 0.5 / p.max(q).max(3) as f32).clamp(radius * 1e-4, radius * MINOR);
    let steps = 2 * segments.max(8) * (p + q);

    // The torus's normal is square to the curve, and unlike a frame carried along it, ends as it began.
    let frames: Vec<[Vec3; 3]> = (0..=steps)
        .map(|step| {
            let (around, through) = (circle(step * p, steps), circle(step * q, steps));
            let (outward, onward) = (vec3(around.x, 0.0, around.y), vec3(-around.y, 0.0, around.x));
            let normal = outward * through.x + Vec3::Y * through.y;
            let over = Vec3::Y * through.x - outward * through.y;
            let heading = onward * (p as f32 * (MAJOR + MINOR * through.x)) + over * (q as f32 * MINOR);
            [(outward * MAJOR + normal * MINOR) * radius, normal, normal.cross(heading.normalize())]
        })
        .collect();
    let travelled = distances(&frames.iter().map(|[center, ..]| *center).collect::<Vec<_>>());
    let uv_size = vec2(repeats(TAU * tube), repeats(travelled[steps]));

    let mut surface = Surface::default();
    surface.sheet(segments, steps, |column, row| {
        let [center, x, y] = frames[row];
        let turn = -circle(column, segments);
        let normal = x * turn.x + y * turn.y;
        let uv = uv_size * vec2(column as f32 / segments as f32, travelled[row] / travelled[steps]);
        Vertex { position: center + normal * tube, normal, tangent: y * turn.x - x * turn.y, uv }
    });
    surface
}
