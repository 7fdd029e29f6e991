//! Coarser versions of a mesh, which use its vertices and fewer triangles.

use bytemuck::cast_slice;
use glam::Vec2;
use meshopt::{SimplifyOptions, VertexDataAdapter};
use rayon::prelude::*;

use super::{Mesh, Topology};

/// The shares of a mesh's triangles that its coarser levels aim at.
const SHARES: [f32; COARSER_LEVELS] = [0.5, 0.33, 0.15];
pub const COARSER_LEVELS: usize = 3;

/// A level has at most this share of the triangles of the one before it, or it would not pay for its draw.
const LEAST_GAIN: f32 = 0.75;

const LEAST_TRIANGLES: usize = 128;

/// Over all of a scene's meshes, to keep the start quick.
const MOST_TRIANGLES: usize = 100_000;

/// What a change of shading counts for, beside a change of shape.
const NORMAL_WEIGHT: f32 = 0.5;
const COLOR_WEIGHT: f32 = 1.0;

/// For a texture that slides by the mesh's whole size.
const SLIDE_WEIGHT: f32 = 10.0;

pub struct Level {
    pub indices: Vec<u32>,
    /// The simplifier's estimate of how far it strays, in the mesh's units. It grows from level to level.
    pub error: f32,
}

/// Each mesh's coarser levels. Small meshes are served first, since they are the ones that scenes repeat.
pub fn levels(meshes: &[&Mesh]) -> Vec<Vec<Level>> {
    let mut by_size: Vec<_> = (0..meshes.len()).filter(|&index| suits(meshes[index])).collect();
    by_size.sort_by_key(|&index| meshes[index].indices.len());
    let (mut is_served, mut triangles) = (vec![false; meshes.len()], 0);
    for index in by_size {
        triangles += meshes[index].indices.len() / 3;
        is_served[index] = triangles <= MOST_TRIANGLES;
    }
    meshes.par_iter().zip(is_served).map(|(mesh, is_served)| if is_served { simplify(mesh) } else { vec![] }).collect()
}

/// Without normals every triangle shows, and a mesh that bends needs vertices where it is flat at rest.
fn suits(mesh: &Mesh) -> bool {
    let bends = !mesh.joints.is_empty() || !mesh.morph_targets.is_empty();
    mesh.topology == Topology::Triangles
        && mesh.indices.len() >= 3 * LEAST_TRIANGLES
        && !mesh.normals.is_empty()
        && !bends
}

fn simplify(mesh: &Mesh) -> Vec<Level> {
    let positions = VertexDataAdapter::new(cast_slice(&mesh.positions), 12, 0).expect("positions are three floats");
    let (attributes, weights) = attributes(mesh, meshopt::simplify_scale(&positions));
    let (mut levels, unlocked) = (Vec::<Level>::new(), vec![false; mesh.positions.len()]);
    for share in SHARES {
        let mut error = 0.0;
        let indices = meshopt::simplify_with_attributes_and_locks(
            &mesh.indices,
            &positions,
            &attributes,
            &weights,
            size_of_val(&weights[..]),
            &unlocked,
            (mesh.indices.len() as f32 * share) as usize,
            f32::MAX,
            // Borders stay, so that meshes which meet there do not crack apart.
            SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute,
            Some(&mut error),
        );
        let (finer, least_error) = levels.last().map_or((&mesh.indices, 0.0), |level| (&level.indices, level.error));
        if indices.is_empty() || indices.len() as f32 > LEAST_GAIN * finer.len() as f32 || !error.is_finite() {
            break;
        }
        let indices = meshopt::optimize_vertex_cache(&indices, mesh.positions.len());
        levels.push(Level { indices, error: error.max(least_error) });
    }
    levels
}

/// All but positions, vertex after vertex, and a weight for each number of one vertex.
fn attributes(mesh: &Mesh, size: f32) -> (Vec<f32>, Vec<f32>) {
    let mut streams: Vec<(&[f32], f32)> =
        vec![(cast_slice(&mesh.normals), NORMAL_WEIGHT), (cast_slice(&mesh.colors), COLOR_WEIGHT)];
    for uvs in mesh.uvs.iter().filter(|uvs| !uvs.is_empty()) {
        streams.push((cast_slice(uvs), SLIDE_WEIGHT * length_of_one_uv(mesh, uvs) / size.max(f32::MIN_POSITIVE)));
    }
    let width = |stream: &[f32]| stream.len() / mesh.positions.len();
    let of_vertex = |vertex: usize| {
        streams.iter().flat_map(move |(stream, _)| &stream[vertex * width(stream)..][..width(stream)]).copied()
    };
    let weights = streams.iter().flat_map(|&(stream, weight)| std::iter::repeat_n(weight, width(stream)));
    ((0..mesh.positions.len()).flat_map(of_vertex).collect(), weights.collect())
}

/// On average over the edges. It is 0 if the coordinates are all the same.
fn length_of_one_uv(mesh: &Mesh, uvs: &[Vec2]) -> f32 {
    let ends = || mesh.indices.as_chunks().0.iter().map(|&[a, b, _]| (a as usize, b as usize));
    let in_space: f32 = ends().map(|(a, b)| mesh.positions[a].distance(mesh.positions[b])).sum();
    let ratio = in_space / ends().map(|(a, b)| uvs[a].distance(uvs[b])).sum::<f32>();
    if ratio.is_finite() { ratio } else { 0.0 }
}
