//! From stored light to the image. The blurs run at reduced sizes, and one composite pass applies all effects.

mod bloom;
mod composite;
mod dof;
mod easing;
mod exposure;
mod filters;
mod flip;
mod motion_blur;
mod outline;
mod pyramid;
mod screen;
pub mod shake;
mod sub_frames;
mod taa;
mod user_effects;

use ash::vk::Format;

use crate::graph::{Graph, Image, Result};
use crate::render::shaders;
pub use bloom::bloom;
pub use composite::{Compositor, Effects, defocus};
pub use dof::{Defocused, DepthOfField, ThinLens};
pub use exposure::{Eye, Metered};
pub use filters::*;
pub use flip::flip;
pub use motion_blur::motion_blur;
pub use outline::outline;
pub use screen::screen;
pub use sub_frames::Mean;
pub use taa::Taa;
pub use user_effects::{Guides, user_effects};

pub fn present(graph: &mut Graph, image: &Image, window: &Image) -> Result<()> {
    let surface_is_srgb = encodes_srgb(window);
    graph.fullscreen("present", shaders::Present { image: image.nearest(), surface_is_srgb }, window)
}

pub fn encodes_srgb(window: &Image) -> bool {
    matches!(window.desc().format, Format::B8G8R8A8_SRGB | Format::R8G8B8A8_SRGB | Format::A8B8G8R8_SRGB_PACK32)
}
