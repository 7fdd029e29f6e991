//! The built-in map's materials, and their images as TGA files.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use image::codecs::tga::TgaEncoder;
use rayon::prelude::*;

use crate::asset::Pixels;
use crate::asset::checked::{Color, Count};
use crate::asset::generate::noise::{Noise, ramp};
use crate::asset::generate::{Maps, Pattern};

/// In lower case, each names a shader or an image in `textures/`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finish {
    Ashlar,
    Paving,
    Trim,
    Tiles,
    Timber,
    Marble,
    Coffers,
    Bronze,
    Banner,
    Sky,
    Water,
    Flame,
    Window,
    Mist,
    Flare,
}

impl Finish {
    pub fn name(self) -> String {
        format!("textures/{self:?}").to_lowercase()
    }

    /// Map units for each repeat of its image.
    pub fn repeat(self) -> f32 {
        match self {
            Self::Ashlar => 176.0,
            Self::Paving => 144.0,
            Self::Tiles | Self::Bronze => 64.0,

            _ => 110.0,
        }
    }

    /// Those that take light also stop it.
    pub fn is_lit(self) -> bool {
        !matches!(self, Self::Sky | Self::Water | Self::Flame | Self::Window)
    }
}

/// Colours in gamma space, in rows from the top.
struct Painting {
    side: u32,
    texels: Vec<Vec4>,
}

type Painter = fn() -> Painting;

pub fn files() -> BTreeMap<String, Vec<u8>> {
    macro_rules! pattern {
        ($kind:ident, $color:literal, $second:ident: $other:literal, $side:literal) => {{
            let (color, $second) = (Color::from_srgb($color), Color::from_srgb($other));
            embossed(&Pattern::$kind { color, $second, seed: Count(3), resolution: Count($side) }.maps())
        }};
    }
    let painters: [(&str, Painter); 17] = [
        ("ashlar", || pattern!(Bricks, 0xdcbc92, mortar: 0x9c8a70, 512)),
        ("paving", || pattern!(Flagstones, 0xc4b8a4, joints: 0x5c5440, 512)),
        ("trim", || pattern!(Plaster, 0xf0e4cc, stains: 0xb8a684, 256)),
        ("tiles", || pattern!(Tiles, 0x2c9cac, grout: 0xc8d4cc, 128)),
        ("timber", || pattern!(Planks, 0xa07448, grain: 0x5c3c20, 256)),
        ("marble", || pattern!(Marble, 0xe4dcd0, veins: 0x6c6468, 256)),
        ("coffers", || pattern!(Coffers, 0xe8d4ac, ground: 0x30588c, 256)),
        ("bronze", || pattern!(BrushedMetal, 0x7c5c38, tarnish: 0x384034, 64)),
        ("rose", || pattern!(Emblem, 0xffd880, enamel: 0x3c8cf0, 256)),
        ("banner", || banner(&pattern!(Emblem, 0xf0c870, enamel: 0x701820, 128))),
        ("clouds", || paint(384, clouds)),
        ("wisps", || {
            paint(128, |uv| (vec3(0.2, 0.15, 0.1) * ramp(0.0, 0.9, noise(2).fractal(uv, [4, 4], 4))).extend(1.0))
        }),
        ("ripples", || paint(128, |uv| Vec3::splat(0.4 * ramp(0.12, 0.0, noise(3).cell(uv, 14).inset)).extend(1.0))),
        ("flame0", || paint(64, |uv| flame(uv, 0.0))),
        ("flame1", || paint(64, |uv| flame(uv, 0.25))),
        ("flame2", || paint(64, |uv| flame(uv, 0.5))),
        ("flame3", || paint(64, |uv| flame(uv, 0.75))),
    ];
    painters.into_par_iter().map(|(name, painter)| (format!("textures/{name}.tga"), tga(&painter()))).collect()
}

fn noise(seed: u32) -> Noise {
    Noise::new(Count(seed))
}

fn paint(side: u32, texel: impl Fn(Vec2) -> Vec4) -> Painting {
    let uv = |index: u32| (vec2((index % side) as f32, (index / side) as f32) + 0.5) / side as f32;
    Painting { side, texels: (0..side * side).map(uv).map(texel).collect() }
}

/// The game has no normal maps, so the relief is painted in, as if lit from above.
fn embossed(maps: &Maps) -> Painting {
    let [colors, normals, surfaces] =
        [&maps.color, &maps.normal, &maps.surface].map(|image| match image.pixels.keep() {
            Pixels::Rgba8(bytes) => {
                bytes.as_chunks().0.iter().map(|texel: &[u8; 4]| Vec4::from(texel.map(f32::from)) / 255.0)
            }
            Pixels::Bc7(_) => unreachable!("patterns are not compressed"),
        });
    let shade = |((color, normal), surface): ((Vec4, Vec4), Vec4)| {
        let lit = (2.0 * normal.truncate() - 1.0).dot(vec3(-0.25, 0.45, 1.0)).max(0.2);
        color * Vec3::splat((lit * surface.x).sqrt()).extend(1.0)
    };
    Painting { side: maps.color.size.x, texels: colors.zip(normals).zip(surfaces).map(shade).collect() }
}

fn clouds(uv: Vec2) -> Vec4 {
    let density = |uv: Vec2| noise(1).fractal(uv, [5, 5], 5);
    let (here, sunwards) = (density(uv), density(uv + 0.012));
    let cloud = vec3(0.66, 0.64, 0.72).lerp(vec3(0.98, 0.9, 0.8), ramp(-0.15, 0.15, here - sunwards));
    vec3(0.33, 0.5, 0.76).lerp(cloud, ramp(0.0, 0.6, here)).extend(1.0)
}

/// Crimson, with a gold border, the emblem, and a swallow's tail.
fn banner(emblem: &Painting) -> Painting {
    paint(256, |uv| {
        let from_middle = (uv.x - 0.5).abs();
        let inset = (0.5 - from_middle).min(2.0 * (0.86 + 0.28 * from_middle - uv.y));
        let cloth = if (0.04..0.08).contains(&inset) { vec3(0.94, 0.78, 0.44) } else { vec3(0.62, 0.1, 0.13) };
        let place = ((uv - vec2(0.5, 0.38)) * vec2(1.3, 3.2) + 0.5).clamp(Vec2::ZERO, Vec2::splat(0.999));
        let at = (place * emblem.side as f32).as_uvec2();
        let mark = emblem.texels[(at.y * emblem.side + at.x) as usize];
        let folds = 0.9 + 0.14 * noise(4).smooth(uv, [7, 1]);
        (cloth.lerp(mark.truncate(), mark.w) * folds).extend(f32::from(inset > 0.0))
    })
}

/// `phase` runs from 0 to 1 over the loop.
fn flame(uv: Vec2, phase: f32) -> Vec4 {
    let (height, flicker) = (1.0 - uv.y, noise(5).fractal(vec2(uv.x, uv.y + phase).fract(), [4, 3], 3));
    let width = 0.42 * ramp(-0.15, 0.2, height) * (1.0 - height).powf(0.8);
    let heat = (1.0 - (uv.x - 0.5 + 0.2 * height * flicker).abs() / width + 0.5 * height * (flicker - 0.6)).max(0.0);
    (vec3(2.4 * heat, 1.3 * heat.powf(1.4), 0.7 * heat.powi(3)) * ramp(0.0, 0.1, height)).extend(1.0)
}

/// From the bottom row up, as the game reads it.
fn tga(Painting { side, texels }: &Painting) -> Vec<u8> {
    let rows = texels.chunks(*side as usize).rev().flatten();
    let bytes: Vec<_> = rows.flat_map(|texel| texel.to_array().map(|part| (255.0 * part + 0.5) as u8)).collect();
    let mut file = Vec::new();
    let encoder = TgaEncoder::new(&mut file).disable_rle();
    encoder.encode(&bytes, *side, *side, image::ExtendedColorType::Rgba8).expect("it writes to memory");
    file
}
