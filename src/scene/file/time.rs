//! Moments and periods.

use serde::Deserialize;

use crate::asset::checked::Within;

/// Scene time is limited to a day, which bounds the work that a seek can take.
pub const LAST_SECOND: i32 = 86_400;

pub type Seconds = Within<0, LAST_SECOND>;

/// Bounds the events that one seek replays.
const SHORTEST_PERIOD: f32 = 0.05;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "Seconds")]
pub struct Period(pub f32);

impl TryFrom<Seconds> for Period {
    type Error = String;

    fn try_from(seconds: Seconds) -> Result<Self, String> {
        let long_enough = seconds.0 >= SHORTEST_PERIOD;
        long_enough
            .then_some(Self(seconds.0))
            .ok_or_else(|| format!("`{}` is under {SHORTEST_PERIOD} seconds", seconds.0))
    }
}
