//! Small meshes that stand in the scene once each, as the parts of a CAD model do. A draw for each would cost more than
//! its triangles, so their vertices carry their slots, and culling joins neighbours that both show into one draw.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::key::Entry;
use crate::asset::Mesh;
use crate::graph::{Buffer, Graph, Result};
use crate::render::shaders::DrawCommand;

const MOST_TRIANGLES: u32 = 256;
/// Fewer in a run would not pay for their pipelines.
const LEAST_MESHES: usize = 32;

pub struct Joined {
    /// Among all meshes' vertices.
    pub indices: Buffer,
    /// For each of those that is in a joined mesh.
    pub slots: Buffer,
}

pub fn mark(entries: &mut [Entry]) {
    let is_small = |Entry { key, draw, .. }: &Entry| {
        key.phase.is_opaque()
            && key.is_triangles()
            && !key.has_levels
            && !key.posed
            && draw.index_count <= 3 * MOST_TRIANGLES
    };
    // Copies mostly follow each other, and are then looked up only once.
    let mut only_uses = HashMap::new();
    let mut place = 0;
    for copies in entries.chunk_by(|a, b| a.mesh == b.mesh) {
        let only = (copies.len() == 1 && is_small(&copies[0])).then_some(place);
        only_uses.entry(copies[0].mesh).and_modify(|only| *only = None).or_insert(only);
        place += copies.len();
    }
    let mut runs = BTreeMap::<_, Vec<_>>::new();
    only_uses.into_values().flatten().for_each(|place| runs.entry(entries[place].key).or_default().push(place));
    for place in runs.into_values().filter(|places| places.len() >= LEAST_MESHES).flatten() {
        entries[place].key.is_joined = true;
    }
}

#[derive(Default)]
pub struct Builder {
    indices: Vec<u32>,
    /// Each mesh's vertices, and its slot.
    slots: Vec<(Range<usize>, u32)>,
}

impl Builder {
    /// Returns the mesh's draw among the joined indices.
    pub fn add(&mut self, mesh: &Mesh, own: DrawCommand, slot: u32) -> DrawCommand {
        let (first_index, first_vertex) = (self.indices.len() as u32, own.vertex_offset as u32);
        self.indices.extend(mesh.indices.iter().map(|index| first_vertex + index));
        self.slots.push((first_vertex as usize..first_vertex as usize + mesh.positions.len(), slot));
        DrawCommand { first_index, vertex_offset: 0, ..own }
    }

    pub fn upload(self, graph: &mut Graph) -> Result<Joined> {
        let count = self.slots.iter().map(|(vertices, _)| vertices.end).max().unwrap_or_default();
        let slots = graph.persistent_buffer::<u32>("batches.joined_slots", count)?;
        graph
            .scatter(&slots, self.slots.into_iter().flat_map(|(vertices, slot)| vertices.map(move |it| (it, slot))))?;
        Ok(Joined { indices: graph.buffer_with("batches.joined_indices", &self.indices)?, slots })
    }
}
