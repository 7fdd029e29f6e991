//! Finds the levels that would cross a surface that lies just above or below, such as a label or a shell.
//!
//! Such a level is wrong by far more than it strays: by the size of the patch that would show the other surface.

use std::collections::{HashMap, HashSet};

use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use super::COARSER_LEVELS;
use super::surface::{Point, Surface};
use crate::asset::Aabb;

/// The cosine between two layers' normals. Surfaces that meet at a wider angle only move the line where they do.
const PARALLEL: f32 = 0.95;
/// Of the ways in which two meshes lie to each other, only so many are looked at.
const MOST_POSES: usize = 16;
/// A ray starts this share of its length away, so as not to hit where it starts.
const HEAD_START: f32 = 1e-3;

/// A mesh of triangles, where it stands among others.
#[derive(Clone, Copy)]
pub struct Placed {
    pub mesh: usize,
    pub material: u32,
    pub transform: Affine3A,
    pub double_sided: bool,
}

/// For each level, the side of a square as large as the patch, in the mesh's units.
pub type Patches = [f32; COARSER_LEVELS];

/// By mesh. What is in one arrangement keeps its place among the rest of it.
pub fn patches(surfaces: &[Surface], arrangements: &[Vec<Placed>]) -> Vec<Patches> {
    let alone = |mesh| Placed { mesh, material: 0, transform: Affine3A::IDENTITY, double_sided: false };
    let with_levels = (0..surfaces.len()).filter(|&mesh| !surfaces[mesh].levels.is_empty());
    let pairs = Vec::from_iter(with_levels.map(|mesh| [alone(mesh); 2]).chain(neighbours(surfaces, arrangements)));
    let found: Vec<_> = pairs.par_iter().map(|pair| compare(surfaces, pair)).collect();
    let mut largest = vec![Patches::default(); surfaces.len()];
    for (placed, own) in pairs.iter().flatten().zip(found.iter().flatten()) {
        largest[placed.mesh].iter_mut().zip(own).for_each(|(largest, own)| *largest = largest.max(*own));
    }
    largest
}

fn scale(placed: &Placed) -> f32 {
    placed.transform.matrix3.determinant().abs().cbrt()
}

/// How far its coarsest level strays, in the arrangement's units.
fn reach(surfaces: &[Surface], placed: &Placed) -> f32 {
    surfaces[placed.mesh].levels.last().map_or(0.0, |level| level.error * scale(placed))
}

/// Those whose boxes come within reach of each other, the smaller first.
fn neighbours(surfaces: &[Surface], arrangements: &[Vec<Placed>]) -> Vec<[Placed; 2]> {
    let (mut poses, mut pairs) = (HashMap::<_, HashSet<_>>::new(), Vec::new());
    for arrangement in arrangements {
        let boxed = arrangement.iter().filter(|placed| scale(placed).is_normal()).map(|placed| {
            let (bounds, reach) =
                (surfaces[placed.mesh].bounds.transformed(&placed.transform), reach(surfaces, placed));
            (Aabb { min: bounds.min - reach, max: bounds.max + reach }, placed, reach > 0.0)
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

/// Looks up and down from points of the first, in its own space.
fn compare(surfaces: &[Surface], pair @ [first, second]: &[Placed; 2]) -> [Patches; 2] {
    let (own, other) = (&surfaces[first.mesh], &surfaces[second.mesh]);
    let from_other = first.transform.inverse() * second.transform;
    let (to_other, samples) = (from_other.inverse(), own.samples());
    let length = 2.0 * pair.iter().map(|placed| reach(surfaces, placed)).fold(0.0, f32::max) / scale(first);
    let near_other = other.bounds.transformed(&from_other);
    let is_near =
        |point: &&Point| point.position.distance(point.position.clamp(near_other.min, near_other.max)) <= length;
    let mut counts = [[0u32; COARSER_LEVELS]; 2];
    for &Point { position, normal } in samples.points.iter().filter(is_near) {
        for way in [normal, -normal] {
            let start = to_other.transform_point3(position + way * length * HEAD_START);
            let Some(hit) = other.hit(start, to_other.transform_vector3(way * length)) else { continue };
            let cosine = (to_other.matrix3.transpose() * hit.normal).normalize_or_zero().dot(normal);
            let shows_backs = first.double_sided || second.double_sided;
            if cosine < PARALLEL && !(shows_backs && cosine < -PARALLEL) {
                continue;
            }
            // Each may use half the gap, since both may be coarse at once.
            let allowed = 0.5 * from_other.transform_point3(hit.position).distance(position);
            let crosses = |drift: Vec3| u32::from(drift.dot(way) > allowed);
            (0..own.levels.len()).for_each(|level| counts[0][level] += crosses(own.drift(level, position)));
            for (level, count) in counts[1].iter_mut().enumerate().take(other.levels.len()) {
                *count += crosses(-from_other.transform_vector3(other.drift(level, hit.position)));
            }
        }
    }
    let side = |count: u32| (samples.area * count as f32 / samples.points.len().max(1) as f32).sqrt();
    [counts[0].map(side), counts[1].map(|count| side(count) * scale(first) / scale(second))]
}
