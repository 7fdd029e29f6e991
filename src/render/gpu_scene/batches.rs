//! Groups instances so that draws grow with distinct meshes and classes of materials, not with instances.

use std::ops::Range;

use glam::{UVec2, Vec4};

use super::groups::{self, Groups};
use super::key::{Entry, RunKey};
use super::meshes::Meshes;
use crate::asset::Aabb;
use crate::asset::detail::COARSER_LEVELS;
use crate::graph::{Buffer, Graph, Result};
use crate::render::shaders::DrawCommand;
use crate::scene::MeshId;

/// The least `maxDrawIndirectCount` of a device with multi-draw.
const MAX_DRAWS_PER_RUN: usize = 65_535;

/// Of detail, the full mesh included. `cull_test.comp` has a component of a vector for each.
pub const LEVELS: usize = 1 + COARSER_LEVELS;

/// Batches that one multi-draw serves.
pub struct Run {
    pub key: RunKey,
    pub batches: Range<usize>,
    /// A batch has one for each level of detail.
    pub draws: Range<usize>,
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
    entries.sort_unstable_by_key(|entry| (entry.batch(), entry.slot));
    let mut sorted = Sorted::default();
    for batch in entries.chunk_by(|a, b| a.batch() == b.batch()) {
        let (Entry { key, draw, mesh, .. }, index) = (batch[0], sorted.draws.len());
        match sorted.runs.last_mut() {
            Some(run) if run.key == key && run.batches.len() < MAX_DRAWS_PER_RUN / LEVELS => run.batches.end += 1,
            _ => sorted.runs.push(Run { key, batches: index..index + 1, draws: 0..0 }),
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

/// What the CPU needs to draw some of a batch's instances.
struct Batch {
    run: usize,
    /// The first of its draws.
    first_draw: usize,
    errors: Vec4,
}

pub struct Batches {
    /// Every slot, batch after batch.
    pub order: Buffer,
    pub instance_count: usize,
    /// With nothing culled, and everything in full detail.
    pub draws: Buffer,
    /// For each draw, the bits of culling's mask that stand for its instances. Each level has `mask_words` words.
    pub spans: Buffer,
    pub mask_words: usize,
    /// For each place in `order`, its batch; and for each batch, the errors of its levels.
    pub batch_of: Buffer,
    pub errors: Buffer,
    pub has_levels: bool,
    /// Each batch's mesh and full draw.
    pub listed: Vec<(MeshId, DrawCommand)>,
    pub runs: Vec<Run>,
    /// For each place in `order`, its occlusion group; and each group's box.
    pub groups: Buffer,
    pub group_bounds: Vec<Aabb>,
    /// These are also drawn one by one, since their order matters.
    pub transparent: Vec<Entry>,
    /// The CPU's copy of `draws`.
    pub commands: Vec<DrawCommand>,
    batches: Vec<Batch>,
    batch_of_slot: Vec<u32>,
}

impl Batches {
    /// The run of an instance, and the coarsest of its `commands` that strays by less than `error` in its own units.
    pub fn run_and_command(&self, slot: u32, error: f32) -> (usize, usize) {
        let batch = &self.batches[self.batch_of_slot[slot as usize] as usize];
        let coarser = batch.errors.to_array().into_iter().skip(1).filter(|own| *own < error.min(f32::MAX));
        (batch.run, batch.first_draw + coarser.count())
    }

    pub(super) fn upload(graph: &mut Graph, sorted: Sorted, meshes: &Meshes) -> Result<Self> {
        let Sorted { order, draws: listed, groups, mut runs, transparent } = sorted;
        let mask_words = order.len() / 32 + 1;
        let (mut draws, mut spans, mut batches, mut batch_of) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (number, run) in runs.iter_mut().enumerate() {
            run.draws.start = draws.len();
            for &(mesh, full) in &listed[run.batches.clone()] {
                let span = UVec2::new(0, full.instance_count) + full.first_instance;
                let mut batch = Batch { run: number, first_draw: draws.len(), errors: Vec4::MAX.with_x(0.0) };
                draws.push(full);
                spans.push(span);
                let coarser = meshes.range(mesh).coarser.into_iter().flatten().filter(|_| run.key.has_levels);
                for (level, range) in (1..).zip(coarser) {
                    let (first_index, index_count) = (range.first_index, range.index_count);
                    draws.push(DrawCommand { first_index, index_count, instance_count: 0, ..full });
                    spans.push(span + (32 * mask_words * level) as u32);
                    batch.errors[level] = range.error;
                }
                batch_of.extend(std::iter::repeat_n(batches.len() as u32, full.instance_count as usize));
                batches.push(batch);
            }
            run.draws.end = draws.len();
        }
        let errors = Vec::from_iter(batches.iter().map(|batch| batch.errors));
        let mut batch_of_slot = vec![0; order.iter().max().map_or(0, |&last| last as usize + 1)];
        order.iter().zip(&batch_of).for_each(|(&slot, &batch)| batch_of_slot[slot as usize] = batch);
        Ok(Self {
            order: graph.buffer_with("batches.order", &order)?,
            instance_count: order.len(),
            draws: graph.buffer_with("batches.draws", &draws)?,
            spans: graph.buffer_with("batches.spans", &spans)?,
            mask_words,
            batch_of: graph.buffer_with("batches.of_place", &batch_of)?,
            errors: graph.buffer_with("batches.errors", &errors)?,
            has_levels: draws.len() > listed.len(),
            listed,
            runs,
            groups: graph.buffer_with("batches.groups", &groups.of_member)?,
            group_bounds: groups.bounds,
            transparent,
            commands: draws,
            batches,
            batch_of_slot,
        })
    }
}
