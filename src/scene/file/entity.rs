//! An entity and its components. Angles are in degrees.

use glam::Vec3;
use serde::Deserialize;

use super::{Deformer, Light, Name, Water};
use crate::asset::checked::{Color, Count, NotNegative, Positive, Vector, Within};
use crate::asset::generate::{Figure, Shape};

type HowMany = Count<1, 1_500_000>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entity {
    pub name: Option<String>,
    pub subject: bool,
    pub position: Vector,
    /// About X, then Y, then Z.
    pub rotation: Vector,
    /// Turns -Z towards this point.
    pub look_at: Option<Vector>,
    pub scale: Option<Positive>,
    pub stretch: Option<Vector>,
    pub motion: Vec<Motion>,
    pub copies: Option<Copies>,
    /// Each copy takes one of these, and multiplies its material and its light by it.
    pub tints: Vec<Color>,
    pub shape: Option<Shape>,
    pub model: Option<ModelSource>,
    pub material: Option<Name>,
    /// The size of a box in which its material is projected along -Y.
    pub decal: Option<(Positive, Positive, Positive)>,
    pub deform: Option<Deformer>,
    /// Past this distance from the camera, ever fewer of its copies are drawn.
    pub thin: Option<Positive>,
    pub clip: Option<Name>,
    pub casts_shadow: Option<bool>,
    /// Texels along a side of its lightmap, through which it receives the shadows of a baked light.
    pub lightmap: Option<Count<8, 2048>>,
    pub light: Option<Light>,
    pub emitter: Option<Emitter>,
    pub water: Option<Water>,
    pub children: Vec<Entity>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub enum ModelSource {
    File(Name),
    Figure(Figure),
}

/// Each repeats after `period` seconds.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Motion {
    /// About the parent's Y axis.
    Orbit {
        period: Positive,
        #[serde(default)]
        clockwise: bool,
    },
    /// About an axis of its own.
    Spin { axis: Vector, period: Positive },
    /// To `offset` and as far the other way.
    Sway { offset: Vector, period: Positive },
    /// A looping path within `reach` along each axis, different for each copy.
    Wander { reach: Vector, period: Positive },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Copies {
    /// Centred on the position.
    Grid { count: (HowMany, HowMany, HowMany), step: Vector },
    /// Each copy's -Z points at the middle.
    Ring { count: HowMany, radius: NotNegative },
    /// At random in an upright ring, each turned at random about Y.
    Scatter {
        count: HowMany,
        radius: (NotNegative, NotNegative),
        #[serde(default)]
        height: NotNegative,
        scale: Option<(Positive, Positive)>,
        #[serde(default)]
        seed: u32,
    },
    /// Like `Scatter`, on the parts of the parent's shape or model that face up.
    Cover {
        count: HowMany,
        scale: Option<(Positive, Positive)>,
        #[serde(default)]
        seed: u32,
    },
}

#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Emitter {
    /// Births per second.
    pub rate: Positive,
    pub lifetime: (Lifetime, Lifetime),
    pub speed: (NotNegative, NotNegative),
    /// The half-angle of the cone about +Y in which particles leave.
    pub spread: Within<0, 180>,
    /// Particles are born in the flat ring between these radii.
    pub radius: (NotNegative, NotNegative),
    pub gravity: Vector,
    /// How fast, per second, a particle takes on the air's velocity.
    pub drag: Within<0, 60>,
    /// The air's turns per second about the emitter's Y axis.
    pub swirl: Within<-100, 100>,
    /// The speed of the air's eddies, and their size.
    pub turbulence: NotNegative,
    pub eddy_size: Positive,
    /// Radiance at birth, at mid-life and at death.
    pub colors: (Color, Color, Color),
    pub intensity: NotNegative,
    pub size: ParticleSize,
    /// Has been running for ever, instead of starting when it is spawned.
    pub warm: bool,
}

/// A seek replays the longest lifetime.
pub type Lifetime = Within<0, 60>;

#[derive(Clone, Copy, Deserialize)]
pub enum ParticleSize {
    Pixels(Within<1, 16>),
    Metres(Positive),
}

impl Emitter {
    pub fn longest_life(&self) -> f64 {
        self.lifetime.0.0.max(self.lifetime.1.0).into()
    }

    /// How many are alive once births and deaths balance.
    pub fn steady_count(&self) -> f64 {
        f64::from(self.rate.0) * f64::from(self.lifetime.0.0 + self.lifetime.1.0) / 2.0
    }
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            rate: Positive(1000.0),
            lifetime: (Within(2.0), Within(2.0)),
            speed: (Within(5.0), Within(5.0)),
            spread: Within(20.0),
            radius: Default::default(),
            gravity: Vector(Vec3::new(0.0, -9.81, 0.0)),
            drag: Within(0.0),
            swirl: Within(0.0),
            turbulence: Within(0.0),
            eddy_size: Positive(1.0),
            colors: (Color::WHITE, Color::WHITE, Color::WHITE),
            intensity: Within(1.0),
            size: ParticleSize::Pixels(Within(1.0)),
            warm: true,
        }
    }
}
