//! Undo and redo, and the question before unsaved edits would be lost.

use super::Viewer;
use super::history::{History, State};
use crate::app::console::Command;

impl Viewer {
    /// Settings and the camera are ways of looking, and do not count.
    pub fn has_unsaved_edits(&self) -> bool {
        self.scene.work_id() != self.history.saved_work
    }

    /// Whether a command that leaves the scene has to wait for an answer. It then does.
    pub(super) fn must_ask(&mut self, command: impl FnOnce() -> Command) -> bool {
        let is_answered = std::mem::take(&mut self.is_discarding);
        self.pending = (self.has_unsaved_edits() && !is_answered).then(command);
        if self.pending.is_some() {
            tracing::info!("there are unsaved edits; `save` or `discard` them");
        }
        self.pending.is_some()
    }

    /// The edits are saved, or given up.
    pub(super) fn go_ahead(&mut self) {
        self.is_discarding = self.pending.is_some();
        self.pending.take().into_iter().for_each(|command| self.commands.push_front(command));
    }

    pub(super) fn end_step(&mut self) {
        let State { work, settings } = &self.history.present;
        if (work.id, settings) != (self.scene.work_id(), &self.request.settings) {
            self.scene.let_go();
            self.history.push(State { work: self.scene.work(), settings: self.request.settings.clone() });
        }
    }

    /// `step` is undo or redo.
    pub(super) fn walk_history(&mut self, step: fn(&mut History)) {
        self.end_step();
        step(&mut self.history);
        self.fallback_settings.get_or_insert_with(|| self.request.settings.clone());
        self.request.settings.clone_from(&self.history.present.settings);
        self.request.override_settings(&mut self.scene);
        self.scene.restore(&self.history.present.work);
        self.scene.let_go();
    }
}
