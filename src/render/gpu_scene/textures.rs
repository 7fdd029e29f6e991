//! The scene's textures, under their numbers, and what is derived from them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ash::vk::Format;
use glam::{UVec2, Vec4};

use crate::asset::checked::{linear_to_srgb, srgb_to_linear};
use crate::asset::{ImageData, Pixels, coverage_mips};
use crate::graph::{GpuError, Graph, Image, ImageDesc, Result, SamplerDesc, TextureTable};
use crate::render::shaders;

const AZIMUTHS: u32 = 16;
const HORIZON_SIZE: u32 = 256;

/// Of the texels that an image's mean is taken from.
const MEAN_SAMPLES: usize = 1021;

/// One image can serve as colour, as data, and as cut-outs with different cutoffs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Data,
    Color,
    /// With the bits of its cutoff.
    CutOut(u32),
}

/// Each is made once, however many materials use it.
pub struct Textures {
    /// Number 0 is a placeholder.
    pub images: Vec<Image>,
    numbers: HashMap<(*const ImageData, Role), u32>,
    free: Vec<u32>,
    /// Of all of them, if none has come since it was made.
    table: Option<TextureTable>,
    horizons: HashMap<u32, Image>,
}

impl Textures {
    pub fn new(placeholder: &Image) -> Self {
        let (numbers, free, table, horizons) = Default::default();
        Self { images: vec![placeholder.clone()], numbers, free, table, horizons }
    }

    pub fn number(&mut self, graph: &mut Graph, data: &Arc<ImageData>, role: Role) -> Result<u32> {
        let name = |count| format!("texture.{count} {}", data.name);
        self.number_named(graph, data, role, name)
    }

    /// A new one is named after how many came before it.
    pub fn number_named(
        &mut self,
        graph: &mut Graph,
        data: &Arc<ImageData>,
        role: Role,
        name: impl FnOnce(u32) -> String,
    ) -> Result<u32> {
        if let Some(&number) = self.numbers.get(&(Arc::as_ptr(data), role)) {
            return Ok(number);
        }
        let number = self.free.pop().unwrap_or(self.images.len() as u32);
        let name = name(number - 1);
        let image = match (&data.pixels, role) {
            (Pixels::Rgba8(bytes), Role::CutOut(cutoff)) => {
                let levels = coverage_mips(data.size, bytes, f32::from_bits(cutoff));
                upload_levels(graph, &name, ImageDesc::texture(data.size, Format::R8G8B8A8_SRGB), &levels)?
            }
            _ => upload_texture(graph, &name, data, role != Role::Data)?,
        };
        match self.images.get_mut(number as usize) {
            Some(freed) => *freed = image,
            None => self.images.push(image),
        }
        self.numbers.insert((Arc::as_ptr(data), role), number);
        self.table = None;
        Ok(number)
    }

    /// An edit can change a material's cutoff. The numbers of the cut-outs that it leaves behind serve again.
    pub fn free_cut_outs(&mut self, used: &HashSet<u32>) {
        let is_spent =
            |(_, role): &(_, Role), number: &mut u32| matches!(role, Role::CutOut(_)) && !used.contains(number);
        self.free.extend(self.numbers.extract_if(is_spent).map(|(_, number)| number));
    }

    /// For a device with descriptor indexing, which takes `most`.
    pub fn table(&mut self, graph: &mut Graph, most: u32) -> Result<TextureTable> {
        if self.images.len() > most as usize {
            let cause =
                format!("the scene has {} textures; this device's limit is {}", self.images.len() - 1, most - 1);
            return Err(GpuError::Unsupported(cause));
        }
        let table = self.table.take().map_or_else(|| graph.texture_table(self.images.clone()), Ok)?;
        Ok(self.table.insert(table).clone())
    }

    /// For each azimuth, a slice with the steepest rise that each point of the height map with this number sees.
    pub fn horizons(&mut self, graph: &mut Graph, heights: u32, name: &str) -> Result<Image> {
        if !self.horizons.contains_key(&heights) {
            let source = &self.images[heights as usize];
            let level = (source.size().max_element() / HORIZON_SIZE).max(1).ilog2().min(source.desc().mips - 1);
            let desc = ImageDesc::storage(UVec2::splat(HORIZON_SIZE), Format::R16_SFLOAT).volume(AZIMUTHS);
            let slopes = graph.persistent_image(&format!("horizons {name}"), desc)?;
            let shader = shaders::HorizonMap {
                heights: source.mip(level).sampled(SamplerDesc::BILINEAR.repeating()),
                slopes: slopes.clone(),
            };
            graph.compute("horizons", shader, [HORIZON_SIZE, HORIZON_SIZE, AZIMUTHS])?;
            self.horizons.insert(heights, slopes);
        }
        Ok(self.horizons[&heights].clone())
    }
}

/// As four bytes that are encoded like its texels. `None` for a compressed image.
pub fn mean(data: &ImageData, is_srgb: bool) -> Option<u32> {
    let texels = data.rgba()?.as_chunks::<4>().0;
    let convert = |it: Vec4, curve: fn(f32) -> f32| if is_srgb { it.truncate().map(curve).extend(it.w) } else { it };
    let count = texels.len().min(MEAN_SAMPLES);
    let texel = |sample: usize| Vec4::from(texels[sample * texels.len() / count].map(f32::from)) / 255.0;
    let mean = (0..count).map(|sample| convert(texel(sample), srgb_to_linear)).sum::<Vec4>() / count as f32;
    Some(u32::from_le_bytes(convert(mean, linear_to_srgb).to_array().map(|channel| (255.0 * channel).round() as u8)))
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
