//! Makes any image of the frame fit to be looked at.

use ash::vk::{Format, ImageAspectFlags, ImageViewType};
use glam::{UVec2, Vec2};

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

impl Inspection {
    /// The colours of its first layer and mip.
    pub fn of(name: &str) -> Self {
        Self { name: name.into(), layer: 0, mip: 0, channels: Channels::Color, stops: 0.0, size: UVec2::ONE }
    }
}

/// In the order of their names.
pub fn images(graph: &Graph) -> Vec<ImageInfo> {
    graph.images().into_iter().filter(|(name, _)| !name.starts_with("overlay.")).map(describe).collect()
}

/// `None` if this frame has not used the image.
pub fn preview(graph: &mut Graph, inspection: &Inspection) -> Result<Option<Image>> {
    let Some(image) = graph.images().remove(&inspection.name) else { return Ok(None) };
    let shown = graph.image("overlay.inspected", ImageDesc::target(inspection.size, Format::R8G8B8A8_UNORM))?;
    draw(graph, &image, inspection, None, &shown).map(|()| Some(shown))
}

/// One texel, as shaders see it.
#[derive(Clone)]
pub struct Texel {
    pub image: ImageInfo,
    pub place: UVec2,
    pub value: [f32; 4],
}

/// The texel at `uv` of each image that this frame has used. It waits for the GPU.
pub fn probe(graph: &mut Graph, wanted: &[Inspection], uv: Vec2) -> Result<Vec<Texel>> {
    let (all, mut texels) = (graph.images(), Vec::new());
    for (inspection, image) in wanted.iter().filter_map(|it| Some((it, all.get(&it.name)?))) {
        let size = image.mip(inspection.mip.min(image.desc().mips - 1)).size();
        let place = (uv * size.as_vec2()).as_uvec2().min(size - 1);
        let target = graph.image("overlay.probed", ImageDesc::target(UVec2::ONE, Format::R32G32B32A32_SFLOAT))?;
        draw(graph, image, inspection, Some((place.as_vec2() + 0.5) / size.as_vec2()), &target)?;
        let value = bytemuck::pod_read_unaligned(&graph.read_texels(&target, 16)?);
        texels.push(Texel { image: describe((inspection.name.clone(), image.clone())), place, value });
    }
    Ok(texels)
}

fn describe((name, image): (String, Image)) -> ImageInfo {
    let ImageDesc { size, format, layers, slices, mips, .. } = image.desc();
    ImageInfo { name, size, format: format!("{format:?}"), layers: layers * slices, mips }
}

fn draw(graph: &mut Graph, image: &Image, inspection: &Inspection, probed: Option<Vec2>, target: &Image) -> Result<()> {
    let (desc, channels, gain) = (image.desc(), inspection.channels as u32, inspection.stops.exp2());
    let (image, layer) = (image.mip(inspection.mip.min(desc.mips - 1)), inspection.layer);
    let (format, is_exact, probed_uv) = (format!("{:?}", desc.format), probed.is_some(), probed.unwrap_or_default());
    let is_light = desc.aspects() == ImageAspectFlags::COLOR && (format.contains("FLOAT") || format.contains("SRGB"));
    if desc.view_type == ImageViewType::TYPE_3D {
        let (image, depth) = (image.nearest(), (layer as f32 + 0.5) / desc.slices as f32);
        let shader = shaders::InspectVolume { image, channels, is_light, is_exact, probed_uv, gain, depth };
        return graph.fullscreen("overlay", shader, target);
    }
    let image = image.layer(layer.min(desc.layers - 1)).nearest();
    graph.fullscreen("overlay", shaders::InspectLayer { image, channels, is_light, is_exact, probed_uv, gain }, target)
}
