//! Every pipeline that has been asked for.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use rayon::prelude::*;

use super::adapter::RADV_NULL;
use super::pipeline::{Key, Pipeline};
use super::pipeline_cache::PipelineCache;
use super::program::{self, LoadedProgram, Modules};
use super::stand_in::{Bounds, StandIns, print_registers};
use super::{AttachmentFormats, Device, GpuError, Program, RasterState, Result};
use crate::glsl::{Body, Spirv, Variant, Variants};
use crate::waiting;

/// A driver may give each set all the room that its layout allows, so layouts grow with the table of textures.
const LEAST_TABLE_ROOM: u32 = 256;

pub struct Pipelines {
    pub variants: Variants,
    cache: Rc<PipelineCache>,
    /// Only for the stand-ins of those names.
    bounds: Option<Bounds>,
    amd: Option<Box<Self>>,
    programs: HashMap<(&'static str, Option<u32>), Rc<LoadedProgram>>,
    modules: HashMap<(&'static str, Variant), Rc<Modules>>,
    pipelines: HashMap<Key, Rc<Pipeline>>,
}

impl Pipelines {
    pub fn new(device: &Rc<Device>, keeps_cache: bool) -> Result<Self> {
        let (StandIns { amd, bounds, .. }, is_real) = (device.stand_ins(), !device.adapter.is_radv_null);
        let for_amd = || Self::new(&Device::new(&device.instance, Some(RADV_NULL), None)?, false).map(Box::new);
        Ok(Self {
            variants: Variants::new(device.indexed_textures().is_some(), device.adapter.is_debugged || bounds),
            cache: Rc::new(PipelineCache::new(device, keeps_cache)?),
            bounds: (bounds && is_real).then(|| Bounds::new(device)).transpose()?,
            amd: (amd && is_real).then(for_amd).transpose()?,
            programs: HashMap::new(),
            modules: HashMap::new(),
            pipelines: HashMap::new(),
        })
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
        let table_room = table_length.zip(self.cache.handle.device.indexed_textures()).map(room);
        let key = Key { program: program.name, constants, table_room, raster };
        if let Some(pipeline) = self.pipelines.get(&key) {
            return Ok(pipeline.clone());
        }
        let layout = (program.name, table_room);
        if !self.programs.contains_key(&layout) {
            self.programs.insert(layout, Rc::new(LoadedProgram::new(&self.cache.handle.device, program, table_room)?));
        }
        let variant = (program.name, Variants::chosen_by(&key.constants));
        if !self.modules.contains_key(&variant) {
            let variants = &self.variants;
            let spirv = waiting::aside("Compiling shaders", || variants.compile_at_first_use(variant.0, variant.1));
            let spirv = spirv.map_err(GpuError::Shader)?;
            let modules = self.load(program, self.variants.body(variant.1), spirv)?;
            self.modules.insert(variant, modules);
        }
        self.compile_for_amd(program, &key, table_length)?;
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
            let modules = self.load(loaded.program, variants.body(variant), spirv)?;
            self.modules.insert(key, modules);
            self.pipelines.retain(|key, _| key.program != name);
        }
        self.variants = variants;
        Ok(())
    }

    /// Once frames have finished.
    pub fn report_faults(&mut self) {
        self.bounds.iter_mut().for_each(Bounds::report);
    }

    fn load(&mut self, program: &Program, body: Body, spirv: Option<Spirv>) -> Result<Rc<Modules>> {
        let spirv = match &mut self.bounds {
            Some(bounds) => spirv.map(|spirv| bounds.with_checks(spirv)),
            None => spirv,
        };
        program::modules(&self.cache.handle.device, program, body, spirv).map(Rc::new)
    }

    fn compile_for_amd(&mut self, program: &'static Program, key: &Key, table_length: Option<usize>) -> Result<()> {
        let Some(amd) = &mut self.amd else { return Ok(()) };
        // They hold the snippets.
        std::mem::swap(&mut self.variants, &mut amd.variants);
        let pipeline = amd.get(program, key.constants.clone(), table_length, key.raster.clone());
        std::mem::swap(&mut self.variants, &mut amd.variants);
        let pipeline = [pipeline?];
        Pipeline::make_all(&pipeline)?;
        print_registers(&amd.cache.handle.device, &pipeline[0])
    }
}
