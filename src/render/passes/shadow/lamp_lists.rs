//! Finds the casters in lamps' maps on the CPU, at a cost that follows what is near each lamp. Culling on the GPU would
//! test every instance and leave a draw for every batch, for each of thousands of maps.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::ops::Range;

use super::casters::{Casters, DrawList, Sought};
use super::views::MapView;
use crate::graph::{Call, Graph, MAX_INDIRECT_DRAWS, Result, Work};
use crate::render::context::Frame;
use crate::render::gpu_scene::{Caster, GpuScene};
use crate::render::shaders::DrawCommand;
use crate::render::view::Projection;

/// A round of maps ends at this many instances, which bounds its memory.
const INSTANCES_PER_ROUND: usize = 1 << 22;

/// Gathers the maps of a round, whose draws share two buffers.
pub struct LampLists {
    /// For each run, the first that can be drawn with it, since depth needs nothing of a solid's material.
    shared_runs: Vec<usize>,
    slots: Vec<u32>,
    commands: Vec<DrawCommand>,
    maps: Vec<Gathered>,
    triangles: u64,
}

struct Gathered {
    casters: Casters,
    view: MapView,
    projection: Projection,
    is_outside: bool,
    /// Runs, each with its commands.
    draws: Vec<(usize, Range<usize>)>,
}

/// A digest of the moving casters that a map holds. One that comes, goes or moves changes it.
pub fn movers_in(scene: &GpuScene, view: &MapView) -> u64 {
    let movers = scene.casters.iter().flat_map(|trees| trees.moving.matching(view.touching()));
    movers.fold(0, |digest, mover| digest ^ digest_of((mover.slot, mover.changed_at)))
}

pub fn digest_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

impl LampLists {
    pub fn new(scene: &GpuScene) -> Self {
        let mut firsts = HashMap::new();
        let shared_runs = scene.batches.runs.iter().enumerate().map(|(number, run)| {
            let key = &run.key;
            let is_plain = Casters::ALL.holed(false).blocks(scene, key) && key.deformer.is_none();
            let kind = (
                key.attributes,
                key.posed,
                key.moves,
                key.thinned,
                key.has_levels,
                key.is_joined,
                key.open,
                key.mirrored,
            );
            if is_plain { *firsts.entry(kind).or_insert(number) } else { number }
        });
        let shared_runs = shared_runs.collect();
        Self { shared_runs, slots: Vec::new(), commands: Vec::new(), maps: Vec::new(), triangles: 0 }
    }

    /// Refuses a map that holds a mesh too fine to be drawn whole.
    pub fn add(&mut self, graph: &mut Graph, frame: &Frame, Sought { casters, view, side }: Sought) -> Result<bool> {
        let (scene, projection) = (frame.scene, view.projection(graph, frame, side)?);
        let ahead = view.clip_from_relative.row(3).truncate();
        // With room for the corners of the near plane.
        let (clearance, mut is_outside) = (4.0 * view.clip_from_relative.w_axis.z, true);
        let draw_of = |&Caster { slot, bounds, stretch, .. }: &Caster| {
            let nearest = ahead.dot(bounds.center() - view.origin) - ahead.abs().dot(bounds.half_size());
            let (run, level) = scene.batches.run_and_level(slot, projection.tolerance * nearest / stretch);
            let key = &scene.batches.runs[run].key;
            is_outside &= key.open || view.origin.distance(view.origin.clamp(bounds.min, bounds.max)) > clearance;
            casters.includes(scene, key).then(|| (self.shared_runs[run], level, slot))
        };
        let trees = scene.casters.iter().flat_map(|trees| [&trees.still, &trees.moving]);
        let mut found = Vec::from_iter(trees.flat_map(|tree| tree.matching(view.touching())).filter_map(draw_of));
        if found.iter().any(|&(_, level, _)| scene.batches.levels[level].candidates > 0) {
            return Ok(false);
        }
        found.sort_unstable();

        let mut draws = Vec::<(usize, Range<usize>)>::new();
        for same in found.chunk_by(|a, b| a.1 == b.1) {
            let ((run, level, _), place) = (same[0], self.commands.len());
            match draws.last_mut() {
                Some((last, commands)) if *last == run && commands.len() < MAX_INDIRECT_DRAWS => commands.end += 1,
                _ => draws.push((run, place..place + 1)),
            }
            let (first_instance, instance_count) = (self.slots.len() as u32, same.len() as u32);
            let command = DrawCommand { first_instance, instance_count, ..scene.batches.levels[level].draw };
            self.triangles += u64::from(command.index_count / 3) * u64::from(instance_count);
            self.commands.push(command);
            self.slots.extend(same.iter().map(|(.., slot)| slot));
        }
        self.maps.push(Gathered { casters, view, projection, is_outside, draws });
        Ok(true)
    }

    pub fn is_full(&self) -> bool {
        self.slots.len() >= INSTANCES_PER_ROUND || self.triangles >= Work::Triangle.most_in_a_pass().into()
    }

    /// Ends the round. Its lists hold until the next one ends.
    pub fn upload(&mut self, graph: &mut Graph, scene: &GpuScene) -> Result<Vec<DrawList>> {
        let slots = graph.transient_with("shadow.lamps.visible", &std::mem::take(&mut self.slots))?;
        let commands = graph.transient_with("shadow.lamps.draws", &std::mem::take(&mut self.commands))?;
        graph.expect(std::mem::take(&mut self.triangles), Work::Triangle);
        let draw = |(run, range): (usize, Range<usize>)| {
            let key = scene.batches.runs[run].key;
            (key, scene.geometry_of_levels(&key, &slots), Call::Indirect(commands.slice::<DrawCommand>(range)))
        };
        let list = |Gathered { casters, view, projection, is_outside, draws }| DrawList {
            is_outside,
            casters,
            view,
            projection,
            draws: draws.into_iter().map(draw).collect(),
        };
        Ok(self.maps.drain(..).map(list).collect())
    }
}
