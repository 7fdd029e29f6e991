//! Components that are drawn by effects, and have no mesh.

use glam::Vec3;
use serde::Deserialize;

use crate::asset::checked::{Count, Fraction, NotNegative, Positive, Radiance, Within};

/// Electricity along its entity's X.
#[derive(Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Electricity {
    pub length: Positive,
    /// Of the band in which it wanders.
    pub width: Positive,
    pub color: Radiance,
    pub intensity: NotNegative,
    pub speed: Within<0, 100>,
    pub seed: Count<0, 65_535>,
}

impl Default for Electricity {
    fn default() -> Self {
        Self {
            length: Positive(1.0),
            width: Positive(0.5),
            color: Radiance(Vec3::new(0.3, 0.4, 1.0)),
            intensity: Within(300.0),
            speed: Within(1.0),
            seed: Count(0),
        }
    }
}

/// A lens of hot air around its entity.
#[derive(Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Haze {
    pub radius: Positive,
    pub strength: Fraction,
}

impl Default for Haze {
    fn default() -> Self {
        Self { radius: Positive(0.5), strength: Within(0.6) }
    }
}
