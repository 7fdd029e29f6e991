//! Every pipeline that has been asked for, with the driver's cache kept on disk.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ash::vk;
use rayon::prelude::*;

use super::owned::Owned;
use super::pipeline::{Key, Pipeline};
use super::program::{self, LoadedProgram, Modules};
use super::{AttachmentFormats, Device, GpuError, Program, RasterState, Result};
use crate::glsl::{Variant, Variants};
use crate::waiting;

/// A driver may give each set all the room that its layout allows, so layouts grow with the table of textures.
const LEAST_TABLE_ROOM: u32 = 256;

pub struct Pipelines {
    pub variants: Variants,
    /// Where the cache is kept.
    path: Option<PathBuf>,
    cache: Rc<Owned<vk::PipelineCache>>,
    programs: HashMap<(&'static str, Option<u32>), Rc<LoadedProgram>>,
    modules: HashMap<(&'static str, Variant), Rc<Modules>>,
    pipelines: HashMap<Key, Rc<Pipeline>>,
}

impl Pipelines {
    pub fn new(device: &Rc<Device>, keeps_cache: bool) -> Result<Self> {
        let path = cache_path(device).filter(|_| keeps_cache);
        let saved = path.as_ref().and_then(|path| fs::read(path).ok()).unwrap_or_default();
        let info = vk::PipelineCacheCreateInfo::default().initial_data(&saved);
        // SAFETY: the data is this driver's own, written whole; a driver ignores data from another version.
        let cache = Owned::new(device, "pipeline cache", unsafe { device.raw.create_pipeline_cache(&info, None) }?);
        let (programs, modules, pipelines) = Default::default();
        let variants = Variants::new(device.indexed_textures().is_some(), device.adapter.is_debugged);
        Ok(Self { variants, path, cache: Rc::new(cache), programs, modules, pipelines })
    }

    /// A compute pipeline, or with `raster` a graphics one. `constants` pairs ids with values.
    pub fn get(
        &mut self,
        program: &'static Program,
        constants: Vec<[u32; 2]>,
        table_length: Option<usize>,
        raster: Option<(RasterState, AttachmentFormats)>,
    ) -> Result<Rc<Pipeline>> {
        let room = |(length, most): (usize, u32)| (length as u32).next_power_of_two().clamp(LEAST_TABLE_ROOM, most);
        let table_room = table_length.zip(self.cache.device.indexed_textures()).map(room);
        let key = Key { program: program.name, constants, table_room, raster };
        if let Some(pipeline) = self.pipelines.get(&key) {
            return Ok(pipeline.clone());
        }
        let layout = (program.name, table_room);
        if !self.programs.contains_key(&layout) {
            self.programs.insert(layout, Rc::new(LoadedProgram::new(&self.cache.device, program, table_room)?));
        }
        let variant = (program.name, Variants::chosen_by(&key.constants));
        if !self.modules.contains_key(&variant) {
            let variants = &self.variants;
            let spirv = waiting::aside("Compiling shaders", || variants.compile_at_first_use(variant.0, variant.1));
            let spirv = spirv.map_err(GpuError::Shader)?;
            let body = self.variants.body(variant.1);
            self.modules.insert(variant, Rc::new(program::modules(&self.cache.device, program, body, spirv)?));
        }
        let pipeline =
            Rc::new(Pipeline::new(key.clone(), &self.programs[&layout], &self.modules[&variant], &self.cache));
        self.pipelines.insert(key, pipeline.clone());
        Ok(pipeline)
    }

    pub fn count(&self) -> usize {
        self.pipelines.len()
    }

    /// Replaces all programs in use whose source has changed, or none. The others are compiled at their first use.
    pub fn read_shaders(&mut self, folder: &Path) -> Result<()> {
        let variants = self.variants.reading(folder).map_err(GpuError::Shader)?;
        let stale: Vec<_> = self
            .modules
            .keys()
            .copied()
            .filter(|(program, _)| !variants.agrees_with(&self.variants, program))
            .collect();
        let compiled = stale.par_iter().map(|&(program, variant)| variants.compile(program, variant));
        let compiled = waiting::aside("Compiling shaders", || compiled.collect::<std::result::Result<Vec<_>, _>>());
        let compiled = compiled.map_err(GpuError::Shader)?;
        for (key @ (name, variant), spirv) in stale.into_iter().zip(compiled) {
            let loaded = self.programs.values().find(|it| it.program.name == name).expect("it is in use");
            self.modules.insert(
                key,
                Rc::new(program::modules(&self.cache.device, loaded.program, variants.body(variant), spirv)?),
            );
            self.pipelines.retain(|key, _| key.program != name);
        }
        self.variants = variants;
        Ok(())
    }

    fn save_cache(&self) -> Option<()> {
        // SAFETY: the cache is alive.
        let data = unsafe { self.cache.device.raw.get_pipeline_cache_data(self.cache.raw) }.ok()?;
        let path = self.path.as_ref()?;
        fs::create_dir_all(path.parent()?).ok()?;
        let mut file = tempfile::NamedTempFile::new_in(path.parent()?).ok()?;
        file.write_all(&data).ok()?;
        file.persist(path).ok().map(drop)
    }
}

impl Drop for Pipelines {
    fn drop(&mut self) {
        // Without a saved cache the next start is only slower.
        self.save_cache();
    }
}

fn cache_path(device: &Device) -> Option<PathBuf> {
    let uuid = u128::from_be_bytes(device.adapter.properties.pipeline_cache_uuid);
    Some(dirs::cache_dir()?.join("ashlight").join(format!("pipelines-{uuid:032x}.bin")))
}
