//! The meshes' levels of detail and their clusters, in tables of their own. A window draws full meshes until they come.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, channel};

use super::meshes::Meshes;
use crate::asset::Mesh;
use crate::asset::detail::{self, Detail};
use crate::asset::hierarchy::{LEAST_CLUSTERED, NO_GROUP};
use crate::graph::{Buffer, Graph, Result};
use crate::render::shaders::{ClusterGroup, MeshCluster};
use crate::scene::{MeshId, Scene};

const WHAT: &str = "Making levels of detail";

/// A window waits for the levels of so many triangles, which takes a moment.
const WORTH_WAITING_FOR: usize = 100_000;

pub struct Details {
    /// Of every level, the full mesh's too.
    pub indices: Buffer,
    pub clusters: Buffer,
    pub groups: Buffer,
    /// By mesh.
    meshes: Vec<MeshLevels>,
    making: Option<Making>,
}

#[derive(Default)]
pub struct MeshLevels {
    /// Empty for a mesh that is always drawn in full.
    pub levels: Vec<LevelRange>,
    pub first_cluster: u32,
}

#[derive(Clone, Copy)]
pub struct LevelRange {
    pub first_index: u32,
    pub index_count: u32,
    pub error: f32,
    /// The clusters of this and all coarser levels, or 0 if it is drawn whole.
    pub candidates: u32,
}

struct Making {
    result: Receiver<Vec<Option<Detail>>>,
    is_cancelled: Arc<AtomicBool>,
}

impl Drop for Making {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}

impl Details {
    /// Returns them, and whether they have changed.
    pub fn update(
        earlier: Option<Self>,
        graph: &mut Graph,
        scene: &Scene,
        meshes: &Meshes,
        may_come_later: bool,
    ) -> Result<(Self, bool)> {
        let own = &meshes.sources[..scene.assets().meshes.len()];
        let triangles = || own.iter().filter(|it| detail::suits(it)).map(|it| it.indices.len() / 3).sum::<usize>();
        let made = match earlier {
            None if may_come_later && triangles() > WORTH_WAITING_FOR => {
                return Ok((Self::meanwhile(graph, meshes, Making::start(own, scene))?, true));
            }
            None => {
                let arrangements = scene.arrangements();
                crate::waiting::aside(WHAT, || detail::of(own, arrangements, &AtomicBool::new(false)))
            }
            Some(Self { making: Some(making), .. }) if !may_come_later => {
                crate::waiting::receive(&making.result, WHAT, || None)
            }
            Some(earlier) => match earlier.making.as_ref().and_then(|it| it.result.try_recv().ok()) {
                Some(made) => made,
                None => return Ok((earlier, false)),
            },
        };
        Ok((Self::upload(graph, own, &made)?, true))
    }

    pub fn of(&self, mesh: MeshId) -> Option<&MeshLevels> {
        self.meshes.get(mesh.0 as usize).filter(|it| !it.levels.is_empty())
    }

    /// Each mesh that may get levels has one, so that its pipelines stay the same.
    fn meanwhile(graph: &mut Graph, meshes: &Meshes, making: Making) -> Result<Self> {
        let full = |(number, mesh): (u32, &Arc<Mesh>)| {
            let range = meshes.range(MeshId(number));
            let level = LevelRange {
                first_index: range.first_index,
                index_count: range.index_count,
                error: 0.0,
                candidates: 0,
            };
            MeshLevels { levels: Vec::from_iter(detail::suits(mesh).then_some(level)), first_cluster: 0 }
        };
        let (indices, meshes) = (meshes.indices.clone(), (0..).zip(&meshes.sources).map(full).collect());
        Ok(Self { indices, meshes, making: Some(making), ..Self::upload(graph, &[], &[])? })
    }

    fn upload(graph: &mut Graph, sources: &[Arc<Mesh>], details: &[Option<Detail>]) -> Result<Self> {
        let device = graph.device();
        let most_clusters = match device.has_indirect_count() {
            true => device.limits().max_storage_buffer_range as usize / size_of::<MeshCluster>(),
            false => 0,
        };
        let levels = details.iter().flatten().flat_map(|detail| &detail.hierarchy.levels);
        let indices =
            graph.persistent_buffer::<u32>("detail.indices", levels.map(|it| 3 * it.triangles.len()).sum())?;
        let (mut meshes, mut clusters, mut groups, mut index_count) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for detail in details {
            let mut own = MeshLevels { levels: Vec::new(), first_cluster: clusters.len() as u32 };
            if let Some(detail) = detail {
                for (level, &error) in detail.hierarchy.levels.iter().zip(&detail.errors) {
                    let (first_index, count) = (index_count, 3 * level.triangles.len() as u32);
                    own.levels.push(LevelRange { first_index, index_count: count, error, candidates: 0 });
                    index_count += count;
                }
                let count: usize = detail.clusters.iter().map(Vec::len).sum();
                if count > 0 && clusters.len() + count <= most_clusters {
                    own.add_clusters(detail, &mut clusters, &mut groups);
                }
            }
            meshes.push(own);
        }
        let made = sources.iter().zip(details).filter_map(|(mesh, detail)| Some((mesh, detail.as_ref()?)));
        let lists = made.flat_map(|(mesh, detail)| {
            // Of triangles that coincide the last one shows, so a mesh without clusters keeps its order.
            let in_own_order = detail.clusters.is_empty();
            let levels = detail.hierarchy.levels.iter().skip(in_own_order.into()).flat_map(|level| level.indices());
            mesh.indices.iter().copied().take(if in_own_order { usize::MAX } else { 0 }).chain(levels)
        });
        graph.upload(&indices, lists)?;
        let clusters = graph.buffer_with("detail.clusters", &clusters)?;
        Ok(Self { indices, clusters, groups: graph.buffer_with("detail.groups", &groups)?, meshes, making: None })
    }
}

impl MeshLevels {
    fn add_clusters(&mut self, detail: &Detail, clusters: &mut Vec<MeshCluster>, groups: &mut Vec<ClusterGroup>) {
        let first_group = groups.len() as u32;
        let numbered = |group: u32| if group == NO_GROUP { first_group } else { first_group + group };
        let rows = detail.groups.iter().map(|it| (it.bounds.min, it.error, it.bounds.max));
        groups.extend(rows.map(|(low, error, high)| ClusterGroup { low, error, high, unused: 0.0 }));
        for (number, range) in self.levels.iter_mut().enumerate().rev() {
            let level = &detail.hierarchy.levels[number];
            clusters.extend(level.clusters.iter().zip(&detail.clusters[number]).map(|(cluster, found)| MeshCluster {
                center: found.bounds.center(),
                half_size: found.bounds.half_size(),
                first_index: range.first_index + 3 * cluster.triangles.start,
                index_count: 3 * cluster.triangles.len() as u32,
                cone: found.cone,
                level: number as u32,
                source: numbered(found.source),
                group: numbered(cluster.group),
                is_coarsest: (cluster.group == NO_GROUP).into(),
            }));
            if level.triangles.len() >= LEAST_CLUSTERED {
                range.candidates = clusters.len() as u32 - self.first_cluster;
            }
        }
    }
}

impl Making {
    /// On threads of its own, since frames need the usual ones.
    fn start(meshes: &[Arc<Mesh>], scene: &Scene) -> Self {
        let (meshes, arrangements) = (meshes.to_vec(), scene.arrangements().to_vec());
        let ((sender, result), is_cancelled) = (channel(), Arc::<AtomicBool>::default());
        let (pool, cancelled) = (rayon::ThreadPoolBuilder::new().build().expect("threads"), is_cancelled.clone());
        pool.spawn(move || drop(sender.send(detail::of(&meshes, &arrangements, &cancelled))));
        Self { result, is_cancelled }
    }
}
