//! What passes are given.

use std::cell::RefCell;
use std::collections::HashSet;

use super::passes::geometry::Visible;
use super::store::{Placeholders, RunKey, Store};
use super::view::View;
use crate::graph::Image;
use crate::scene::Scene;
use crate::settings::{Settings, ViewMode};

/// What the passes of a view have in common.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub scene: &'a Scene,
    pub settings: &'a Settings,
    pub store: &'a Store,
    pub placeholders: &'a Placeholders,
    pub view: &'a View,
    pub warnings: &'a Warnings,
}

impl Frame<'_> {
    /// The views other than `final` show transparent surfaces too.
    pub fn is_in_gbuffer(&self, key: &RunKey) -> bool {
        key.phase.is_opaque() || (key.phase.is_transparent() && self.settings.view != ViewMode::Final)
    }
}

/// A view's light, before the effects.
pub struct Rendered {
    pub hdr: Image,
    pub depth: Image,
    pub visible: Visible,
    pub shadow_tiles: u32,
    pub map_triangles: u64,
}

/// Says what could not be done as asked, once and not in every frame.
#[derive(Default)]
pub struct Warnings(RefCell<HashSet<String>>);

impl Warnings {
    pub fn once(&self, message: String) {
        if self.0.borrow_mut().insert(message.clone()) {
            tracing::warn!("{message}");
        }
    }
}
