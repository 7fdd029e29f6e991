//! Boards sawn from logs.

use glam::{Vec3, vec2, vec3};

use super::blocks::Block;
use super::{Canvas, Texel};
use crate::asset::generate::noise::{Noise, ramp};

pub fn planks(size: u32, noise: Noise, color: Vec3, grain: Vec3) -> Canvas {
    Canvas::paint(size, 0.005, |uv| {
        let stagger = |row| row as f32 * 0.39 + noise.fork(0).between(row, 0.05, 0.2);
        let board = Block::at(uv, [1, 6], noise.fork(1), stagger);
        let own = board.noise;
        let fibres = own.fractal(uv, [7, 110], 2);
        let streaks = own.fork(10).fractal(uv, [2, 20], 3);
        let wear = noise.fork(2).fractal(uv, [3, 4], 4);

        // Some boards have their knot beyond the edge, where it only bends the grain.
        let from_knot = ((board.offset - own.point(11) * vec2(0.4, 0.14)) * vec2(0.6, 1.0)).length();
        let knot = ramp(0.013, 0.006, from_knot + 0.003 * fibres);
        // The face cuts the log's rings at a slant, which draws them out into nested arches.
        let beside_pith = board.offset.y + own.between(12, -0.09, 0.09);
        let above_pith = 0.06 + board.offset.x * own.between(13, -0.07, 0.07) + 0.009 * own.fork(14).smooth(uv, [3, 5]);
        let radius = vec2(beside_pith, above_pith).length() + 0.0016 * streaks + 0.014 * ramp(0.05, -0.01, from_knot);
        let year = (radius * own.between(15, 110.0, 170.0) + 0.12 * fibres).fract();
        let late_wood = ramp(0.25, 0.85, year) * ramp(1.0, 0.85, year);

        let darkness = 0.22 + 0.42 * late_wood + 0.28 * fibres + 0.3 * streaks;
        let tint = vec3(1.0, own.between(16, 0.95, 1.05), 1.0) * own.between(17, 0.72, 1.15);
        let face = Texel {
            color: color.lerp(grain, darkness.clamp(0.0, 1.0)).lerp(grain * 0.45, knot) * tint * (1.0 + 0.12 * wear),
            height: own.between(18, 0.8, 0.9) + 0.025 * late_wood - 0.025 * fibres,
            roughness: 0.5 + 0.14 * wear + 0.1 * fibres + 0.06 * late_wood,
        };
        let gap = Texel { color: grain * 0.15, height: 0.05, roughness: 0.95 };
        gap.mix(face, ramp(0.0, 0.0035, board.inset(0.002)))
    })
}
