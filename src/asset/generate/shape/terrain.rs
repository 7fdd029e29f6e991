//! A square of hills.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::asset::generate::noise::{Noise, ramp};
use crate::asset::generate::surface::{Surface, Vertex, face_normal};

pub fn terrain(size: Vec3, noise: Noise, segments: usize) -> Surface {
    let point = |uv: Vec2| {
        // Folding noise at zero gives ridges; slower noise decides where they rise.
        let ridges = 1.0 - (noise.fractal(uv, [4, 4], 4).powi(2) + 0.01).sqrt().min(1.0);
        let massif = ramp(-0.6, 0.8, noise.fork(9).smooth(uv, [3, 3]));
        let rim = ramp(0.5, 0.36, (uv - 0.5).abs().max_element());
        vec3(uv.x - 0.5, ridges * ridges * massif * rim, uv.y - 0.5) * size
    };
    let (mut surface, step) = (Surface::default(), 1.0 / segments as f32);
    surface.sheet(segments, segments, |column, row| {
        let uv = vec2(column as f32, row as f32) * step;
        let [east, south] = [Vec2::X, Vec2::Y].map(|axis| point(uv + axis * step) - point(uv - axis * step));
        let position = point(uv);
        Vertex {
            normal: face_normal([Vec3::ZERO, south, east]),
            tangent: east.normalize(),
            ..Vertex::planar(position, Vec3::Y)
        }
    });
    surface
}
