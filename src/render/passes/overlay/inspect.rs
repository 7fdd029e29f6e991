//! Makes any image of the frame fit to be looked at.

use ash::vk::{Format, ImageAspectFlags, ImageViewType};
use glam::UVec2;

use crate::graph::{Graph, Image, ImageDesc, Result};
use crate::render::shaders;

#[derive(Clone)]
pub struct ImageInfo {
    pub name: String,
    pub size: UVec2,
    /// Vulkan's name for it.
    pub format: String,
    /// Or the slices of a 3D image.
    pub layers: u32,
    pub mips: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Channels {
    Red,
    Green,
    Blue,
    Alpha,
    Color,
}

#[derive(Clone)]
pub struct Inspection {
    pub name: String,
    pub layer: u32,
    pub mip: u32,
    pub channels: Channels,
    /// Each doubles the values.
    pub stops: f32,
    /// In the window's pixels.
    pub size: UVec2,
}

/// In the order of their names.
pub fn images(graph: &Graph) -> Vec<ImageInfo> {
    let describe = |(name, image): (String, Image)| {
        let ImageDesc { size, format, layers, slices, mips, .. } = image.desc();
        ImageInfo { name, size, format: format!("{format:?}"), layers: layers * slices, mips }
    };
    graph.images().into_iter().filter(|(name, _)| !name.starts_with("overlay.")).map(describe).collect()
}

/// `None` if this frame has not used the image.
pub fn preview(graph: &mut Graph, inspection: &Inspection) -> Result<Option<Image>> {
    let Some(image) = graph.images().remove(&inspection.name) else { return Ok(None) };
    let (desc, channels, gain) = (image.desc(), inspection.channels as u32, inspection.stops.exp2());
    let (image, layer) = (image.mip(inspection.mip.min(desc.mips - 1)), inspection.layer);
    let format = format!("{:?}", desc.format);
    let is_light = desc.aspects() == ImageAspectFlags::COLOR && (format.contains("FLOAT") || format.contains("SRGB"));
    let shown = graph.image("overlay.inspected", ImageDesc::target(inspection.size, Format::R8G8B8A8_UNORM))?;
    if desc.view_type == ImageViewType::TYPE_3D {
        let depth = (layer as f32 + 0.5) / desc.slices as f32;
        let shader = shaders::InspectVolume { image: image.nearest(), channels, is_light, gain, depth };
        graph.fullscreen("overlay", shader, &shown)?;
    } else {
        let image = image.layer(layer.min(desc.layers - 1)).nearest();
        graph.fullscreen("overlay", shaders::InspectLayer { image, channels, is_light, gain }, &shown)?;
    }
    Ok(Some(shown))
}
