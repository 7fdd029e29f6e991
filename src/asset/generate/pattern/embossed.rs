//! Surfaces whose point is their height: for parallax, relief and the shadows of bumps.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use glam::{FloatExt, Vec2, Vec3, vec2, vec3};

use super::blocks::Block;
use super::{Canvas, Texel};
use crate::asset::generate::noise::{Noise, ramp};

/// Rises as a quarter circle from 0 at 0 to 1 at 1, and stays there.
fn shoulder(inset: f32) -> f32 {
    (1.0 - (1.0 - inset.clamp(0.0, 1.0)).powi(2)).sqrt()
}

pub fn cobbles(size: u32, noise: Noise, color: Vec3, joints: Vec3) -> Canvas {
    Canvas::paint(size, 0.05, |uv| {
        let wander = vec2(noise.fork(0).smooth(uv, [5, 5]), noise.fork(1).smooth(uv, [5, 5]));
        let stone = noise.fork(2).cell(uv + 0.014 * wander, 6);
        let grit = noise.fork(3).fractal(uv, [100, 100], 2);
        let mottle = stone.noise.fractal(uv, [14, 14], 3);
        // Water has worn the corners away.
        let inset = stone.inset - 0.02 - 0.3 * stone.offset.length_squared().powi(2) + 0.008 * mottle;
        let dome = 1.0 - (-inset.max(0.0) / 0.1).exp();
        let tint = (Vec3::ONE + vec3(0.17, 0.0, -0.2) * stone.noise.point(10).x) * stone.noise.between(11, 0.6, 1.3);
        let crown = stone.noise.between(12, 0.68, 0.88) - 0.45 * stone.offset.length_squared();
        let face = Texel {
            color: color * tint * (0.55 + 0.5 * dome) * (1.0 + 0.2 * grit + 0.22 * mottle),
            height: 0.1 + dome * (crown + 0.025 * mottle) + 0.004 * grit,
            roughness: 0.85 - 0.35 * dome + 0.1 * grit + 0.08 * mottle,
        };
        let moss = ramp(-0.1, 0.5, wander.x + 0.4 * grit);
        let joint = Texel {
            color: joints * Vec3::ONE.lerp(vec3(0.85, 1.45, 0.5), moss) * (1.0 + 0.6 * grit),
            height: 0.06 + 0.04 * moss + 0.025 * grit,
            roughness: 0.97,
        };
        joint.mix(face, ramp(-0.005, 0.02, inset))
    })
}

pub fn tread_plate(size: u32, noise: Noise, color: Vec3, grime: Vec3) -> Canvas {
    const CELLS: f32 = 8.0;
    Canvas::paint(size, 0.005, |uv| {
        let lozenges = |shift: f32, slant: f32| {
            let local = (vec2(1.0, slant) * FRAC_1_SQRT_2).rotate((uv * CELLS + shift).fract() - 0.5);
            0.11 * (1.0 - (local.x / 0.45).powi(2)) - local.y.abs()
        };
        // Each points at the sides of its neighbours.
        let inset = lozenges(0.0, 1.0).max(lozenges(0.5, -1.0));
        let tread = ramp(-0.012, 0.07, inset);
        let scuffs = noise.fork(0).smooth(uv, [14, 190]);
        let stains = noise.fork(1).fractal(uv, [5, 5], 5);
        // Boots polish the treads, and dirt stays at their feet.
        let dirt = (0.45 * ramp(-0.09, 0.0, inset) + 0.4 * ramp(-0.3, 0.9, stains)) * (1.0 - tread);
        Texel {
            color: color.lerp(grime, dirt) * (0.9 + 0.1 * tread + 0.05 * scuffs),
            height: 0.1 + 0.85 * tread + 0.008 * scuffs,
            roughness: 0.4 - 0.14 * tread + 0.45 * dirt + 0.05 * scuffs,
        }
    })
}

/// Sunken panels with stepped sides, each around a rosette.
pub fn coffers(size: u32, noise: Noise, color: Vec3, ground: Vec3) -> Canvas {
    Canvas::paint(size, 0.07, |uv| {
        let panel = Block::at(uv, [2, 2], noise, |_| 0.0);
        let (inset, radius) = (panel.inset(0.0), panel.offset.length());
        let step = |at: f32| ramp(at, at + 0.013, inset);
        let frame = 0.98 - 0.3 * step(0.028) - 0.3 * step(0.054) - 0.32 * step(0.08);

        let whorl = |offset: f32, reach: f32| {
            let lobes = (4.0 * panel.offset.to_angle() + offset * TAU).cos().abs();
            shoulder((reach * (0.72 + 0.28 * lobes.sqrt()) - radius) / 0.03) * (0.78 + 0.22 * lobes)
        };
        let boss = 0.92 * shoulder(1.0 - radius / 0.04);
        let rosette = (0.38 * whorl(0.0, 0.138)).max(0.66 * whorl(0.25, 0.09)).max(boss);
        let stud = 0.3 * shoulder(1.0 - panel.offset.abs().distance(Vec2::splat(0.125)) / 0.019);
        let height = frame.max(rosette).max(stud);

        let grit = noise.fork(0).fractal(uv, [80, 80], 2);
        let weather = noise.fork(1).fractal(uv, [4, 4], 4);
        let painted = ramp(0.12, 0.07, height);
        Texel {
            color: (color * (0.78 + 0.22 * height)).lerp(ground, painted) * (1.0 + 0.07 * grit + 0.14 * weather),
            height: height + 0.003 * grit + 0.008 * weather,
            roughness: 0.62.lerp(0.85, painted) + 0.1 * weather,
        }
    })
}
