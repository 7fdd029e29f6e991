//! What only tests ask of a light.

use glam::DVec3;

use super::Lamp;
use super::reference::lamp::{CANDELA, LUX};

impl Lamp {
    /// At a point of a level surface that nothing shadows.
    pub fn lux_on_floor(self, point: DVec3) -> Option<f64> {
        let (direction, distance) = self.seen_from(point)?;
        Some(direction.y * if matches!(self, Self::Sun(_)) { LUX } else { CANDELA / distance.powi(2) })
    }
}
