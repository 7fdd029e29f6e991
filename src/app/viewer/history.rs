//! The steps that undo and redo walk through.

use std::collections::VecDeque;
use std::path::PathBuf;

use crate::scene::{Scene, Work};
use crate::settings::Assignment;

const MOST_STEPS: usize = 256;

#[derive(Clone)]
pub struct State {
    pub work: Work,
    pub settings: Vec<Assignment>,
}

#[derive(Clone)]
pub struct History {
    earlier: VecDeque<State>,
    /// As of the last whole step. A drag is one step, when it ends.
    pub present: State,
    undone: Vec<State>,
    pub saved_work: u64,
    pub saved_to: Option<PathBuf>,
    /// The setting `sun` is off only because an entity has taken its place.
    pub has_adopted_sun: bool,
}

impl History {
    pub fn starting_with(scene: &Scene, settings: &[Assignment]) -> Self {
        let present = State { work: scene.work(), settings: settings.into() };
        Self {
            earlier: VecDeque::new(),
            present,
            undone: Vec::new(),
            saved_work: 0,
            saved_to: None,
            has_adopted_sun: false,
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn push(&mut self, state: State) {
        self.earlier.push_back(std::mem::replace(&mut self.present, state));
        self.earlier.drain(..self.earlier.len().saturating_sub(MOST_STEPS));
        self.undone.clear();
    }

    /// For a scene that the steps so far do not fit.
    pub fn start_again(&mut self, work: Work) {
        (self.earlier, self.undone, self.present.work) = (VecDeque::new(), Vec::new(), work);
    }

    pub fn undo(&mut self) {
        self.undone.extend(self.earlier.pop_back().map(|state| std::mem::replace(&mut self.present, state)));
    }

    pub fn redo(&mut self) {
        self.earlier.extend(self.undone.pop().map(|state| std::mem::replace(&mut self.present, state)));
    }
}
