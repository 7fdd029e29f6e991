//! Says what could not be done as asked, once and not in every frame.

use std::cell::RefCell;
use std::collections::HashSet;

#[derive(Default)]
pub struct Warnings {
    given: RefCell<HashSet<String>>,
    is_muted: bool,
}

impl Warnings {
    pub fn muted() -> Self {
        Self { is_muted: true, ..Self::default() }
    }

    pub fn once(&self, message: String) {
        if !self.is_muted && self.given.borrow_mut().insert(message.clone()) {
            tracing::warn!("{message}");
        }
    }
}
