//! Some of a mesh's triangles with vertices of their own, since meshoptimizer's time follows the count of vertices.

use bytemuck::cast_slice;
use glam::{Vec2, Vec3};
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};

use crate::asset::Mesh;
use crate::asset::hierarchy::{CLUSTER_TRIANGLES, Level};

/// What a change of shading counts for, beside a change of shape.
const NORMAL_WEIGHT: f32 = 1.0;
const COLOR_WEIGHT: f32 = 1.0;
/// For a texture that slides by the piece's whole size.
const SLIDE_WEIGHT: f32 = 10.0;
/// meshoptimizer's limit on the numbers of a vertex.
const MOST_ATTRIBUTES: usize = 32;

/// The mesh's own borders stay, so that meshes which meet there do not crack apart. Creases may go. Shading counts for
/// no more than the size of the triangles that it is wrong on.
const OPTIONS: SimplifyOptions = SimplifyOptions::LockBorder
    .union(SimplifyOptions::Permissive)
    .union(SimplifyOptions::ErrorClamped)
    .union(SimplifyOptions::ErrorAbsolute);

/// A cluster that has half of its triangles ends rather than grow past this many times its usual size.
const SPLIT_FACTOR: f32 = 2.0;

pub struct Piece<'a> {
    mesh: &'a Mesh,
    /// The mesh's, in their order.
    vertices: Vec<u32>,
    positions: Vec<Vec3>,
    pub indices: Vec<u32>,
}

impl<'a> Piece<'a> {
    pub fn new(mesh: &'a Mesh, triangles: impl Iterator<Item = [u32; 3]>) -> Self {
        let numbered =
            triangles.flatten().zip(0u32..).map(|(vertex, corner)| u64::from(vertex) << 32 | u64::from(corner));
        let mut corners = Vec::from_iter(numbered);
        corners.sort_unstable();
        let (mut vertices, mut indices) = (Vec::new(), vec![0; corners.len()]);
        for same in corners.chunk_by(|a, b| a >> 32 == b >> 32) {
            same.iter().for_each(|&corner| indices[corner as u32 as usize] = vertices.len() as u32);
            vertices.push((same[0] >> 32) as u32);
        }
        let positions = vertices.iter().map(|&vertex| mesh.positions[vertex as usize]).collect();
        Self { mesh, vertices, positions, indices }
    }

    /// About half of its triangles, and the simplifier's estimate of their error.
    pub fn halved(&self, flags_of: impl Fn(u32) -> SimplifyVertex) -> (Vec<u32>, f32) {
        let ((attributes, weights), mut error) = (self.attributes(), 0.0);
        let indices = meshopt::simplify_with_attributes_and_locks(
            &self.indices,
            &adapter(&self.positions),
            &attributes,
            &weights,
            size_of_val(&weights[..]),
            &Vec::from_iter(self.vertices.iter().copied().map(flags_of)),
            self.indices.len() / 6 * 3,
            f32::MAX,
            OPTIONS,
            Some(&mut error),
        );
        (indices, error)
    }

    pub fn clusters(&self) -> Level {
        let (positions, most, mut level) = (&adapter(&self.positions), CLUSTER_TRIANGLES, Level::default());
        for meshlet in
            meshopt::build_meshlets_flex(&self.indices, positions, most, most / 2, most, 0.0, SPLIT_FACTOR).iter()
        {
            let vertices = meshlet.vertices.iter().map(|&vertex| self.vertices[vertex as usize]);
            level.push(vertices, meshlet.triangles.as_chunks().0);
        }
        level
    }

    pub fn median_edge(&self) -> f32 {
        let mut lengths = Vec::from_iter(self.edges().map(|[a, b]| self.positions[a].distance(self.positions[b])));
        let middle = lengths.len() / 2;
        *lengths.select_nth_unstable_by(middle, f32::total_cmp).1
    }

    /// One of each triangle.
    fn edges(&self) -> impl Iterator<Item = [usize; 2]> {
        self.indices.as_chunks().0.iter().map(|&[a, b, _]| [a as usize, b as usize])
    }

    /// All but positions, vertex after vertex, and a weight for each number of one vertex.
    fn attributes(&self) -> (Vec<f32>, Vec<f32>) {
        let (mesh, size) = (self.mesh, meshopt::simplify_scale(&adapter(&self.positions)).max(f32::MIN_POSITIVE));
        let mut streams: Vec<(&[f32], f32)> =
            vec![(cast_slice(&mesh.normals), NORMAL_WEIGHT), (cast_slice(&mesh.colors), COLOR_WEIGHT)];
        for uvs in mesh.uvs.iter().filter(|uvs| !uvs.is_empty()) {
            streams.push((cast_slice(uvs), SLIDE_WEIGHT * self.length_of_one_uv(uvs) / size));
        }
        let width = |stream: &[f32]| stream.len() / mesh.positions.len();
        let numbers = streams.iter().flat_map(|&(stream, weight)| {
            (0..width(stream)).map(move |offset| ((&stream[offset..], width(stream)), weight))
        });
        let (numbers, weights): (Vec<_>, _) = numbers.take(MOST_ATTRIBUTES).unzip();
        let of_vertex = |&vertex: &u32| numbers.iter().map(move |(stream, width)| stream[vertex as usize * width]);
        (self.vertices.iter().flat_map(of_vertex).collect(), weights)
    }

    /// On average over the edges. It is 0 if the coordinates are all the same.
    fn length_of_one_uv(&self, uvs: &[Vec2]) -> f32 {
        let uv = |vertex: usize| uvs[self.vertices[vertex] as usize];
        let in_space: f32 = self.edges().map(|[a, b]| self.positions[a].distance(self.positions[b])).sum();
        let ratio = in_space / self.edges().map(|[a, b]| uv(a).distance(uv(b))).sum::<f32>();
        if ratio.is_finite() { ratio } else { 0.0 }
    }
}

pub fn adapter(positions: &[Vec3]) -> VertexDataAdapter<'_> {
    VertexDataAdapter::new(cast_slice(positions), size_of::<Vec3>(), 0).expect("positions are three floats")
}
