//! The scene's own keys, and the browser of built-in scenes.

use std::cell::OnceCell;

use egui::{Align, Ui, Vec2};

use super::style::{self, ACCENT, BODY, BRIGHT, FAINT, GAP, ROW, SMALL, TEXT};
use crate::app::console::Command;
use crate::app::viewer::Viewer;
use crate::scene::{Builtin, Control};

const ENTRY_HEIGHT: f32 = 38.0;
const CAP_WIDTH: f32 = 52.0;

/// Of the page's height.
const MOST_FOR_KEYS: f32 = 0.4;

pub struct ScenesPage {
    search: String,
    /// Each takes parsing a scene, so only those that are looked at are.
    summaries: Vec<OnceCell<String>>,
    /// The scene that the list was last scrolled to.
    followed: Option<usize>,
}

impl Default for ScenesPage {
    fn default() -> Self {
        Self { search: String::new(), summaries: vec![OnceCell::new(); Builtin::ALL.len()], followed: None }
    }
}

impl ScenesPage {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer) -> Option<Command> {
        let mut command = own_keys(ui, &viewer.scene.controls());
        let wanted = style::search_field(ui, &mut self.search, "Find a scene");
        let summary =
            |index: usize| self.summaries[index].get_or_init(|| Builtin::ALL[index].summary().unwrap_or_default());
        let is_found = |&index: &usize| {
            Builtin::ALL[index].name.contains(&wanted) || summary(index).to_lowercase().contains(&wanted)
        };
        let (found, current) = ((0..Builtin::ALL.len()).filter(is_found).collect::<Vec<_>>(), viewer.builtin_index());

        let mut list = style::scrolling("scenes");
        if !ui.is_sizing_pass()
            && std::mem::replace(&mut self.followed, current) != current
            && let Some(row) = found.iter().position(|&index| Some(index) == current)
        {
            let rows_above = (row as f32 - (ui.available_height() / ENTRY_HEIGHT / 3.0).floor()).max(0.0);
            list = list.vertical_scroll_offset(rows_above * (ENTRY_HEIGHT + ui.spacing().item_spacing.y));
        }
        list.show_rows(ui, ENTRY_HEIGHT, found.len(), |ui, rows| {
            for &index in &found[rows] {
                let (name, is_open) = (Builtin::ALL[index].name, Some(index) == current);
                let entry = style::choice(ui, ENTRY_HEIGHT, is_open).on_hover_text(summary(index));
                let (top, bottom) = style::inset(entry.rect).shrink2(3.0 * Vec2::Y).split_top_bottom_at_fraction(0.5);
                style::text(ui, top, Align::Min, name, BODY, if is_open { ACCENT } else { BRIGHT });
                style::text(ui, bottom, Align::Min, summary(index), SMALL, if is_open { TEXT } else { FAINT });
                if entry.clicked() {
                    // It is in sight already.
                    self.followed = Some(index);
                    command = Some(Command::Scene(name.into(), viewer.model()));
                }
            }
        });
        command
    }
}

/// Clicking one presses it.
fn own_keys(ui: &mut Ui, controls: &[Control]) -> Option<Command> {
    if controls.is_empty() {
        return None;
    }
    let mut command = None;
    let list =
        style::scrolling("own keys").auto_shrink([false, true]).max_height(MOST_FOR_KEYS * ui.available_height());
    list.show_rows(ui, ROW, controls.len(), |ui, rows| {
        for Control { key, meaning } in &controls[rows] {
            let row = style::choice(ui, ROW, false).on_hover_text(meaning);
            style::key(ui, row.rect, key.as_deref().unwrap_or("Click"), CAP_WIDTH, meaning);
            if row.clicked() {
                command = key.clone().map(Command::Press);
            }
        }
    });
    ui.add_space(GAP / 2.0);
    command
}
