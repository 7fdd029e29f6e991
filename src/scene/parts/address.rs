//! Names objects in a way that outlasts a restart of the scene, and says what has been done to them.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use crate::asset::Transform;

/// Names an object in the scene file's terms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    /// 0 for what is there from the start. What actions spawn counts up from 1.
    pub arrival: u32,
    /// The prefab's number.
    pub entity: u32,
    /// It counts on through the copies of the entity's parents.
    pub copy: u32,
    pub node: Option<u32>,
}

impl Address {
    /// Of the entity that has the node.
    pub fn whole(self) -> Self {
        Self { node: None, ..self }
    }

    pub fn with_node(self, node: u32) -> Self {
        Self { node: Some(node), ..self }
    }
}

/// How an object differs from what its entity or its model says.
#[derive(Clone, Copy, PartialEq)]
pub struct Adjustment {
    /// Added to an entity's position. For a node it is in the space of the model at rest.
    pub by: Vec3,
    /// These two are about its own axes.
    pub turn: Quat,
    pub stretch: Vec3,
    /// Hides it, or shows what the file hides.
    pub flips_visibility: bool,
}

pub type Adjustments = BTreeMap<Address, Adjustment>;

impl Default for Adjustment {
    fn default() -> Self {
        Self { by: Vec3::ZERO, turn: Quat::IDENTITY, stretch: Vec3::ONE, flips_visibility: false }
    }
}

impl Adjustment {
    pub fn then(self, later: Self) -> Self {
        Self {
            by: self.by + later.by,
            turn: self.turn * later.turn,
            stretch: self.stretch * later.stretch,
            flips_visibility: self.flips_visibility != later.flips_visibility,
        }
    }

    /// What `earlier` has to be followed by to give this.
    pub fn since(self, earlier: Self) -> Self {
        Self {
            by: self.by - earlier.by,
            turn: if self.turn == earlier.turn { Quat::IDENTITY } else { earlier.turn.inverse() * self.turn },
            stretch: self.stretch / earlier.stretch,
            flips_visibility: self.flips_visibility != earlier.flips_visibility,
        }
    }

    pub fn over(self, own: Transform) -> Transform {
        Transform {
            translation: own.translation + self.by,
            rotation: own.rotation * self.turn,
            scale: own.scale * self.stretch,
        }
    }
}
