//! Cookies: textures for spot lights to project.

use std::f32::consts::TAU;

use glam::{UVec2, Vec2, Vec3, uvec2, vec3};

use super::noise::{Noise, ramp};
use crate::asset::checked::{Color, Count};
use crate::asset::{ImageData, Pixels};

const SIZE: u32 = 512;

/// A hot spot, the rings of a reflector, and the smudges on a lens.
pub fn torch() -> ImageData {
    let noise = Noise::new(Count(3));
    paint("torch", |point| {
        let radius = point.length() * (1.0 + 0.015 * noise.smooth(point / 2.0, [5, 5]));
        let ring = |at: f32, width: f32| (-((radius - at) / width).powi(2)).exp();
        let beam = 0.85 * ring(0.0, 0.24) + 0.3 * ring(0.33, 0.04) + 0.14 * ring(0.56, 0.03) + 0.22 * ring(0.82, 0.035);
        let spill = 0.13 * ramp(0.92, 0.84, radius);
        let smudges = 1.0 + 0.14 * noise.fractal(point / 2.0, [7, 7], 3);
        Vec3::ONE.lerp(vec3(1.0, 0.82, 0.58), ramp(0.1, 0.9, radius)) * (beam + spill) * smudges
    })
}

/// A rose window: rings of stained glass in lead.
pub fn window() -> ImageData {
    const GLASS: [[u32; 2]; 4] =
        [[0xffe9a8, 0xffe9a8], [0xe2452f, 0xffb63c], [0x3f78e8, 0x63c9e6], [0x4dbb68, 0xf6d35a]];
    paint("window", |point| {
        let rings = point.length() / 0.92 * GLASS.len() as f32;
        let Some(colors) = GLASS.get(rings as usize) else { return Vec3::ZERO };
        let panes = 8.0 * rings.floor();
        let pane = (point.to_angle() / TAU + 1.0) * panes + 0.5;
        let inset = |place: f32| 0.5 - (place.fract() - 0.5).abs();
        let to_lead = if panes > 0.0 { inset(rings).min(inset(pane) * TAU * rings / panes) } else { 1.0 - rings };
        Color::from_srgb(colors[pane as usize % 2]).0 * ramp(0.04, 0.09, to_lead)
    })
}

/// `light` takes points from -1 to 1 and gives linear colours.
fn paint(name: &str, light: impl Fn(Vec2) -> Vec3) -> ImageData {
    let texel = |index: u32| {
        let point = (uvec2(index % SIZE, index / SIZE).as_vec2() + 0.5) / SIZE as f32 * 2.0 - 1.0;
        // Near enough to sRGB for an image that is itself made up.
        (light(point).max(Vec3::ZERO).powf(1.0 / 2.2).extend(1.0) * 255.0).round().to_array().map(|value| value as u8)
    };
    ImageData {
        name: name.into(),
        size: UVec2::splat(SIZE),
        pixels: Pixels::Rgba8((0..SIZE * SIZE).flat_map(texel).collect()).into(),
    }
}
