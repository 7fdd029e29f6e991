//! Deformers, which move an entity's vertices on the GPU. `shaders/lib/deform.glsl` has the formulas.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use serde::Deserialize;

use crate::asset::checked::{Count, Fraction, NotNegative, Positive, Vector, Within};

/// In metres per second squared.
const GRAVITY: f32 = 9.81;

/// Its multiples spread evenly between 0 and 1, however many are taken.
const GOLDEN_RATIO: f32 = 0.618_034;

/// Above 1, more of the waves are long ones. Those are all that shows far away, and a few would make a lattice.
const SPECTRUM_BIAS: f32 = 1.3;

type Speed = Within<0, 100>;
type Seed = Option<Count<0, 255>>;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Deformer {
    Wobble {
        amplitude: NotNegative,
        wavelength: Positive,
        period: Positive,
    },
    Sway {
        offset: Vector,
        length: Positive,
        period: Positive,
        wavelength: Positive,
    },
    Flutter {
        amplitude: NotNegative,
        length: Positive,
        wavelength: Positive,
        speed: Speed,
        seed: Seed,
    },
    Terrain {
        size: Positive,
        height: NotNegative,
        speed: Speed,
        seed: Seed,
        resolution: Option<Count<2, 2048>>,
    },
    Waves {
        /// Of the longest wave. Each of the others is as steep.
        amplitude: NotNegative,
        wavelength: Positive,
        shortest: Option<Positive>,
        count: Option<Count<1, 32>>,
        /// Degrees from +X towards +Z.
        #[serde(default)]
        direction: Within<-360, 360>,
        #[serde(default)]
        spread: Within<0, 180>,
        /// At 1, water moves in circles.
        #[serde(default)]
        steepness: Fraction,
        speed: Option<Speed>,
        #[serde(default)]
        foam: Fraction,
        /// A wave leaves the vertices at this many of its lengths from the world's origin.
        fade: Option<Positive>,
    },
    /// That of the entity's material.
    #[serde(skip)]
    Snippet {
        reach: f32,
    },
}

/// One of the terms of `Waves`.
pub struct Wave {
    pub heading: Vec2,
    pub length: f32,
    pub amplitude: f32,
    pub surge: f32,
    /// In turns: at time 0, and per second.
    pub phase: f32,
    pub frequency: f32,
}

impl Deformer {
    /// The farthest that it moves a vertex along each of the world's axes.
    pub fn reach(&self) -> Vec3 {
        match *self {
            Self::Wobble { amplitude, .. } | Self::Flutter { amplitude, .. } => Vec3::splat(amplitude.0),
            Self::Sway { offset, .. } => offset.0.abs(),
            Self::Snippet { reach } => Vec3::splat(reach),
            Self::Terrain { height, .. } => Vec3::Y * height.0,
            Self::Waves { .. } => self.waves().iter().map(|it| Vec3::new(it.surge, it.amplitude, it.surge)).sum(),
        }
    }

    /// The longest first. They travel as waves on deep water do.
    pub fn waves(&self) -> Vec<Wave> {
        let Self::Waves { amplitude, wavelength, shortest, count, direction, spread, steepness, speed, .. } = *self
        else {
            return Vec::new();
        };
        let count = count.map_or(8, |count| count.0);
        let ratio = shortest.map_or(0.1, |shortest| shortest.0 / wavelength.0).min(1.0);
        let wave = |index: u32| {
            let share = ratio.powf((index as f32 / (count - 1).max(1) as f32).powf(SPECTRUM_BIAS));
            let side = 2.0 * (0.5 + GOLDEN_RATIO * index as f32).fract() - 1.0;
            let (length, amplitude) = (wavelength.0 * share, amplitude.0 * share);
            Wave {
                heading: Vec2::from_angle((direction.0 + spread.0 * side).to_radians()),
                length,
                amplitude,
                surge: amplitude * steepness.0,
                phase: (GOLDEN_RATIO * (index * index) as f32).fract(),
                frequency: speed.map_or(1.0, |speed| speed.0) * (GRAVITY / (TAU * length)).sqrt(),
            }
        };
        (0..count).map(wave).collect()
    }
}
