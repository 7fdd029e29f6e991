//! Puts the user's work back: for undo, and after a reload.

use std::collections::BTreeSet;

use super::Scene;
use super::description::Origin;
use super::parts::{Prefab, Work};

impl Scene {
    pub(crate) fn work(&self) -> Work {
        Work { adjustments: self.description.adjustments.clone(), ..self.work.clone() }
    }

    pub(crate) fn work_id(&self) -> u64 {
        self.work.id
    }

    /// What no longer applies is left out, with a warning.
    pub(crate) fn restore(&mut self, wanted: &Work) {
        let had_others = (&self.work.added, &self.work.removed_lights) != (&wanted.added, &wanted.removed_lights);
        if had_others {
            self.restore_entities(wanted);
        }
        for address in
            BTreeSet::from_iter(self.description.adjustments.keys().chain(wanted.adjustments.keys()).copied())
        {
            self.take_over_picking();
            self.adjust(address, wanted.adjustments.get(&address).copied().unwrap_or_default());
        }
        if had_others || self.work.edits != wanted.edits {
            self.replace_edits(&wanted.edits);
        }
        self.work.id = wanted.id;
    }

    /// Keeps what the user has done to an earlier load of the same scene. Returns false if the objects are other ones
    /// now, so that only its edits of materials and lights could be kept.
    pub(crate) fn take_over_from(&mut self, earlier: &Self, aspect: f32) -> bool {
        self.camera = earlier.camera.map(|_| earlier.unturned_camera(aspect));
        self.overrides.clone_from(&earlier.overrides);
        if self.work.id == earlier.work.id {
            return true;
        }
        let has_same_objects = !earlier.is_saved_over_own_file && self.entity_names() == earlier.entity_names();
        let only_edits = Work { id: earlier.work.id, edits: earlier.work.edits.clone(), ..Work::default() };
        self.restore(&if has_same_objects { earlier.work() } else { only_edits });
        let Work { added, removed_lights, adjustments, .. } = earlier.work();
        let was_arranged = !(added.is_empty() && removed_lights.is_empty() && adjustments.is_empty());
        if has_same_objects && earlier.is_handpicked {
            self.select(earlier.selected());
            self.isolate(earlier.isolated());
        } else if was_arranged && !earlier.is_saved_over_own_file {
            tracing::warn!(
                "the file has other entities now, so what was moved, hidden, added or removed is as it says"
            );
        }
        has_same_objects
    }

    /// The next load of its file will have the work in it.
    pub(crate) fn note_saved_over_own_file(&mut self) {
        self.is_saved_over_own_file = matches!(self.description.origin, Origin::Text { .. });
    }

    fn entity_names(&self) -> Vec<(u32, Option<&str>)> {
        let own = self.description.prefabs.iter().filter(|prefab| !self.work.added.contains_key(&prefab.number));
        own.flat_map(Prefab::family).map(|prefab| (prefab.number, prefab.name.as_deref())).collect()
    }

    fn restore_entities(&mut self, wanted: &Work) {
        self.take_over_picking();
        self.must_restart = true;
        let Self { description, work, removed_lamps, .. } = self;
        let is_unwanted = |number: &u32| work.added.get(number).is_some_and(|it| wanted.added.get(number) != Some(it));
        description.prefabs.retain(|prefab| !is_unwanted(&prefab.number));
        work.added.retain(|number, text| wanted.added.get(number) == Some(text));
        for &number in work.removed_lights.symmetric_difference(&wanted.removed_lights) {
            if let Some(prefab) = numbered_mut(&mut description.prefabs, number) {
                std::mem::swap(&mut prefab.lamp, removed_lamps.entry(number).or_default());
            }
        }
        work.removed_lights.clone_from(&wanted.removed_lights);
        for (&number, text) in &wanted.added {
            if !self.work.added.contains_key(&number) {
                let next = std::mem::replace(&mut self.description.stock.next_number, number);
                if let Err(error) = self.add_entity(text) {
                    tracing::warn!("an added entity no longer applies: {error}");
                }
                self.description.stock.next_number = self.description.stock.next_number.max(next);
            }
        }
    }
}

fn numbered_mut(prefabs: &mut [Prefab], number: u32) -> Option<&mut Prefab> {
    let count = prefabs.partition_point(|it| it.number <= number);
    let last = prefabs[..count].last_mut()?;
    if last.number == number { Some(last) } else { numbered_mut(&mut last.children, number) }
}
