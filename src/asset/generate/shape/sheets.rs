//! Flat sheets with vertices to spare, for deformers to move.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2, vec3};

use super::round::{Ring, revolve};
use crate::asset::generate::surface::{Surface, Vertex};

pub fn grid(size: Vec2, segments: usize) -> Surface {
    let mut surface = Surface::default();
    surface.sheet(segments, segments, |column, row| {
        let uv = vec2(column as f32, row as f32) / segments as f32 * size;
        let point = uv - size / 2.0;
        Vertex { uv, ..Vertex::planar(vec3(point.x, 0.0, point.y), Vec3::Y) }
    });
    surface
}

pub fn strip(size: Vec2, segments: usize) -> Surface {
    let mut surface = Surface::default();
    surface.sheet(1, segments, |column, row| {
        let uv = vec2(column as f32, row as f32 / segments as f32) * size;
        Vertex { uv, ..Vertex::planar(vec3(uv.x - size.x / 2.0, size.y - uv.y, 0.0), Vec3::Z) }
    });
    surface
}

/// Rings are `inner` apart until a segment is wider than that. From there on, the cells are square.
pub fn sea(radius: f32, inner: f32, segments: usize) -> Surface {
    let gap = |reach: f32| inner.max(reach * TAU / segments as f32);
    // A ring too near the rim would leave slivers.
    let next = |&reach: &f32| Some(reach + gap(reach)).filter(|next| next + gap(reach) / 2.0 < radius);
    let reaches = std::iter::successors(Some(0.0), next).chain([radius]);
    let mut rings: Vec<Ring> = reaches.map(|reach| Ring { point: vec2(reach, 0.0), normal: Vec2::Y }).collect();
    rings.reverse();
    revolve(&[rings], segments)
}
