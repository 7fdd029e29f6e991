//! What a cloth is made of, and how its nodes are laid out.

use glam::{Vec2, Vec3, Vec3A, Vec4, vec2};

use crate::asset::Mesh;

/// It lies flat around the origin, facing +Y. Nodes are numbered along +X, row after row along +Z.
pub struct Weave {
    pub size: Vec2,
    pub columns: usize,
    pub rows: usize,
    /// The nodes that follow the cloth's path, in order and each once.
    pub pins: Vec<usize>,
    pub mass: Option<f32>,
    /// These three are the shares of a stretch, a shear and a kink that one substep takes out.
    pub stiffness: f32,
    pub shear: f32,
    pub bend: f32,
    pub friction: f32,
    /// How far nodes stay from colliders.
    pub thickness: Option<f32>,
    pub wind: Vec3,
    /// How much the wind varies, as a share of its speed.
    pub gusts: f32,
}

impl Weave {
    pub fn count(&self) -> usize {
        self.columns * self.rows
    }

    /// A vertex for each node, at rest, with UVs in metres.
    pub fn mesh(&self) -> Mesh {
        let nodes = || 0..self.count();
        let cells = nodes().take(self.count() - self.columns).filter(|node| (node + 1) % self.columns != 0);
        let corners = [0, self.columns, self.columns + 1, 0, self.columns + 1, 1];
        Mesh {
            indices: cells.flat_map(|cell| corners.map(|corner| (cell + corner) as u32)).collect(),
            positions: nodes().map(|node| self.at_rest(node).into()).collect(),
            normals: vec![Vec3::Y; self.count()],
            tangents: vec![Vec4::new(1.0, 0.0, 0.0, 1.0); self.count()],
            uvs: crate::asset::uv_sets([nodes().map(|node| self.uv(node)).collect()]),
            ..Mesh::default()
        }
    }

    pub(super) fn at_rest(&self, node: usize) -> Vec3A {
        let point = self.uv(node) - self.size / 2.0;
        Vec3A::new(point.x, 0.0, point.y)
    }

    pub(super) fn is_pinned(&self, node: usize) -> bool {
        self.pins.binary_search(&node).is_ok()
    }

    /// Along -X, +X, -Z and +Z. Past an edge, the node itself.
    pub(super) fn neighbours(&self, node: usize) -> [usize; 4] {
        let (column, row) = (node % self.columns, node / self.columns);
        [
            node - usize::from(column > 0),
            node + usize::from(column + 1 < self.columns),
            node - usize::from(row > 0) * self.columns,
            node + usize::from(row + 1 < self.rows) * self.columns,
        ]
    }

    /// A node's normal, and its tangent along U.
    pub(super) fn frame(&self, positions: &[Vec3A], node: usize) -> (Vec3A, Vec3A) {
        let [left, right, up, down] = self.neighbours(node);
        let tangent = (positions[right] - positions[left]).normalize_or(Vec3A::X);
        let normal = (positions[down] - positions[up]).cross(tangent).try_normalize();
        (normal.unwrap_or_else(|| tangent.any_orthonormal_vector()), tangent)
    }

    fn uv(&self, node: usize) -> Vec2 {
        let cell = self.size / vec2((self.columns - 1) as f32, (self.rows - 1) as f32);
        cell * vec2((node % self.columns) as f32, (node / self.columns) as f32)
    }
}
