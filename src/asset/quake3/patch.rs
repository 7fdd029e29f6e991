//! Turns patches, which are grids of biquadratic Bézier pieces, into triangles.
//!
//! A curve is cut into as many steps as the most bent of all curves that it is tied to: those across the same pieces,
//! and through them those of every patch that shares one. So neighbours have the same vertices, and no crack opens.

use std::collections::HashMap;

use glam::{Vec3, Vec4};

use super::limits;
use super::lumps::{Face, Vertex};
use crate::asset::import::cause::Result;

/// In map units: the most that a step strays from its curve, up to the greatest number of steps.
const TOLERANCE: f32 = 0.5;
const MOST_STEPS: u32 = 16;

#[derive(Clone, Default)]
pub struct Triangles {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

/// By the index of each face that is a patch.
pub fn tessellate(faces: &[Face], vertices: &[Vertex]) -> Result<HashMap<usize, Triangles>> {
    let patches = || faces.iter().enumerate().filter(|(_, face)| face.kind == Face::PATCH);
    limits::VERTICES.check(patches().map(|(_, face)| face.vertices.count as usize).sum())?;
    let mut ties = Ties::default();
    let grids = patches().map(|(index, face)| {
        let grid = Grid { points: &vertices[face.vertices.range()], size: face.size.map(|side| side as usize) };
        (index, grid, [0, 1].map(|axis| grid.strips(axis, &mut ties)))
    });
    let (mut cut, mut count) = (HashMap::new(), 0);
    for (index, grid, strips) in grids.collect::<Vec<_>>() {
        let [along, down] = strips.map(|strips| ties.stops(&strips));
        count += along.len() * down.len();
        limits::VERTICES.check(count)?;
        cut.insert(index, grid.triangles(&along, &down));
    }
    Ok(cut)
}

/// The first of a piece's three control points along one axis, and the place in the piece.
pub type Stop = (usize, f32);

#[derive(Clone, Copy)]
pub struct Grid<'a> {
    pub points: &'a [Vertex],
    /// Columns and rows.
    pub size: [usize; 2],
}

impl Grid<'_> {
    pub fn at(&self, (column, u): Stop, (row, v): Stop) -> Vertex {
        let across = |row: usize| blend([0, 1, 2].map(|step| self.points[row * self.size[0] + column + step]), u);
        let vertex = blend([row, row + 1, row + 2].map(across), v);
        Vertex { normal: vertex.normal.normalize_or_zero(), ..vertex }
    }

    /// A group for each strip of pieces whose curves run along `axis`.
    fn strips(&self, axis: usize, ties: &mut Ties) -> Vec<usize> {
        let strides = [1, self.size[0]];
        let point = |along: usize, line: usize| self.points[along * strides[axis] + line * strides[1 - axis]].position;
        let curves = |first| (0..self.size[1 - axis]).map(move |line| [0, 1, 2].map(|step| point(first + step, line)));
        (0..self.size[axis] / 2).map(|piece| ties.tie(curves(2 * piece))).collect()
    }

    fn triangles(&self, along: &[Stop], down: &[Stop]) -> Triangles {
        let vertices = down.iter().flat_map(|&row| along.iter().map(move |&column| self.at(column, row))).collect();
        Triangles { vertices, indices: grid_indices(along.len() as u32, down.len() as u32) }
    }
}

/// Two triangles for each cell of a grid of vertices that lie in rows.
pub fn grid_indices(columns: u32, rows: u32) -> Vec<u32> {
    let corners = (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| row * columns + column));
    corners.flat_map(|corner| [0, columns, 1, 1, columns, columns + 1].map(|offset| corner + offset)).collect()
}

/// The ends are added first, so that a curve has the same points, to the bit, from either end.
fn blend([a, b, c]: [Vertex; 3], t: f32) -> Vertex {
    let (first, middle, last) = ((1.0 - t) * (1.0 - t), 2.0 * t * (1.0 - t), t * t);
    let color = |vertex: Vertex| Vec4::from(vertex.color.map(f32::from));
    Vertex {
        position: a.position * first + c.position * last + b.position * middle,
        uv: a.uv * first + c.uv * last + b.uv * middle,
        lightmap_uv: a.lightmap_uv * first + c.lightmap_uv * last + b.lightmap_uv * middle,
        normal: a.normal * first + c.normal * last + b.normal * middle,
        color: (color(a) * first + color(c) * last + color(b) * middle + 0.5).to_array().map(|part| part as u8),
    }
}

/// Groups of curves, as a disjoint-set forest.
#[derive(Default)]
struct Ties {
    groups: HashMap<[[u32; 3]; 3], usize>,
    parents: Vec<usize>,
    /// Right at the roots.
    steps: Vec<u32>,
}

impl Ties {
    /// Makes one group of these curves and of the groups that they are in already.
    fn tie(&mut self, curves: impl Iterator<Item = [Vec3; 3]>) -> usize {
        let group = self.parents.len();
        self.parents.push(group);
        self.steps.push(1);
        for [a, b, c] in curves {
            let bulge = (a + c - 2.0 * b).length() / 4.0;
            let mut steps = ((bulge / TOLERANCE).sqrt().ceil() as u32).next_power_of_two().min(MOST_STEPS);
            // Adding 0 makes -0 the same as 0.
            let [a, b, c] = [a, b, c].map(|point| (point + 0.0).to_array().map(f32::to_bits));
            if let Some(earlier) = self.groups.insert([a.min(c), b, a.max(c)], group) {
                let root = self.root(earlier);
                (self.parents[root], steps) = (group, steps.max(self.steps[root]));
            }
            self.steps[group] = self.steps[group].max(steps);
        }
        group
    }

    fn root(&mut self, mut group: usize) -> usize {
        while self.parents[group] != group {
            self.parents[group] = self.parents[self.parents[group]];
            group = self.parents[group];
        }
        group
    }

    fn stops(&mut self, strips: &[usize]) -> Vec<Stop> {
        let mut stops = vec![(0, 0.0)];
        for (piece, &group) in strips.iter().enumerate() {
            let root = self.root(group);
            stops.extend((1..=self.steps[root]).map(|step| (2 * piece, step as f32 / self.steps[root] as f32)));
        }
        stops
    }
}
