//! Repeatable random numbers, and noise that tiles over the unit square.

use glam::{FloatExt, IVec2, Vec2, Vec3, vec2};

use crate::asset::checked::Count;

pub type Seed = Count<0, { u32::MAX }>;

/// A source of randomness without state: the same question always gets the same answer.
#[derive(Clone, Copy)]
pub struct Noise(u32);

/// Where a point lies among the irregular cells of a Voronoi diagram.
pub struct Cell {
    /// The same all over the cell.
    pub noise: Noise,
    /// From the cell's centre to the point.
    pub offset: Vec2,
    /// The distance to the cell's border, whose corners are rounded.
    pub inset: f32,
}

impl Noise {
    pub fn new(seed: Seed) -> Self {
        Self(1).fork(seed.0)
    }

    /// An unrelated source for each key.
    pub fn fork(self, key: u32) -> Self {
        let stir = |bits: u32| (bits ^ (bits >> 15)).wrapping_mul(0x9e37_79b1);
        let bits = stir(stir(self.0.wrapping_add(key.wrapping_mul(0x6a09_e667))));
        Self(bits ^ (bits >> 16))
    }

    /// Uniform from `low` to `high`.
    pub fn between(self, key: u32, low: f32, high: f32) -> f32 {
        low.lerp(high, (self.fork(key).0 >> 8) as f32 / (1 << 24) as f32)
    }

    /// Uniform in the square from -1 to 1.
    pub fn point(self, key: u32) -> Vec2 {
        let bits = self.fork(key).0;
        vec2(f32::from(bits as i16), f32::from((bits >> 16) as i16)) / 32768.0
    }

    /// Uniform on the unit sphere.
    pub fn direction(self, key: u32) -> Vec3 {
        let point = self.point(key);
        (Vec2::from_angle(point.x * std::f32::consts::PI) * (1.0 - point.y * point.y).sqrt()).extend(point.y)
    }

    /// Gradient noise on a lattice of so many columns and rows. Nearly all of it lies between -1 and 1.
    pub fn smooth(self, uv: Vec2, [columns, rows]: [u32; 2]) -> f32 {
        let ((left, x), (top, y)) = (locate(uv.x, columns), locate(uv.y, rows));
        let (right, bottom) = (wrap(left + 1, columns), wrap(top + 1, rows));
        let slope = |column, row, offset| self.point(lattice_key(column, row)).dot(offset);
        let upper = slope(left, top, vec2(x, y)).lerp(slope(right, top, vec2(x - 1.0, y)), ease(x));
        let lower = slope(left, bottom, vec2(x, y - 1.0)).lerp(slope(right, bottom, vec2(x - 1.0, y - 1.0)), ease(x));
        2.0 * upper.lerp(lower, ease(y))
    }

    /// Layers of smooth noise, each twice as fine as the last and weaker.
    pub fn fractal(self, uv: Vec2, lattice: [u32; 2], octaves: u32) -> f32 {
        let (mut sum, mut strength) = (0.0, 0.8);
        for octave in 0..octaves {
            // The shift keeps the lattices, where noise is zero, from lining up.
            sum += strength * self.fork(octave).smooth(uv + strength, lattice.map(|cells| cells << octave));
            strength *= 0.58;
        }
        sum
    }

    /// The cell around `uv` when the unit square holds `count` by `count` of them. Distances are in cell widths.
    pub fn cell(self, uv: Vec2, count: u32) -> Cell {
        const ROUNDING: f32 = 0.07;
        let ((column, x), (row, y)) = (locate(uv.x, count), locate(uv.y, count));
        let centers: [(u32, Vec2); 9] = std::array::from_fn(|index| {
            let step = IVec2::new(index as i32 % 3, index as i32 / 3) - 1;
            let key = lattice_key(wrap(column + step.x, count), wrap(row + step.y, count));
            (key, vec2(x, y) - (step.as_vec2() + 0.5 + 0.4 * self.point(key)))
        });
        let nearer = |a: (u32, Vec2), b: (u32, Vec2)| if a.1.length_squared() < b.1.length_squared() { a } else { b };
        let (key, offset) = centers.into_iter().fold(centers[0], nearer);
        let borders = centers.into_iter().filter(|&(_, other)| other != offset);
        let inset = borders.fold(1.0, |inset: f32, (_, other)| {
            let border = 0.5 * (other + offset).dot((other - offset).normalize());
            inset.min(border) - (ROUNDING - (inset - border).abs()).max(0.0).powi(2) / (4.0 * ROUNDING)
        });
        Cell { noise: self.fork(key), offset, inset }
    }
}

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the smaller.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    ease(((value - from) / (to - from)).clamp(0.0, 1.0))
}

fn ease(t: f32) -> f32 {
    t * t * (3.0 - 2.0 * t)
}

/// Which of `cells` parts of a repeating unit interval holds `coordinate`, and how far along that part it is.
pub fn locate(coordinate: f32, cells: u32) -> (i32, f32) {
    const ONE: f32 = (1u64 << 32) as f32;
    // In fixed point, dropping the high bits does the work of a floor and a remainder at a fraction of their cost.
    let scaled = u64::from((coordinate * ONE) as i64 as u32) * u64::from(cells);
    ((scaled >> 32) as i32, scaled as u32 as f32 / ONE)
}

/// Brings back an index that is one step outside `0..count`.
fn wrap(index: i32, count: u32) -> i32 {
    match index {
        -1 => count as i32 - 1,
        _ if index == count as i32 => 0,
        _ => index,
    }
}

pub fn lattice_key(column: i32, row: i32) -> u32 {
    ((row << 16) | column) as u32
}
