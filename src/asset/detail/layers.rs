//! Finds the groups that, once simplified, would cross a surface just above or below, such as a label or a shell.
//!
//! Such a group is wrong by far more than it strays: by the size of the patch that would show the other surface.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use super::surface::{Point, Surface};
use crate::asset::Aabb;

/// The cosine between two layers' normals. Surfaces that meet at a wider angle only move the line where they do.
const PARALLEL: f32 = 0.95;
/// Of the ways in which two meshes lie to each other, only so many are looked at.
const MOST_POSES: usize = 16;
/// A ray starts this share of its coordinates away, so as not to hit where it starts.
const HEAD_START: f32 = 2e-6;
/// A neighbour's samples may miss the groups of a mesh with more clusters, which therefore sends rays of its own.
const FEW_CLUSTERS: usize = 32;

/// A mesh of triangles, where it stands among others.
#[derive(Clone, Copy)]
pub struct Placed {
    pub mesh: usize,
    pub material: u32,
    pub transform: Affine3A,
    pub double_sided: bool,
}

/// What is known of a mesh before its triangles are looked at.
#[derive(Clone, Copy)]
pub struct Extent {
    pub bounds: Aabb,
    /// The most that a level strays.
    pub reach: f32,
}

/// By group, the area that would show the other surface, in the mesh's units.
type Patches = BTreeMap<usize, f32>;

/// Each mesh with itself, and those whose boxes come within reach of each other, the smaller first. What is in one
/// arrangement keeps its place among the rest of it.
pub fn pairs(extents: &[Extent], arrangements: &[Vec<Placed>]) -> Vec<[Placed; 2]> {
    let alone = |mesh| [Placed { mesh, material: 0, transform: Affine3A::IDENTITY, double_sided: false }; 2];
    let mut pairs = Vec::from_iter((0..extents.len()).filter(|&mesh| extents[mesh].reach > 0.0).map(alone));
    if pairs.is_empty() {
        return pairs;
    }
    let mut poses = HashMap::<_, HashSet<_>>::new();
    for arrangement in arrangements {
        let boxed = arrangement.iter().filter(|placed| scale(placed).is_normal()).map(|placed| {
            let (bounds, reach) = (extents[placed.mesh].bounds.transformed(&placed.transform), reach(extents, placed));
            (grown(bounds, reach), placed, reach > 0.0)
        });
        let mut boxes = Vec::from_iter(boxed);
        boxes.sort_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x));
        for (index, a) in boxes.iter().enumerate() {
            for b in boxes[index + 1..].iter().take_while(|b| b.0.min.x <= a.0.max.x).filter(|b| a.2 || b.2) {
                let is_alike = (a.1.mesh, a.1.material) == (b.1.mesh, b.1.material);
                if is_alike || a.0.min.max(b.0.min).cmpgt(a.0.max.min(b.0.max)).any() {
                    continue;
                }
                let size = |bounds: Aabb| bounds.half_size().length_squared();
                let [small, large] = if size(a.0) <= size(b.0) { [*a.1, *b.1] } else { [*b.1, *a.1] };
                let known = poses.entry((small.mesh, large.mesh)).or_default();
                let pose = || {
                    (large.transform.inverse() * small.transform).to_cols_array().map(|it| (it * 1e3).round() as i64)
                };
                if known.len() < MOST_POSES && known.insert(pose()) {
                    pairs.push([small, large]);
                }
            }
        }
    }
    pairs
}

/// A mesh, one of its groups, and the side of a square as large as a patch. Every mesh of a pair has a surface.
pub fn patches(surfaces: &[Option<Surface>], extents: &[Extent], pairs: &[[Placed; 2]]) -> Vec<(usize, usize, f32)> {
    let surface = |placed: &Placed| surfaces[placed.mesh].as_ref().expect("it is in a pair");
    let is_turned =
        |[small, large]: &&[Placed; 2]| small.mesh != large.mesh && surface(large).cluster_count() > FEW_CLUSTERS;
    let turned = pairs.par_iter().filter(is_turned).map(|&[small, large]| [large, small]);
    let sides = |pair: [Placed; 2]| {
        let found = pair.into_iter().zip(compare(pair.each_ref().map(surface), extents, &pair));
        found.flat_map(|(placed, own)| own.into_iter().map(move |(group, area)| (placed.mesh, group, area.sqrt())))
    };
    pairs.par_iter().copied().chain(turned).flat_map_iter(sides).collect()
}

fn scale(placed: &Placed) -> f32 {
    placed.transform.matrix3.determinant().abs().cbrt()
}

/// In the arrangement's units.
fn reach(extents: &[Extent], placed: &Placed) -> f32 {
    extents[placed.mesh].reach * scale(placed)
}

fn grown(bounds: Aabb, by: f32) -> Aabb {
    Aabb { min: bounds.min - by, max: bounds.max + by }
}

/// Looks up and down from points of the first, in its own space.
fn compare([own, other]: [&Surface; 2], extents: &[Extent], pair @ [first, second]: &[Placed; 2]) -> [Patches; 2] {
    let from_other = first.transform.inverse() * second.transform;
    let (to_other, shows_backs) = (from_other.inverse(), first.double_sided || second.double_sided);
    let length = 2.0 * pair.iter().map(|placed| reach(extents, placed)).fold(0.0, f32::max) / scale(first);
    let near_other = grown(extents[second.mesh].bounds.transformed(&from_other), length);
    let is_near = |point: &Point| point.position == point.position.max(near_other.min).min(near_other.max);
    let other_area = (scale(first) / scale(second)).powi(2);
    let crossings = |cluster: usize| {
        let ((points, area), mut found) = (own.samples(cluster), Vec::new());
        for (point, sign) in points.into_iter().filter(is_near).flat_map(|point| [(point, 1.0), (point, -1.0)]) {
            let (Point { position, normal, .. }, way) = (point, point.normal * sign);
            let start =
                to_other.transform_point3(position + way * HEAD_START * (position.abs().max_element() + length));
            let Some(hit) = other.hit(start, to_other.transform_vector3(way * length)) else { continue };
            let cosine = (to_other.matrix3.transpose() * hit.normal).normalize_or_zero().dot(normal);
            if cosine < PARALLEL && !(shows_backs && cosine < -PARALLEL) {
                continue;
            }
            // Each may use half the gap, since both may be coarse at once.
            let allowed = 0.5 * from_other.transform_point3(hit.position).distance(position);
            let crosses = |drift: Vec3| drift.dot(way) > allowed;
            found.extend(own.drifts(point).filter(|it| crosses(it.1)).map(|(group, _)| (0, group, area)));
            let theirs = other.drifts(hit).filter(|it| crosses(-from_other.transform_vector3(it.1)));
            found.extend(theirs.map(|(group, _)| (1, group, area * other_area)));
        }
        found
    };
    let found: Vec<_> = Vec::from_iter(own.clusters_in(near_other)).into_par_iter().flat_map_iter(crossings).collect();
    let mut patches = [Patches::new(), Patches::new()];
    found.into_iter().for_each(|(side, group, area)| *patches[side].entry(group).or_default() += area);
    patches
}
