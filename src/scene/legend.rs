//! Says what a scene's keys and clicks do, from its actions.

use std::collections::BTreeSet;

use super::Scene;
use super::description::Origin;
use super::file::Trigger;
use super::parts::{Action, Effect};
use crate::settings::Assignment;

pub struct Control {
    /// `None` is a click.
    pub key: Option<String>,
    pub meaning: String,
}

impl Scene {
    pub(crate) fn controls(&self) -> Vec<Control> {
        let mut controls = Vec::new();
        for Action { triggers, effect, .. } in &self.description.actions {
            let keys = triggers.iter().filter_map(|trigger| match trigger {
                Trigger::Key(key) => Some(Some(key.0.clone())),
                Trigger::Click => Some(None),
                _ => None,
            });
            controls.extend(keys.map(|key| Control { key, meaning: meaning(effect) }));
        }
        controls
    }

    pub(crate) fn settings_on_key(&self, name: &str) -> Vec<String> {
        let is_meant = |trigger: &Trigger| matches!(trigger, Trigger::Key(key) if key.0.eq_ignore_ascii_case(name));
        let actions = self.description.actions.iter().filter(|action| action.triggers.iter().any(is_meant));
        actions.flat_map(|action| assignments(&action.effect)).map(|it| it.key().into()).collect()
    }

    /// Warns of each setting that does nothing, for lack of another that neither an action nor the user has changed.
    pub(crate) fn warn_of_idle_settings(&self) {
        let steps = || self.description.actions.iter().flat_map(|action| assignments(&action.effect));
        let (changed_by_actions, mut idle) = (Vec::from_iter(steps().map(Assignment::key)), BTreeSet::new());
        let is_overridden = |key: &str| self.overrides.iter().any(|own| own.key() == key);
        let is_written = matches!(self.description.origin, Origin::Text { .. } | Origin::Archive);
        let written = self.description.settings.iter().filter(|it| is_written && !is_overridden(it.key()));
        for (assignment, is_users) in self.overrides.iter().map(|it| (it, true)).chain(written.map(|it| (it, false))) {
            self.check_assignment(assignment).unwrap_or_else(|error| tracing::warn!("{error}"));
            if let Some((key, need)) = assignment.unmet_need(&self.settings)
                && if is_users {
                    !self.settings_acted_on().contains(&key)
                } else {
                    !is_overridden(key) && !changed_by_actions.contains(&key)
                }
            {
                idle.insert((assignment.key(), need));
            }
        }
        for assignment in steps().filter(|_| is_written) {
            let mut settings = self.settings.clone();
            assignment.apply(&mut settings);
            let unmet = assignment.unmet_need(&settings);
            let lasting = unmet.filter(|(key, _)| !is_overridden(key) && !changed_by_actions.contains(key));
            idle.extend(lasting.map(|(_, need)| (assignment.key(), need)));
        }
        idle.iter().for_each(|(key, need)| tracing::warn!("`{key}` does nothing without `{need}`"));
    }

    /// The settings that may not be as a new run would have them at this time: the user's input changes some, and
    /// stops the timeline that changes others.
    pub(crate) fn settings_acted_on(&self) -> Vec<&str> {
        let is_timed = |action: &&Action| action.triggers.iter().any(|trigger| matches!(trigger, Trigger::Time { .. }));
        let timed = self.description.actions.iter().filter(is_timed).flat_map(|action| assignments(&action.effect));
        let changed = self.director.assignments.iter().filter(|it| !self.description.settings.contains(it));
        timed.chain(changed).map(Assignment::key).collect()
    }
}

fn assignments(effect: &Effect) -> impl Iterator<Item = &Assignment> {
    let steps = if let Effect::Cycle(steps) = effect { steps.as_slice() } else { &[] };
    steps.iter().flatten()
}

fn meaning(effect: &Effect) -> String {
    match effect {
        Effect::Cycle(_) => {
            let mut keys = Vec::new();
            for key in assignments(effect).map(Assignment::key) {
                keys.extend((!keys.contains(&key)).then_some(key));
            }
            let values: Vec<_> = assignments(effect).map(Assignment::value).collect();
            match keys[..] {
                [key] => format!("{key}: {}", values.join(", ")),
                _ => format!("Changes {}", keys.join(", ")),
            }
        }
        Effect::Spawn(_) => "Adds to the scene".into(),
        Effect::Stamp(_) => "Leaves something on a surface".into(),
        Effect::Shoot { .. } => "Shoots".into(),
        Effect::Shake { .. } => "Shakes the view".into(),
        Effect::Play { clip, .. } => format!("Plays {}", clip.text),
        Effect::Select { name, .. } => format!("Selects {}", name.text),
        Effect::Drag { .. } => "Moves the selection".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_clicks_are_listed_and_the_timeline_is_not() {
        let file = tempfile::NamedTempFile::with_suffix(".ron").unwrap();
        let text = r#"Scene(version: 1, actions: [
            (on: [Key("v"), Time(at: 1)], do: Cycle([{"view": "depth"}, {"view": "final"}])),
            (on: [Key("Space")], do: Cycle([{"aa": "off", "hdr": false}, {"aa": "fxaa"}])),
            (on: [Click], do: Shake(degrees: 1, seconds: 1)),
            (on: [Time(at: 2)], do: Set({"sun": true})),
        ])"#;
        std::fs::write(&file, text).unwrap();
        let controls = Scene::open(&file).unwrap().controls();
        let listed: Vec<_> = controls.iter().map(|it| (it.key.as_deref(), it.meaning.as_str())).collect();
        let expected =
            [(Some("V"), "view: depth, final"), (Some("Space"), "Changes aa, hdr"), (None, "Shakes the view")];
        assert_eq!(listed, expected);
    }
}
