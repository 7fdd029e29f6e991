//! Surfaces of revolution about the Y axis.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2, vec3};

use crate::asset::generate::surface::{Surface, Vertex, circle, distances, repeats};

/// A point of an outline and its normal, both as (radius, y).
#[derive(Clone, Copy, PartialEq)]
pub struct Ring {
    pub point: Vec2,
    pub normal: Vec2,
}

/// Turns each smooth band of an outline about the axis. Bands run up the outside: in (radius, y), the solid is on their
/// left. A level band takes its texture from above; any other has it wrapped around.
pub fn revolve(bands: &[Vec<Ring>], segments: usize) -> Surface {
    let mut surface = Surface::default();
    for band in bands {
        let rows = band.len() - 1;
        let level = band.iter().all(|ring| ring.normal.x == 0.0);
        let around = repeats(TAU * band.iter().fold(0.0, |widest, ring| ring.point.x.max(widest)));
        let climbed = distances(&band.iter().map(|ring| ring.point.extend(0.0)).collect::<Vec<_>>());
        let is_loop = band[0] == band[rows] && climbed[rows] > 0.0;
        let stretch = if is_loop { repeats(climbed[rows]) / climbed[rows] } else { 1.0 };

        surface.sheet(segments, rows, |column, row| {
            let Ring { point, normal } = band[rows - row];
            // The seam is at the back.
            let turn = -circle(column, segments);
            let turned = |flat: Vec2| vec3(flat.x * turn.y, flat.y, flat.x * turn.x);
            let (position, normal) = (turned(point), turned(normal));
            if level {
                return Vertex::planar(position, normal);
            }
            let uv = vec2(around * (column as f32 / segments as f32), -climbed[rows - row] * stretch);
            Vertex { position, normal, tangent: Vec3::new(turn.x, 0.0, -turn.y), uv }
        });
    }
    surface
}

/// A level band from the axis out to `rim`, which faces down.
pub fn floor(rim: Vec2) -> Vec<Ring> {
    [rim.with_x(0.0), rim].map(|point| Ring { point, normal: Vec2::NEG_Y }).into()
}

/// A level band from `rim` in to the axis, which faces up.
pub fn lid(rim: Vec2) -> Vec<Ring> {
    [rim, rim.with_x(0.0)].map(|point| Ring { point, normal: Vec2::Y }).into()
}

pub fn disc(radius: f32, segments: usize) -> Surface {
    revolve(&[lid(vec2(radius, 0.0))], segments)
}

pub fn cylinder(radius: f32, height: f32, bevel: f32, segments: usize) -> Surface {
    let bevel = bevel.min(radius).min(height / 2.0);
    let core = vec2(radius, height / 2.0) - bevel;
    // This many steps stray as far from the true rim as the segments do from the true circle.
    let steps = (segments as f32 / 4.0 * (bevel / radius).sqrt()).ceil() as usize;
    let upper = (0..=steps).map(|step| circle(step, 4 * steps.max(1)));
    let upper = upper.map(|normal| Ring { point: core + normal * bevel, normal });
    let flip = vec2(1.0, -1.0);
    let lower = upper.clone().rev().map(|ring| Ring { point: ring.point * flip, normal: ring.normal * flip });
    let mut side: Vec<Ring> = lower.chain(upper).collect();
    side.dedup();

    let (bottom, top) = (side[0].point, side[side.len() - 1].point);
    let bands = if core.x > 0.0 { vec![floor(bottom), side, lid(top)] } else { vec![side] };
    revolve(&bands, segments)
}

pub fn capsule(radius: f32, height: f32, segments: usize) -> Surface {
    let radius = radius.min(height / 2.0);
    cylinder(radius, height, radius, segments)
}

pub fn sphere(radius: f32, segments: usize) -> Surface {
    capsule(radius, 2.0 * radius, segments)
}

pub fn cone(radius: f32, height: f32, segments: usize) -> Surface {
    let normal = vec2(height, radius).normalize();
    // Every normal meets at the tip. Rings that crowd towards it keep the error there small.
    let widths = [1.0, 0.7, 0.45, 0.25, 0.12, 0.04, 0.0];
    let side = widths.map(|width| Ring { point: vec2(radius * width, height * (0.5 - width)), normal });
    revolve(&[floor(side[0].point), side.into()], segments)
}

pub fn torus(radius: f32, tube: f32, segments: usize) -> Surface {
    let tube = tube.min(radius);
    let steps = (segments / 2).max(3);
    // The seam is on the inside.
    let normals = (0..=steps).map(|step| -circle(step, steps));
    revolve(&[normals.map(|normal| Ring { point: vec2(radius, 0.0) + normal * tube, normal }).collect()], segments)
}
