//! A wall with a round-topped opening. The texture fans out around the top, so bricks form a proper arch.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, vec2, vec3};

use crate::asset::generate::surface::{Surface, Vertex, circle};

/// The most that the fanned-out band measures across.
const BAND_WIDTH: f32 = 0.25;

struct Arch {
    /// The top right corner of the front face.
    corner: Vec3,
    radius: f32,
    /// The height at which the curve starts.
    spring: f32,
    band: f32,
    /// Pieces in a quarter circle.
    steps: usize,
}

pub fn arch(size: Vec3, opening: Option<Vec2>, segments: usize) -> Surface {
    let wall = size.truncate();
    let opening = opening.unwrap_or(wall * vec2(0.7, 0.82)).min(wall * 0.98);
    let radius = (opening.x / 2.0).min(opening.y);
    let arch = Arch {
        corner: size * vec3(0.5, 1.0, 0.5),
        radius,
        spring: opening.y - radius,
        band: BAND_WIDTH.min(0.9 * (wall.x / 2.0 - radius).min(wall.y - opening.y)),
        steps: segments.div_ceil(4),
    };

    let mut surface = Surface::default();
    arch.add_front(&mut surface);
    arch.add_right_pier(&mut surface);
    // The back and the left pier are the same, half a turn on.
    let half_turn = vec3(-1.0, 1.0, -1.0);
    let first = surface.vertices.len();
    arch.add_front(&mut surface);
    arch.add_right_pier(&mut surface);
    for vertex in &mut surface.vertices[first..] {
        vertex.position *= half_turn;
        vertex.normal *= half_turn;
        vertex.tangent *= half_turn;
    }
    let top = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)];
    surface.fan(top.map(|(x, z)| Vertex::planar(arch.corner * vec3(x, 1.0, z), Vec3::Y)));
    surface
}

impl Arch {
    /// A point on the right half of the curve, `outset` beyond the opening.
    fn curve(&self, step: usize, outset: f32) -> Vec2 {
        vec2(0.0, self.spring) + circle(step, 4 * self.steps) * (self.radius + outset)
    }

    fn arc_length(&self, step: usize, outset: f32) -> f32 {
        FRAC_PI_2 * (self.radius + outset) * step as f32 / self.steps as f32
    }

    fn add_front(&self, surface: &mut Surface) {
        let on_face = |point: Vec2| Vertex::planar(point.extend(self.corner.z), Vec3::Z);
        let (corner, mirror) = (self.corner.truncate(), vec2(-1.0, 1.0));
        let foot = corner.with_y(0.0);
        let pier = vec![foot, corner, self.curve(0, self.band), self.curve(0, 0.0), vec2(self.radius, 0.0)];
        let around = (0..=self.steps).rev().map(|step| self.curve(step, self.band));
        let spandrel = std::iter::once(corner).chain(around).collect();
        for outline in [pier, spandrel] {
            surface.fan(outline.iter().copied().map(on_face));
            let mirrored = outline[..1].iter().chain(outline[1..].iter().rev());
            surface.fan(mirrored.map(|&point| on_face(point * mirror)));
        }
        surface.fan([corner, corner * mirror, self.curve(self.steps, self.band)].map(on_face));

        surface.sheet(1, 2 * self.steps, |column, row| {
            let (step, outset) = (2 * self.steps - row, column as f32 * self.band);
            Vertex {
                tangent: circle(step, 4 * self.steps).extend(0.0),
                uv: vec2(outset, -self.arc_length(step, self.band / 2.0)),
                ..on_face(self.curve(step, outset))
            }
        });
    }

    /// Its outer side, its underside, and the inside of the opening up to the crown.
    fn add_right_pier(&self, surface: &mut Surface) {
        let Vec3 { x, y, z } = self.corner;
        let side = [vec3(x, 0.0, z), vec3(x, 0.0, -z), vec3(x, y, -z), vec3(x, y, z)];
        surface.fan(side.map(|point| Vertex::planar(point, Vec3::X)));
        let underside = [side[1], side[0], side[0].with_x(self.radius), side[1].with_x(self.radius)];
        surface.fan(underside.map(|point| Vertex::planar(point, Vec3::NEG_Y)));

        surface.sheet(1, self.steps + 1, |column, row| {
            let depth = [-z, z][column];
            match self.steps.checked_sub(row) {
                Some(step) => Vertex {
                    position: self.curve(step, 0.0).extend(depth),
                    normal: -circle(step, 4 * self.steps).extend(0.0),
                    tangent: Vec3::Z,
                    uv: vec2(depth, -self.spring - self.arc_length(step, 0.0)),
                },
                None => Vertex::planar(vec3(self.radius, 0.0, depth), Vec3::NEG_X),
            }
        });
    }
}
