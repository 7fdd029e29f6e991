//! A mesh and its levels, as something to measure distances on. The clusters' boxes stand in for a tree of triangles.

use std::sync::OnceLock;

use glam::{Vec2, Vec3};
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode};
use parry3d::query::{PointQuery, Ray};
use parry3d::shape::Triangle;
use rayon::prelude::*;

use crate::asset::hierarchy::{Hierarchy, Level, span};
use crate::asset::{Aabb, Mesh};

/// A mesh gets about so many samples, unless it has too few clusters or too many.
const SAMPLES: usize = 256;
const SAMPLES_PER_CLUSTER: [usize; 2] = [3, 48];
/// The steps of the R2 sequence (Roberts, 2018).
const SPREAD: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);

/// On the full mesh, with its triangle's normal.
#[derive(Clone, Copy)]
pub struct Point {
    pub position: Vec3,
    pub normal: Vec3,
    pub cluster: usize,
}

pub struct Surface<'a> {
    mesh: &'a Mesh,
    pub hierarchy: &'a Hierarchy,
    /// By level and cluster.
    pub boxes: Vec<Vec<Aabb>>,
    /// Over the full mesh's clusters.
    tree: OnceLock<Bvh>,
}

impl<'a> Surface<'a> {
    pub fn new(mesh: &'a Mesh, hierarchy: &'a Hierarchy) -> Self {
        let around = |vertices: &[u32]| Aabb::around(vertices.iter().map(|&vertex| mesh.positions[vertex as usize]));
        let boxes = |level: &Level| level.clusters.par_iter().map(|it| around(level.vertices_of(it))).collect();
        Self { mesh, hierarchy, boxes: hierarchy.levels.iter().map(boxes).collect(), tree: OnceLock::new() }
    }

    /// Of the full mesh.
    pub fn cluster_count(&self) -> usize {
        self.boxes[0].len()
    }

    pub fn clusters_in(&self, Aabb { min, max }: Aabb) -> impl Iterator<Item = usize> {
        let overlaps = move |node: &BvhNode| node.mins().cmple(max).all() && node.maxs().cmpge(min).all();
        self.tree().leaves(overlaps).map(|cluster| cluster as usize)
    }

    /// Points spread evenly over a cluster of the full mesh, and the area that each stands for.
    pub fn samples(&self, cluster: usize) -> (Vec<Point>, f32) {
        let count = (SAMPLES / self.cluster_count()).clamp(SAMPLES_PER_CLUSTER[0], SAMPLES_PER_CLUSTER[1]);
        let triangles = Vec::from_iter(self.triangles(0, cluster).map(|it| (it, area_vector(it))));
        let each = triangles.iter().map(|(_, vector)| vector.length()).sum::<f32>() / count as f32;
        let (mut covered, mut points) = (0.0, Vec::new());
        for ([a, b, c], vector) in triangles {
            covered += vector.length();
            while points.len() < count && (points.len() as f32 + 0.5) * each < covered {
                let place = (0.5 + SPREAD * (1 + points.len()) as f32).fract();
                let place = if place.element_sum() > 1.0 { 1.0 - place } else { place };
                let position = a + (b - a) * place.x + (c - a) * place.y;
                points.push(Point { position, normal: vector.normalize_or_zero(), cluster });
            }
        }
        (points, each)
    }

    /// By group: the farthest that a sample lies from what it was simplified to.
    pub fn strays(&self) -> Vec<f32> {
        // Each level has half as many groups, and so needs only half as many samples.
        let most_halvings = (self.cluster_count() * SAMPLES_PER_CLUSTER[0] / SAMPLES).max(1).ilog2();
        let of_cluster = |cluster: usize| {
            let halvings = cluster.trailing_zeros();
            let levels = if halvings >= most_halvings { usize::MAX } else { 1 + halvings as usize };
            self.samples(cluster).0.into_iter().flat_map(move |point| self.drifts(point).take(levels))
        };
        let mut strays = vec![0.0f32; self.hierarchy.groups.len()];
        let drifts: Vec<_> = (0..self.cluster_count()).into_par_iter().flat_map_iter(of_cluster).collect();
        drifts.into_iter().for_each(|(group, drift)| strays[group] = strays[group].max(drift.length().min(f32::MAX)));
        strays
    }

    /// Level after level: the group that holds the point, and the way to the nearest point of that group, simplified.
    pub fn drifts(&self, Point { position, mut cluster, .. }: Point) -> impl Iterator<Item = (usize, Vec3)> {
        let Hierarchy { levels, groups } = self.hierarchy;
        (1..levels.len()).map(move |level| {
            let group = levels[level - 1].clusters[cluster].group as usize;
            let away = |cluster: usize| (squared_distance(self.boxes[level][cluster], position), cluster);
            let mut candidates = Vec::from_iter(span(&groups[group].simplified).map(away));
            candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (mut least, mut drift) = (f32::INFINITY, Vec3::ZERO);
            cluster = candidates[0].1;
            for (away, candidate) in candidates {
                if away >= least {
                    break;
                }
                for [a, b, c] in self.triangles(level, candidate) {
                    if squared_distance(Aabb { min: a.min(b).min(c), max: a.max(b).max(c) }, position) < least {
                        let way = Triangle::new(a, b, c).project_local_point(position, true).point - position;
                        if way.length_squared() < least {
                            (least, drift, cluster) = (way.length_squared(), way, candidate);
                        }
                    }
                }
            }
            (group, drift)
        })
    }

    /// Where the full mesh is first met, no further than `way` from `start`.
    pub fn hit(&self, start: Vec3, way: Vec3) -> Option<Point> {
        let in_cluster = |cluster: u32, limit: f32| {
            let hits = self.triangles(0, cluster as usize).filter_map(|it| Some((crossing(it, start, way)?, it)));
            hits.filter(|(share, _)| *share < limit).min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let share = |cluster, limit| in_cluster(cluster, limit).map(|(share, _)| share);
        let (cluster, _) = self.tree().cast_ray(&Ray::new(start, way), 1.0, share)?;
        let (share, triangle) = in_cluster(cluster, 1.0)?;
        let normal = area_vector(triangle).normalize_or_zero();
        Some(Point { position: start + way * share, normal, cluster: cluster as usize })
    }

    pub fn triangles(&self, level: usize, cluster: usize) -> impl Iterator<Item = [Vec3; 3]> {
        let (level, positions) = (&self.hierarchy.levels[level], &self.mesh.positions);
        let at = |vertex: u32| positions[vertex as usize];
        level.triangles_of(&level.clusters[cluster]).map(move |[a, b, c]| [at(a), at(b), at(c)])
    }

    fn tree(&self) -> &Bvh {
        let leaves = self.boxes[0].iter().map(|it| parry3d::bounding_volume::Aabb::new(it.min, it.max));
        self.tree.get_or_init(|| Bvh::from_iter(BvhBuildStrategy::Binned, leaves.enumerate()))
    }
}

pub fn area_vector([a, b, c]: [Vec3; 3]) -> Vec3 {
    0.5 * (b - a).cross(c - a)
}

fn squared_distance(bounds: Aabb, point: Vec3) -> f32 {
    point.distance_squared(point.max(bounds.min).min(bounds.max))
}

/// The share of `way` at which it meets the triangle (Möller and Trumbore, 1997).
fn crossing([a, b, c]: [Vec3; 3], start: Vec3, way: Vec3) -> Option<f32> {
    let (across, from_corner) = (way.cross(c - a), start - a);
    let scale = across.dot(b - a).recip();
    let u = Some(from_corner.dot(across) * scale).filter(|u| (0.0..=1.0).contains(u))?;
    let turned = from_corner.cross(b - a);
    let (v, share) = (way.dot(turned) * scale, (c - a).dot(turned) * scale);
    (v >= 0.0 && u + v <= 1.0 && share > 0.0).then_some(share)
}
