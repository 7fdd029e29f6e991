//! The images that spot lights project, at one size, so that one binding holds them all.

use std::sync::Arc;

use ash::vk::Format;
use glam::UVec2;

use super::texture_budget::SideLimit;
use super::texture_mips::{Mips, Role};
use crate::asset::ImageData;
use crate::graph::{Graph, Image, ImageDesc, Result};
use crate::render::placeholders::Placeholders;

const SIZE: u32 = 512;

pub fn upload(graph: &mut Graph, images: &[Arc<ImageData>], placeholders: &Placeholders) -> Result<Image> {
    if images.is_empty() {
        return Ok(placeholders.array.clone());
    }
    let desc = ImageDesc::texture(UVec2::splat(SIZE), Format::R8G8B8A8_SRGB).array(images.len() as u32);
    let cookies = graph.persistent_image("cookies", desc)?;
    for (layer, image) in (0..).zip(images) {
        let source = Mips::of(image, Role::Color, SideLimit::NONE).upload(graph, &format!("cookie.{layer}"))?;
        let nearest_level = (image.size.max_element() / SIZE).max(1).ilog2().min(source.desc().mips - 1);
        graph.blit("upload", &source.mip(nearest_level), &cookies.layer(layer))?;
    }
    Ok(cookies)
}
