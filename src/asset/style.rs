//! What a material can do beyond glTF. Scene files write these as they stand.

use std::sync::Arc;

use serde::Deserialize;
use shader_compiler::Snippet;

use super::checked::{Color, Count, Fraction, NotNegative, Positive, Within};

/// As in `shaders/lib/material.glsl`.
pub const MAX_SOLID_COLORS: usize = 6;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Style {
    pub reflectance: Reflectance,
    /// The material then has a [`super::Map::Height`].
    pub height: Option<Height>,
    pub solid: Option<Solid>,
    pub triplanar: bool,
    pub snippets: Snippets,
    /// It is that of the setting `ground`, whose look other settings decide.
    pub is_ground: bool,
}

/// A user's own GLSL. The setting `shader` picks one from each list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snippets {
    pub surface: Vec<Arc<Snippet>>,
    pub deform: Vec<Arc<Snippet>>,
    /// The farthest that `deform` moves a vertex along each axis.
    pub reach: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Reflectance {
    #[default]
    Microfacet,
    Phong(Phong),
    Glass(Glass),
    Film(Film),
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Phong {
    pub shininess: Within<1, 10_000>,
    pub specular: Color,
}

impl Default for Phong {
    fn default() -> Self {
        Self { shininess: Within(60.0), specular: Color(Color::WHITE.0 * 0.04) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Glass {
    pub rainbow: Fraction,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Film {
    /// In nanometres, at its top and at its underside.
    pub thickness: (Within<0, 2000>, Within<0, 2000>),
}

impl Default for Film {
    fn default() -> Self {
        Self { thickness: (Within(150.0), Within(650.0)) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Height {
    /// Metres from the polygon, at height 1, down to height 0.
    pub depth: f32,
    pub mapping: HeightMapping,
    pub shadows: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub enum HeightMapping {
    Flat,
    #[default]
    Parallax,
    Relief,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Solid {
    pub kind: SolidKind,
    pub colors: Ramp,
    pub size: Positive,
    pub octaves: Count<1, 8>,
    pub turbulence: Within<0, 10>,
    /// In metres.
    pub bump: NotNegative,
    pub seed: Count<0, 255>,
}

impl Default for Solid {
    fn default() -> Self {
        Self {
            kind: SolidKind::Clouds,
            colors: Ramp(vec![Color::WHITE, Color::BLACK]),
            size: Positive(1.0),
            octaves: Count(4),
            turbulence: Within(1.0),
            bump: Within(0.0),
            seed: Count(0),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum SolidKind {
    Clouds,
    Marble,
    Wood,
    Sines,
    Altitude,
}

/// Colours at even steps.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Vec<Color>")]
pub struct Ramp(pub Vec<Color>);

impl TryFrom<Vec<Color>> for Ramp {
    type Error = String;

    fn try_from(colors: Vec<Color>) -> Result<Self, String> {
        match colors.len() {
            2..=MAX_SOLID_COLORS => Ok(Self(colors)),
            count => Err(format!("{count} `colors`; the range is 2 to {MAX_SOLID_COLORS}")),
        }
    }
}
