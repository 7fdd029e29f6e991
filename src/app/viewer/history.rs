//! Undo and redo, and whether there is work that has not been saved.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::Viewer;
use crate::app::console::Command;
use crate::scene::{Scene, Work};
use crate::settings::Assignment;

const MOST_STEPS: usize = 256;

struct State {
    work: Work,
    settings: Vec<Assignment>,
}

pub struct History {
    earlier: VecDeque<State>,
    /// As of the last whole step. A drag is one step, when it ends.
    present: State,
    undone: Vec<State>,
    pub saved_work: u64,
    pub saved_to: Option<PathBuf>,
}

impl History {
    pub fn starting_with(scene: &Scene, settings: &[Assignment]) -> Self {
        let present = State { work: scene.work(), settings: settings.into() };
        Self { earlier: VecDeque::new(), present, undone: Vec::new(), saved_work: 0, saved_to: None }
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }
}

impl Viewer {
    /// Settings and the camera are ways of looking, and do not count.
    pub fn has_unsaved_edits(&self) -> bool {
        self.scene.work_id() != self.history.saved_work
    }

    /// Whether a command that leaves the scene has to wait for an answer. It then does.
    pub(super) fn must_ask(&mut self, command: impl FnOnce() -> Command) -> bool {
        self.pending = self.has_unsaved_edits().then(command);
        if self.pending.is_some() {
            tracing::info!("there are unsaved edits; `save` or `discard` them");
        }
        self.pending.is_some()
    }

    /// The edits are saved, or given up.
    pub(super) fn go_ahead(&mut self) {
        self.history.saved_work = self.scene.work_id();
        self.pending.take().into_iter().for_each(|command| self.commands.push_front(command));
    }

    pub(super) fn end_step(&mut self) {
        let History { earlier, present, undone, .. } = &mut self.history;
        if (present.work.id, &present.settings) != (self.scene.work_id(), &self.request.settings) {
            self.scene.let_go();
            let state = State { work: self.scene.work(), settings: self.request.settings.clone() };
            earlier.push_back(std::mem::replace(present, state));
            earlier.drain(..earlier.len().saturating_sub(MOST_STEPS));
            undone.clear();
        }
    }

    pub(super) fn undo(&mut self) {
        self.end_step();
        let History { earlier, present, undone, .. } = &mut self.history;
        undone.extend(earlier.pop_back().map(|state| std::mem::replace(present, state)));
        self.return_to_present();
    }

    pub(super) fn redo(&mut self) {
        self.end_step();
        let History { earlier, present, undone, .. } = &mut self.history;
        earlier.extend(undone.pop().map(|state| std::mem::replace(present, state)));
        self.return_to_present();
    }

    fn return_to_present(&mut self) {
        self.fallback_settings.get_or_insert_with(|| self.request.settings.clone());
        self.request.settings.clone_from(&self.history.present.settings);
        self.request.override_settings(&mut self.scene);
        self.scene.restore(&self.history.present.work);
        self.scene.let_go();
    }
}
