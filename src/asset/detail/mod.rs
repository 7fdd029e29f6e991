//! Levels of detail: each mesh's hierarchy of clusters, with the errors that it has among the scene's other meshes.

mod build;
mod layers;
mod piece;
mod surface;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::hierarchy::{Hierarchy, LEAST_CLUSTERED, NO_GROUP, span};
use super::{Aabb, Mesh, Topology};
use layers::Extent;
pub use layers::Placed;
use surface::{Surface, area_vector};

/// A group's few samples miss its farthest point by about so much.
const SAMPLING_MARGIN: f32 = 1.35;

/// The cone of normals that no view lies behind.
const OPEN_CONE: Vec4 = Vec4::new(0.0, 0.0, 0.0, 2.0);

pub struct Detail {
    pub hierarchy: Arc<Hierarchy>,
    /// Each holds the box and the error of every group that it was made from, so that no view chooses both.
    pub groups: Vec<GroupBounds>,
    /// By level: the largest error in it.
    pub errors: Vec<f32>,
    /// By level and cluster. It is empty for a mesh that is always drawn whole.
    pub clusters: Vec<Vec<ClusterBounds>>,
}

#[derive(Clone, Copy)]
pub struct GroupBounds {
    pub bounds: Aabb,
    /// Of its simplified self: how far that strays, or the size of the patch of another layer that it lets through.
    pub error: f32,
}

#[derive(Clone, Copy)]
pub struct ClusterBounds {
    pub bounds: Aabb,
    /// The axis of its triangles' normals, and the sine of their widest angle from it.
    pub cone: Vec4,
    /// The group that it was simplified from.
    pub source: u32,
}

/// A mesh that bends needs vertices where it is flat at rest.
pub fn suits(mesh: &Mesh) -> bool {
    let bends = !mesh.joints.is_empty() || !mesh.morph_targets.is_empty();
    mesh.topology == Topology::Triangles && mesh.indices.len() >= 3 * build::LEAST_TRIANGLES && !bends
}

/// Builds it, unless the mesh has it already or does not suit.
pub fn hierarchy<'a>(mesh: &'a Mesh, is_cancelled: &AtomicBool) -> Option<&'a Arc<Hierarchy>> {
    // Not inside `get_or_init`, where a thread that waits could take up the same mesh again.
    if mesh.hierarchy.0.get().is_none() && suits(mesh) && !is_cancelled.load(Ordering::Relaxed) {
        let mut hierarchy = build::hierarchy(mesh, is_cancelled);
        if is_cancelled.load(Ordering::Relaxed) {
            return None;
        }
        // The simplifier's own figure is a mean, which single points exceed.
        let strays = Surface::new(mesh, &hierarchy).strays();
        for (group, stray) in hierarchy.groups.iter_mut().zip(strays) {
            (group.stray, group.error) = (stray, group.error.max(SAMPLING_MARGIN * stray).min(f32::MAX));
        }
        _ = mesh.hierarchy.0.set(Arc::new(hierarchy));
    }
    mesh.hierarchy.0.get().filter(|_| suits(mesh))
}

/// `None` for a mesh that has no coarser level. Once `is_cancelled`, the result is of no use.
pub fn of(meshes: &[Arc<Mesh>], arrangements: &[Vec<Placed>], is_cancelled: &AtomicBool) -> Vec<Option<Detail>> {
    let built: Vec<_> = meshes.par_iter().map(|mesh| hierarchy(mesh, is_cancelled)).collect();
    if is_cancelled.load(Ordering::Relaxed) {
        return Vec::new();
    }
    let extent = |(mesh, built): (&Arc<Mesh>, &Option<&Arc<Hierarchy>>)| Extent {
        bounds: mesh.bounds(),
        reach: built.iter().flat_map(|it| &it.groups).fold(0.0, |most, group| group.stray.max(most)),
    };
    let extents: Vec<_> = meshes.par_iter().zip(&built).map(extent).collect();
    let (pairs, mut is_paired) = (layers::pairs(&extents, arrangements), vec![false; meshes.len()]);
    pairs.iter().flatten().for_each(|placed| is_paired[placed.mesh] = true);

    // A neighbour without levels is still something to cross.
    let alone = |mesh: usize| Hierarchy { levels: vec![build::finest_level(&meshes[mesh])], groups: Vec::new() };
    let numbers = || (0..meshes.len()).into_par_iter();
    let plain: Vec<_> = numbers().map(|it| (is_paired[it] && built[it].is_none()).then(|| alone(it))).collect();
    let surface = |it: usize| Some(Surface::new(&meshes[it], built[it].map(|it| &**it).or(plain[it].as_ref())?));
    let surfaces: Vec<_> = numbers().map(surface).collect();

    let own_errors =
        |built: &Option<&Arc<Hierarchy>>| built.iter().flat_map(|it| &it.groups).map(|it| it.error).collect();
    let mut errors: Vec<Vec<f32>> = built.iter().map(own_errors).collect();
    for (mesh, group, side) in layers::patches(&surfaces, &extents, &pairs) {
        errors[mesh][group] = errors[mesh][group].max(side.min(f32::MAX));
    }
    let detail =
        |it: usize| Some(Detail::new(built[it].filter(|it| it.levels.len() > 1)?, surfaces[it].as_ref()?, &errors[it]));
    numbers().map(detail).collect()
}

impl Detail {
    fn new(hierarchy: &Arc<Hierarchy>, surface: &Surface, own_errors: &[f32]) -> Self {
        let mut groups = Vec::from_iter(own_errors.iter().map(|&error| GroupBounds { bounds: Aabb::EMPTY, error }));
        let is_clustered = hierarchy.levels[0].triangles.len() >= LEAST_CLUSTERED;
        let (mut errors, mut clusters, mut sources) = (Vec::new(), Vec::new(), Vec::new());
        for (number, (level, boxes)) in hierarchy.levels.iter().zip(&surface.boxes).enumerate() {
            sources.resize(level.clusters.len(), NO_GROUP);
            let (mut worst, mut next) = (0.0f32, vec![NO_GROUP; surface.boxes.get(number + 1).map_or(0, Vec::len)]);
            for ((cluster, &source), &bounds) in level.clusters.iter().zip(&sources).zip(boxes) {
                let own = groups.get(source as usize).copied().unwrap_or(GroupBounds { bounds, error: 0.0 });
                worst = worst.max(own.error);
                if let Some(group) = groups.get_mut(cluster.group as usize) {
                    *group = GroupBounds { bounds: group.bounds.union(own.bounds), error: group.error.max(own.error) };
                    next[span(&hierarchy.groups[cluster.group as usize].simplified)].fill(cluster.group);
                }
            }
            errors.push(worst);
            let bounded =
                |(cluster, (&bounds, &source))| ClusterBounds { bounds, source, cone: cone(surface, number, cluster) };
            clusters.extend(is_clustered.then(|| boxes.par_iter().zip(&sources).enumerate().map(bounded).collect()));
            sources = next;
        }
        Self { hierarchy: hierarchy.clone(), groups, errors, clusters }
    }
}

fn cone(surface: &Surface, level: usize, cluster: usize) -> Vec4 {
    let normals = Vec::from_iter(surface.triangles(level, cluster).filter_map(|it| area_vector(it).try_normalize()));
    let axis = normals.iter().sum::<Vec3>().normalize_or_zero();
    let cosine = normals.iter().fold(1.0, |least, normal| normal.dot(axis).min(least));
    // The margin is for normals that rounding has turned.
    if cosine > 0.0 && axis != Vec3::ZERO { axis.extend((1.0 - cosine * cosine).sqrt() + 0.01) } else { OPEN_CONE }
}

#[cfg(test)]
mod tests;
