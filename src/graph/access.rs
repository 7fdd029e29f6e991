//! Decides which barrier, if any, one access needs after the accesses before it.

use ash::vk::{AccessFlags2 as Flags, ImageLayout as Layout, PipelineStageFlags2 as Stages};

const WRITES: Flags = Flags::from_raw(
    Flags::SHADER_STORAGE_WRITE.as_raw()
        | Flags::COLOR_ATTACHMENT_WRITE.as_raw()
        | Flags::DEPTH_STENCIL_ATTACHMENT_WRITE.as_raw()
        | Flags::TRANSFER_WRITE.as_raw()
        | Flags::ACCELERATION_STRUCTURE_WRITE_KHR.as_raw(),
);

/// How a pass uses a buffer, or one level of one layer of one aspect of an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    pub stages: Stages,
    pub flags: Flags,
    /// `UNDEFINED` for buffers.
    pub layout: Layout,
}

impl Access {
    pub const COPY_FROM: Self = Self::new(Stages::TRANSFER, Flags::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL);
    pub const COPY_TO: Self = Self::new(Stages::TRANSFER, Flags::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL);
    pub const HOST_READ: Self = Self::new(Stages::HOST, Flags::HOST_READ, Layout::UNDEFINED);
    pub const INDICES: Self = Self::new(Stages::INDEX_INPUT, Flags::INDEX_READ, Layout::UNDEFINED);
    pub const INDIRECT: Self = Self::new(Stages::DRAW_INDIRECT, Flags::INDIRECT_COMMAND_READ, Layout::UNDEFINED);
    pub const VERTICES: Self =
        Self::new(Stages::VERTEX_ATTRIBUTE_INPUT, Flags::VERTEX_ATTRIBUTE_READ, Layout::UNDEFINED);
    /// The stage is the one at which a frame waits for its swapchain image.
    pub const PRESENT: Self = Self::new(Stages::COLOR_ATTACHMENT_OUTPUT, Flags::NONE, Layout::PRESENT_SRC_KHR);

    pub const fn new(stages: Stages, flags: Flags, layout: Layout) -> Self {
        Self { stages, flags, layout }
    }

    /// Two uses in one pass.
    pub fn and(self, other: Self) -> Self {
        assert_eq!(self.layout, other.layout, "a pass uses one image in two layouts");
        Self { stages: self.stages | other.stages, flags: self.flags | other.flags, layout: self.layout }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Barrier {
    pub before: Access,
    pub after: Access,
}

/// What has happened to a resource since its last write.
#[derive(Clone, Copy, Debug, Default)]
pub struct History {
    /// The last write or change of layout, and the present layout.
    write: Access,
    /// The reads that already wait for that write.
    reads: Access,
}

impl History {
    /// Gives up the content, but not the order: the next write still waits for what came before.
    pub fn discard(&mut self) {
        self.write.layout = Layout::UNDEFINED;
    }

    /// Notes `next`, and returns the barrier that has to come before it.
    pub fn advance(&mut self, next: Access) -> Option<Barrier> {
        let changes_layout = next.layout != self.write.layout;
        let writes = next.flags.intersects(WRITES);
        if writes || changes_layout {
            let before = Access { stages: self.write.stages | self.reads.stages, ..self.write };
            self.write = Access { flags: next.flags & WRITES, ..next };
            self.reads = if writes { Access::default() } else { next };
            return (changes_layout || !before.stages.is_empty()).then_some(Barrier { before, after: next });
        }
        let covered = self.reads.stages.contains(next.stages) && self.reads.flags.contains(next.flags);
        // A barrier covers every pairing of its stages and flags, so it has to repeat the earlier reads.
        self.reads = Access { layout: next.layout, ..self.reads }.and(next);
        (!covered && !self.write.stages.is_empty()).then_some(Barrier { before: self.write, after: self.reads })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const UPDATE: Access = Access::new(
        Stages::COMPUTE_SHADER,
        Flags::from_raw(Flags::SHADER_STORAGE_READ.as_raw() | Flags::SHADER_STORAGE_WRITE.as_raw()),
        Layout::UNDEFINED,
    );
    const SAMPLE: Access = Access::new(Stages::FRAGMENT_SHADER, Flags::SHADER_SAMPLED_READ, Layout::READ_ONLY_OPTIMAL);

    #[test]
    fn two_updates_of_a_buffer_have_a_barrier_between_them() {
        let mut history = History::default();
        assert_eq!(history.advance(UPDATE), None);
        let before = Access { flags: Flags::SHADER_STORAGE_WRITE, ..UPDATE };
        assert_eq!(history.advance(UPDATE), Some(Barrier { before, after: UPDATE }));
    }

    #[test]
    fn a_repeated_read_needs_no_barrier() {
        let mut history = History::default();
        history.advance(Access::COPY_TO);
        assert_eq!(history.advance(SAMPLE), Some(Barrier { before: Access::COPY_TO, after: SAMPLE }));
        assert_eq!(history.advance(SAMPLE), None);
    }

    #[test]
    fn discarding_keeps_the_order() {
        let mut history = History::default();
        history.advance(SAMPLE);
        history.discard();
        let before = history.advance(Access::COPY_TO).unwrap().before;
        assert_eq!((before.layout, before.stages), (Layout::UNDEFINED, Stages::FRAGMENT_SHADER));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        /// The oracle is Vulkan's rule itself: each access is ordered after the last write, which is made visible to
        /// it, and each write is ordered after the reads since.
        #[test]
        fn every_hazard_is_covered(picks in prop::collection::vec(0..6usize, 1..24)) {
            let uniform = |stages| Access::new(stages, Flags::UNIFORM_READ, Layout::UNDEFINED);
            let upload = Access { layout: Layout::UNDEFINED, ..Access::COPY_TO };
            let [in_vertex, in_compute] = [Stages::VERTEX_SHADER, Stages::COMPUTE_SHADER].map(uniform);
            let kinds = [UPDATE, upload, Access::INDIRECT, Access::VERTICES, in_vertex, in_compute];
            let accesses: Vec<_> = picks.iter().map(|&pick| kinds[pick]).collect();
            let mut history = History::default();
            let barriers: Vec<_> = accesses.iter().map(|&access| history.advance(access)).collect();
            for (later, second) in accesses.iter().enumerate() {
                for (earlier, first) in accesses[..later].iter().enumerate().rev() {
                    let written = first.flags & WRITES;
                    let covered = barriers[earlier + 1..=later].iter().flatten().any(|Barrier { before, after }| {
                        before.stages.contains(first.stages) && after.stages.contains(second.stages)
                            && before.flags.contains(written) && after.flags.contains(second.flags)
                    });
                    prop_assert!(covered || !(first.flags | second.flags).intersects(WRITES));
                    if !written.is_empty() {
                        break;
                    }
                }
            }
        }
    }
}
