//! Coarser versions of a mesh, which use its vertices and fewer triangles.

mod layers;
mod level;
mod surface;

use bytemuck::cast_slice;
use glam::Vec2;
use meshopt::{SimplifyOptions, VertexDataAdapter};
use rayon::prelude::*;

use super::{Mesh, Topology};
pub use layers::Placed;
pub use level::{COARSER_LEVELS, Level};
use surface::Surface;

/// The shares of a mesh's triangles that its coarser levels aim at.
const SHARES: [f32; COARSER_LEVELS] = [0.5, 0.33, 0.15];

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

/// In errors. Larger triangles would save little more, and would show in reflections.
const LONGEST_EDGE: f32 = 8.0;

/// Each mesh's coarser levels. Small meshes are served first, since they are the ones that scenes repeat.
pub fn levels(meshes: &[&Mesh], arrangements: &[Vec<Placed>]) -> Vec<Vec<Level>> {
    let mut by_size: Vec<_> = (0..meshes.len()).filter(|&index| suits(meshes[index])).collect();
    by_size.sort_by_key(|&index| meshes[index].indices.len());
    let (mut is_served, mut triangles) = (vec![false; meshes.len()], 0);
    for index in by_size {
        triangles += meshes[index].indices.len() / 3;
        is_served[index] = triangles <= MOST_TRIANGLES;
    }
    let served = meshes.par_iter().zip(is_served);
    let mut levels: Vec<_> = served.map(|(mesh, is_served)| if is_served { simplify(mesh) } else { vec![] }).collect();
    if levels.iter().all(Vec::is_empty) {
        return levels;
    }
    let surfaces: Vec<_> = meshes.par_iter().zip(&levels).map(|(mesh, levels)| Surface::new(mesh, levels)).collect();
    let (strays, patches) = rayon::join(
        || surfaces.par_iter().map(measured_strays).collect::<Vec<_>>(),
        || layers::patches(&surfaces, arrangements),
    );
    for ((levels, strays), patches) in levels.iter_mut().zip(strays).zip(patches) {
        let mut error = 0.0f32;
        for ((level, stray), patch) in levels.iter_mut().zip(strays).zip(patches) {
            error = error.max(level.error).max(stray).max(patch);
            level.error = error;
        }
    }
    levels
}

/// The simplifier's own figure is a mean, which single points exceed.
fn measured_strays(surface: &Surface) -> Vec<f32> {
    let stray = |level| surface.samples().points.iter().map(move |it| surface.drift(level, it.position).length());
    (0..surface.levels.len()).map(|level| stray(level).fold(0.0, f32::max)).collect()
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
        let error = error.max(median_edge(mesh, &indices) / LONGEST_EDGE).max(least_error);
        let indices = meshopt::optimize_vertex_cache(&indices, mesh.positions.len());
        levels.push(Level { indices, error });
    }
    levels
}

fn median_edge(mesh: &Mesh, indices: &[u32]) -> f32 {
    let length = |&[a, b, _]: &[u32; 3]| mesh.positions[a as usize].distance(mesh.positions[b as usize]);
    let mut lengths: Vec<_> = indices.as_chunks().0.iter().map(length).collect();
    let middle = lengths.len() / 2;
    *lengths.select_nth_unstable_by(middle, f32::total_cmp).1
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

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    /// A doughnut whose seams have vertices of their own.
    fn torus(side: u32) -> Mesh {
        let angle = |step: u32| std::f32::consts::TAU * (step % side) as f32 / side as f32;
        let steps = || (0..=side).flat_map(|a| (0..=side).map(move |b| (angle(a), angle(b))));
        let normal = |(a, b): (f32, f32)| Vec3::new(a.cos() * b.cos(), b.sin(), a.sin() * b.cos());
        let corners = (0..side).flat_map(|a| (0..side).map(move |b| a * (side + 1) + b));
        Mesh {
            positions: steps().map(|at| 3.0 * normal((at.0, 0.0)) + normal(at)).collect(),
            normals: steps().map(normal).collect(),
            indices: corners.flat_map(|at| [0, 1, side + 2, 0, side + 2, side + 1].map(|step| at + step)).collect(),
            ..Mesh::default()
        }
    }

    #[test]
    fn levels_shrink_and_stay_near_the_true_surface() {
        let (small, huge) = (torus(48), torus(230));
        let [levels, none] = &levels(&[&small, &huge], &[])[..] else { panic!() };
        assert!(levels.len() == COARSER_LEVELS && none.is_empty());
        for (level, share) in levels.iter().zip(SHARES) {
            assert!(level.indices.len() as f32 <= share * small.indices.len() as f32);
            for triangle in level.indices.chunks(3) {
                let middle = triangle.iter().map(|&index| small.positions[index as usize]).sum::<Vec3>() / 3.0;
                let off = ((middle.x.hypot(middle.z) - 3.0).hypot(middle.y) - 1.0).abs();
                assert!(off < 1.25 * level.error, "{off} at an error of {}", level.error);
            }
        }
    }

    #[test]
    fn a_mesh_is_closed_until_a_triangle_is_missing_or_turned_or_all_are() {
        let whole = torus(12);
        assert!(whole.is_closed());
        for first in (0..whole.indices.len()).step_by(3) {
            let (mut holed, mut turned) = (whole.clone(), whole.clone());
            holed.indices.drain(first..first + 3);
            turned.indices.swap(first, first + 1);
            assert!(!holed.is_closed() && !turned.is_closed());
        }
        assert!(!Mesh { indices: whole.indices.iter().rev().copied().collect(), ..whole }.is_closed());
    }
}
