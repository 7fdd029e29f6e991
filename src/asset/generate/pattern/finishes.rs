//! Unbroken, worked surfaces.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec2};

use super::{Canvas, Texel};
use crate::asset::generate::noise::{Noise, ramp};

pub fn marble(size: u32, noise: Noise, color: Vec3, veins: Vec3) -> Canvas {
    Canvas::paint(size, 0.0002, |uv| {
        let folding = vec2(noise.fork(0).fractal(uv, [3, 3], 6), noise.fork(1).fractal(uv, [3, 3], 5));
        // A shear by whole repeats still tiles, and gives the veins a common slant.
        let slanted = vec2(uv.x + uv.y, uv.y) + 0.11 * folding;
        let swelling = noise.fork(2).smooth(uv, [3, 3]);
        let clouds = noise.fork(3).fractal(slanted, [6, 3], 4);

        let from_seam = (PI * (2.0 * slanted.x + 0.5 * swelling)).sin().abs();
        let seam = ramp(0.09 + 0.07 * clouds.max(-1.0), 0.0, from_seam) * 0.6 + ramp(0.6, -0.1, from_seam) * 0.25;
        let from_crack = noise.fork(4).cell(slanted, 4).inset;
        let crack = ramp(0.022, -0.01, from_crack) * 0.6 + ramp(0.14, -0.05, from_crack) * 0.2;
        let veining = seam * ramp(-0.9, 0.4, folding.y) + crack * ramp(-0.4, 0.5, swelling + 0.5 * clouds);
        let veining = (veining + 0.22 * ramp(-0.4, 0.9, clouds)).min(1.0);
        Texel { color: color.lerp(veins, veining), height: 0.9 - 0.5 * veining, roughness: 0.14 + 0.14 * veining }
    })
}

pub fn plaster(size: u32, noise: Noise, color: Vec3, stains: Vec3) -> Canvas {
    Canvas::paint(size, 0.004, |uv| {
        let grit = noise.fork(0).fractal(uv, [90, 90], 2);
        let damp = noise.fork(1).fractal(uv, [3, 2], 5);
        // The trowel leaves smooth, overlapping skins with a lip at their edge, and sandy hollows between them.
        let skin = |key, sweep: Vec2| ramp(0.0, 0.1, noise.fork(key).fractal(sweep, [5, 9], 4));
        let (under, over) = (skin(2, vec2(uv.x, uv.y + uv.x)), skin(3, uv));
        let sandy = (1.0 - under) * (1.0 - over);
        let pits = ramp(0.7, 1.0, grit + 0.25 * damp);
        Texel {
            color: color.lerp(stains, 0.45 * ramp(-0.4, 1.0, damp) + 0.08 * sandy + 0.4 * pits) * (1.0 + 0.04 * grit),
            height: 0.45 + 0.08 * under + 0.11 * over + 0.2 * damp + (0.03 + 0.08 * sandy) * grit - 0.2 * pits,
            roughness: 0.8 + 0.14 * sandy + 0.05 * damp,
        }
    })
}

pub fn brushed_metal(size: u32, noise: Noise, color: Vec3, tarnish: Vec3) -> Canvas {
    let mut canvas = Canvas::paint(size, 0.0003, |uv| {
        let hairlines = noise.fork(0).smooth(uv, [3, 230]) + 0.7 * noise.fork(1).smooth(uv, [11, 370]);
        let passes = noise.fork(2).fractal(uv, [1, 14], 3);
        let smudges = ramp(-0.1, 0.9, noise.fork(3).fractal(uv, [3, 4], 5));
        Texel {
            color: color.lerp(tarnish, 0.14 * smudges) * (0.95 + 0.07 * hairlines + 0.05 * passes),
            height: 0.45 + 0.25 * hairlines,
            roughness: 0.32 + 0.06 * hairlines + 0.04 * passes + 0.08 * smudges,
        }
    });
    for scratch in (0..40).map(|key| noise.fork(4).fork(key)) {
        let reach = Vec2::from_angle(scratch.between(0, -0.9, 0.9)) * scratch.between(1, 0.03, 0.18);
        canvas.strip(scratch.point(2), reach, 0.0012, |along, across| {
            let burr = 4.0 * along * (1.0 - along) * (1.0 - across * across);
            Some(Texel { color, height: 0.3 + 0.5 * burr, roughness: 0.44 })
        });
    }
    canvas
}
