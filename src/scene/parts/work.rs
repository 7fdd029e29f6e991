//! All that the user has done to a scene, in a form that can be put back.

use std::collections::{BTreeMap, BTreeSet};

use super::address::{Address, Adjustments};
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

impl Work {
    /// What is left to do in a file that `saved` was written into. `renumbered` gives the numbers there of the entities
    /// that `saved` added, and `unused` is past all of that file's.
    pub fn since(&self, saved: &Self, renumbered: &BTreeMap<u32, u32>, unused: u32) -> Self {
        let later = self.added.keys().filter(|number| !saved.added.contains_key(number));
        let numbers = BTreeMap::from_iter(later.copied().zip(unused..).chain(renumbered.clone()));
        let number = |entity: u32| numbers.get(&entity).copied().unwrap_or(entity);
        let gone = saved.added.keys().filter(|number| !self.added.contains_key(number));
        let step = |&address: &Address| {
            let [now, then] = [self, saved].map(|work| work.adjustments.get(&address).copied().unwrap_or_default());
            (now != then).then(|| (Address { entity: number(address.entity), ..address }, now.since(then)))
        };
        let added = self.added.iter().filter(|(entity, _)| !saved.added.contains_key(entity));
        Self {
            id: self.id,
            added: added.map(|(&entity, text)| (number(entity), text.clone())).collect(),
            removed_lights: self
                .removed_lights
                .difference(&saved.removed_lights)
                .chain(gone)
                .map(|&it| number(it))
                .collect(),
            edits: self.edits.clone(),
            adjustments: self.adjustments.keys().chain(saved.adjustments.keys()).filter_map(step).collect(),
        }
    }
}
