//! Builds acceleration structures. Shaders reach them by address, which no slot shows, so a call declares their use.

use ash::vk::{AccessFlags2 as Flags, ImageLayout as Layout, PipelineStageFlags2 as Stages};

use super::{Access, Barriers, Graph, Result, Shapes, Structures, Work};
use crate::gpu::{AccelerationStructure, STRUCTURE_ALIGNMENT};

/// Builds run together until they need this much scratch memory.
const SCRATCH_BYTES: u64 = 64 << 20;

const fn in_build(flags: Flags) -> Access {
    Access::new(Stages::ACCELERATION_STRUCTURE_BUILD_KHR, flags, Layout::UNDEFINED)
}

const BUILT_FROM: Access = in_build(Flags::SHADER_READ);
const BUILT_ON: Access = in_build(Flags::ACCELERATION_STRUCTURE_READ_KHR);
const BUILT: Access = in_build(Flags::ACCELERATION_STRUCTURE_WRITE_KHR);
const TRACED: Access = Access::new(Stages::COMPUTE_SHADER, Flags::ACCELERATION_STRUCTURE_READ_KHR, Layout::UNDEFINED);

impl Graph {
    /// One for each of `shapes`, not yet built. Only with ray queries.
    pub fn structures(&mut self, name: &str, shapes: Vec<Shapes>) -> Result<Structures> {
        let size = |shapes: &Shapes| shapes.primitives().sizes(&self.device)[0].next_multiple_of(STRUCTURE_ALIGNMENT);
        let (storage, mut end) =
            (self.persistent_buffer::<u8>(name, shapes.iter().map(size).sum::<u64>() as usize)?, 0);
        let members = shapes.into_iter().map(|shapes| {
            let offset = end;
            end += size(&shapes);
            Ok((
                AccelerationStructure::new(&self.device, name, &shapes.primitives(), &storage.state.raw, offset)?,
                shapes,
            ))
        });
        Ok(Structures { members: members.collect::<Result<_>>()?, storage })
    }

    /// Builds those at `indices` from what their buffers hold now. A top level has its instances' structures `below`.
    pub fn build(
        &mut self,
        name: &str,
        structures: &Structures,
        indices: &[usize],
        below: &[Structures],
    ) -> Result<()> {
        let scratch_of = |&index: &usize| {
            structures.members[index].1.primitives().sizes(&self.device)[1].next_multiple_of(STRUCTURE_ALIGNMENT)
        };
        let sizes = Vec::from_iter(indices.iter().map(scratch_of));
        let Some(&largest) = sizes.iter().max() else { return Ok(()) };
        let room = sizes.iter().sum::<u64>().min(SCRATCH_BYTES).max(largest);
        let scratch = self.buffer::<u8>(&format!("{name}.scratch"), room as usize)?;
        self.frames[0].structures.push(structures.clone());
        let mut waiting = indices.iter().zip(sizes).peekable();
        while waiting.peek().is_some() {
            let (mut builds, mut barriers, mut taken) = (Vec::new(), Barriers::default(), 0);
            while let Some((&index, size)) = waiting.next_if(|(_, size)| taken + size <= room) {
                let (structure, shapes) = &structures.members[index];
                shapes.buffers().into_iter().for_each(|buffer| barriers.buffer(buffer, BUILT_FROM));
                builds.push(structure.build(shapes.primitives(), scratch.state.raw.address() + taken));
                taken += size;
            }
            // Scratch memory grows with the primitives, by a word for each at the very least.
            self.expect(taken / 4, Work::Triangle);
            below.iter().for_each(|it| barriers.buffer(&it.storage, BUILT_ON));
            barriers.buffer(&structures.storage, BUILT);
            barriers.buffer(&scratch, BUILT.and(BUILT_ON));
            self.record(name, barriers, |commands| commands.build_structures(builds))?;
        }
        Ok(())
    }

    /// Lets the compute passes in the rest of this frame trace rays through them.
    pub fn will_trace(&mut self, structures: &[Structures]) -> Result<()> {
        let mut barriers = Barriers::default();
        structures.iter().for_each(|it| barriers.buffer(&it.storage, TRACED));
        self.frames[0].structures.extend_from_slice(structures);
        self.frames[0].synchronize(barriers)
    }
}
