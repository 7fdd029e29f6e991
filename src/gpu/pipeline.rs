//! Pipelines, made at first use, with the driver's cache kept on disk.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::rc::Rc;

use ash::vk;

use super::owned::Owned;
use super::program::LoadedProgram;
use super::{Device, Program, Result};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RasterState {
    pub vertex_streams: &'static [VertexStream],
    pub topology: vk::PrimitiveTopology,
    pub polygon_mode: vk::PolygonMode,
    pub cull_mode: vk::CullModeFlags,
    pub front_face: vk::FrontFace,
    pub depth_test: Option<vk::CompareOp>,
    pub depth_write: bool,
    pub depth_clamp: bool,
    /// Moves depth by this many pixels' worth of a triangle's slope.
    pub depth_bias_slope: i8,
    pub stencil: Option<Stencil>,
    pub blend: Option<Blend>,
    /// One for each colour attachment.
    pub color_masks: [vk::ColorComponentFlags; 4],
}

impl RasterState {
    /// Triangles without vertex buffers, tests or blending.
    pub const PLAIN: Self = Self {
        vertex_streams: &[],
        topology: vk::PrimitiveTopology::TRIANGLE_LIST,
        polygon_mode: vk::PolygonMode::FILL,
        cull_mode: vk::CullModeFlags::NONE,
        front_face: vk::FrontFace::COUNTER_CLOCKWISE,
        depth_test: None,
        depth_write: false,
        depth_clamp: false,
        depth_bias_slope: 0,
        stencil: None,
        blend: None,
        color_masks: [vk::ColorComponentFlags::RGBA; _],
    };
}

/// Compares with 0, and changes the stencil value only where the depth test fails.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stencil {
    pub compare: vk::CompareOp,
    pub front_depth_fail: vk::StencilOp,
    pub back_depth_fail: vk::StencilOp,
}

impl Stencil {
    fn face(self, depth_fail_op: vk::StencilOp) -> vk::StencilOpState {
        vk::StencilOpState {
            depth_fail_op,
            compare_op: self.compare,
            compare_mask: 0xff,
            write_mask: 0xff,
            ..Default::default()
        }
    }
}

/// One vertex buffer's layout.
#[derive(PartialEq, Eq, Hash)]
pub struct VertexStream {
    pub stride: u32,
    pub rate: vk::VertexInputRate,
    /// Location, format and offset.
    pub attributes: &'static [(u32, vk::Format, u32)],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Blend {
    pub source: vk::BlendFactor,
    pub destination: vk::BlendFactor,
    pub alpha_op: vk::BlendOp,
}

impl Blend {
    pub const ADD: Self =
        Self { source: vk::BlendFactor::ONE, destination: vk::BlendFactor::ONE, alpha_op: vk::BlendOp::ADD };
    pub const PREMULTIPLIED: Self = Self { destination: vk::BlendFactor::ONE_MINUS_SRC_ALPHA, ..Self::ADD };
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct AttachmentFormats {
    pub colors: Vec<vk::Format>,
    pub depth: vk::Format,
    pub stencil: vk::Format,
}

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
    cache: Owned<vk::PipelineCache>,
    programs: HashMap<&'static str, Rc<LoadedProgram>>,
    pipelines: HashMap<Key, Rc<Pipeline>>,
}

impl Pipelines {
    pub fn new(device: &Rc<Device>) -> Result<Self> {
        let saved = cache_path(device).and_then(|path| fs::read(path).ok()).unwrap_or_default();
        let info = vk::PipelineCacheCreateInfo::default().initial_data(&saved);
        // SAFETY: the data is this driver's own, written whole; a driver ignores data from another version.
        let cache = Owned::new(device, "pipeline cache", unsafe { device.raw.create_pipeline_cache(&info, None) }?);
        Ok(Self { cache, programs: HashMap::new(), pipelines: HashMap::new() })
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
        let pipeline = Rc::new(self.create(self.programs[program.name].clone(), &key)?);
        self.pipelines.insert(key, pipeline.clone());
        Ok(pipeline)
    }

    fn create(&self, program: Rc<LoadedProgram>, key: &Key) -> Result<Pipeline> {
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
        let stages: Vec<_> = program.program.stages.iter().zip(&program.modules).map(stage).collect();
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
        let blends = state.color_masks.map(|mask| blend_attachment(state).color_write_mask(mask));
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends[..formats.colors.len()]);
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
}

fn cache_path(device: &Device) -> Option<PathBuf> {
    let uuid = u128::from_be_bytes(device.adapter.properties.pipeline_cache_uuid);
    Some(dirs::cache_dir()?.join("ashlight").join(format!("pipelines-{uuid:032x}.bin")))
}
