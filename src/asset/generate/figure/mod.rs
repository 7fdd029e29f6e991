//! Animated models.

mod morph;
mod robot;
#[cfg(test)]
mod tests;

use serde::Deserialize;

use super::defaults::srgb;
use crate::asset::Model;
use crate::asset::checked::Color;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Figure {
    /// A skinned clockwork robot that stands on y = 0 and faces +Z, with the clips "idle", "walk" and "run".
    Robot {
        /// Of its body, boots and ears.
        #[serde(default = "srgb::<0xe2672c>")]
        color: Color,
    },
    /// A cube with morph targets for a sphere and a pyramid, and the clips "cycle", "cube", "sphere" and "pyramid".
    Morph,
}

impl Figure {
    /// Of a plain shape that takes as much memory.
    pub fn rough_vertex_count(&self) -> u64 {
        match self {
            Self::Robot { .. } => 16_000,
            Self::Morph => 8000,
        }
    }

    pub fn model(&self) -> Model {
        match self {
            Self::Robot { color } => robot::model(color.0),
            Self::Morph => morph::model(),
        }
    }
}
