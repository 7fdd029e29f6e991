//! One face of the built-in map, flat or curved, with the rectangle of light that belongs to it.

use glam::{UVec2, Vec2, Vec3, vec2};

use super::textures::Finish;
use crate::asset::Aabb;
use crate::asset::quake3::lumps::Vertex;
use crate::asset::quake3::patch::{Grid, Triangles, grid_indices};

/// Its front is where the cross product of the directions along and down its rows points.
pub struct Sheet {
    pub finish: Finish,
    /// A patch's control points, whose lightmap coordinates run from 0 to 1.
    pub points: Vec<Vertex>,
    pub size: [usize; 2],
    /// What a flat sheet is drawn as.
    pub polygons: Option<Triangles>,
}

impl Sheet {
    /// The texture follows the lines of control points.
    pub fn curved(finish: Finish, size: [usize; 2], point: impl Fn(usize, usize) -> Vec3) -> Self {
        let vertex = |index: usize| {
            let (column, row) = (index % size[0], index / size[0]);
            let along: f32 = (0..column).map(|it| point(it, size[1] / 2).distance(point(it + 1, size[1] / 2))).sum();
            let down: f32 = (0..row).map(|it| point(0, it).distance(point(0, it + 1))).sum();
            Vertex {
                position: point(column, row),
                uv: vec2(along, down) / finish.repeat(),
                lightmap_uv: vec2(column as f32 / (size[0] - 1) as f32, row as f32 / (size[1] - 1) as f32),
                normal: Vec3::ZERO,
                color: [255; 4],
            }
        };
        let mut sheet = Self { finish, points: (0..size[0] * size[1]).map(vertex).collect(), size, polygons: None };
        sheet.points = sheet.points.iter().map(|it| Vertex { normal: sheet.at(it.lightmap_uv).1, ..*it }).collect();
        sheet
    }

    /// A rectangle that is cut at these shares of its sides, without the cells whose middles are not `kept`.
    pub fn flat(
        finish: Finish,
        [corner, along, down]: [Vec3; 3],
        cuts: [Vec<f32>; 2],
        kept: impl Fn(Vec3) -> bool,
    ) -> Self {
        let point = |column: usize, row: usize| corner + (along * column as f32 + down * row as f32) / 2.0;
        let mut sheet = Self::curved(finish, [3, 3], point).projected();
        let cut = |place: Vec2| {
            // Whole numbers stay whole, so that neighbours meet exactly.
            let vertex = sheet.vertex_at(place);
            Vertex { position: (vertex.position * 8.0).round() / 8.0, ..vertex }
        };
        let vertices: Vec<_> =
            cuts[1].iter().flat_map(|&v| cuts[0].iter().map(move |&u| vec2(u, v))).map(cut).collect();
        let is_kept =
            |cell: &&[u32]| kept(vertices[cell[0] as usize].position.midpoint(vertices[cell[5] as usize].position));
        let cells = grid_indices(cuts[0].len() as u32, cuts[1].len() as u32);
        let indices = cells.chunks(6).filter(is_kept).flatten().copied().collect();
        sheet.polygons = Some(Triangles { vertices, indices });
        sheet
    }

    /// For a sheet that faces along an axis. Its texture then continues that of its neighbours.
    pub fn projected(mut self) -> Self {
        let normal = self.at(Vec2::splat(0.5)).1;
        let (right, down) =
            if normal.z.abs() > 0.5 { (Vec3::X, Vec3::Y) } else { (Vec3::Z.cross(normal).round(), Vec3::NEG_Z) };
        for point in &mut self.points {
            point.uv = vec2(point.position.dot(right), point.position.dot(down)) / self.finish.repeat();
        }
        self
    }

    /// Shows its image once, from the top left.
    pub fn framed(mut self) -> Self {
        let vertices = self.polygons.iter_mut().flat_map(|polygons| &mut polygons.vertices);
        vertices.for_each(|vertex| vertex.uv = vec2(vertex.lightmap_uv.x, 1.0 - vertex.lightmap_uv.y));
        self
    }

    /// The position and the normal, for a place from 0 to 1.
    pub fn at(&self, place: Vec2) -> (Vec3, Vec3) {
        const STEP: f32 = 0.002;
        let position = |place: Vec2| self.vertex_at(place).position;
        let inner = place.clamp(Vec2::splat(2.0 * STEP), Vec2::splat(1.0 - 2.0 * STEP));
        let [along, down] = Vec2::AXES.map(|axis| position(inner + STEP * axis) - position(inner - STEP * axis));
        (position(place), along.cross(down).normalize_or(Vec3::Z))
    }

    /// Samples along each side, at most `spacing` apart, from edge to edge.
    pub fn samples(&self, spacing: f32) -> UVec2 {
        (self.lengths() / spacing).ceil().as_uvec2().clamp(UVec2::ONE, UVec2::splat(126)) + 1
    }

    /// Of the longest lines of control points.
    pub fn lengths(&self) -> Vec2 {
        let (strides, position) = ([1, self.size[0]], |index: usize| self.points[index].position);
        Vec2::from([0, 1].map(|axis| {
            let length = |line: usize| {
                let indices = (1..self.size[axis]).map(|step| step * strides[axis] + line * strides[1 - axis]);
                indices.map(|index| position(index).distance(position(index - strides[axis]))).sum()
            };
            (0..self.size[1 - axis]).map(length).fold(0.0, f32::max)
        }))
    }

    /// Near enough to cast shadows.
    pub fn triangles(&self) -> Triangles {
        self.polygons.clone().unwrap_or_else(|| {
            let [columns, rows] = self.size.map(|side| side as u32);
            let vertices = self.points.iter().map(|point| self.vertex_at(point.lightmap_uv)).collect();
            Triangles { vertices, indices: grid_indices(columns, rows) }
        })
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.points.iter().map(|point| point.position))
    }

    fn vertex_at(&self, place: Vec2) -> Vertex {
        let [column, row] = [0, 1].map(|axis| {
            let pieces = self.size[axis] / 2;
            let piece = ((place[axis] * pieces as f32) as usize).min(pieces - 1);
            (2 * piece, place[axis] * pieces as f32 - piece as f32)
        });
        Grid { points: &self.points, size: self.size }.at(column, row)
    }
}
