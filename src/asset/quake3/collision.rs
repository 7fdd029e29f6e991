//! The triangles that stop a player: the faces of brushes, and patches.

use std::collections::HashMap;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::bsp::Bsp;
use super::entities::Placed;
use super::limits;
use super::lumps::{Plane, Side};
use super::patch::Triangles;
use crate::asset::import::cause::{Place, Result};

/// In map units. Nearer to a plane than this, a corner is on it.
const ON_PLANE: f64 = 0.01;

/// Compilers add sides that only touch a brush's edges. They leave faces of less than this many square units.
const LEAST_AREA: f64 = 0.5;

pub fn triangles(bsp: &Bsp, models: &[Placed], patches: &HashMap<usize, Triangles>) -> Result<Vec<[Vec3; 3]>> {
    let solid = || models.iter().filter(|placed| placed.is_solid);
    let blocks = |shader: u32| bsp.shaders[shader as usize].blocks();
    let brushes: Vec<_> = solid()
        .flat_map(|placed| bsp.brushes[placed.model.brushes.range()].iter().map(|brush| (brush, placed.origin)))
        .filter(|(brush, _)| blocks(brush.shader))
        .collect();
    let pairs = brushes.iter().map(|(brush, _)| (brush.sides.count as usize).pow(2)).fold(0, usize::saturating_add);
    limits::SIDE_PAIRS.check(pairs).at("lump", "Brushes")?;
    let mut triangles: Vec<_> = (brushes.par_iter())
        .flat_map_iter(|&(brush, origin)| {
            hull(&bsp.sides[brush.sides.range()], &bsp.planes).map(move |corners| corners.map(|it| it + origin))
        })
        .collect();
    for placed in solid() {
        let faces = placed.model.faces.range().filter(|&face| blocks(bsp.faces[face].shader));
        for Triangles { vertices, indices } in faces.filter_map(|face| patches.get(&face)) {
            let corner = |index: u32| vertices[index as usize].position + placed.origin;
            triangles.extend(indices.as_chunks().0.iter().map(|corners: &[u32; 3]| corners.map(corner)));
            limits::TRIANGLES.check(triangles.len())?;
        }
    }
    triangles.retain(|[a, b, c]| (b - a).cross(c - a).length() > 0.01);
    Ok(triangles)
}

/// Each side starts as a square larger than any map, from which the other sides cut what lies outside them.
fn hull<'a>(sides: &'a [Side], planes: &'a [Plane]) -> impl Iterator<Item = [Vec3; 3]> + 'a {
    let plane = |side: &Side| {
        let Plane { normal, distance } = planes[side.plane as usize];
        (normal.as_dvec3(), f64::from(distance))
    };
    let size = 4.0 * f64::from(limits::FARTHEST);
    sides.iter().flat_map(move |side| {
        let (normal, distance) = plane(side);
        let (middle, (u, v)) = (normal * distance / normal.length_squared(), normal.normalize().any_orthonormal_pair());
        let square = [u, v, -u, -v].map(|corner| middle + corner * size).to_vec();
        let face = sides.iter().map(plane).fold(square, clip);
        let fan = (2..face.len()).map(move |last| [face[0], face[last - 1], face[last]]);
        // A brush that is open on some side is no solid.
        fan.filter(move |corners| corners.iter().all(|corner| corner.abs().max_element() <= size / 4.0))
            .filter(|[a, b, c]| (b - a).cross(c - a).length() > 2.0 * LEAST_AREA)
            .map(|corners| corners.map(|corner| corner.as_vec3()))
    })
}

/// The part of a convex polygon that lies behind a plane (Sutherland and Hodgman, 1974).
fn clip(polygon: Vec<DVec3>, (normal, distance): (DVec3, f64)) -> Vec<DVec3> {
    let height = |point: DVec3| normal.dot(point) - distance;
    if polygon.iter().all(|&corner| height(corner) <= ON_PLANE) {
        return polygon;
    }
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (start, end) = (height(from), height(to));
        kept.extend((start <= ON_PLANE).then_some(from));
        if start.min(end) < -ON_PLANE && start.max(end) > ON_PLANE {
            kept.push(from.lerp(to, start / (start - end)));
        }
    }
    kept
}
