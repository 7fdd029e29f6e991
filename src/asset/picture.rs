//! Decoded images.

use glam::UVec2;

/// An image for materials. Whether it holds sRGB colour or linear data depends on the map that uses it.
#[derive(Clone, Debug)]
pub struct Picture {
    pub name: String,
    pub size: UVec2,
    pub pixels: Pixels,
}

/// Rows run from the top.
#[derive(Clone, Debug)]
pub enum Pixels {
    /// The largest level alone; the GPU derives the others.
    Rgba8(Vec<u8>),
    /// BC7 blocks of every level that the file holds, largest first. Level n is `max(size >> n, 1)` texels.
    Bc7(Vec<Vec<u8>>),
}

/// An equirectangular panorama, from the zenith down.
#[derive(Clone, Debug)]
pub struct Environment {
    pub size: UVec2,
    /// Linear radiance, finite and not negative.
    pub pixels: Vec<[f32; 3]>,
}
