//! Things laid piece by piece, with joints between them.

use glam::{Vec3, vec2, vec3};

use super::blocks::Block;
use super::{Canvas, Texel};
use crate::asset::generate::noise::{Noise, ramp};

pub fn checker(size: u32, noise: Noise, color: Vec3, other: Vec3) -> Canvas {
    Canvas::paint(size, 0.0015, |uv| Texel {
        color: if (uv.x < 0.5) == (uv.y < 0.5) { color } else { other },
        height: ramp(0.0, 0.005, Block::at(uv, [2, 2], noise, |_| 0.0).inset(0.0)),
        roughness: 0.5 + 0.12 * noise.fractal(uv, [4, 4], 5),
    })
}

pub fn bricks(size: u32, noise: Noise, color: Vec3, mortar: Vec3) -> Canvas {
    Canvas::paint(size, 0.012, |uv| {
        let bond = |row| (row % 2) as f32 / 8.0 + noise.fork(0).between(row, 0.05, 0.075);
        let brick = Block::at(uv, [4, 12], noise.fork(1), bond);
        let grit = noise.fork(2).fractal(uv, [100, 100], 2);
        let weather = noise.fork(3).fractal(uv, [3, 2], 4);
        let mottle = brick.noise.fractal(uv, [12, 22], 4);
        let pits = ramp(0.5, 0.85, noise.fork(4).smooth(uv, [70, 110]) + 0.4 * mottle);
        let chips = noise.fork(5).fractal(uv, [26, 26], 3);
        let inset = brick.inset(0.011) - brick.noise.between(10, 0.0035, 0.0052) - 0.012 * chips.max(-0.1).powi(2);

        // Bricks nearer the fire come out of the kiln darker and bluer.
        let fired = brick.noise.between(11, 0.0, 1.0).powi(3) + 0.25 * mottle;
        let clay = color * vec3(1.0, brick.noise.between(12, 0.94, 1.18), 1.0) * brick.noise.between(13, 0.85, 1.25);
        let clay = clay * Vec3::ONE.lerp(vec3(0.42, 0.52, 0.68), fired) * (1.0 + 0.22 * grit - 0.35 * pits);
        let lie = brick.noise.between(14, 0.74, 0.88) + brick.offset.dot(brick.noise.point(15) * vec2(0.5, 1.2));
        let face = Texel {
            color: clay.lerp(mortar, 0.2 * ramp(0.1, 0.9, weather + 0.4 * chips + 0.3 * grit)),
            height: (lie + 0.06 * mottle + 0.03 * grit - 0.12 * pits) * (0.72 + 0.28 * ramp(-0.002, 0.006, inset)),
            roughness: 0.84 - 0.14 * fired + 0.08 * grit,
        };
        let joint = Texel {
            color: mortar * (0.85 + 0.3 * grit + 0.3 * weather),
            height: 0.25 + 0.06 * grit + 0.12 * chips,
            roughness: 0.95,
        };
        joint.mix(face, ramp(-0.0015, 0.0015, inset))
    })
}

pub fn flagstones(size: u32, noise: Noise, color: Vec3, joints: Vec3) -> Canvas {
    Canvas::paint(size, 0.016, |uv| {
        let wander = vec2(noise.fork(0).smooth(uv, [3, 3]), noise.fork(1).smooth(uv, [3, 3]));
        let stone = noise.fork(2).cell(uv + 0.025 * wander, 4);
        let grit = noise.fork(3).fractal(uv, [110, 110], 2);
        let chips = noise.fork(4).fractal(uv, [18, 18], 3);
        let inset = stone.inset - 0.022 + 0.014 * chips;

        // The stone splits along its beds, which leaves shallow terraces.
        let beds = stone.noise.fractal(uv, [5, 7], 5);
        let terraces = ramp(-0.3, -0.24, beds) + ramp(0.08, 0.13, beds) + ramp(0.42, 0.47, beds) - 1.5;
        let warmth = stone.noise.between(10, -0.8, 0.8) + 0.8 * beds;
        let tint = (Vec3::ONE + vec3(0.1, 0.0, -0.15) * warmth) * stone.noise.between(11, 0.72, 1.2);
        let trodden = ramp(0.0, 0.14, inset);
        let lie = stone.noise.between(12, 0.72, 0.82) + 0.12 * stone.offset.dot(stone.noise.point(13));
        let face = Texel {
            color: color * tint * (0.78 + 0.22 * trodden) * (1.0 + 0.2 * grit + 0.16 * chips + 0.08 * terraces),
            height: (lie + 0.05 * terraces + 0.04 * beds + 0.012 * grit) * (0.65 + 0.35 * ramp(-0.03, 0.05, inset)),
            roughness: 0.88 - 0.18 * trodden + 0.1 * grit + 0.1 * beds,
        };
        let moss = ramp(0.0, 0.5, wander.x + 0.6 * chips);
        let joint = Texel {
            color: joints * Vec3::ONE.lerp(vec3(0.85, 1.4, 0.55), moss) * (1.0 + 0.7 * grit),
            height: 0.2 + 0.15 * moss + 0.08 * grit,
            roughness: 0.97,
        };
        joint.mix(face, ramp(-0.008, 0.008, inset))
    })
}

pub fn tiles(size: u32, noise: Noise, color: Vec3, grout: Vec3) -> Canvas {
    Canvas::paint(size, 0.004, |uv| {
        let tile = Block::at(uv, [5, 5], noise.fork(0), |_| 0.0);
        let inset = tile.inset(0.009) - 0.003 + 0.0006 * tile.noise.smooth(uv, [14, 14]);
        let grit = noise.fork(1).smooth(uv, [170, 170]);
        let film = noise.fork(2).fractal(uv, [4, 4], 4);

        // Glaze is deeper in colour where it pools, and runs thin over the edges.
        let pooling = tile.noise.fractal(uv, [10, 10], 4);
        let batch = (Vec3::ONE + vec3(0.1, 0.0, -0.09) * tile.noise.point(10).x) * tile.noise.between(11, 0.8, 1.15);
        let glaze = color * batch * (1.0 - 0.22 * pooling + 0.04 * grit);
        let lie = 0.8 + 0.7 * tile.offset.dot(tile.noise.point(12)) + 0.07 * tile.noise.smooth(uv, [16, 16]);
        let face = Texel {
            color: glaze.lerp(grout, 0.2 * ramp(0.007, 0.0, inset)),
            height: lie * (0.5 + 0.5 * ramp(-0.005, 0.008, inset)),
            roughness: 0.1 + 0.14 * ramp(0.0, 0.8, film),
        };
        let joint =
            Texel { color: grout * (0.85 + 0.15 * grit + 0.25 * film), height: 0.2 + 0.06 * grit, roughness: 0.92 };
        joint.mix(face, ramp(-0.001, 0.001, inset))
    })
}
