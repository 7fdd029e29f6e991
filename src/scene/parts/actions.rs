//! What an action does, with its names resolved and its prefabs built.

use glam::{Vec2, Vec3};

use super::prefab::Prefab;
use super::workload::Load;
use crate::scene::file::{Name, Trigger};
use crate::settings::Assignment;

pub struct Action {
    pub triggers: Vec<Trigger>,
    pub effect: Effect,
    /// What it adds to the simulation each time.
    pub load: Load,
}

pub enum Effect {
    /// Applies the next of these each time.
    Cycle(Vec<Vec<Assignment>>),
    Spawn(Box<Prefab>),
    Stamp(Box<Prefab>),
    Shoot {
        prefab: Box<Prefab>,
        speed: f32,
        /// As `Camera::ray` takes it.
        aim: Vec2,
    },
    Shake {
        degrees: f32,
        seconds: f32,
    },
    Play {
        clip: Name,
        entity: Option<Name>,
        fade: Option<f32>,
    },
    Select {
        name: Name,
        /// The number of the first that has the name, which is known once all are built.
        entity: Option<u32>,
    },
    Drag {
        over: Vec3,
        seconds: f32,
    },
}

impl Effect {
    /// What it spawns.
    pub fn prefab(&self) -> Option<&Prefab> {
        match self {
            Self::Spawn(prefab) | Self::Stamp(prefab) | Self::Shoot { prefab, .. } => Some(prefab),
            Self::Cycle(_) | Self::Shake { .. } | Self::Play { .. } | Self::Select { .. } | Self::Drag { .. } => None,
        }
    }

    pub fn is_picking(&self) -> bool {
        matches!(self, Self::Select { .. } | Self::Drag { .. })
    }
}
