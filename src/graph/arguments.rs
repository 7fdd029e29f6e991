//! Turns a shader's input struct into a pipeline, descriptor sets and declared accesses.

use std::iter::repeat_n;
use std::rc::Rc;

use ash::vk;
use bytemuck::{NoUninit, bytes_of};

use super::access::Access;
use super::{Barriers, Buffer, Graph, Image, RasterState, Result, Sampled, SamplerDesc, TextureTable};
use crate::gpu::{AttachmentFormats, Commands, Descriptor, Pipeline, Program, Slot};

/// Implemented by the structs that `build.rs` generates.
pub trait Inputs {
    /// Adds resources in the order of their sets and bindings.
    fn add_to(self, arguments: &mut Arguments);
}

/// Everything that one program needs.
pub trait Shader: Inputs {
    const PROGRAM: &'static Program;
}

#[derive(PartialEq)]
pub enum Argument {
    Image(Image, Option<SamplerDesc>),
    Sampler(SamplerDesc),
    Buffer(Buffer),
    Table(TextureTable),
}

impl From<SamplerDesc> for Argument {
    fn from(sampler: SamplerDesc) -> Self {
        Self::Sampler(sampler)
    }
}

impl From<TextureTable> for Argument {
    fn from(table: TextureTable) -> Self {
        Self::Table(table)
    }
}

impl From<Sampled> for Argument {
    fn from(sampled: Sampled) -> Self {
        Self::Image(sampled.image, Some(sampled.sampler))
    }
}

impl From<Image> for Argument {
    fn from(image: Image) -> Self {
        Self::Image(image.without_stencil(), None)
    }
}

impl From<Buffer> for Argument {
    fn from(buffer: Buffer) -> Self {
        Self::Buffer(buffer)
    }
}

pub struct Arguments {
    pub(super) program: &'static Program,
    resources: Vec<Argument>,
    pub(super) constants: Vec<[u32; 2]>,
    push: Vec<u8>,
}

impl Arguments {
    pub(super) fn of<S: Shader>(shader: S) -> Self {
        let push = vec![0; S::PROGRAM.push_bytes as usize];
        let mut arguments = Self { program: S::PROGRAM, resources: Vec::new(), constants: Vec::new(), push };
        shader.add_to(&mut arguments);
        arguments
    }

    pub(super) fn table_length(&self) -> Option<usize> {
        let length =
            |argument: &_| if let Argument::Table(table) = argument { Some(table.0.views.len()) } else { None };
        self.resources.iter().find_map(length)
    }

    pub fn resources<const N: usize>(&mut self, resources: [impl Into<Argument>; N]) {
        self.resources.extend(resources.map(Into::into));
    }

    pub fn constant(&mut self, id: u32, value: impl Into<u32>) {
        self.constants.push([id, value.into()]);
    }

    pub fn push_constant(&mut self, offset: usize, value: impl NoUninit) {
        self.push[offset..][..size_of_val(&value)].copy_from_slice(bytes_of(&value));
    }
}

/// A descriptor set, with its index and the offsets of its uniforms.
#[derive(Clone, PartialEq)]
struct BoundSet(u32, vk::DescriptorSet, Vec<u32>);

/// A program that is ready to be bound.
pub(super) struct Bound {
    pipeline: Rc<Pipeline>,
    resources: Vec<Argument>,
    sets: Vec<BoundSet>,
    push: Vec<u8>,
}

impl Bound {
    /// Leaves out what `previous` has bound already. Sets outlast a change of pipeline within a layout.
    pub fn bind(&self, commands: &Commands, previous: Option<&Self>) {
        let previous = previous.filter(|previous| previous.pipeline.shares_layout_with(&self.pipeline));
        if previous.is_none_or(|previous| !Rc::ptr_eq(&previous.pipeline, &self.pipeline)) {
            commands.bind_pipeline(self.pipeline.clone());
        }
        let is_new = |set: &&BoundSet| previous.is_none_or(|previous| !previous.sets.contains(set));
        for BoundSet(index, set, offsets) in self.sets.iter().filter(is_new) {
            commands.bind_set(&self.pipeline, *index, *set, offsets);
        }
        if !self.push.is_empty() {
            commands.push_constants(&self.pipeline, &self.push);
        }
    }
}

impl Graph {
    /// A set that `previous`, in the same pass, has too is neither looked up nor declared again.
    pub(super) fn prepare(
        &mut self,
        arguments: Arguments,
        raster: Option<(RasterState, AttachmentFormats)>,
        previous: Option<&Bound>,
        barriers: &mut Barriers,
    ) -> Result<Bound> {
        let (table_length, Arguments { program, resources, constants, push }) = (arguments.table_length(), arguments);
        let pipeline = self.pipelines.get(program, constants, table_length, raster)?;
        let previous = previous.filter(|previous| previous.pipeline.shares_layout_with(&pipeline));
        let (mut own, mut sets) = (0..0, Vec::new());
        for (index, slots) in program.sets.iter().enumerate().filter(|(_, slots)| !slots.is_empty()) {
            own = own.end..own.end + slots.iter().map(Slot::arguments).sum::<u32>() as usize;
            let arguments = &resources[own.clone()];
            sets.push(match previous.filter(|previous| previous.resources[own.clone()] == *arguments) {
                Some(previous) => previous.sets[sets.len()].clone(),
                None => self.prepare_set(&pipeline, index, slots, arguments, barriers)?,
            });
        }
        Ok(Bound { pipeline, resources, sets, push })
    }

    fn prepare_set(
        &mut self,
        pipeline: &Pipeline,
        index: usize,
        slots: &[Slot],
        arguments: &[Argument],
        barriers: &mut Barriers,
    ) -> Result<BoundSet> {
        let (elements, mut offsets) = (slots.iter().flat_map(|it| repeat_n(it, it.arguments() as usize)), Vec::new());
        let content = elements.zip(arguments).map(|(slot, it)| self.describe(slot, it, barriers, &mut offsets));
        let content = content.collect::<Result<_>>()?;
        let table = if let Some(Argument::Table(table)) = arguments.last() { &table.0.views[..] } else { &[] };
        Ok(BoundSet(index as u32, self.descriptor_sets.get(pipeline, index, content, table)?, offsets))
    }

    fn describe(
        &mut self,
        slot: &Slot,
        argument: &Argument,
        barriers: &mut Barriers,
        offsets: &mut Vec<u32>,
    ) -> Result<Descriptor> {
        let access = access_of(slot);
        match argument {
            Argument::Buffer(buffer) => {
                barriers.buffer(buffer, access);
                let is_dynamic = slot.kind == vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC;
                offsets.extend(is_dynamic.then_some(buffer.offset as u32));
                Descriptor::buffer(&buffer.state.raw, if is_dynamic { 0 } else { buffer.offset }, buffer.size)
            }
            Argument::Image(image, sampler) => {
                barriers.image(image, access);
                let sampler = sampler.map(|desc| self.samplers.get(&self.device, desc)).transpose()?;
                Descriptor::image(&image.state.raw, image.part, access.layout, sampler.unwrap_or_default())
            }
            Argument::Sampler(desc) => self.samplers.get(&self.device, *desc).map(Descriptor::Sampler),
            Argument::Table(table) => {
                self.frames[0].tables.entry(table.0.id).or_insert_with(|| table.clone());
                Ok(Descriptor::Table { id: table.0.id })
            }
        }
    }
}

fn access_of(slot: &Slot) -> Access {
    use vk::{AccessFlags2 as Flags, PipelineStageFlags2 as Stages, ShaderStageFlags as Shaders};
    let stages = [
        (Shaders::VERTEX, Stages::VERTEX_SHADER),
        (Shaders::FRAGMENT, Stages::FRAGMENT_SHADER),
        (Shaders::COMPUTE, Stages::COMPUTE_SHADER),
    ];
    let stages =
        stages.iter().filter(|(shader, _)| slot.stages.contains(*shader)).fold(Stages::NONE, |all, it| all | it.1);
    let flag_if = |condition, flag| if condition { flag } else { Flags::NONE };
    let storage = flag_if(slot.reads, Flags::SHADER_STORAGE_READ) | flag_if(slot.writes, Flags::SHADER_STORAGE_WRITE);
    let flags = match slot.kind {
        vk::DescriptorType::COMBINED_IMAGE_SAMPLER | vk::DescriptorType::SAMPLED_IMAGE => {
            return Access::new(stages, Flags::SHADER_SAMPLED_READ, vk::ImageLayout::READ_ONLY_OPTIMAL);
        }
        vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC => Flags::UNIFORM_READ,
        _ => storage,
    };
    Access::new(stages, flags, vk::ImageLayout::GENERAL)
}
