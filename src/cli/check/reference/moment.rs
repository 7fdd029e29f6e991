//! Motion vectors, from the same triangles at two times.

use glam::{DMat3, DVec2, DVec3, UVec2};

use super::{Camera, Tolerance};

/// In barycentrics. Nearer to an edge, rounding decides which triangle a pixel sees.
const EDGE: f64 = 0.01;

pub struct Moment {
    pub camera: Camera,
    pub triangles: Vec<[DVec3; 3]>,
}

impl Moment {
    /// How far what a pixel sees has moved on the screen. `None` off the triangles, and at their edges.
    pub fn motion_since(&self, earlier: &Self, pixel: UVec2) -> Option<DVec2> {
        let crossing = |(&[a, b, c], then): (&[DVec3; 3], _)| {
            let solved = DMat3::from_cols(b - a, c - a, -self.camera.ray(pixel)).inverse() * (self.camera.eye - a);
            let weights = DVec3::new(1.0 - solved.x - solved.y, solved.x, solved.y);
            (weights.min_element() > -EDGE && solved.z > 0.0).then_some((solved.z, weights, then))
        };
        let crossings = self.triangles.iter().zip(&earlier.triangles).filter_map(crossing);
        let (_, weights, &[a, b, c]) = crossings.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let then = earlier.camera.project(DMat3::from_cols(a, b, c) * weights);
        (weights.min_element() > EDGE).then(|| pixel.as_dvec2() + 0.5 - then)
    }
}

/// The colour that `view=motion` has for a vector.
pub fn shown_motion(pixels: DVec2) -> DVec3 {
    (0.5 + pixels / 32.0).extend(0.5)
}

/// A tenth of a pixel, in that colour.
pub const TENTH_OF_A_PIXEL: Tolerance = Tolerance::absolute(0.1 / 32.0);
