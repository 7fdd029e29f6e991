//! An environment whose light is a known function of direction.

use std::f64::consts::{PI, TAU};
use std::fmt;

use glam::{DVec2, DVec3, UVec2, dvec3};
use image::Rgb32FImage;
use tempfile::NamedTempFile;

const SIZE: UVec2 = UVec2::new(256, 128);

/// It displays as the value for the setting `environment`.
pub struct Panorama(NamedTempFile);

impl Panorama {
    pub fn new(radiance: impl Fn(DVec3) -> DVec3) -> Self {
        let texel = |x, y| {
            let from_middle = (UVec2::new(x, y).as_dvec2() + 0.5) / SIZE.as_dvec2() - 0.5;
            let DVec2 { x: longitude, y: latitude } = from_middle * DVec2::new(TAU, -PI);
            let direction = dvec3(longitude.cos() * latitude.cos(), latitude.sin(), longitude.sin() * latitude.cos());
            radiance(direction).as_vec3().to_array().into()
        };
        let file = NamedTempFile::with_suffix(".exr").unwrap();
        Rgb32FImage::from_fn(SIZE.x, SIZE.y, texel).save(file.path()).unwrap();
        Self(file)
    }

    /// A radiance whose colour tells the direction.
    pub fn compass(direction: DVec3) -> DVec3 {
        1.0 + 0.5 * direction
    }
}

impl fmt::Display for Panorama {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.path().display().fmt(formatter)
    }
}
