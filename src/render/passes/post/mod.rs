//! From stored light to the picture. The blurs run at reduced sizes, and one pass, `develop`, applies all effects.

mod bloom;
mod develop;
mod dof;
mod easing;
mod exposure;
mod filters;
mod outline;
mod pyramid;
mod screen;
pub mod shake;

use ash::vk::Format;

use crate::graph::{Graph, Image, Result};
use crate::render::shaders;
pub use bloom::bloom;
pub use develop::{Developer, Effects};
pub use dof::DepthOfField;
pub use exposure::{Eye, Metered};
pub use filters::*;
pub use outline::outline;
pub use screen::screen;

pub fn present(graph: &mut Graph, picture: &Image, window: &Image) -> Result<()> {
    let surface_is_srgb = encodes_srgb(window);
    graph.fullscreen("present", shaders::Present { picture: picture.nearest(), surface_is_srgb }, window)
}

pub fn encodes_srgb(window: &Image) -> bool {
    matches!(window.desc().format, Format::B8G8R8A8_SRGB | Format::R8G8B8A8_SRGB | Format::A8B8G8R8_SRGB_PACK32)
}
