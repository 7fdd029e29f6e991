//! Prepares squares that turn to the camera. A vertex moves to its pivot, and its normal then holds its offset.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec3, vec2};

use super::lumps::Vertex;
use super::patch::Triangles;
use super::shader::Sprite;

pub fn pivot(sprite: Sprite, triangles: &mut Triangles) {
    triangles.vertices.truncate(triangles.vertices.len() / 4 * 4);
    let (count, squares) = (triangles.vertices.len() as u32, triangles.vertices.as_chunks_mut().0);
    if sprite == Sprite::Freely {
        squares.iter_mut().for_each(about_middle);
        triangles.indices = (0..count).step_by(4).flat_map(|first| [0, 1, 3, 3, 1, 2].map(|it| first + it)).collect();
    } else {
        squares.iter_mut().for_each(about_long_axis);
        let whole = triangles.indices.as_chunks::<3>().0.iter().filter(|corners| corners.iter().all(|&it| it < count));
        triangles.indices = whole.flatten().copied().collect();
    }
}

/// The offset is to the right and down. The image stands upright, once, whatever the vertices said.
fn about_middle(square: &mut [Vertex; 4]) {
    let (first, middle) = (square[0], square.iter().map(|vertex| vertex.position).sum::<Vec3>() / 4.0);
    let half_side = first.position.distance(middle) * FRAC_1_SQRT_2;
    *square = [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)].map(|uv| Vertex {
        position: middle,
        uv,
        lightmap_uv: uv,
        normal: ((2.0 * uv - 1.0) * half_side).extend(0.0),
        ..first
    });
}

/// The offset is a vector along the axis, as long as half the width. Its cross product with the view gives the side.
fn about_long_axis(square: &mut [Vertex; 4]) {
    let corners = square.map(|vertex| vertex.position);
    let pivots: [Vec3; 4] = std::array::from_fn(|own| {
        let others = (0..4).filter(|&other| other != own).map(|other| corners[other]);
        let nearest = others.min_by(|a, b| a.distance(corners[own]).total_cmp(&b.distance(corners[own])));
        nearest.unwrap_or_default().midpoint(corners[own])
    });
    let middle = corners.iter().sum::<Vec3>() / 4.0;
    let axis = (pivots[0] - middle).normalize_or_zero();
    for (vertex, pivot) in square.iter_mut().zip(pivots) {
        // Seen from its front, it stays as it was built.
        let offset = vertex.position - pivot;
        let side = offset.dot(axis.cross(-vertex.normal)).signum();
        (vertex.position, vertex.normal) = (pivot, axis * side * offset.length());
    }
}
