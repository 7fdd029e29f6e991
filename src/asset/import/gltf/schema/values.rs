//! Whole numbers, references and finite floats.

use std::fmt;

use serde::Deserialize;

use crate::asset::import::cause::Result;

/// An index, count or offset. It fits 32 bits, so sums and products of a few cannot overflow. glTF lets it be written
/// as `3.0` or `3e2`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "f64")]
pub struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(value: f64) -> Result<Self> {
        let exact = f64::from(value as u32) == value;
        exact.then_some(Self(value as usize)).ok_or_else(|| format!("`{value}` is no whole number below 2^32"))
    }
}

impl fmt::Display for Whole {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Follows a reference into one of the document's arrays.
pub fn find<'a, T>(items: &'a [T], kind: &str, index: Whole) -> Result<&'a T> {
    items.get(index.0).ok_or_else(|| format!("{kind} `{index}` does not exist; there are {}", items.len()))
}

/// JSON has no NaN, but a number can be too large for an `f32`.
pub fn finite<T: AsRef<[f32]>>(property: &str, numbers: T) -> Result<T> {
    if numbers.as_ref().iter().all(|number| number.is_finite()) {
        return Ok(numbers);
    }
    Err(format!("{property} `{:?}` is not finite", numbers.as_ref()))
}
