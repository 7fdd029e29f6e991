//! An area light, both as a scene file's entity and as many small patches.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, UVec2};

use super::{pixels, ron};

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Rectangle(f64, f64),
    Disc(f64),
    Sphere(f64),
}

#[derive(Clone, Copy, Debug)]
pub struct AreaLight {
    pub shape: Shape,
    pub position: DVec3,
    /// Not straight above or below it.
    pub target: DVec3,
    pub candela: f64,
}

impl AreaLight {
    /// The light also gets the `extra` fields.
    pub fn entity(&self, extra: &str) -> String {
        let (kind, size) = match self.shape {
            Shape::Rectangle(width, height) => ("Rectangle", format!("size: ({width}, {height})")),
            Shape::Disc(radius) => ("Disc", format!("radius: {radius}")),
            Shape::Sphere(radius) => ("Sphere", format!("radius: {radius}")),
        };
        let (position, target, candela) = (ron(self.position), ron(self.target), self.candela);
        format!("(position: {position}, look_at: {target}, light: {kind}(candela: {candela}, {size}, {extra}))")
    }

    /// Of each of `steps` squared patches that faces the point: the offset to it, and the lux that it sends there.
    pub fn patches(&self, point: DVec3, steps: u32) -> impl Iterator<Item = (DVec3, f64)> {
        let ahead = (self.target - self.position).normalize();
        let right = ahead.cross(DVec3::Y).normalize();
        let up = right.cross(ahead);
        pixels(UVec2::splat(steps)).filter_map(move |step| {
            let at = (step.as_dvec2() + 0.5) / f64::from(steps);
            let around = DVec2::from_angle(TAU * at.y);
            // A sphere has four times the area that it shows.
            let (place, normal, areas) = match self.shape {
                Shape::Rectangle(width, height) => {
                    (right * (at.x - 0.5) * width + up * (at.y - 0.5) * height, ahead, 1.0)
                }
                Shape::Disc(radius) => ((right * around.x + up * around.y) * radius * at.x.sqrt(), ahead, 1.0),
                Shape::Sphere(radius) => {
                    let (axis, z) = ((point - self.position).normalize(), 2.0 * at.x - 1.0);
                    let (a, b) = axis.any_orthonormal_pair();
                    let normal = (a * around.x + b * around.y) * (1.0 - z * z).sqrt() + axis * z;
                    (normal * radius, normal, 4.0)
                }
            };
            let offset = self.position + place - point;
            let facing = -normal.dot(offset.normalize());
            (facing > 0.0)
                .then(|| (offset, self.candela * areas * facing / offset.length_squared() / f64::from(steps * steps)))
        })
    }

    /// The radiance of a white, matte floor there. `is_clear` is asked about the offset to each patch.
    pub fn on_floor(&self, point: DVec3, steps: u32, is_clear: impl Fn(DVec3) -> bool) -> f64 {
        let above = self.patches(point, steps).filter(|&(offset, _)| offset.y > 0.0 && is_clear(offset));
        above.map(|(offset, lux)| lux * offset.normalize().y / PI).sum()
    }
}
