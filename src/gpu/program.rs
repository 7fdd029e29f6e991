//! Compiled shaders and their layouts.

use std::io::Cursor;
use std::rc::Rc;

use ash::vk;

use super::owned::Owned;
use super::{Device, GpuError, Result};
use crate::glsl::Spirv;

pub(super) type Modules = Vec<Owned<vk::ShaderModule>>;

/// What `build.rs` learns about a compute shader, or a vertex and a fragment shader.
pub struct Program {
    pub name: &'static str,
    pub stages: &'static [(vk::ShaderStageFlags, &'static [u8])],
    pub sets: &'static [&'static [Slot]],
    pub push_bytes: u32,
    /// One bit for each location that the vertex shader reads.
    pub vertex_inputs: u32,
    pub group_size: [u32; 3],
}

/// A binding in a descriptor set.
pub struct Slot {
    pub binding: u32,
    pub kind: vk::DescriptorType,
    pub count: u32,
    pub stages: vk::ShaderStageFlags,
    pub reads: bool,
    pub writes: bool,
}

/// A program's layouts, which all its pipelines share.
pub(super) struct LoadedProgram {
    pub program: &'static Program,
    pub set_layouts: Vec<Owned<vk::DescriptorSetLayout>>,
    pub layout: Owned<vk::PipelineLayout>,
    pub stages: vk::ShaderStageFlags,
}

impl LoadedProgram {
    pub fn new(device: &Rc<Device>, program: &'static Program) -> Result<Self> {
        check_sampler_count(device, program)?;
        let set_layouts =
            program.sets.iter().map(|slots| set_layout(device, program.name, slots)).collect::<Result<Vec<_>>>()?;
        let stages = program.stages.iter().fold(vk::ShaderStageFlags::empty(), |all, (stage, _)| all | *stage);
        let range = vk::PushConstantRange { stage_flags: stages, offset: 0, size: program.push_bytes };
        let ranges = (range.size > 0).then_some(range);
        let raw_layouts: Vec<_> = set_layouts.iter().map(|layout| layout.raw).collect();
        let info =
            vk::PipelineLayoutCreateInfo::default().set_layouts(&raw_layouts).push_constant_ranges(ranges.as_slice());
        // SAFETY: the set layouts are alive, and `build.rs` keeps push constants within every device's limit.
        let layout = Owned::new(device, program.name, unsafe { device.raw.create_pipeline_layout(&info, None) }?);
        Ok(Self { program, set_layouts, layout, stages })
    }
}

/// One for each stage, of SPIR-V that was compiled while running or else of the build's.
pub(super) fn modules(device: &Rc<Device>, program: &Program, spirv: Option<Spirv>) -> Result<Modules> {
    let built = |(_, bytes): &(_, &[u8])| ash::util::read_spv(&mut Cursor::new(bytes)).expect("it is whole words");
    let module = |words: &Vec<u32>| {
        // SAFETY: shaderc made the SPIR-V, and it has the program's interface.
        let raw = unsafe { device.raw.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None) };
        Ok(Owned::new(device, program.name, raw?))
    };
    spirv.unwrap_or_else(|| program.stages.iter().map(built).collect()).iter().map(module).collect()
}

fn set_layout(device: &Rc<Device>, name: &str, slots: &[Slot]) -> Result<Owned<vk::DescriptorSetLayout>> {
    let binding = |slot: &Slot| {
        vk::DescriptorSetLayoutBinding::default()
            .binding(slot.binding)
            .descriptor_type(slot.kind)
            .descriptor_count(slot.count)
            .stage_flags(slot.stages)
    };
    let bindings: Vec<_> = slots.iter().map(binding).collect();
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    // SAFETY: reflection gives each binding once.
    Ok(Owned::new(device, name, unsafe { device.raw.create_descriptor_set_layout(&info, None) }?))
}

fn check_sampler_count(device: &Device, program: &Program) -> Result<()> {
    let samplers = program.sets.iter().copied().flatten();
    let needed: u32 =
        samplers.filter(|slot| slot.kind == vk::DescriptorType::COMBINED_IMAGE_SAMPLER).map(|slot| slot.count).sum();
    let (name, limit) = (program.name, device.limits().max_per_stage_descriptor_samplers);
    if needed > limit {
        let cause =
            format!("the shader `{name}` needs {needed} samplers, but maxPerStageDescriptorSamplers is {limit}");
        return Err(GpuError::Unsupported(cause));
    }
    Ok(())
}
