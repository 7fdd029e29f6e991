//! Single marks, clear all round their border. Points run from -1 to 1 across them.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2, Vec3, vec2};

use super::{Canvas, Texel};
use crate::asset::generate::noise::{Noise, ramp};

/// A line whose half width changes evenly from one end to the other.
struct Stroke {
    ends: [Vec2; 2],
    half_widths: [f32; 2],
}

impl Stroke {
    fn inset(&self, point: Vec2) -> f32 {
        let (offset, reach) = (point - self.ends[0], self.ends[1] - self.ends[0]);
        let along = (offset.dot(reach) / reach.length_squared()).clamp(0.0, 1.0);
        self.half_widths[0].lerp(self.half_widths[1], along) - offset.distance(reach * along)
    }
}

fn mark(size: u32, depth: f32, texel: impl Fn(Vec2, Vec2) -> (Texel, f32) + Sync) -> Canvas {
    Canvas::cut_out(size, depth, |uv| {
        let point = 2.0 * uv - 1.0;
        let (texel, alpha) = texel(point, uv);
        (texel, alpha * ramp(0.98, 0.94, point.abs().max_element()))
    })
}

fn wander(noise: Noise, uv: Vec2, cells: u32, octaves: u32) -> Vec2 {
    vec2(noise.fork(0).fractal(uv, [cells; 2], octaves), noise.fork(1).fractal(uv, [cells; 2], octaves))
}

/// The greater of two insets, with a fillet of about this size between their shapes.
fn merge(a: f32, b: f32, fillet: f32) -> f32 {
    a.max(b) + (fillet - (a - b).abs()).max(0.0).powi(2) / (4.0 * fillet)
}

pub fn splat(size: u32, noise: Noise, color: Vec3, swirl: Vec3) -> Canvas {
    const ARMS: u32 = 15;
    // Each arm narrows to a neck and ends in a bead. Drops have flown on between them.
    let arms = (0..ARMS).map(|index| {
        let arm = noise.fork(0).fork(index);
        let out = Vec2::from_angle(TAU * (index as f32 + arm.between(0, -0.35, 0.35)) / ARMS as f32);
        let (length, bead) = (0.42 + 0.4 * arm.between(1, 0.0, 1.0).powi(2), arm.between(2, 0.022, 0.06));
        [
            Stroke { ends: [out * 0.25, out * length], half_widths: [0.05, 0.004] },
            Stroke { ends: [out * (length - 0.1), out * length], half_widths: [0.0, bead] },
        ]
    });
    let arms: Vec<[Stroke; 2]> = arms.collect();
    let drops = (0..22).map(|key| noise.fork(1).fork(key)).map(|drop| {
        let place = Vec2::from_angle(drop.between(0, 0.0, TAU)) * drop.between(1, 0.55, 0.87);
        (place, 0.008 + 0.028 * drop.between(2, 0.0, 1.0).powi(3))
    });
    let drops: Vec<(Vec2, f32)> = drops.collect();
    mark(size, 0.012, |point, uv| {
        let bend = wander(noise.fork(2), uv, 3, 1);
        let point = point + 0.04 * bend;
        let arms = arms.iter().map(|[neck, bead]| neck.inset(point).max(bead.inset(point)));
        let body = arms.fold(0.3 - point.length(), |inset, arm| merge(inset, arm, 0.07));
        let inset = drops.iter().fold(body, |inset, (place, radius)| inset.max(radius - point.distance(*place)));
        let stirring = noise.fork(3).smooth(uv + 0.2 * bend, [7, 7]);
        let meniscus = 1.0 - (1.0 - (inset / 0.055).clamp(0.0, 1.0)).powi(2);
        let texel = Texel {
            color: color.lerp(swirl, 0.6 * ramp(0.0, 0.7, stirring) * meniscus) * (0.8 + 0.2 * meniscus),
            height: meniscus * (0.8 + 0.1 * stirring),
            roughness: 0.22,
        };
        (texel, ramp(-0.004, 0.004, inset))
    })
}

pub fn crack(size: u32, noise: Noise, color: Vec3, chips: Vec3) -> Canvas {
    const RAYS: u32 = 8;
    let rays = (0..RAYS).flat_map(|index| {
        let ray = noise.fork(0).fork(index);
        let angle = TAU * (index as f32 + ray.between(0, -0.35, 0.35)) / RAYS as f32;
        let tip = Vec2::from_angle(angle) * ray.between(1, 0.6, 0.92);
        let branch = |key: u32, along: f32, turn: f32| {
            let reach = Vec2::from_angle(angle + turn * ray.between(key, 0.5, 1.0)) * ray.between(key + 1, 0.15, 0.34);
            Stroke { ends: [tip * along, tip * along + reach], half_widths: [0.008 * (1.0 - along), 0.0] }
        };
        let side = ray.between(2, -1.0, 1.0).signum();
        let trunk = Stroke { ends: [Vec2::ZERO, tip], half_widths: [0.013, 0.0] };
        [trunk, branch(3, 0.36, 1.3 * side), branch(5, 0.58, -0.8 * side)]
    });
    let rays: Vec<Stroke> = rays.collect();
    mark(size, 0.022, |point, uv| {
        let jagged = point + 0.05 * wander(noise.fork(1), uv, 6, 4);
        let inset = rays.iter().fold(f32::MIN, |inset, ray| inset.max(ray.inset(jagged)));
        // The middle has spalled off in flakes, deepest where the blow fell.
        let flake = noise.fork(2).cell(jagged / 2.0, 15);
        let crater = ramp(0.31, 0.29, (point - flake.offset * 2.0 / 15.0).length());
        let grit = noise.fork(3).smooth(uv, [90, 90]);
        let floor = 0.25 + 1.6 * point.length() + 0.25 * flake.offset.dot(flake.noise.point(0)) + 0.03 * grit;
        let split = ramp(-0.005, 0.003, inset).max(0.7 * crater * ramp(0.05, 0.0, flake.inset));
        let bared = chips * flake.noise.between(1, 0.65, 1.1) * (0.5 + 0.7 * floor + 0.2 * grit);
        let texel = Texel {
            color: (chips * 0.9).lerp(bared, crater).lerp(color, split),
            height: 1.0.lerp(floor, crater) * (1.0 - 0.55 * ramp(-0.014, 0.012, inset)),
            roughness: 0.95,
        };
        (texel, crater.max(split).max(0.45 * ramp(-0.018 - 0.008 * grit, -0.004, inset)))
    })
}

/// A compass rose of sixteen faceted points, on enamel inside a beaded ring.
pub fn emblem(size: u32, noise: Noise, color: Vec3, enamel: Vec3) -> Canvas {
    mark(size, 0.02, |point, uv| {
        let (radius, angle) = (point.length(), point.to_angle());
        // The point as seen from the nearest of `count` spokes: X along it, and Y to the side.
        let on_spoke = |count: f32, offset: f32| {
            let turns = angle / TAU * count + offset;
            Vec2::from_angle((turns - turns.round()) * TAU / count) * radius
        };
        let wear = noise.fractal(uv, [12, 12], 3);
        let metal = |shade: f32, height| Texel { color: color * shade, height, roughness: 0.32 + 0.08 * wear };
        let mut texel = Texel { color: enamel * (1.0 + 0.25 * wear), height: 0.1, roughness: 0.15 };
        for (middle, half_width) in [(0.89, 0.03), (0.75, 0.016), (0.42, 0.01)] {
            let inset = half_width - (radius - middle).abs();
            texel = texel.mix(metal(1.0, 0.15 + 0.25 * ramp(-0.01, 0.025, inset)), ramp(-0.003, 0.003, inset));
        }
        let bead = 0.027 - on_spoke(48.0, 0.0).distance(vec2(0.812, 0.0));
        texel = texel.mix(metal(1.0, 0.15 + 2.0 * bead.max(0.0).sqrt()), ramp(-0.003, 0.003, bead));
        for (count, offset, length, taper) in [(8.0, 0.5, 0.54, 0.17), (4.0, 0.5, 0.66, 0.2), (4.0, 0.0, 0.86, 0.2)] {
            let local = on_spoke(count, offset);
            let inset = (length - local.x) * taper - local.y.abs();
            let facet = metal(0.5.lerp(1.0, ramp(-0.003, 0.003, local.y)), 0.2 + 4.6 * inset);
            texel = texel.mix(facet, ramp(-0.003, 0.003, inset));
        }
        (texel, ramp(0.924, 0.916, radius))
    })
}

pub fn puddle(size: u32, noise: Noise, color: Vec3, damp: Vec3) -> Canvas {
    mark(size, 0.004, |point, uv| {
        let shore = point + 0.3 * wander(noise.fork(0), uv, 4, 2);
        let inset = (0.56 - shore.length()).min(0.76 - point.length()) + 0.035 * noise.fork(1).fractal(uv, [14, 14], 3);
        let from_drip = point.distance(0.2 * noise.point(2));
        let ripples = (70.0 * from_drip).sin() * ramp(0.36, 0.05, from_drip);
        let water = Texel { color, height: 0.3 + 0.08 * ripples, roughness: 0.04 };
        let bank = Texel { color: damp, height: 0.3 + 0.5 * ramp(0.0, -0.15, inset), roughness: 0.45 };
        let wet = ramp(-0.02, 0.03, inset);
        (bank.mix(water, wet), (0.6 * ramp(-0.17, -0.01, inset)).lerp(0.95, wet))
    })
}
