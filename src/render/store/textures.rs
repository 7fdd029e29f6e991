//! Uploads textures, and makes what is derived from them.

use std::collections::HashMap;
use std::sync::Arc;

use ash::vk::{self, Format};
use glam::UVec2;

use crate::asset::{AlphaMode, Filter, ImageData, Map, Material, Pixels, Sampling, Texture, Wrap, coverage_mips};
use crate::graph::{Graph, Image, ImageDesc, Result, Sampled, SamplerDesc};
use crate::render::shaders;

const AZIMUTHS: u32 = 16;
const HORIZON_SIZE: u32 = 256;

/// Each is made once, however many materials use it.
#[derive(Default)]
pub struct Textures {
    /// One image can serve as colour, as data, and as cut-outs with different cutoffs.
    images: HashMap<(*const ImageData, bool, Option<u32>), Image>,
    horizons: HashMap<*const ImageData, Image>,
}

impl Textures {
    pub fn sampled(
        &mut self,
        graph: &mut Graph,
        material: &Material,
        map: usize,
        texture: &Texture,
    ) -> Result<Sampled> {
        let is_srgb = Map::COLORS.iter().any(|&color| color as usize == map);
        let cutoff = match material.alpha_mode {
            AlphaMode::Mask(cutoff) if map == Map::BaseColor as usize => Some(cutoff / material.base_color.w),
            _ => None,
        };
        Ok(self.image(graph, &texture.image, is_srgb, cutoff)?.sampled(sampler(&texture.sampling)))
    }

    /// For each azimuth, a slice with the steepest rise that each point of the height map sees.
    pub fn horizons(&mut self, graph: &mut Graph, heights: &Arc<ImageData>) -> Result<Sampled> {
        if !self.horizons.contains_key(&Arc::as_ptr(heights)) {
            let source = self.image(graph, heights, false, None)?;
            let level = (heights.size.max_element() / HORIZON_SIZE).max(1).ilog2().min(source.desc().mips - 1);
            let desc = ImageDesc::storage(UVec2::splat(HORIZON_SIZE), Format::R16_SFLOAT).volume(AZIMUTHS);
            let slopes = graph.persistent_image(&format!("horizons {}", heights.name), desc)?;
            let shader = shaders::HorizonMap {
                heights: source.mip(level).sampled(SamplerDesc::BILINEAR.repeating()),
                slopes: slopes.clone(),
            };
            graph.compute("horizons", shader, [HORIZON_SIZE, HORIZON_SIZE, AZIMUTHS])?;
            self.horizons.insert(Arc::as_ptr(heights), slopes);
        }
        Ok(self.horizons[&Arc::as_ptr(heights)].sampled(SamplerDesc::BILINEAR.repeating()))
    }

    fn image(&mut self, graph: &mut Graph, data: &Arc<ImageData>, is_srgb: bool, cutoff: Option<f32>) -> Result<Image> {
        let key = (Arc::as_ptr(data), is_srgb, cutoff.map(f32::to_bits));
        if !self.images.contains_key(&key) {
            let name = format!("texture.{} {}", self.images.len(), data.name);
            let image = match (&data.pixels, cutoff) {
                (Pixels::Rgba8(bytes), Some(cutoff)) => {
                    let levels = coverage_mips(data.size, bytes, cutoff);
                    upload_levels(graph, &name, ImageDesc::texture(data.size, Format::R8G8B8A8_SRGB), &levels)?
                }
                _ => upload_texture(graph, &name, data, is_srgb)?,
            };
            self.images.insert(key, image);
        }
        Ok(self.images[&key].clone())
    }
}

fn upload_levels(graph: &mut Graph, name: &str, desc: ImageDesc, levels: &[Vec<u8>]) -> Result<Image> {
    let image = graph.persistent_image(name, ImageDesc { mips: levels.len() as u32, ..desc })?;
    (0..).zip(levels).try_for_each(|(level, bytes)| graph.upload_image(&image.mip(level), bytes)).map(|()| image)
}

pub fn upload_texture(graph: &mut Graph, name: &str, data: &ImageData, is_srgb: bool) -> Result<Image> {
    match &data.pixels {
        Pixels::Rgba8(bytes) => {
            let format = if is_srgb { Format::R8G8B8A8_SRGB } else { Format::R8G8B8A8_UNORM };
            let image = graph.persistent_image(name, ImageDesc::texture(data.size, format).with_all_mips())?;
            graph.upload_image(&image, bytes)?;
            graph.fill_mips("upload", &image).map(|()| image)
        }
        Pixels::Bc7(levels) => {
            let format = if is_srgb { Format::BC7_SRGB_BLOCK } else { Format::BC7_UNORM_BLOCK };
            upload_levels(graph, name, ImageDesc::texture(data.size, format), levels)
        }
    }
}

fn sampler(sampling: &Sampling) -> SamplerDesc {
    let filter = |filter| if filter == Filter::Linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
    SamplerDesc {
        magnify: filter(sampling.magnify),
        minify: filter(sampling.minify),
        mipmap: sampling.mipmap.map(|filter| match filter {
            Filter::Linear => vk::SamplerMipmapMode::LINEAR,
            Filter::Nearest => vk::SamplerMipmapMode::NEAREST,
        }),
        address: sampling.wrap.map(|wrap| match wrap {
            Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
            Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
            Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        }),
        // Anisotropy would blur a texture that asks for hard texels.
        anisotropic: [sampling.magnify, sampling.minify] == [Filter::Linear; 2] && sampling.mipmap.is_some(),
        compare: None,
    }
}
