//! One pipeline. It is made some time after it is first bound, together with others.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use ash::vk;
use rayon::prelude::*;

use super::owned::Owned;
use super::pipeline_cache::PipelineCache;
use super::program::{LoadedProgram, Modules};
use super::{AttachmentFormats, Blend, Program, RasterState, Result};
use crate::waiting;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub program: &'static str,
    pub constants: Vec<[u32; 2]>,
    pub table_room: Option<u32>,
    pub raster: Option<(RasterState, AttachmentFormats)>,
}

pub struct Pipeline {
    handle: OnceCell<Owned<vk::Pipeline>>,
    key: Key,
    pub(super) program: Rc<LoadedProgram>,
    modules: Rc<Modules>,
    cache: Rc<PipelineCache>,
}

impl Pipeline {
    pub(super) fn new(key: Key, program: &Rc<LoadedProgram>, modules: &Rc<Modules>, cache: &Rc<PipelineCache>) -> Self {
        Self { handle: OnceCell::new(), key, program: program.clone(), modules: modules.clone(), cache: cache.clone() }
    }

    pub fn shares_layout_with(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.program, &other.program)
    }

    pub(super) fn bind_point(&self) -> vk::PipelineBindPoint {
        if self.key.raster.is_some() { vk::PipelineBindPoint::GRAPHICS } else { vk::PipelineBindPoint::COMPUTE }
    }

    pub(super) fn is_made(&self) -> bool {
        self.handle.get().is_some()
    }

    pub(super) fn raw(&self) -> vk::Pipeline {
        self.handle.get().expect("commands wait for their pipelines").raw
    }

    /// On all cores.
    pub(super) fn make_all(pipelines: &[Rc<Self>]) -> Result<()> {
        if pipelines.is_empty() {
            return Ok(());
        }
        let recipes: Vec<_> = pipelines.iter().map(|pipeline| pipeline.recipe()).collect();
        let done = AtomicUsize::new(0);
        let create = |recipe: &Recipe| recipe.create().inspect(|_| _ = done.fetch_add(1, Relaxed));
        let make = || Vec::from_par_iter(recipes.par_iter().with_max_len(1).map(create));
        let made = waiting::in_steps("Compiling pipelines", || Some([done.load(Relaxed), recipes.len()]), make);
        waiting::report(waiting::Wait::HandingOver);
        // Each gets its owner before any error is returned.
        let own = |(pipeline, raw): (&Rc<Self>, Result<_>)| {
            Ok(Owned::new(&pipeline.cache.handle.device, pipeline.key.program, raw?))
        };
        let owned: Vec<Result<_>> = pipelines.iter().zip(made).map(own).collect();
        for (pipeline, handle) in pipelines.iter().zip(owned) {
            _ = pipeline.handle.set(handle?);
        }
        pipelines[0].cache.save();
        Ok(())
    }

    fn recipe(&self) -> Recipe<'_> {
        Recipe {
            device: &self.cache.handle.device.raw,
            cache: self.cache.handle.raw,
            flags: match self.cache.handle.device.adapter.is_radv_null {
                true => vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR,
                false => vk::PipelineCreateFlags::empty(),
            },
            key: &self.key,
            program: self.program.program,
            layout: self.program.layout.raw,
            modules: self.modules.iter().map(|module| module.raw).collect(),
        }
    }
}

/// What another thread needs to make a pipeline.
struct Recipe<'a> {
    device: &'a ash::Device,
    cache: vk::PipelineCache,
    flags: vk::PipelineCreateFlags,
    key: &'a Key,
    program: &'a Program,
    layout: vk::PipelineLayout,
    modules: Vec<vk::ShaderModule>,
}

impl Recipe<'_> {
    fn create(&self) -> Result<vk::Pipeline> {
        let entry = |(index, &[id, _]): (u32, &[u32; 2])| vk::SpecializationMapEntry {
            constant_id: id,
            offset: 8 * index + 4,
            size: 4,
        };
        let entries: Vec<_> = (0..).zip(&self.key.constants).map(entry).collect();
        let constants =
            vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(&self.key.constants));
        let stage = |(&stage, &module): (&vk::ShaderStageFlags, &vk::ShaderModule)| {
            let info = vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main");
            info.specialization_info(&constants)
        };
        let stages: Vec<_> = self.program.stages.iter().zip(&self.modules).map(stage).collect();
        if let Some((state, formats)) = &self.key.raster {
            return self.graphics(&stages, state, formats);
        }
        let info = vk::ComputePipelineCreateInfo::default().flags(self.flags).stage(stages[0]).layout(self.layout);
        // SAFETY: the layout was reflected from this shader, and a pipeline cache may be shared between threads.
        let made = unsafe { self.device.create_compute_pipelines(self.cache, &[info], None) };
        Ok(made.map_err(|(_, error)| error)?[0])
    }

    fn graphics(
        &self,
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
                if self.program.vertex_inputs & (1 << location) != 0 {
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
            .flags(self.flags)
            .stages(stages)
            .vertex_input_state(&vertex_input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(self.layout)
            .push_next(&mut rendering);
        // SAFETY: the layout was reflected from these shaders, and the state needs only required features.
        let made = unsafe { self.device.create_graphics_pipelines(self.cache, &[info], None) };
        Ok(made.map_err(|(_, error)| error)?[0])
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
