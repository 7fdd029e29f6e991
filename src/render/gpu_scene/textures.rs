//! The scene's textures, under their numbers, and what is derived from them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ash::vk::Format;
use glam::{UVec2, Vec4};
use rayon::prelude::*;

use super::texture_budget::{SideLimit, budget};
use super::texture_mips::{Mips, Role};
use crate::asset::checked::{linear_to_srgb, srgb_to_linear};
use crate::asset::{ImageData, Map, Material};
use crate::graph::{GpuError, Graph, Image, ImageDesc, Result, SamplerDesc, TextureTable};
use crate::render::shaders;

const AZIMUTHS: u32 = 16;
const HORIZON_SIZE: u32 = 256;

/// Each is made once, however many materials use it.
pub struct Textures {
    /// Number 0 is a placeholder.
    pub images: Vec<Image>,
    /// Each holds its image, so that no other gets that address.
    numbers: HashMap<(*const ImageData, Role), (u32, Arc<ImageData>)>,
    free: Vec<u32>,
    /// Of all of them, if none has come since it was made.
    table: Option<TextureTable>,
    horizons: HashMap<u32, Image>,
    limit: SideLimit,
}

impl Textures {
    pub fn new(placeholder: &Image) -> Self {
        let (numbers, free, table, horizons) = Default::default();
        Self { images: vec![placeholder.clone()], numbers, free, table, horizons, limit: SideLimit::NONE }
    }

    /// Uploads the materials' maps within the memory budget, and releases their pixels. What `earlier` has is not
    /// decoded again.
    pub fn add_all(
        &mut self,
        graph: &mut Graph,
        materials: &[Arc<Material>],
        textures_mib: u32,
        earlier: Option<Self>,
    ) -> Result<()> {
        let mut known = HashSet::new();
        let mut maps = Vec::from_iter(materials.iter().flat_map(|material| {
            let maps = Map::ALL.into_iter().zip(&material.maps);
            maps.filter_map(|(map, texture)| Some((&texture.as_ref()?.image, Role::of(material, map))))
        }));
        maps.retain(|&(data, role)| known.insert((Arc::as_ptr(data), role)));
        let images = Vec::from_iter(maps.iter().map(|(data, _)| &***data));
        let limit = SideLimit::fitting(&images, budget(graph.device(), textures_mib), graph.device().has_bc_textures());
        self.limit = limit;

        let uploaded = |&(data, role): &(&Arc<ImageData>, Role)| {
            let Self { images, numbers, limit: was, .. } = earlier.as_ref()?;
            let (number, _) = numbers.get(&(Arc::as_ptr(data), role))?;
            (was.first_level(data) == limit.first_level(data)).then(|| images[*number as usize].clone())
        };
        let mut uploaded = Vec::from_iter(maps.iter().map(uploaded)).into_iter();
        drop(earlier);
        let last_uses = HashMap::<_, _>::from_iter(maps.iter().map(|&(data, role)| (Arc::as_ptr(data), role)));
        // A few at a time, since each may have to be decoded.
        for few in maps.chunks(rayon::current_num_threads()) {
            let images = Vec::from_iter(uploaded.by_ref().take(few.len()));
            let wanted = few.par_iter().zip(Vec::from_iter(images.iter().map(Option::is_none)));
            let levels = wanted.map(|(&(data, role), is_new)| is_new.then(|| Mips::of(data, role, limit)));
            for ((&(data, role), image), levels) in few.iter().zip(images).zip(Vec::from_par_iter(levels)) {
                let name = self.next_name(data);
                let image = levels.map(|levels| levels.upload(graph, &name)).transpose()?.or(image);
                self.add(data, role, image.expect("it is old or new"));
                if last_uses[&Arc::as_ptr(data)] == role {
                    data.pixels.release();
                }
            }
        }
        Ok(())
    }

    pub fn number(&mut self, graph: &mut Graph, data: &Arc<ImageData>, role: Role) -> Result<u32> {
        self.number_named(graph, data, role, None)
    }

    pub fn number_named(
        &mut self,
        graph: &mut Graph,
        data: &Arc<ImageData>,
        role: Role,
        name: Option<&str>,
    ) -> Result<u32> {
        if let Some((number, _)) = self.numbers.get(&(Arc::as_ptr(data), role)) {
            return Ok(*number);
        }
        let name = name.map_or_else(|| self.next_name(data), str::to_owned);
        Mips::of(data, role, self.limit).upload(graph, &name).map(|image| self.add(data, role, image))
    }

    /// After how many came before it.
    fn next_name(&self, data: &ImageData) -> String {
        format!("texture.{} {}", self.free.last().map_or(self.images.len(), |&number| number as usize) - 1, data.name)
    }

    fn add(&mut self, data: &Arc<ImageData>, role: Role, image: Image) -> u32 {
        let number = self.free.pop().unwrap_or(self.images.len() as u32);
        match self.images.get_mut(number as usize) {
            Some(freed) => *freed = image,
            None => self.images.push(image),
        }
        self.numbers.insert((Arc::as_ptr(data), role), (number, data.clone()));
        self.table = None;
        number
    }

    /// An edit can change a material's cutoff. The numbers of the cut-outs that it leaves behind serve again.
    pub fn free_cut_outs(&mut self, used: &HashSet<u32>) {
        let is_spent = |(_, role): &(_, Role), (number, _): &mut (u32, _)| {
            matches!(role, Role::CutOut(_)) && !used.contains(number)
        };
        self.free.extend(self.numbers.extract_if(is_spent).map(|(_, (number, _))| number));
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
    let samples = Some(&data.pixels.samples).filter(|samples| !samples.is_empty())?;
    let convert = |it: Vec4, curve: fn(f32) -> f32| if is_srgb { it.truncate().map(curve).extend(it.w) } else { it };
    let linear = |texel: &[u8; 4]| convert(Vec4::from(texel.map(f32::from)) / 255.0, srgb_to_linear);
    let mean = samples.iter().map(linear).sum::<Vec4>() / samples.len() as f32;
    Some(u32::from_le_bytes(convert(mean, linear_to_srgb).to_array().map(|channel| (255.0 * channel).round() as u8)))
}
