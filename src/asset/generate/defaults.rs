//! Serde takes a default only as the name of a function. These carry the value in their name.

use crate::asset::checked::{Color, Count, Within};

pub fn count<const VALUE: u32, const MIN: u32, const MAX: u32>() -> Count<MIN, MAX> {
    const { assert!(MIN <= VALUE && VALUE <= MAX) };
    Count(VALUE)
}

pub fn number<const VALUE: i32, const MIN: i32, const MAX: i32>() -> Within<MIN, MAX> {
    const { assert!(MIN <= VALUE && VALUE <= MAX) };
    Within(VALUE as f32)
}

pub fn srgb<const HEX: u32>() -> Color {
    Color::from_srgb(HEX)
}
