//! The pictures that spot lights project, at one size, so that one binding holds them all.

use std::sync::Arc;

use ash::vk::Format;
use glam::UVec2;

use super::Placeholders;
use super::textures::upload_picture;
use crate::asset::Picture;
use crate::graph::{Graph, ImageDesc, Result, Sampled};

const SIZE: u32 = 512;

pub fn upload(graph: &mut Graph, pictures: &[Arc<Picture>], placeholders: &Placeholders) -> Result<Sampled> {
    if pictures.is_empty() {
        return Ok(placeholders.array.clone());
    }
    let desc = ImageDesc::texture(UVec2::splat(SIZE), Format::R8G8B8A8_SRGB).array(pictures.len() as u32);
    let slides = graph.persistent_image("slides", desc)?;
    for (layer, picture) in (0..).zip(pictures) {
        let source = upload_picture(graph, &format!("slide.{layer}"), picture, true)?;
        let nearest_level = (picture.size.max_element() / SIZE).max(1).ilog2().min(source.desc().mips - 1);
        graph.blit("upload", &source.mip(nearest_level), &slides.layer(layer))?;
    }
    Ok(slides.bilinear())
}
