//! Decoded images.

use glam::{IVec2, UVec2, Vec3, ivec2};
use rayon::prelude::*;

use super::pixels::{PixelStore, Pixels};

/// An image for materials. Whether it holds sRGB colour or linear data depends on the map that uses it.
#[derive(Debug)]
pub struct ImageData {
    pub name: String,
    pub size: UVec2,
    pub pixels: PixelStore,
}

impl ImageData {
    /// A normal map for the heights in red, with those in alpha. `depth` is their range, as a share of the image's
    /// side. A compressed image gives `None`.
    pub fn normals_from_heights(&self, depth: f32) -> Option<Self> {
        let pixels = self.pixels.lend();
        let (bytes, size) = (pixels.rgba()?, self.size.as_ivec2());
        let level = |at: IVec2| bytes[4 * (at.y.rem_euclid(size.y) * size.x + at.x.rem_euclid(size.x)) as usize];
        let texel = |index: i32| {
            let at = ivec2(index % size.x, index / size.x);
            // Sobel's filter, which smooths the terraces of 8-bit heights.
            let rise = |step: IVec2| {
                let across = |side: i32| at + step.perp() * side;
                let rise = |side| f32::from(level(across(side) + step)) - f32::from(level(across(side) - step));
                (rise(-1) + 2.0 * rise(0) + rise(1)) / (8.0 * 255.0) * depth * step.dot(size) as f32
            };
            let normal = Vec3::new(-rise(IVec2::X), rise(IVec2::Y), 1.0).normalize_or(Vec3::Z) * 127.5 + 128.0;
            [normal.x as u8, normal.y as u8, normal.z as u8, level(at)]
        };
        let texels: Vec<_> = (0..size.x * size.y).into_par_iter().map(texel).collect();
        Some(Self { name: self.name.clone(), size: self.size, pixels: Pixels::Rgba8(texels.into_flattened()).into() })
    }
}

/// An equirectangular panorama, from the zenith down.
#[derive(Clone, Debug)]
pub struct Environment {
    pub size: UVec2,
    /// Linear radiance, finite and not negative.
    pub pixels: Vec<[f32; 3]>,
}
