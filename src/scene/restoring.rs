//! Puts the user's work back: for undo, and after a reload.

use std::collections::BTreeSet;

use super::Scene;

use super::parts::{Address, Adjustments, Prefab, Work};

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
            let adjustment = wanted.adjustments.get(&address).or(self.left_by_timeline.get(&address));
            self.adjust(address, adjustment.copied().unwrap_or_default());
        }
        if had_others || self.work.edits != wanted.edits {
            self.replace_edits(&wanted.edits);
        }
        self.work.id = wanted.id;
    }

    /// Keeps what the user has done to an earlier load of the same scene. Returns whether its objects have the same
    /// addresses and start from the same places, so that the earlier one's `Work` holds for this one.
    pub(crate) fn take_over_from(&mut self, earlier: &Self, aspect: f32) -> bool {
        self.camera = earlier.camera.map(|_| earlier.unturned_camera(aspect));
        self.overrides.clone_from(&earlier.overrides);
        let (names, earlier_names, mut work) = (self.entity_names(), earlier.entity_names(), earlier.work());
        let mut is_alike = names == earlier_names && earlier.saved_over_own_file.is_none();
        match &earlier.saved_over_own_file {
            Some(saved) if names.starts_with(&earlier_names) => {
                let appended =
                    self.description.prefabs.iter().map(|it| it.number).filter(|&it| it >= earlier_names.len() as u32);
                let renumbered = saved.added.keys().copied().zip(appended).collect();
                work = work.since(saved, &renumbered, self.description.stock.next_number);
            }
            _ if is_alike => {}
            saved => {
                let has_arranged =
                    !(work.added.is_empty() && work.removed_lights.is_empty() && work.adjustments.is_empty());
                if has_arranged && saved.as_ref().map_or(0, |saved| saved.id) != work.id {
                    tracing::warn!("the file has other entities now, so unsaved moves, hidings and lights are dropped");
                }
                work = Work { id: work.id, edits: work.edits, ..Work::default() };
            }
        }
        is_alike &= self.follow_node_names(earlier, &mut work);
        if self.work.id != work.id || earlier.saved_over_own_file.is_some() {
            self.restore(&work);
        }
        if is_alike
            && (self.selected(), self.isolated()) != (earlier.selected(), earlier.isolated())
            && earlier.is_handpicked
        {
            self.select(earlier.selected());
            self.isolate(earlier.isolated());
        }
        is_alike
    }

    /// The next load of its file will have the work so far in it.
    pub(crate) fn note_saved_over_own_file(&mut self) {
        self.saved_over_own_file = Some(self.work());
    }

    /// A model that has been exported again may have its nodes in another order. Returns whether none has to move.
    fn follow_node_names(&self, earlier: &Self, work: &mut Work) -> bool {
        let follow = |address: Address| {
            let [now, then] = [self, earlier]
                .map(|scene| Some(&scene.description.prefab(address.entity)?.body.as_ref()?.model.nodes));
            let (Some(node), Some(now), Some(then)) = (address.node, now, then) else { return Some(address) };
            let name = &then.get(node as usize)?.name;
            let is_there = now.get(node as usize).is_some_and(|it| it.name == *name);
            let found = if is_there { Some(node as usize) } else { now.iter().position(|it| it.name == *name) };
            if found.is_none() {
                tracing::warn!("the node `{name}` is gone, and with it what was done to it");
            }
            found.map(|node| address.with_node(node as u32))
        };
        let followed =
            Adjustments::from_iter(work.adjustments.iter().filter_map(|(&address, &it)| Some((follow(address)?, it))));
        std::mem::replace(&mut work.adjustments, followed) == work.adjustments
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

#[cfg(test)]
mod tests;
