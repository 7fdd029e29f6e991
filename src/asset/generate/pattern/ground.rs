//! Open ground, seen from above.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec3};

use super::{Canvas, Texel};
use crate::asset::generate::noise::{Noise, locate, ramp};

pub fn meadow(size: u32, noise: Noise, color: Vec3, earth: Vec3) -> Canvas {
    // Bare patches are kept small, since large ones give the repeat away.
    let lushness = |uv| ramp(-1.1, 0.2, noise.fork(0).fractal(uv, [11, 11], 2));
    let mut canvas = Canvas::paint(size, 0.008, |uv| {
        let clods = noise.fork(1).fractal(uv, [40, 40], 3);
        let color = earth.lerp(color * 0.4, 0.8 * lushness(uv)) * (1.0 + 0.5 * clods);
        Texel { color, height: 0.15 + 0.12 * clods, roughness: 0.96 }
    });
    scatter_pebbles(&mut canvas, noise.fork(2), 160, earth * 2.2 + 0.03, 0.3);

    for tuft in (0..2400).map(|key| noise.fork(3).fork(key)) {
        let root = tuft.point(0);
        let vigor = lushness(root);
        let dryness = 0.45 + 0.3 * noise.fork(4).smooth(root, [6, 6]) + tuft.between(1, -0.3, 0.3);
        for blade in (0..(1.0 + 6.5 * vigor) as u32).map(|key| tuft.fork(2).fork(key)) {
            let is_straw = blade.between(0, 0.0, 1.0) < 0.05;
            let tint =
                if is_straw { vec3(2.5, 1.3, 2.6) } else { vec3(0.7, 0.9, 0.9).lerp(vec3(1.5, 1.15, 1.0), dryness) };
            let color = color * tint * blade.between(1, 0.8, 1.25);
            let reach = Vec2::from_angle(blade.between(2, 0.0, TAU)) * blade.between(3, 0.018, 0.045);
            let (tip_height, curl) = (blade.between(4, 0.5, 1.0), blade.between(5, -2.2, 2.2));
            canvas.strip(root + 0.006 * blade.point(6), reach, 0.0042, |along, across| {
                let from_midrib = (across - curl * along * (1.0 - along)).abs();
                let height = 0.25 + (tip_height - 0.25) * along - 0.1 * from_midrib;
                let texel = Texel { color: color * (0.45 + 0.9 * height), height, roughness: 0.85 - 0.2 * height };
                (from_midrib < 0.5 - 0.35 * along * along).then_some(texel)
            });
        }
    }
    canvas
}

pub fn sand(size: u32, noise: Noise, color: Vec3, grit: Vec3) -> Canvas {
    let mut canvas = Canvas::paint(size, 0.014, |uv| {
        let grains = noise.fork(0).smooth(uv, [230, 230]) + 0.6 * noise.fork(1).smooth(uv, [120, 120]);
        let drifts = noise.fork(2).fractal(uv, [3, 3], 4);
        let sway = 0.4 * noise.fork(4).smooth(uv, [3, 3]) + 0.1 * noise.fork(6).smooth(uv, [9, 7]);
        // A ripple climbs gently into the wind and drops steeply behind its crest.
        let ripple = |phase: f32| {
            let (_, along) = locate(phase + sway, 1);
            ramp(-0.05, 0.72, along) * ramp(1.02, 0.62, along)
        };
        // Where one train of ripples gives way to another, the crests fork.
        let handover = ramp(-0.3, 0.3, noise.fork(3).smooth(uv, [2, 3]));
        let ripples = ripple(9.0 * uv.y + uv.x) * handover + ripple(10.0 * uv.y + uv.x) * (1.0 - handover);
        // Heavy, dark grains collect in the troughs.
        let dark = 0.14 * (1.0 - ripples) + 0.7 * ramp(0.45, 1.1, grains - 0.2 * ripples);
        Texel {
            color: color.lerp(grit, dark) * (1.0 + 0.07 * drifts - 0.1 * grains),
            height: 0.25 + 0.45 * ripples + 0.14 * drifts + 0.022 * grains,
            roughness: 0.88 + 0.08 * grains,
        }
    });
    scatter_pebbles(&mut canvas, noise.fork(5), 60, grit * 1.4, 0.52);
    canvas
}

/// Those that reach above the ground show; `top` is the height they rise to.
fn scatter_pebbles(canvas: &mut Canvas, noise: Noise, count: u32, color: Vec3, top: f32) {
    for pebble in (0..count).map(|key| noise.fork(key)) {
        let radius = 0.002 + 0.004 * pebble.between(0, 0.0, 1.0).powi(3);
        let reach = Vec2::from_angle(pebble.between(1, 0.0, TAU)) * radius * 2.8;
        let color = color * pebble.between(2, 0.6, 1.4);
        canvas.strip(pebble.point(3), reach, radius, |along, across| {
            let dome = 4.0 * along * (1.0 - along) - across * across;
            (dome > 0.0).then_some(Texel { color, height: top - 0.15 * (1.0 - dome), roughness: 0.7 })
        });
    }
}
