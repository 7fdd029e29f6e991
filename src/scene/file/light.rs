//! A light in a scene file. It shines along its entity's -Z.

use serde::Deserialize;

use super::Name;
use crate::asset::checked::{Count, NotNegative, Positive, Radiance, Within};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Light {
    Directional {
        color: Option<Radiance>,
        lux: NotNegative,
        /// Degrees across its disc.
        angle: Option<Within<0, 90>>,
        shadows: Option<bool>,
        baked: Option<Baking>,
    },
    Point {
        color: Option<Radiance>,
        candela: NotNegative,
        range: Option<Positive>,
        radius: Option<NotNegative>,
        shadows: Option<bool>,
        baked: Option<Baking>,
        flare: Option<Flare>,
    },
    Spot {
        color: Option<Radiance>,
        candela: NotNegative,
        range: Option<Positive>,
        radius: Option<NotNegative>,
        /// Half-angles: full light inside the first, none outside the second.
        cone: (Within<0, 90>, Within<0, 90>),
        shadows: Option<bool>,
        baked: Option<Baking>,
        projects: Option<Cookie>,
        /// Its entity's place is in the camera's space.
        #[serde(default)]
        on_camera: bool,
    },
    Rectangle {
        color: Option<Radiance>,
        /// Straight ahead.
        candela: NotNegative,
        range: Option<Positive>,
        /// Along X and Y.
        size: (Positive, Positive),
        shadows: Option<bool>,
        visible: Option<bool>,
    },
    Disc {
        color: Option<Radiance>,
        candela: NotNegative,
        range: Option<Positive>,
        radius: Positive,
        shadows: Option<bool>,
        visible: Option<bool>,
    },
    Sphere {
        color: Option<Radiance>,
        candela: NotNegative,
        range: Option<Positive>,
        radius: Positive,
        shadows: Option<bool>,
        visible: Option<bool>,
    },
}

/// A texture that fills the square around a spot light's cone.
#[derive(Deserialize)]
pub enum Cookie {
    Torch,
    Window,
    File(Name),
}

/// The shadows of what stands still are worked out once, for `keys` moments that are evenly spread over `period`.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Baking {
    /// Of the disc that shines: in metres, or in degrees for a directional light.
    pub radius: NotNegative,
    pub keys: Option<Count<1, 64>>,
    pub period: Option<Positive>,
}

impl Baking {
    pub fn key_count(&self) -> u32 {
        self.keys.map_or(1, |keys| keys.0)
    }

    pub fn seconds(&self) -> f64 {
        self.period.map_or(1.0, |period| period.0.into())
    }
}

/// A halo around a light.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Flare {
    /// The halo's radius, in metres.
    pub size: Positive,
    /// Half the side of the square whose covering fades it.
    pub source: Positive,
    /// Radiance at the middle, in the light's colour.
    pub radiance: NotNegative,
}
