//! Pipelines, made at first use, with the driver's cache kept on disk.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ash::vk;
use rayon::prelude::*;

use super::owned::Owned;
use super::program::{self, LoadedProgram, Modules};
use super::{AttachmentFormats, Blend, Device, GpuError, Program, RasterState, Result};
use crate::glsl::{Variant, Variants};

pub struct Pipeline {
    pub(super) handle: Owned<vk::Pipeline>,
    pub(super) bind_point: vk::PipelineBindPoint,
    pub(super) program: Rc<LoadedProgram>,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    program: &'static str,
    constants: Vec<[u32; 2]>,
    raster: Option<(RasterState, AttachmentFormats)>,
}

pub struct Pipelines {
    pub variants: Variants,
    cache: Owned<vk::PipelineCache>,
    programs: HashMap<&'static str, Rc<LoadedProgram>>,
    modules: HashMap<(&'static str, Variant), Modules>,
    pipelines: HashMap<Key, Rc<Pipeline>>,
}

impl Pipelines {
    pub fn new(device: &Rc<Device>) -> Result<Self> {
        let saved = cache_path(device).and_then(|path| fs::read(path).ok()).unwrap_or_default();
        let info = vk::PipelineCacheCreateInfo::default().initial_data(&saved);
        // SAFETY: the data is this driver's own, written whole; a driver ignores data from another version.
        let cache = Owned::new(device, "pipeline cache", unsafe { device.raw.create_pipeline_cache(&info, None) }?);
        let (variants, programs, modules, pipelines) = Default::default();
        Ok(Self { variants, cache, programs, modules, pipelines })
    }

    /// A compute pipeline, or with `raster` a graphics one. `constants` pairs ids with values.
    pub fn get(
        &mut self,
        program: &'static Program,
        constants: Vec<[u32; 2]>,
        raster: Option<(RasterState, AttachmentFormats)>,
    ) -> Result<Rc<Pipeline>> {
        let key = Key { program: program.name, constants, raster };
        if let Some(pipeline) = self.pipelines.get(&key) {
            return Ok(pipeline.clone());
        }
        if !self.programs.contains_key(program.name) {
            self.programs.insert(program.name, Rc::new(LoadedProgram::new(&self.cache.device, program)?));
        }
        let variant = (program.name, Variants::chosen_by(&key.constants));
        if !self.modules.contains_key(&variant) {
            let spirv = self.variants.compile_at_first_use(program.name, variant.1).map_err(GpuError::Shader)?;
            self.modules.insert(variant, program::modules(&self.cache.device, program, spirv)?);
        }
        let pipeline = Rc::new(self.create(self.programs[program.name].clone(), &self.modules[&variant], &key)?);
        self.pipelines.insert(key, pipeline.clone());
        Ok(pipeline)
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
        let compiled = compiled.collect::<std::result::Result<Vec<_>, _>>().map_err(GpuError::Shader)?;
        for (key @ (name, _), spirv) in stale.into_iter().zip(compiled) {
            self.modules.insert(key, program::modules(&self.cache.device, self.programs[name].program, spirv)?);
            self.pipelines.retain(|key, _| key.program != name);
        }
        self.variants = variants;
        Ok(())
    }

    fn create(&self, program: Rc<LoadedProgram>, modules: &Modules, key: &Key) -> Result<Pipeline> {
        let entry = |(index, &[id, _]): (u32, &[u32; 2])| vk::SpecializationMapEntry {
            constant_id: id,
            offset: 8 * index + 4,
            size: 4,
        };
        let entries: Vec<_> = (0..).zip(&key.constants).map(entry).collect();
        let constants =
            vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(&key.constants));
        let stage = |((stage, _), module): (&(vk::ShaderStageFlags, _), &Owned<vk::ShaderModule>)| {
            let info = vk::PipelineShaderStageCreateInfo::default().stage(*stage).module(module.raw).name(c"main");
            info.specialization_info(&constants)
        };
        let stages: Vec<_> = program.program.stages.iter().zip(modules).map(stage).collect();
        let (raw, bind_point) = match &key.raster {
            Some((state, formats)) => {
                (self.graphics(&program, &stages, state, formats)?, vk::PipelineBindPoint::GRAPHICS)
            }
            None => {
                let info = vk::ComputePipelineCreateInfo::default().stage(stages[0]).layout(program.layout.raw);
                // SAFETY: the layout was reflected from this shader.
                let made = unsafe { self.cache.device.raw.create_compute_pipelines(self.cache.raw, &[info], None) };
                (made.map_err(|(_, error)| error)?[0], vk::PipelineBindPoint::COMPUTE)
            }
        };
        Ok(Pipeline { handle: Owned::new(&self.cache.device, key.program, raw), bind_point, program })
    }

    fn graphics(
        &self,
        program: &LoadedProgram,
        stages: &[vk::PipelineShaderStageCreateInfo],
        state: &RasterState,
        formats: &AttachmentFormats,
    ) -> Result<vk::Pipeline> {
        let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
        for (binding, stream) in (0..).zip(state.vertex_streams) {
            bindings.push(vk::VertexInputBindingDescription {
                binding,
                stride: stream.stride,
                input_rate: stream.rate,
            });
            for &(location, format, offset) in stream.attributes {
                if program.program.vertex_inputs & (1 << location) != 0 {
                    attributes.push(vk::VertexInputAttributeDescription { location, binding, format, offset });
                }
            }
        }
        let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(state.topology);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .polygon_mode(state.polygon_mode)
            .cull_mode(state.cull_mode)
            .front_face(state.front_face)
            .depth_clamp_enable(state.depth_clamp)
            .depth_bias_enable(state.depth_bias_slope != 0)
            .depth_bias_slope_factor(state.depth_bias_slope.into())
            .line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(state.depth_test.is_some())
            .depth_compare_op(state.depth_test.unwrap_or_default())
            .depth_write_enable(state.depth_write)
            .stencil_test_enable(state.stencil.is_some())
            .front(state.stencil.map(|stencil| stencil.face(stencil.front_depth_fail)).unwrap_or_default())
            .back(state.stencil.map(|stencil| stencil.face(stencil.back_depth_fail)).unwrap_or_default());
        let blends = vec![blend_attachment(state); formats.colors.len()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&formats.colors)
            .depth_attachment_format(formats.depth)
            .stencil_attachment_format(formats.stencil);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&vertex_input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(program.layout.raw)
            .push_next(&mut rendering);
        // SAFETY: the layout was reflected from these shaders, and the state needs only required features.
        let made = unsafe { self.cache.device.raw.create_graphics_pipelines(self.cache.raw, &[info], None) };
        Ok(made.map_err(|(_, error)| error)?[0])
    }

    fn save_cache(&self) -> Option<()> {
        // SAFETY: the cache is alive.
        let data = unsafe { self.cache.device.raw.get_pipeline_cache_data(self.cache.raw) }.ok()?;
        let path = cache_path(&self.cache.device)?;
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

fn blend_attachment(state: &RasterState) -> vk::PipelineColorBlendAttachmentState {
    let Blend { source, destination, alpha_op } = state.blend.unwrap_or(Blend::ADD);
    vk::PipelineColorBlendAttachmentState::default()
        .blend_enable(state.blend.is_some())
        .src_color_blend_factor(source)
        .dst_color_blend_factor(destination)
        .src_alpha_blend_factor(source)
        .dst_alpha_blend_factor(destination)
        .alpha_blend_op(alpha_op)
        .color_write_mask(state.color_mask)
}

fn cache_path(device: &Device) -> Option<PathBuf> {
    let uuid = u128::from_be_bytes(device.adapter.properties.pipeline_cache_uuid);
    Some(dirs::cache_dir()?.join("ashlight").join(format!("pipelines-{uuid:032x}.bin")))
}
