//! A saved scene plays its timeline again up to its `time`. That has to lead to the present state, and not undo it.

use crate::asset::checked::as_written;
use crate::scene::Scene;
use crate::scene::file::{Edits, Node, Trigger};
use crate::scene::parts::Effect;
use crate::scene::play::UserEdit;

impl Scene {
    /// `None` to leave it as it is, such as where the simulation could not reach the present at once.
    pub(super) fn time_to_save(&self) -> Option<f32> {
        let (world, time) = (&self.world, self.world.time);
        let is_stepped = world.physics.load.needs_steps() || self.description.route.is_some();
        let is_reachable = !is_stepped || time <= world.physics.load.longest_seek();
        (world.has_started() && is_reachable && time != self.description.best_time).then_some(time as f32)
    }

    /// Whether the settings are saved as the actions have left them, in place of the timeline's changes to them.
    pub(super) fn holds_its_settings(&self) -> bool {
        let is_overridden = |key: &str| self.overrides.iter().any(|own| own.key() == key);
        self.director.stopped_at.is_some()
            || self.description.actions.iter().any(|action| {
                matches!(&action.effect, Effect::Cycle(steps) if steps.iter().flatten().any(|it| is_overridden(it.key())))
            })
    }

    /// The same for where things are.
    pub(super) fn holds_its_arrangement(&self) -> bool {
        self.is_handpicked || self.director.stopped_at.is_some()
    }

    pub(super) fn save_timeline(&self, root: &Node, edits: &mut Edits) {
        let nodes = root.field("actions").into_iter().flat_map(|actions| &actions.items);
        for (index, (action, node)) in self.description.actions.iter().zip(nodes).enumerate() {
            let Some(list) = node.field("on") else { continue };
            let is_held = match &action.effect {
                Effect::Cycle(_) => self.holds_its_settings(),
                effect => effect.is_picking() && self.holds_its_arrangement(),
            };
            let kept = action.triggers.iter().zip(&list.items).filter_map(|(trigger, node)| match trigger {
                Trigger::Time { .. } if is_held => None,
                _ => self.cut_short(trigger, node),
            });
            let played = self.director.user_edits.iter().filter_map(|edit| match *edit {
                UserEdit::Played { action, time } if action == index => Some(format!("Time(at: {})", time as f32)),
                _ => None,
            });
            let triggers: Vec<_> = kept.chain(played).collect();
            if !triggers.iter().eq(list.items.iter().map(Node::source)) {
                edits.replace(list, format!("[{}]", triggers.join(", ")));
            }
        }
    }

    /// Its text, such that it fires only as often as it did before the user took over.
    fn cut_short(&self, trigger: &Trigger, node: &Node) -> Option<String> {
        let mut edits = Edits::default();
        if let (Trigger::Time { at, every, until }, Some(stop)) = (trigger, self.director.stopped_at) {
            if as_written(at.0) > stop {
                return None;
            }
            if every.is_some() && until.is_none_or(|until| as_written(until.0) > stop) {
                edits.set(&Node::parse(node.source()), [("until", (stop as f32).to_string())]);
            }
        }
        Some(edits.apply(node.source()))
    }
}
