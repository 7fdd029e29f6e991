//! The `Waves` deformer in double precision.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, dvec3};

/// Gerstner's waves.
#[derive(Clone, Copy)]
pub struct Sea {
    pub amplitude: f64,
    pub wavelength: f64,
    pub shortest: f64,
    pub count: u32,
    pub steepness: f64,
}

impl Sea {
    const DIRECTION: f64 = 25.0;
    const SPREAD: f64 = 50.0;

    pub fn fields(self) -> String {
        let Self { amplitude, wavelength, shortest, count, steepness } = self;
        format!(
            "amplitude: {amplitude}, wavelength: {wavelength}, shortest: {shortest}, count: {count},
            steepness: {steepness}, direction: {}, spread: {}",
            Self::DIRECTION,
            Self::SPREAD
        )
    }

    /// Of the water that lies at `place` when it is calm.
    pub fn offset(self, place: DVec2, time: f64) -> DVec3 {
        let golden = (5_f64.sqrt() - 1.0) / 2.0;
        let wave = |index: f64| {
            let share = (self.shortest / self.wavelength).powf((index / f64::from(self.count.max(2) - 1)).powf(1.3));
            let degrees = Self::DIRECTION + Self::SPREAD * (2.0 * (0.5 + golden * index).fract() - 1.0);
            let (heading, length) = (DVec2::from_angle(degrees.to_radians()), share * self.wavelength);
            let speed_on_deep_water = (9.81 * length / TAU).sqrt();
            let angle = TAU * ((heading.dot(place) - speed_on_deep_water * time) / length + golden * index * index);
            let surge = heading * self.steepness * angle.cos();
            share * self.amplitude * dvec3(surge.x, angle.sin(), surge.y)
        };
        (0..self.count).map(f64::from).map(wave).sum()
    }
}
