//! Collects work without repeats, so that each piece is done once and its result shared.

use std::collections::HashMap;
use std::hash::Hash;

pub struct Distinct<T> {
    /// In the order in which they were first added.
    pub items: Vec<T>,
    slots: HashMap<T, usize>,
}

impl<T> Default for Distinct<T> {
    fn default() -> Self {
        Self { items: Vec::new(), slots: HashMap::new() }
    }
}

impl<T: Clone + Eq + Hash> Distinct<T> {
    /// Returns the item's index in `items`.
    pub fn add(&mut self, item: T) -> usize {
        *self.slots.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}
