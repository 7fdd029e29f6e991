//! Builds a mesh's hierarchy of clusters, with the groups of each level in parallel.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::{UVec3, Vec3};
use meshopt::SimplifyVertex;
use rayon::prelude::*;

use super::piece::{Piece, adapter};
use crate::asset::Mesh;
use crate::asset::hierarchy::{Group, Hierarchy, LEAST_CLUSTERED, Level, MOST_LEVELS, NO_GROUP};

const GROUP_CLUSTERS: usize = 16;
/// The full mesh is clustered in pieces of this many triangles.
const PIECE_TRIANGLES: usize = 1 << 15;
/// A level has at most this share of the triangles of the one before it, or it would not pay for its memory.
const LEAST_GAIN: f32 = 0.8;
/// Fewer are not simplified.
pub const LEAST_TRIANGLES: usize = 96;

/// In errors. Larger triangles would save little more, and would show in reflections.
const LONGEST_EDGE: f32 = 8.0;
/// A group goes by the worst and the nearest of all that it was made from, which leaves most of many far finer.
const LONGEST_DENSE_EDGE: f32 = 16.0;
/// Without normals, every triangle shows.
const LONGEST_FLAT_EDGE: f32 = 2.0;

/// The owner of a place at which groups meet.
const SHARED: u32 = NO_GROUP - 1;

/// Its groups have no `stray` yet. Once `is_cancelled`, it stops early.
pub fn hierarchy(mesh: &Mesh, is_cancelled: &AtomicBool) -> Hierarchy {
    let (finest, places) = rayon::join(|| finest_level(mesh), || Places::of(mesh));
    let (mut levels, mut groups) = (vec![finest], Vec::new());
    while levels.len() < MOST_LEVELS && !is_cancelled.load(Ordering::Relaxed) {
        let finer = levels.last_mut().expect("the full mesh");
        if finer.triangles.len() < LEAST_TRIANGLES {
            break;
        }
        let members = places.partition(mesh, finer);
        let owners = places.owners(finer, &members);
        let flags_of = |vertex: u32| places.flags(vertex, &owners);
        let (parts, errors): (Vec<_>, Vec<_>) =
            members.par_iter().map(|it| simplify(mesh, finer, it, flags_of)).unzip();
        let triangles: usize = parts.iter().map(|part| part.triangles.len()).sum();
        if triangles as f32 > LEAST_GAIN * finer.triangles.len() as f32 {
            break;
        }
        let mut end = 0;
        for ((members, part), error) in members.iter().zip(&parts).zip(errors) {
            members.iter().for_each(|&cluster| finer.clusters[cluster].group = groups.len() as u32);
            let simplified = end..end + part.clusters.len() as u32;
            end = simplified.end;
            groups.push(Group { simplified, stray: 0.0, error });
        }
        levels.push(Level::joined(parts));
    }
    Hierarchy { levels, groups }
}

pub fn finest_level(mesh: &Mesh) -> Level {
    let (triangles, bounds) = (mesh.indices.as_chunks::<3>().0, mesh.bounds());
    let cells_per_unit = 1023.0 / (bounds.max - bounds.min).max_element();
    let keyed = |(number, &[vertex, ..]): (usize, &[u32; 3])| {
        let cell = ((mesh.positions[vertex as usize] - bounds.min) * cells_per_unit).min(Vec3::splat(1023.0));
        u64::from(morton_code(cell.as_uvec3())) << 32 | number as u64
    };
    let mut order: Vec<u64> = triangles.par_iter().enumerate().map(keyed).collect();
    order.par_sort_unstable();
    let piece = |keys: &[u64]| Piece::new(mesh, keys.iter().map(|&key| triangles[key as u32 as usize])).clusters();
    let parts = order.par_chunks(PIECE_TRIANGLES).map(piece).collect();
    drop(order);
    Level::joined(parts)
}

/// For ten bits on each axis.
fn morton_code(cell: UVec3) -> u32 {
    let steps = [(16, 0x0300_00ffu32), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)];
    let spread = steps.into_iter().fold(cell, |bits, (shift, mask): (u32, u32)| (bits | bits << shift) & mask);
    spread.x | spread.y << 1 | spread.z << 2
}

/// A group that cannot be simplified goes on as it is, to be tried again among other neighbours.
fn simplify(mesh: &Mesh, level: &Level, members: &[usize], flags_of: impl Fn(u32) -> SimplifyVertex) -> (Level, f32) {
    let mut piece = Piece::new(mesh, members.iter().flat_map(|&cluster| level.triangles_of(&level.clusters[cluster])));
    let (indices, error) = piece.halved(flags_of);
    if indices.is_empty() || indices.len() == piece.indices.len() || !error.is_finite() {
        return (piece.clusters(), 0.0);
    }
    piece.indices = indices;
    let is_dense = mesh.indices.len() >= 3 * LEAST_CLUSTERED;
    let longest_edge = match (mesh.normals.is_empty(), is_dense) {
        (true, _) => LONGEST_FLAT_EDGE,
        (false, true) => LONGEST_DENSE_EDGE,
        (false, false) => LONGEST_EDGE,
    };
    (piece.clusters(), error.max(piece.median_edge() / longest_edge).min(f32::MAX))
}

/// Vertices that share a position are at one place, which has the number of the first of them.
struct Places {
    of_vertex: Vec<u32>,
    /// By place: its vertices differ in UVs or colour, which must not be smeared.
    is_seam: Vec<bool>,
}

impl Places {
    fn of(mesh: &Mesh) -> Self {
        let of_vertex = meshopt::generate_position_remap(&adapter(&mesh.positions));
        let mut is_seam = vec![false; of_vertex.len()];
        for (vertex, first) in of_vertex.iter().map(|&it| it as usize).enumerate().filter(|(own, first)| own != first) {
            is_seam[first] |= mesh.uvs.iter().any(|uvs| uvs.get(vertex) != uvs.get(first))
                || mesh.colors.get(vertex) != mesh.colors.get(first);
        }
        Self { of_vertex, is_seam }
    }

    /// The clusters of each group.
    fn partition(&self, mesh: &Mesh, level: &Level) -> Vec<Vec<usize>> {
        if level.clusters.len() <= GROUP_CLUSTERS {
            return vec![Vec::from_iter(0..level.clusters.len())];
        }
        let places = Vec::from_iter(level.vertices.iter().map(|&vertex| self.of_vertex[vertex as usize]));
        let counts = Vec::from_iter(level.clusters.iter().map(|cluster| cluster.vertices.len() as u32));
        let (mut groups, positions) = (vec![0; counts.len()], &adapter(&mesh.positions));
        let count =
            meshopt::partition_clusters_with_positions(&mut groups, &places, &counts, positions, GROUP_CLUSTERS);
        let mut members = vec![Vec::new(); count];
        groups.into_iter().enumerate().for_each(|(cluster, group)| members[group as usize].push(cluster));
        members
    }

    /// By place: the one group that uses it, or `SHARED`.
    fn owners(&self, level: &Level, members: &[Vec<usize>]) -> Vec<u32> {
        let mut owners = vec![NO_GROUP; self.of_vertex.len()];
        for (group, members) in (0..).zip(members) {
            for &vertex in members.iter().flat_map(|&cluster| level.vertices_of(&level.clusters[cluster])) {
                let owner = &mut owners[self.of_vertex[vertex as usize] as usize];
                *owner = if *owner == NO_GROUP || *owner == group { group } else { SHARED };
            }
        }
        owners
    }

    fn flags(&self, vertex: u32, owners: &[u32]) -> SimplifyVertex {
        let (place, mut flags) = (self.of_vertex[vertex as usize] as usize, SimplifyVertex::None);
        flags.set(SimplifyVertex::Lock, owners[place] == SHARED);
        flags.set(SimplifyVertex::Protect, self.is_seam[place]);
        flags
    }
}
