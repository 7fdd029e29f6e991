//! The passes. `shaders/` has the same folders.

mod blur;
pub mod data_layers;
pub mod geometry;
pub mod indirect;
pub mod level;
pub mod light;
pub mod motion;
pub mod noise;
#[cfg(feature = "cli")]
pub mod overlay;
pub mod particle;
pub mod path;
pub mod post;
mod prefix_sums;
pub mod rays;
pub mod rendered;
pub mod shadow;

use ash::vk::Format;

/// Of every image that holds light.
const HDR_FORMAT: Format = Format::R16G16B16A16_SFLOAT;
