//! Collects sheets and polygons into a mesh.
//!
//! Pieces that meet compute their shared points in the same way, so closed shapes weld without any tolerance.

use glam::{DVec2, Vec2, Vec3, vec2};

use crate::asset::Mesh;

/// Seen from outside, `tangent` and U point right, and V points down. Textures are never mirrored.
#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub tangent: Vec3,
    pub uv: Vec2,
}

impl Vertex {
    /// A point of a flat face, on which the texture stands upright.
    pub fn planar(position: Vec3, normal: Vec3) -> Self {
        let tangent = Vec3::Y.cross(normal).normalize_or(Vec3::X);
        Self { position, normal, tangent, uv: vec2(position.dot(tangent), position.dot(tangent.cross(normal))) }
    }
}

#[derive(Clone, Default)]
pub struct Surface {
    pub vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Surface {
    /// Adds `columns` by `rows` quads. Seen from outside, columns count to the right and rows downwards.
    pub fn sheet(&mut self, columns: usize, rows: usize, vertex: impl Fn(usize, usize) -> Vertex) {
        let first = self.vertices.len();
        for row in 0..=rows {
            self.vertices.extend((0..=columns).map(|column| vertex(column, row)));
        }
        for row in 0..rows {
            for column in 0..columns {
                let above = first + row * (columns + 1) + column;
                let below = above + columns + 1;
                self.triangle([above, below, below + 1]);
                self.triangle([above, below + 1, above + 1]);
            }
        }
    }

    /// Adds a counter-clockwise polygon whose first corner can see all the others.
    pub fn fan(&mut self, corners: impl IntoIterator<Item = Vertex>) {
        let first = self.vertices.len();
        self.vertices.extend(corners);
        for last in first + 2..self.vertices.len() {
            self.triangle([first, last - 1, last]);
        }
    }

    /// Leaves out triangles that have collapsed, as half of those around a pole do.
    fn triangle(&mut self, corners: [usize; 3]) {
        let [a, b, c] = corners.map(|corner| self.vertices[corner].position);
        if a != b && b != c && c != a {
            self.indices.extend(corners.map(|corner| corner as u32));
        }
    }

    /// Appends to the indices, positions, normals, tangents and first UV set of `mesh`.
    pub fn append_to(&self, mesh: &mut Mesh) {
        let first = mesh.positions.len() as u32;
        mesh.indices.extend(self.indices.iter().map(|index| first + index));
        for vertex in &self.vertices {
            // Adding zero turns -0 into 0, so that equal positions have equal bits.
            mesh.positions.push(vertex.position + 0.0);
            mesh.normals.push(vertex.normal);
            mesh.tangents.push(vertex.tangent.extend(1.0));
            mesh.uvs[0].push(vertex.uv);
        }
    }

    pub fn mesh(&self) -> Mesh {
        let mut mesh = Mesh::default();
        self.append_to(&mut mesh);
        mesh
    }
}

/// The front of a counter-clockwise triangle, of any size that a scene file can ask for.
pub fn face_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).as_dvec3().cross((c - a).as_dvec3()).try_normalize().map_or(Vec3::Y, |normal| normal.as_vec3())
}

/// The cosine and sine of `step / steps` of a turn, exact on the axes and the same after a whole turn.
pub fn circle(step: usize, steps: usize) -> Vec2 {
    let point = DVec2::from_angle(std::f64::consts::TAU * (step % steps) as f64 / steps as f64).as_vec2();
    Vec2::select(point.abs().cmplt(Vec2::splat(1e-9)), Vec2::ZERO, point)
}

/// The whole number of texture repeats that best fits a loop of this many metres.
pub fn repeats(length: f32) -> f32 {
    length.round().max(1.0)
}

/// How far along a path each of its points lies.
pub fn distances(path: &[Vec3]) -> Vec<f32> {
    let mut total = 0.0;
    let onward = path.windows(2).map(|pair| {
        total += pair[0].distance(pair[1]);
        total
    });
    std::iter::once(0.0).chain(onward).collect()
}
