//! What materials do beyond glTF, and decals.

mod bump_shadows;
mod decals;
mod dither;
mod extensions;
mod films;
mod glass;
mod highlights;
mod models;
mod parallax;
mod phong;
mod placement;
mod relief;
mod solid_textures;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::support::{Image, Map, srgb_from_linear};

/// 2 m a side, with the material "it".
const TILE: &str = r#"(shape: Plane(size: (2, 2)), material: "it")"#;

/// With `repeat: 2`, which shows a map once.
fn tile_uv(point: DVec3) -> DVec2 {
    0.5 + point.xz() / 2.0
}

/// Away from where a map repeats.
fn is_well_inside(uv: DVec2) -> bool {
    (uv - 0.5).abs().max_element() < 0.46
}

/// A colour map that tells where it was read.
fn uv_chart() -> Map {
    Map::new(256, |uv| ((256.0 * uv - 0.5) / 255.0).extend(0.0).extend(1.0))
}

/// The UVs in a picture of the unlit `uv_chart`.
fn uvs_shown_by(image: &Image) -> Image {
    image.map(|_, color| ((srgb_from_linear(color) + 0.5) / 256.0).with_z(0.0))
}
