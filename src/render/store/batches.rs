//! Groups instances so that draws grow with distinct meshes and materials, not with instances.

use std::ops::Range;

use ash::vk;

use super::Phase;
use crate::graph::{Buffer, Graph, Result};
use crate::render::shaders::DrawCommand;
use crate::scene::MaterialId;

/// The least `maxDrawIndirectCount` of a device with multi-draw.
const MAX_DRAWS_PER_RUN: usize = 65_535;

/// All that decides a draw's pipeline and bindings.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunKey {
    pub phase: Phase,
    pub material: MaterialId,
    pub double_sided: bool,
    pub topology: vk::PrimitiveTopology,
    pub flat: bool,
    pub posed: bool,
    pub mirrored: bool,
    pub casts_shadow: bool,
}

/// One drawable.
#[derive(Clone, Copy)]
pub struct Entry {
    pub key: RunKey,
    pub draw: DrawCommand,
    pub slot: u32,
    pub entity: hecs::Entity,
}

/// Batches that one multi-draw serves.
pub struct Run {
    pub key: RunKey,
    pub batches: Range<usize>,
}

#[derive(Default)]
pub struct Sorted {
    order: Vec<u32>,
    draws: Vec<DrawCommand>,
    runs: Vec<Run>,
    see_through: Vec<Entry>,
}

pub fn sort(mut entries: Vec<Entry>) -> Sorted {
    let batch_of = |entry: &Entry| (entry.key, entry.draw.first_index, entry.draw.vertex_offset);
    entries.sort_unstable_by_key(|entry| (batch_of(entry), entry.slot));
    let mut sorted = Sorted::default();
    for batch in entries.chunk_by(|a, b| batch_of(a) == batch_of(b)) {
        let (Entry { key, draw, .. }, index) = (batch[0], sorted.draws.len());
        match sorted.runs.last_mut() {
            Some(run) if run.key == key && run.batches.len() < MAX_DRAWS_PER_RUN => run.batches.end += 1,
            _ => sorted.runs.push(Run { key, batches: index..index + 1 }),
        }
        sorted.draws.push(DrawCommand {
            first_instance: sorted.order.len() as u32,
            instance_count: batch.len() as u32,
            ..draw
        });
        sorted.order.extend(batch.iter().map(|entry| entry.slot));
    }
    entries.retain(|entry| !entry.key.phase.is_opaque());
    entries.shrink_to_fit();
    Sorted { see_through: entries, ..sorted }
}

pub struct Batches {
    /// Every slot, batch after batch.
    pub order: Buffer,
    pub instance_count: usize,
    /// Each batch's draw, with nothing culled.
    pub draws: Buffer,
    pub runs: Vec<Run>,
    /// These are also drawn one by one, since their order matters.
    pub see_through: Vec<Entry>,
}

impl Batches {
    pub(super) fn upload(graph: &mut Graph, sorted: Sorted) -> Result<Self> {
        let Sorted { order, draws, runs, see_through } = sorted;
        let (instance_count, draws) = (order.len(), graph.buffer_with("batches.draws", &draws)?);
        Ok(Self { order: graph.buffer_with("batches.order", &order)?, instance_count, draws, runs, see_through })
    }
}
