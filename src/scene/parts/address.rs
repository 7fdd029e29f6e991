//! Names objects in a way that outlasts a restart of the scene.

use std::collections::BTreeMap;

use glam::Vec3;

/// Names an object in the scene file's terms.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    /// 0 for what is there from the start. What actions spawn counts up from 1.
    pub arrival: u32,
    /// The prefab's number.
    pub entity: u32,
    /// It counts on through the copies of the entity's parents.
    pub copy: u32,
    pub node: Option<u32>,
}

/// How far objects have been dragged, each in its own frame.
pub type Offsets = BTreeMap<Address, Vec3>;
