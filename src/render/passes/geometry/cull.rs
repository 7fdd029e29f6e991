//! Frustum culling in compute, for any view. It leaves an indirect draw for each batch and level of detail.

use std::rc::Rc;

use crate::graph::{Buffer, Call, Geometry, Graph, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::{Batches, GpuScene, LEVELS, Phase, RunKey};
use crate::render::shaders::cull_test_comp::{EVERYTHING, NEWLY_SEEN, SEEN_BEFORE};
use crate::render::shaders::{self, DrawCommand};
use crate::render::view::Projection;
use crate::settings::Culling;

/// The instances that passed.
#[derive(Clone)]
pub struct Visible {
    batches: Rc<Batches>,
    /// Slots, and the draws that use them.
    lists: Vec<(Buffer, Buffer)>,
}

/// Which occlusion groups to take, by their counts of samples.
pub(super) enum Selection<'a> {
    Everything,
    SeenBefore { before: &'a Buffer },
    NewlySeen { before: &'a Buffer, now: &'a Buffer },
}

pub fn cull(graph: &mut Graph, frame: &Frame, view_name: &str, projection: &Projection) -> Result<Visible> {
    cull_selected(graph, frame, view_name, projection, Selection::Everything)
}

pub(super) fn cull_selected(
    graph: &mut Graph,
    frame: &Frame,
    view_name: &str,
    projection: &Projection,
    selection: Selection,
) -> Result<Visible> {
    let batches = frame.scene.batches.clone();
    let is_culled = frame.settings.culling != Culling::Off;
    let picks_levels = batches.has_levels && projection.tolerance > 0.0;
    if batches.runs.is_empty() || !(is_culled || picks_levels) {
        return Ok(Visible::everything(frame.scene));
    }
    let (words, draw_count) = (batches.mask_words, batches.draws.capacity::<DrawCommand>());
    let masks = graph.buffer::<u32>("cull.masks", LEVELS * words)?;
    let ranks = graph.buffer::<u32>("cull.ranks", LEVELS * words)?;
    let slots = graph.buffer::<u32>(&format!("{view_name}.visible"), batches.instance_count)?;
    let draws = graph.buffer::<DrawCommand>(&format!("{view_name}.draws"), draw_count)?;
    let (pass, unused) = (&format!("{view_name}.cull"), &frame.placeholders.buffer);

    let (selection, before, now) = match selection {
        Selection::Everything => (EVERYTHING, unused, unused),
        Selection::SeenBefore { before } => (SEEN_BEFORE, before, unused),
        Selection::NewlySeen { before, now } => (NEWLY_SEEN, before, now),
    };
    let test = shaders::CullTest {
        view: projection.uniform.clone(),
        instances: frame.scene.instances(),
        order: batches.order.clone(),
        masks: masks.clone(),
        selection,
        groups: batches.groups.clone(),
        samples_before: before.clone(),
        samples_now: now.clone(),
        picks_levels,
        batch_of: batches.batch_of.clone(),
        errors: batches.errors.clone(),
        planes: if is_culled { projection.frustum.planes } else { Default::default() },
        tolerance: projection.tolerance,
        instance_count: batches.instance_count as u32,
    };
    graph.compute(pass, test, [words as u32, 1, 1])?;
    graph.compute(pass, shaders::CullScan { masks: masks.clone(), ranks: ranks.clone() }, [1, 1, 1])?;
    let emit = shaders::CullEmit {
        order: batches.order.clone(),
        masks,
        ranks,
        batches: batches.draws.clone(),
        spans: batches.spans.clone(),
        visible: slots.clone(),
        draws: draws.clone(),
    };
    graph.compute(pass, emit, [(LEVELS * words).max(draw_count) as u32, 1, 1])?;
    Ok(Visible { batches, lists: vec![(slots, draws)] })
}

impl Visible {
    pub fn everything(scene: &GpuScene) -> Self {
        let batches = scene.batches.clone();
        Self { lists: vec![(batches.order.clone(), batches.draws.clone())], batches }
    }

    /// One multi-draw for each run whose key is `wanted`.
    pub fn runs(
        &self,
        scene: &GpuScene,
        wanted: impl Fn(&RunKey) -> bool,
    ) -> impl Iterator<Item = (&RunKey, Geometry, Call)> {
        self.batches.runs.iter().filter(move |run| wanted(&run.key)).flat_map(move |run| {
            self.lists.iter().map(move |(slots, draws)| {
                (
                    &run.key,
                    scene.geometry(&run.key, slots),
                    Call::Indirect(draws.slice::<DrawCommand>(run.draws.clone())),
                )
            })
        })
    }

    pub fn draw_lists(&self) -> impl Iterator<Item = &Buffer> {
        self.lists.iter().map(|(_, draws)| draws)
    }

    /// The numbers of triangles and instances, from the bytes of `draw_lists`.
    pub fn count(&self, draw_lists: &[impl AsRef<[u8]>]) -> (u64, u64) {
        let (mut triangles, mut instances) = (0, 0);
        for bytes in draw_lists {
            let draws: Vec<DrawCommand> = bytemuck::pod_collect_to_vec(bytes.as_ref());
            let runs = self.batches.runs.iter().filter(|run| run.key.phase != Phase::Level);
            for (key, draw) in runs.flat_map(|run| draws[run.draws.clone()].iter().map(|it| (run.key, it))) {
                instances += u64::from(draw.instance_count);
                triangles +=
                    u64::from(draw.instance_count) * u64::from(draw.index_count / 3) * u64::from(key.is_triangles());
            }
        }
        (triangles, instances)
    }

    pub(super) fn and(mut self, more: Self) -> Self {
        self.lists.extend(more.lists);
        self
    }
}
