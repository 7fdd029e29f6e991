//! Says what could not be done as asked, once and not in every frame.

use std::cell::RefCell;
use std::collections::HashSet;

#[derive(Default)]
pub struct Warnings(RefCell<HashSet<String>>);

impl Warnings {
    pub fn once(&self, message: String) {
        if self.0.borrow_mut().insert(message.clone()) {
            tracing::warn!("{message}");
        }
    }
}
