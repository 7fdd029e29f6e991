//! Textures for a material's maps, both as files and as something to sample.

use std::fmt;

use glam::{DVec2, DVec3, DVec4, UVec2};
use image::RgbaImage;
use tempfile::NamedTempFile;

use super::{Image, linear_from_srgb};

/// It displays as its path, in quotes.
pub struct Map {
    file: NamedTempFile,
    data: Image,
    colors: Image,
}

impl Map {
    /// `texel` turns the UV of a texel's middle into what is stored, from 0 to 1.
    pub fn new(side: u32, texel: impl Fn(DVec2) -> DVec4) -> Self {
        let bytes = RgbaImage::from_fn(side, side, |x, y| {
            let uv = (UVec2::new(x, y).as_dvec2() + 0.5) / f64::from(side);
            texel(uv).to_array().map(|it| (255.0 * it).round() as u8).into()
        });
        let file = NamedTempFile::with_suffix(".png").unwrap();
        bytes.save(file.path()).unwrap();
        let rgb = |at: UVec2| *bytes[at.into()].0.first_chunk::<3>().unwrap();
        let data = Image::of(UVec2::splat(side), |at| DVec3::from(rgb(at).map(f64::from)) / 255.0);
        Self { file, data, colors: Image::of(UVec2::splat(side), |at| linear_from_srgb(rgb(at))) }
    }

    /// Green and blue hold something else, which a renderer must not use.
    pub fn red(side: u32, red: impl Fn(DVec2) -> f64) -> Self {
        Self::new(side, |uv| DVec4::new(red(uv), 0.1, 0.7, 1.0))
    }

    /// A normal map of one direction, and a height.
    pub fn normal(direction: DVec3, height: impl Fn(DVec2) -> f64) -> Self {
        Self::new(256, |uv| (0.5 + 0.5 * direction.normalize()).extend(height(uv)))
    }

    /// The direction of a map made by `normal`, on a floor whose u runs along +X and whose v runs along +Z.
    pub fn normal_on_floor(&self) -> DVec3 {
        let local = 2.0 * self.data(DVec2::ZERO) - 1.0;
        DVec3::new(local.x, local.z, -local.y).normalize()
    }

    pub fn data(&self, uv: DVec2) -> DVec3 {
        self.data.between(uv * self.data.size.as_dvec2() - 0.5)
    }

    /// Decoded from sRGB.
    pub fn color(&self, uv: DVec2) -> DVec3 {
        self.colors.between(uv * self.colors.size.as_dvec2() - 0.5)
    }
}

impl fmt::Display for Map {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?}", self.file.path())
    }
}
