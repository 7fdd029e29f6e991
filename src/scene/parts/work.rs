//! All that the user has done to a scene, in a form that can be put back.

use std::collections::{BTreeMap, BTreeSet};

use super::address::Adjustments;
use super::edit::Edit;

#[derive(Clone, Default)]
pub struct Work {
    /// It changes with each thing that is done, and is 0 before the first.
    pub id: u64,
    /// The texts of entities, by their numbers.
    pub added: BTreeMap<u32, String>,
    /// The numbers of the scene file's entities that have lost theirs.
    pub removed_lights: BTreeSet<u32>,
    pub edits: Vec<Edit>,
    /// Only in a copy that `Scene::work` has made. The scene's own are in its description.
    pub adjustments: Adjustments,
}
