//! What has passed culling, as draws.

use std::rc::Rc;

use crate::graph::{Buffer, Call, Geometry};
use crate::render::gpu_scene::{Batches, GpuScene, Phase, RunKey};
use crate::render::shaders::DrawCommand;
use crate::render::shaders::culling_glsl::{CLUSTERED_INSTANCES, CLUSTERED_TRIANGLES};

#[derive(Clone)]
pub struct Visible {
    pub(super) batches: Rc<Batches>,
    /// One for each phase.
    pub(super) lists: Vec<List>,
}

#[derive(Clone)]
pub(super) struct List {
    /// What each of the draws' instances is.
    pub slots: Buffer,
    /// And its level and cluster, for `view=detail`.
    pub labels: Buffer,
    /// One for each batch and level.
    pub draws: Buffer,
    pub clusters: Option<ClusterDraws>,
}

#[derive(Clone)]
pub(super) struct ClusterDraws {
    pub draws: Buffer,
    /// How many of those each dense run has, and then the totals.
    pub tallies: Buffer,
}

impl Visible {
    pub fn everything(scene: &GpuScene) -> Self {
        let (batches, slots) = (scene.batches.clone(), scene.batches.order.clone());
        let list = List { labels: slots.clone(), slots, draws: batches.draws.clone(), clusters: None };
        Self { lists: vec![list], batches }
    }

    /// The multi-draws of each run whose key is `wanted`.
    pub fn runs(
        &self,
        scene: &GpuScene,
        wanted: impl Fn(&RunKey) -> bool,
    ) -> impl Iterator<Item = (&RunKey, Geometry, Call)> {
        self.batches.runs.iter().filter(move |run| wanted(&run.key)).flat_map(move |run| {
            self.lists.iter().flat_map(move |list| {
                let clusters = list.clusters.as_ref().zip(run.dense).map(|(clusters, dense)| Call::Counted {
                    draws: clusters.draws.slice::<DrawCommand>(self.batches.for_culling.dense.rooms[dense].clone()),
                    count: clusters.tallies.slice::<u32>(dense..dense + 1),
                });
                // Clusters are for what is near, which hides the rest.
                let calls =
                    clusters.into_iter().chain([Call::Indirect(list.draws.slice::<DrawCommand>(run.draws.clone()))]);
                calls.map(move |call| (&run.key, scene.geometry_of_levels(&run.key, &list.slots), call))
            })
        })
    }

    /// Each phase's draws, and its tallies if it has clusters.
    pub fn draw_lists(&self) -> impl Iterator<Item = &Buffer> {
        self.lists
            .iter()
            .flat_map(|list| std::iter::once(&list.draws).chain(list.clusters.as_ref().map(|it| &it.tallies)))
    }

    /// The numbers of triangles and instances, from the bytes of `draw_lists`.
    pub fn count(&self, draw_lists: &[impl AsRef<[u8]>]) -> (u64, u64) {
        let (mut triangles, mut instances, mut bytes) = (0, 0, draw_lists.iter().map(AsRef::as_ref));
        for list in &self.lists {
            let draws: Vec<DrawCommand> = bytemuck::pod_collect_to_vec(bytes.next().expect("each has draws"));
            let runs = self.batches.runs.iter().filter(|run| run.key.phase != Phase::Level);
            for (key, draw) in runs.flat_map(|run| draws[run.draws.clone()].iter().map(|it| (run.key, it))) {
                instances += u64::from(draw.instance_count);
                triangles +=
                    u64::from(draw.instance_count) * u64::from(draw.index_count / 3) * u64::from(key.is_triangles());
            }
            if let Some(tallies) = list.clusters.as_ref().and_then(|_| bytes.next()) {
                let totals =
                    &bytemuck::pod_collect_to_vec::<_, u32>(tallies)[self.batches.for_culling.dense.rooms.len()..];
                triangles += u64::from(totals[CLUSTERED_TRIANGLES as usize]);
                instances += u64::from(totals[CLUSTERED_INSTANCES as usize]);
            }
        }
        (triangles, instances)
    }

    pub(super) fn and(mut self, more: Self) -> Self {
        self.lists.extend(more.lists);
        self
    }
}
