//! A body of water.

use glam::Vec3;
use serde::Deserialize;

use crate::asset::checked::{Color, Fraction, Positive, Within};

/// A level box that hangs below its entity, which is the middle of the water line.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Water {
    pub size: (Positive, Positive, Positive),
    /// What deep water looks like, as the colour of a matte surface in the same light.
    #[serde(default = "default_color")]
    pub color: Color,
    /// White light turns this colour over this distance.
    #[serde(default = "default_attenuation")]
    pub attenuation: (Color, Positive),
    /// The share of the light that is gathered into caustics.
    #[serde(default = "one")]
    pub caustics: Fraction,
    /// The width of a mesh in their web.
    #[serde(default = "default_caustics_size")]
    pub caustics_size: Positive,
    /// Scales the pace of the caustics and the distortion.
    #[serde(default = "one")]
    pub speed: Within<0, 100>,
    /// These two scale the effects on a camera in the water.
    #[serde(default = "one")]
    pub distortion: Within<0, 10>,
    #[serde(default = "one")]
    pub blur: Within<0, 4>,
}

impl Water {
    /// Per metre.
    pub fn absorption(&self) -> Vec3 {
        let (Color(color), Positive(distance)) = self.attenuation;
        color.map(|share| -share.clamp(1e-6, 1.0).ln() / distance)
    }
}

fn default_color() -> Color {
    Color::from_srgb(0x1878a0)
}

fn default_attenuation() -> (Color, Positive) {
    (Color::from_srgb(0x90dce8), Positive(4.0))
}

fn default_caustics_size() -> Positive {
    Positive(0.4)
}

fn one<const MAX: i32>() -> Within<0, MAX> {
    Within(1.0)
}
