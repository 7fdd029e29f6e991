//! Values that check themselves as they are parsed, so that a refusal carries its line and column.

use glam::Vec3;
use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};

/// No number in a scene file is larger than this, which keeps products of several of them finite.
const LARGEST: i32 = 10_000_000;

/// Whole numbers below this are as likely meant for a white that is too bright as for bytes.
const DARKEST_BYTES: f32 = 16.0;

/// A number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "f32")]
pub struct Within<const MIN: i32, const MAX: i32>(pub f32);

pub type Number = Within<{ -LARGEST }, LARGEST>;
pub type NotNegative = Within<0, LARGEST>;
pub type Fraction = Within<0, 1>;

impl<const MIN: i32, const MAX: i32> TryFrom<f32> for Within<MIN, MAX> {
    type Error = String;

    fn try_from(value: f32) -> Result<Self, String> {
        let inside = (MIN as f32..=MAX as f32).contains(&value);
        inside.then_some(Self(value)).ok_or_else(|| format!("`{value}` is outside the range {MIN} to {MAX}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f32")]
pub struct Positive(pub f32);

impl TryFrom<f32> for Positive {
    type Error = String;

    fn try_from(value: f32) -> Result<Self, String> {
        let inside = (1e-6..=LARGEST as f32).contains(&value);
        inside.then_some(Self(value)).ok_or_else(|| format!("`{value}` is outside the range 0.000001 to {LARGEST}"))
    }
}

/// The number as it was written: 0.1, and not the 0.100000001 that is nearest in 32 bits.
pub fn as_written(number: f32) -> f64 {
    number.to_string().parse().expect("a number")
}

/// A whole number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "i64")]
pub struct Count<const MIN: u32, const MAX: u32>(pub u32);

impl<const MIN: u32, const MAX: u32> TryFrom<i64> for Count<MIN, MAX> {
    type Error = String;

    fn try_from(value: i64) -> Result<Self, String> {
        let inside = (MIN.into()..=MAX.into()).contains(&value);
        inside.then_some(Self(value as u32)).ok_or_else(|| format!("`{value}` is outside the range {MIN} to {MAX}"))
    }
}

/// `(x, y, z)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "(Number, Number, Number)")]
pub struct Vector(pub Vec3);

impl From<(Number, Number, Number)> for Vector {
    fn from((x, y, z): (Number, Number, Number)) -> Self {
        Self(Vec3::new(x.0, y.0, z.0))
    }
}

/// Light as linear RGB, written as linear `(r, g, b)` or as sRGB `"#rrggbb"`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Radiance(pub Vec3);

impl Radiance {
    pub const WHITE: Self = Self(Vec3::ONE);
}

/// A share of light, written as `Radiance` is. Since it cannot be far above 1, `(200, 30, 30)` can only be sRGB.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub Vec3);

impl Color {
    pub const WHITE: Self = Self(Vec3::ONE);
    pub const BLACK: Self = Self(Vec3::ZERO);

    /// From `#rrggbb`.
    pub fn from_hex(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'))?;
        u32::from_str_radix(digits, 16).ok().map(Self::from_srgb)
    }

    /// From `0xrrggbb`.
    pub fn from_srgb(hex: u32) -> Self {
        let [_, channels @ ..] = hex.to_be_bytes();
        Self(Vec3::from(channels.map(|byte| srgb_to_linear(f32::from(byte) / 255.0))))
    }
}

pub fn linear_to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

pub fn srgb_to_linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Radiance(written) = Radiance::deserialize(deserializer)?;
        let brightest = written.max_element();
        if written == written.round() && (DARKEST_BYTES..=255.0).contains(&brightest) {
            return Ok(Self((written / 255.0).map(srgb_to_linear)));
        }
        if brightest > 2.0 {
            tracing::warn!("the colour {written} is far above 1; give (r, g, b) from 0 to 1, or \"#rrggbb\"");
        }
        Ok(Self(written))
    }
}

impl<'de> Deserialize<'de> for Radiance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ColorVisitor).map(|Color(color)| Self(color))
    }
}

struct ColorVisitor;

impl<'de> Visitor<'de> for ColorVisitor {
    type Value = Color;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a colour: \"#rrggbb\" or (r, g, b)")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Color, E> {
        Color::from_hex(text).ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, channels: A) -> Result<Color, A::Error> {
        let channels = <[NotNegative; 3]>::deserialize(de::value::SeqAccessDeserializer::new(channels))?;
        Ok(Color(Vec3::from(channels.map(|channel| channel.0))))
    }
}
