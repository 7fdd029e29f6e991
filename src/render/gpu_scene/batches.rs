//! Groups instances so that draws grow with distinct meshes and classes of materials, not with instances.

use std::ops::Range;

use super::dense::{self, Dense};
use super::details::{Details, LevelRange};
use super::groups::{self, Groups};
use super::joined::{self, Joined};
use super::key::{Entry, RunKey};
use super::meshes::Meshes;
use crate::asset::Aabb;
use crate::asset::hierarchy::MOST_LEVELS;
use crate::graph::{Buffer, Graph, MAX_INDIRECT_DRAWS, Result};
use crate::render::shaders::culling_glsl::{IS_ONE_SIDED, IS_SOLID, LEVEL_BITS, MAY_BE_HIDDEN};
use crate::render::shaders::{Batch, BatchLevel, CullCounts, DrawCommand, Member};
use crate::scene::MeshId;

const _: () = assert!(MOST_LEVELS as u32 <= LEVEL_BITS + 1);

/// Batches that one multi-draw serves.
pub struct Run {
    pub key: RunKey,
    pub batches: Range<usize>,
    /// A batch has one for each level of detail.
    pub draws: Range<usize>,
    /// Its number among the runs that have clusters.
    pub dense: Option<usize>,
}

#[derive(Default)]
pub struct Sorted {
    order: Vec<u32>,
    draws: Vec<(MeshId, DrawCommand)>,
    groups: Groups,
    runs: Vec<Run>,
    transparent: Vec<Entry>,
}

pub fn sort(mut entries: Vec<Entry>) -> Sorted {
    joined::mark(&mut entries);
    entries.sort_unstable_by_key(|entry| (entry.batch(), entry.slot));
    let mut sorted = Sorted::default();
    for batch in entries.chunk_by(|a, b| a.batch() == b.batch()) {
        let (Entry { key, draw, mesh, .. }, index) = (batch[0], sorted.draws.len());
        let most_batches = MAX_INDIRECT_DRAWS / if key.has_levels { MOST_LEVELS } else { 1 };
        match sorted.runs.last_mut() {
            Some(run) if run.key == key && run.batches.len() < most_batches => run.batches.end += 1,
            _ => sorted.runs.push(Run { key, batches: index..index + 1, draws: 0..0, dense: None }),
        }
        let (first_instance, instance_count) = (sorted.order.len() as u32, batch.len() as u32);
        sorted.draws.push((mesh, DrawCommand { first_instance, instance_count, ..draw }));
        sorted.order.extend(batch.iter().map(|entry| entry.slot));
    }
    sorted.groups =
        groups::split(&entries.iter().map(|entry| (entry.bounds, entry.draw.index_count / 3)).collect::<Vec<_>>());
    entries.retain(|entry| entry.key.phase.is_transparent());
    entries.shrink_to_fit();
    Sorted { transparent: entries, ..sorted }
}

/// For `geometry/culling.glsl`.
pub struct CullTables {
    pub counts: CullCounts,
    pub members: Buffer,
    pub batches: Buffer,
    pub levels: Buffer,
    pub dense: Dense,
}

pub struct Batches {
    /// Every slot, batch after batch.
    pub order: Buffer,
    /// With nothing culled, and everything in full detail.
    pub draws: Buffer,
    pub for_culling: CullTables,
    pub joined: Joined,
    pub has_levels: bool,
    /// Of all instances, in full detail.
    pub triangles: u64,
    /// Each batch's mesh and full draw.
    pub listed: Vec<(MeshId, DrawCommand)>,
    pub runs: Vec<Run>,
    /// Each occlusion group's box.
    pub group_bounds: Vec<Aabb>,
    /// These are also drawn one by one, since their order matters.
    pub transparent: Vec<Entry>,
    pub levels: Vec<BatchLevel>,
    /// Each batch's run, and its places among the levels.
    batches: Vec<(usize, Range<usize>)>,
    batch_of_slot: Vec<u32>,
}

impl Batches {
    /// The run of an instance, and the coarsest of its `levels` that strays by less than `error` in its own units.
    pub fn run_and_level(&self, slot: u32, error: f32) -> (usize, usize) {
        let (run, levels) = &self.batches[self.batch_of_slot[slot as usize] as usize];
        let coarser = self.levels[levels.clone()].iter().skip(1).take_while(|level| level.error < error);
        (*run, levels.start + coarser.count())
    }

    pub(super) fn upload(
        graph: &mut Graph,
        Sorted { order, draws: listed, groups, mut runs, transparent }: Sorted,
        meshes: &Meshes,
        details: Option<&Details>,
        has_holes: impl Fn(&RunKey) -> bool,
    ) -> Result<Self> {
        let (mut members, mut rows, mut batches) = (Vec::new(), Vec::new(), Vec::new());
        let (mut levels, mut draws, mut dense, mut bits) = (Vec::new(), Vec::new(), dense::Builder::default(), 0);
        let mut joined = joined::Builder::default();
        for (number, run) in runs.iter_mut().enumerate() {
            run.draws.start = levels.len();
            for (batch, &(mesh, mut full)) in run.batches.clone().zip(&listed[run.batches.clone()]) {
                let mut joinable = 0;
                if run.key.is_joined {
                    full = joined.add(&meshes.sources[mesh.0 as usize], full, order[full.first_instance as usize]);
                    joinable = (run.batches.end - batch - 1) as u32;
                }
                let DrawCommand { first_index, index_count, first_instance, instance_count, .. } = full;
                let own = details.filter(|_| run.key.has_levels).and_then(|details| details.of(mesh));
                let only = [LevelRange { first_index, index_count, error: 0.0, candidates: 0 }];
                let (ranges, first_level) = (own.map_or(&only[..], |it| &it.levels), levels.len());
                for &LevelRange { first_index, index_count, error, candidates } in ranges {
                    let draw = DrawCommand { first_index, index_count, ..full };
                    draws.push(DrawCommand {
                        instance_count: if levels.len() > first_level { 0 } else { instance_count },
                        ..draw
                    });
                    levels.push(BatchLevel { draw, first_bit: bits, error, candidates, joinable });
                    bits += instance_count;
                }
                let places = first_instance..first_instance + instance_count;
                members.extend(places.clone().map(|place| Member {
                    slot: order[place as usize],
                    batch: rows.len() as u32,
                    occlusion_group: groups.of_member.get(place as usize).copied().unwrap_or_default(),
                }));
                rows.push(Batch {
                    first_member: first_instance,
                    first_level: first_level as u32,
                    level_count: ranges.len() as u32,
                    first_cluster: own.map_or(0, |it| it.first_cluster),
                    first_dense: dense.add_batch(places, ranges[0].candidates),
                    traits: traits(&run.key, has_holes(&run.key)),
                });
                batches.push((number, first_level..levels.len()));
            }
            (run.draws.end, run.dense) = (levels.len(), dense.end_run());
        }
        let mut batch_of_slot = vec![0; order.iter().max().map_or(0, |&last| last as usize + 1)];
        members.iter().for_each(|member| batch_of_slot[member.slot as usize] = member.batch);
        let dense = dense.upload(graph)?;
        let counts = CullCounts {
            members: members.len() as u32,
            levels: levels.len() as u32,
            dense_members: dense.member_count,
            dense_runs: dense.rooms.len() as u32,
            candidates: dense.candidates(),
            member_bits: bits,
            view_bits: (bits + dense.candidates() + 1).next_multiple_of(u32::BITS),
        };
        let triangles = |(_, draw): &(_, DrawCommand)| u64::from(draw.instance_count) * u64::from(draw.index_count / 3);
        Ok(Self {
            order: graph.buffer_with("batches.order", &order)?,
            draws: graph.buffer_with("batches.draws", &draws)?,
            for_culling: CullTables {
                counts,
                members: graph.buffer_with("batches.members", &members)?,
                batches: graph.buffer_with("batches", &rows)?,
                levels: graph.buffer_with("batches.levels", &levels)?,
                dense,
            },
            joined: joined.upload(graph)?,
            has_levels: runs.iter().any(|run| run.key.has_levels),
            triangles: listed.iter().map(triangles).sum(),
            listed,
            runs,
            group_bounds: groups.bounds,
            transparent,
            levels,
            batches,
            batch_of_slot,
        })
    }
}

fn traits(key: &RunKey, has_holes: bool) -> u32 {
    super::rows::flags([
        (IS_ONE_SIDED, !key.double_sided),
        (IS_SOLID, !key.open && !has_holes),
        // A line or a point can cover pixels outside its box, and what blends has to keep its order.
        (MAY_BE_HIDDEN, key.phase.is_opaque() && key.is_triangles()),
    ])
}
