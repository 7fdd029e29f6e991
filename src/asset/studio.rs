//! `environment=studio`: a grey room with three soft boxes, as a panorama.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::Environment;

const SIZE: UVec2 = UVec2::new(1024, 512);

/// Radiances. The floor has about that of the ground that is laid on it, so that the two meet without a seam.
const FLOOR: f32 = 0.44;
const WALLS: f32 = 0.36;
const CEILING: f32 = 0.16;

struct SoftBox {
    direction: Vec3,
    /// Tangents of half its width and height.
    half_size: Vec2,
    radiance: Vec3,
}

/// A key to the fitted camera's left, a weak fill to its right, a rim from behind, and a strip overhead.
const BOXES: [SoftBox; 4] = [
    SoftBox {
        direction: Vec3::new(-0.35, 0.72, 0.7),
        half_size: Vec2::new(0.3, 0.22),
        radiance: Vec3::new(9.0, 8.8, 8.4),
    },
    SoftBox {
        direction: Vec3::new(1.0, 0.3, 0.12),
        half_size: Vec2::new(0.22, 0.3),
        radiance: Vec3::new(2.3, 2.4, 2.6),
    },
    SoftBox { direction: Vec3::new(-0.55, 0.55, -0.8), half_size: Vec2::new(0.12, 0.3), radiance: Vec3::splat(5.0) },
    SoftBox { direction: Vec3::new(0.25, 1.0, -0.2), half_size: Vec2::new(0.4, 0.1), radiance: Vec3::splat(2.5) },
];

/// Always the same one.
pub fn studio_panorama() -> Arc<Environment> {
    static PANORAMA: LazyLock<Arc<Environment>> = LazyLock::new(|| {
        let pixels = (0..SIZE.element_product()).into_par_iter().map(|index| {
            let uv = (UVec2::new(index % SIZE.x, index / SIZE.x).as_vec2() + 0.5) / SIZE.as_vec2();
            let ((z, x), (across, y)) = ((TAU * (uv.x - 0.5)).sin_cos(), (PI * uv.y).sin_cos());
            radiance(Vec3::new(x * across, y, z * across)).to_array()
        });
        Arc::new(Environment { size: SIZE, pixels: pixels.collect() })
    });
    PANORAMA.clone()
}

fn radiance(direction: Vec3) -> Vec3 {
    let walls = WALLS + (CEILING - WALLS) * ease(direction.y / 0.7);
    let room = FLOOR + (walls - FLOOR) * ease(direction.y / 0.25);
    BOXES.iter().map(|it| it.radiance * it.share(direction)).sum::<Vec3>() + room
}

impl SoftBox {
    /// It has soft edges, and is brightest in its middle.
    fn share(&self, direction: Vec3) -> f32 {
        let ahead = self.direction.normalize();
        let right = Vec3::Y.cross(ahead).normalize();
        let seen = Vec3::new(direction.dot(right), direction.dot(ahead.cross(right)), direction.dot(ahead));
        let place = seen.xy().abs() / seen.z.max(1e-6);
        let edges = ((self.half_size - place) / 0.04).map(ease).element_product();
        edges * (1.0 - 0.15 * (place / self.half_size).length_squared().min(2.0))
    }
}

fn ease(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
