//! Rows of rectangles, as bricks, tiles and boards are laid.

use glam::{Vec2, vec2};

use crate::asset::generate::noise::{Noise, lattice_key, locate};

/// Where a point lies in its rectangle. Distances are in UV units.
pub struct Block {
    /// The same all over the block.
    pub noise: Noise,
    /// From the block's centre to the point.
    pub offset: Vec2,
    half_size: Vec2,
}

impl Block {
    /// `shift` gives how far each row is moved along U.
    pub fn at(uv: Vec2, [columns, rows]: [u32; 2], noise: Noise, shift: impl Fn(u32) -> f32) -> Self {
        let (row, y) = locate(uv.y, rows);
        let (column, x) = locate(uv.x + shift(row as u32), columns);
        let size = vec2(columns as f32, rows as f32).recip();
        Self { noise: noise.fork(lattice_key(column, row)), offset: (vec2(x, y) - 0.5) * size, half_size: size / 2.0 }
    }

    /// The distance in from the block's outline, when that has corners of this radius.
    pub fn inset(&self, radius: f32) -> f32 {
        rounded_inset(self.offset, self.half_size, radius)
    }
}

/// How far `point` lies inside a rectangle around the origin whose corners have this radius. Negative outside it.
pub fn rounded_inset(point: Vec2, half_size: Vec2, radius: f32) -> f32 {
    let beyond = point.abs() - (half_size - radius);
    radius - beyond.max(Vec2::ZERO).length() - beyond.max_element().min(0.0)
}
