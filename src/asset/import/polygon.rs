//! Splits a polygon into triangles that face the way it does.

use glam::{DVec2, DVec3};

use crate::asset::import::cause::Result;
use crate::asset::import::limits;

/// Returns at least one triangle, as indices into `outline`, which has at least three corners.
pub fn triangulate(outline: &[DVec3]) -> Result<Vec<usize>> {
    let flat = flatten(outline);
    let turn = |[a, b, c]: [usize; 3]| (flat[b] - flat[a]).perp_dot(flat[c] - flat[a]);
    let fan = (2..flat.len()).map(|last| [0, last - 1, last]);
    // A fan is right whenever none of its triangles is turned over, which covers every convex polygon.
    if fan.clone().any(|triangle| turn(triangle) < 0.0) && flat.iter().all(|corner| corner.is_finite()) {
        limits::POLYGON_CORNERS.check(flat.len())?;
        let mut ears = earcutr::earcut(bytemuck::cast_slice::<_, f64>(&flat), &[], 2).unwrap_or_default();
        ears.as_chunks_mut().0.iter_mut().filter(|ear| turn(**ear) < 0.0).for_each(|ear| ear.reverse());
        if !ears.is_empty() {
            return Ok(ears);
        }
    }
    Ok(fan.flatten().collect())
}

/// Projects the outline onto its own plane, where it runs counter-clockwise.
fn flatten(outline: &[DVec3]) -> Vec<DVec2> {
    let offsets = outline.iter().map(|corner| corner - outline[0]);
    let area: DVec3 = offsets.clone().zip(offsets.clone().skip(1)).map(|(a, b)| a.cross(b)).sum();
    let normal = area.normalize_or(DVec3::Z);
    let right = normal.any_orthonormal_vector();
    let up = normal.cross(right);
    offsets.map(|offset| DVec2::new(offset.dot(right), offset.dot(up))).collect()
}
