//! The passes. `shaders/` has the same folders, with those of `lights` in `light`.

pub mod geometry;
pub mod light;
pub mod lights;
pub mod map;
pub mod noise;
pub mod overlay;
pub mod particle;
pub mod post;
pub mod shadow;

use ash::vk::Format;

/// Of every image that holds light.
const HDR_FORMAT: Format = Format::R16G16B16A16_SFLOAT;
