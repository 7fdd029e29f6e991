//! An emitter of particles in a scene file.

use glam::Vec3;
use serde::{Deserialize, Deserializer, de};

use super::time::Period;
use crate::asset::checked::{Count, Fraction, NotNegative, Positive, Radiance, Vector, Within};

/// The widest splat, in pixels. Its light all lands on one.
pub const WIDEST_SPLAT: f32 = 2.0;

#[derive(Clone, Deserialize)]
#[serde(remote = "Self", default, deny_unknown_fields)]
pub struct Emitter {
    /// Births per second.
    pub rate: Positive,
    /// Takes the place of `rate`.
    pub bursts: Option<Bursts>,
    pub lifetime: (Lifetime, Lifetime),
    pub speed: (NotNegative, NotNegative),
    /// The half-angle of the cone about +Y in which particles leave.
    pub spread: Within<0, 180>,
    pub shape: EmitterShape,
    /// A ring's or a sphere's inner and outer radius.
    pub radius: (NotNegative, NotNegative),
    pub gravity: Vector,
    /// How fast, per second, a particle takes on the air's velocity.
    pub drag: Within<0, 60>,
    /// The air's turns per second about the emitter's Y axis.
    pub swirl: Within<-100, 100>,
    /// The speeds of the air's regular eddies and of its curl noise, and their size.
    pub turbulence: NotNegative,
    pub curl: NotNegative,
    pub eddy_size: Positive,
    /// Radiance, or albedo if it is lit. Triples are for birth, mid-life and death.
    pub colors: (Radiance, Radiance, Radiance),
    pub opacity: (Fraction, Fraction, Fraction),
    pub intensity: NotNegative,
    pub size: ParticleSize,
    pub growth: (Growth, Growth, Growth),
    pub draw: ParticleForm,
    pub blend: ParticleBlend,
    /// The distance from a surface behind it over which it fades.
    pub soft: NotNegative,
    pub lit: bool,
    pub rain: Option<Rain>,
    /// Has been running for ever, instead of starting when it is spawned.
    pub warm: bool,
}

/// A seek replays the longest lifetime.
pub type Lifetime = Within<0, 60>;

type Growth = Within<0, 100>;

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bursts {
    pub count: Count<1, 50_000_000>,
    /// Without it there is one burst, at the start.
    pub every: Option<Period>,
}

/// Where particles are born.
#[derive(Clone, Copy, Deserialize)]
pub enum EmitterShape {
    Ring,
    Sphere,
    Box(NotNegative, NotNegative, NotNegative),
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum ParticleForm {
    Points,
    /// Round points.
    Sprites,
    Billboards,
    /// As long as the way that it goes in so many seconds.
    Streaks(Within<0, 10>),
    /// Billboards that move through a 3D texture as they age.
    Slices,
    /// Single pixels, which a compute shader adds up.
    Splats,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum ParticleBlend {
    Add,
    /// From back to front.
    Alpha,
}

/// Particles that fall straight, all around the camera, until they meet a surface.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rain {
    pub radius: Within<1, 1000>,
    pub velocity: Vector,
    /// A splash's width.
    #[serde(default)]
    pub splash: Within<0, 10>,
}

#[derive(Clone, Copy, Deserialize)]
pub enum ParticleSize {
    Pixels(Within<1, 16>),
    Metres(Positive),
}

impl<'de> Deserialize<'de> for Emitter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let emitter = Self::deserialize(deserializer)?;
        emitter.clash().map_or(Ok(emitter), |cause| Err(de::Error::custom(cause)))
    }
}

impl Emitter {
    pub fn longest_life(&self) -> f64 {
        self.lifetime.0.0.max(self.lifetime.1.0).into()
    }

    pub fn is_one_shot(&self) -> bool {
        self.bursts.is_some_and(|bursts| bursts.every.is_none())
    }

    /// How many are alive once births and deaths balance.
    pub fn steady_count(&self) -> f64 {
        let mean_life = f64::from(self.lifetime.0.0 + self.lifetime.1.0) / 2.0;
        match self.bursts {
            None => f64::from(self.rate.0) * mean_life,
            Some(Bursts { count, every }) => {
                f64::from(count.0) * every.map_or(1.0, |every| mean_life / f64::from(every.0))
            }
        }
    }

    fn clash(&self) -> Option<&'static str> {
        let is_plain = self.blend == ParticleBlend::Add && !self.lit && self.soft.0 == 0.0 && self.rain.is_none();
        let is_wide = matches!(self.size, ParticleSize::Pixels(pixels) if pixels.0 > WIDEST_SPLAT);
        match self.rain {
            _ if self.draw == ParticleForm::Splats && !is_plain => {
                Some("`Splats` cannot be `Alpha`, `lit`, `soft` or `rain`")
            }
            _ if self.draw == ParticleForm::Splats && is_wide => Some("the `size` of `Splats` is at most 2 pixels"),
            Some(rain) if rain.velocity.0.length() < 0.01 => Some("the `velocity` of `rain` is under 0.01"),
            Some(_) if matches!(self.draw, ParticleForm::Points | ParticleForm::Sprites) => {
                Some("`rain` has to `draw` `Streaks`, `Billboards` or `Slices`")
            }
            _ => None,
        }
    }
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            rate: Positive(1000.0),
            bursts: None,
            lifetime: (Within(2.0), Within(2.0)),
            speed: (Within(5.0), Within(5.0)),
            spread: Within(20.0),
            shape: EmitterShape::Ring,
            radius: Default::default(),
            gravity: Vector(Vec3::new(0.0, -9.81, 0.0)),
            drag: Within(0.0),
            swirl: Within(0.0),
            turbulence: Within(0.0),
            curl: Within(0.0),
            eddy_size: Positive(1.0),
            colors: (Radiance::WHITE, Radiance::WHITE, Radiance::WHITE),
            opacity: (Within(1.0), Within(1.0), Within(1.0)),
            intensity: Within(1.0),
            size: ParticleSize::Pixels(Within(1.0)),
            growth: (Within(1.0), Within(1.0), Within(1.0)),
            draw: ParticleForm::Points,
            blend: ParticleBlend::Add,
            soft: Within(0.0),
            lit: false,
            rain: None,
            warm: true,
        }
    }
}
