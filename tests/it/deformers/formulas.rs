//! Each deformer, both as an entity's field and as a formula in double precision.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};

pub use crate::support::Sea;
use crate::support::{Image, Lab, ron};

#[derive(Clone, Copy)]
pub enum Deformer {
    Wobble { amplitude: f64, wavelength: f64, period: f64 },
    Sway { offset: DVec3, length: f64, period: f64, wavelength: f64 },
    Flutter { amplitude: f64, length: f64, wavelength: f64 },
    Terrain { size: f64, height: f64, resolution: u32 },
    Waves(Sea),
}

/// A vertex at rest, in the world.
pub struct Vertex {
    pub position: DVec3,
    pub normal: DVec3,
    /// Above its entity's origin.
    pub height: f64,
}

/// A deformer at one time, with the texture that its vertices fetch.
pub struct Moment {
    deformer: Deformer,
    time: f64,
    pub field: Option<Image>,
}

impl Deformer {
    pub fn field(self) -> String {
        let deformer = match self {
            Self::Wobble { amplitude, wavelength, period } => {
                format!("Wobble(amplitude: {amplitude}, wavelength: {wavelength}, period: {period})")
            }
            Self::Sway { offset, length, period, wavelength } => {
                format!("Sway(offset: {}, length: {length}, period: {period}, wavelength: {wavelength})", ron(offset))
            }
            Self::Flutter { amplitude, length, wavelength } => {
                format!(
                    "Flutter(amplitude: {amplitude}, length: {length}, wavelength: {wavelength}, speed: 3, seed: 2)"
                )
            }
            Self::Terrain { size, height, resolution } => {
                format!("Terrain(size: {size}, height: {height}, resolution: {resolution}, speed: 0.3, seed: 2)")
            }
            Self::Waves(sea) => format!("Waves({})", sea.fields()),
        };
        format!("deform: {deformer}")
    }

    /// The lab's last frame has to be at that time.
    pub fn at(self, time: f64, lab: &mut Lab) -> Moment {
        let fetches = matches!(self, Self::Flutter { .. } | Self::Terrain { .. });
        Moment { deformer: self, time, field: fetches.then(|| lab.image("deform.field.0")) }
    }
}

impl Moment {
    pub fn moved(&self, vertex: Vertex) -> DVec3 {
        let Vertex { position, normal, height } = vertex;
        let freedom = |length: f64| (height.abs() / length).min(1.0).powi(2);
        let offset = match self.deformer {
            Deformer::Wobble { amplitude, wavelength, period } => {
                let turns = position / wavelength + dvec3(1.0, 2.0, -1.0) * self.time / period;
                normal * amplitude * (TAU * turns).map(f64::sin).element_sum() / 3.0
            }
            Deformer::Sway { offset, length, period, wavelength } => {
                let (heading, place) = (offset.normalize().xz(), TAU * position.xz() / wavelength);
                let (along, across, phase) = (heading.dot(place), heading.perp_dot(place), TAU * self.time / period);
                let gust = (along - phase + 1.3 * (0.6 * across).sin()).sin();
                let quiver = (7.3 * along + 5.9 * across - 3.0 * phase).sin();
                offset * freedom(length) * (0.3 + 0.5 * gust + 0.2 * quiver)
            }
            Deformer::Flutter { amplitude, length, wavelength } => {
                // The field spans eight wavelengths, and is mirrored beyond them.
                let uv = dvec2(position.x + 2.3 * position.z, height) / (8.0 * wavelength);
                amplitude * freedom(length) * self.fetch((uv - 2.0 * (uv / 2.0).round()).abs())
            }
            Deformer::Terrain { size, height, .. } => DVec3::Y * height * self.fetch(position.xz() / size + 0.5).x,
            Deformer::Waves(sea) => sea.offset(position.xz(), self.time),
        };
        position + offset
    }

    /// The outermost texels lie on the edges.
    fn fetch(&self, uv: DVec2) -> DVec3 {
        let field = self.field.as_ref().unwrap();
        field.between(uv * (field.size - 1).as_dvec2())
    }
}
