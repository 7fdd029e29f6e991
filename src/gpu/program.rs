//! Compiled shaders and their layouts.

use std::io::Cursor;
use std::rc::Rc;

use ash::vk;

use super::owned::Owned;
use super::{Device, Result};
use crate::glsl::{Body, Spirv};

pub(super) type Modules = Vec<Owned<vk::ShaderModule>>;

/// What `build.rs` learns about a compute shader, or a vertex and a fragment shader.
pub struct Program {
    pub name: &'static str,
    pub stages: &'static [vk::ShaderStageFlags],
    /// The stages' SPIR-V, for each `Body` up to the last that differs.
    pub bodies: &'static [&'static [&'static [u8]]],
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
    /// One argument fills it with textures. With descriptor indexing it is as long as that, whatever `count` says.
    pub is_table: bool,
}

impl Slot {
    /// How many of a shader's inputs it takes.
    pub fn arguments(&self) -> u32 {
        if self.is_table { 1 } else { self.count }
    }
}

/// A program's layouts, which all its pipelines share.
pub(super) struct LoadedProgram {
    pub program: &'static Program,
    pub set_layouts: Vec<Owned<vk::DescriptorSetLayout>>,
    pub layout: Owned<vk::PipelineLayout>,
    pub stages: vk::ShaderStageFlags,
}

impl LoadedProgram {
    /// `table_room` is the most textures that its table may hold, under descriptor indexing.
    pub fn new(device: &Rc<Device>, program: &'static Program, table_room: Option<u32>) -> Result<Self> {
        let set_layouts = program
            .sets
            .iter()
            .map(|slots| set_layout(device, program.name, slots, table_room))
            .collect::<Result<Vec<_>>>()?;
        let stages = program.stages.iter().fold(vk::ShaderStageFlags::empty(), |all, stage| all | *stage);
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
pub(super) fn modules(device: &Rc<Device>, program: &Program, body: Body, spirv: Option<Spirv>) -> Result<Modules> {
    let built = program.bodies[(body as usize).min(program.bodies.len() - 1)];
    let words = |bytes: &&[u8]| ash::util::read_spv(&mut Cursor::new(bytes)).expect("it is whole words");
    let module = |words: &Vec<u32>| {
        // SAFETY: shaderc made the SPIR-V, and it has the program's interface.
        let raw = unsafe { device.raw.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None) };
        Ok(Owned::new(device, program.name, raw?))
    };
    spirv.unwrap_or_else(|| built.iter().map(words).collect()).iter().map(module).collect()
}

fn set_layout(
    device: &Rc<Device>,
    name: &str,
    slots: &[Slot],
    table_room: Option<u32>,
) -> Result<Owned<vk::DescriptorSetLayout>> {
    let longest = |slot: &Slot| table_room.filter(|_| slot.is_table);
    let binding = |slot: &Slot| {
        vk::DescriptorSetLayoutBinding::default()
            .binding(slot.binding)
            .descriptor_type(slot.kind)
            .descriptor_count(longest(slot).unwrap_or(slot.count))
            .stage_flags(slot.stages)
    };
    let bindings: Vec<_> = slots.iter().map(binding).collect();
    let varies = |slot| longest(slot).map(|_| vk::DescriptorBindingFlags::VARIABLE_DESCRIPTOR_COUNT);
    let flags: Vec<_> = slots.iter().map(|slot| varies(slot).unwrap_or_default()).collect();
    let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
    let mut info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings).push_next(&mut flags);
    if device.adapter.needs_update_after_bind_pools && slots.iter().any(|slot| longest(slot).is_some()) {
        info.flags = vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL;
    }
    // SAFETY: reflection gives each binding once.
    Ok(Owned::new(device, name, unsafe { device.raw.create_descriptor_set_layout(&info, None) }?))
}
