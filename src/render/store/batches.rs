//! Groups instances so that draws grow with distinct meshes and materials, not with instances.

use std::ops::Range;

use ash::vk;

use super::Phase;
use super::groups::{self, Groups};
use super::meshes::Lacks;
use crate::asset::Aabb;
use crate::graph::{Buffer, Call, Graph, Result};
use crate::render::shaders::DrawCommand;
use crate::scene::{DeformerId, MaterialId, MeshId};

/// The least `maxDrawIndirectCount` of a device with multi-draw.
const MAX_DRAWS_PER_RUN: usize = 65_535;

/// All that decides a draw's pipeline and bindings.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunKey {
    pub phase: Phase,
    pub deformer: Option<DeformerId>,
    pub material: MaterialId,
    pub double_sided: bool,
    pub topology: vk::PrimitiveTopology,
    pub lacks: Lacks,
    pub thinned: bool,
    pub posed: bool,
    pub moves: bool,
    pub mirrored: bool,
    pub casts_shadow: bool,
}

impl RunKey {
    /// A deformer may be the material's snippet.
    pub fn deforms_like(&self, other: &Self) -> bool {
        self.deformer == other.deformer && (self.deformer.is_none() || self.material == other.material)
    }

    /// Its vertices can be somewhere else at another time.
    pub fn changes(&self) -> bool {
        self.moves || self.deformer.is_some()
    }

    pub fn is_triangles(&self) -> bool {
        self.topology == vk::PrimitiveTopology::TRIANGLE_LIST
    }
}

/// One drawable.
#[derive(Clone, Copy)]
pub struct Entry {
    pub key: RunKey,
    pub draw: DrawCommand,
    pub slot: u32,
    pub entity: hecs::Entity,
    pub mesh: MeshId,
    /// In the world; empty if it is to be in no occlusion group.
    pub bounds: Aabb,
}

impl Entry {
    /// Draws it alone, with its slot at that place in the stream of slots.
    pub fn call(&self, first_instance: u32) -> Call {
        self.call_for(first_instance..first_instance + 1)
    }

    /// Draws its mesh for each slot at those places.
    pub fn call_for(&self, places: Range<u32>) -> Call {
        let DrawCommand { index_count, first_index, vertex_offset, .. } = self.draw;
        Call::Indexed(vk::DrawIndexedIndirectCommand {
            index_count,
            instance_count: places.len() as u32,
            first_index,
            vertex_offset,
            first_instance: places.start,
        })
    }

    /// The same for all that one draw can serve.
    pub fn batch(&self) -> (RunKey, u32, i32) {
        (self.key, self.draw.first_index, self.draw.vertex_offset)
    }
}

/// Batches that one multi-draw serves.
pub struct Run {
    pub key: RunKey,
    pub batches: Range<usize>,
}

#[derive(Default)]
pub struct Sorted {
    order: Vec<u32>,
    draws: Vec<(MeshId, DrawCommand)>,
    groups: Groups,
    runs: Vec<Run>,
    see_through: Vec<Entry>,
}

pub fn sort(mut entries: Vec<Entry>) -> Sorted {
    entries.sort_unstable_by_key(|entry| (entry.batch(), entry.slot));
    let mut sorted = Sorted::default();
    for batch in entries.chunk_by(|a, b| a.batch() == b.batch()) {
        let (Entry { key, draw, mesh, .. }, index) = (batch[0], sorted.draws.len());
        match sorted.runs.last_mut() {
            Some(run) if run.key == key && run.batches.len() < MAX_DRAWS_PER_RUN => run.batches.end += 1,
            _ => sorted.runs.push(Run { key, batches: index..index + 1 }),
        }
        let (first_instance, instance_count) = (sorted.order.len() as u32, batch.len() as u32);
        sorted.draws.push((mesh, DrawCommand { first_instance, instance_count, ..draw }));
        sorted.order.extend(batch.iter().map(|entry| entry.slot));
    }
    sorted.groups =
        groups::split(&entries.iter().map(|entry| (entry.bounds, entry.draw.index_count / 3)).collect::<Vec<_>>());
    entries.retain(|entry| entry.key.phase.is_see_through());
    entries.shrink_to_fit();
    Sorted { see_through: entries, ..sorted }
}

pub struct Batches {
    /// Every slot, batch after batch.
    pub order: Buffer,
    pub instance_count: usize,
    /// Each batch's draw, with nothing culled.
    pub draws: Buffer,
    /// The same, with each batch's mesh.
    pub listed: Vec<(MeshId, DrawCommand)>,
    pub runs: Vec<Run>,
    /// For each place in `order`, its occlusion group; and each group's box.
    pub groups: Buffer,
    pub group_bounds: Vec<Aabb>,
    /// These are also drawn one by one, since their order matters.
    pub see_through: Vec<Entry>,
}

impl Batches {
    pub(super) fn upload(graph: &mut Graph, sorted: Sorted) -> Result<Self> {
        let Sorted { order, draws, groups, runs, see_through } = sorted;
        Ok(Self {
            order: graph.buffer_with("batches.order", &order)?,
            instance_count: order.len(),
            draws: graph.buffer_with("batches.draws", &draws.iter().map(|(_, draw)| *draw).collect::<Vec<_>>())?,
            listed: draws,
            runs,
            groups: graph.buffer_with("batches.groups", &groups.of_member)?,
            group_bounds: groups.bounds,
            see_through,
        })
    }
}
