//! A control for each setting.

use egui::{Align, Layout, Rect, Sense, Ui};

use super::fields::Setting;
use super::style::{self, ACCENT, BODY, CODE, FAINT, ROW, TEXT};
use crate::app::console::Command;
use crate::app::viewer::Viewer;

const CONTROL_WIDTHS: [f32; 2] = [104.0, 156.0];
/// Also leaves room for the scroll bar.
const RESET_WIDTH: f32 = 26.0;

#[derive(Default)]
pub struct SettingsPage {
    search: String,
}

impl SettingsPage {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer) -> Option<Command> {
        let wanted = style::search_field(ui, &mut self.search, "Find a setting");
        let mut found = Setting::all(&viewer.scene);
        found.retain(|setting| setting.key().to_lowercase().contains(&wanted));
        let mut command = None;
        style::list(ui, "settings", ROW, &found, |ui, setting| {
            let (key, row) = (setting.key(), style::strip(ui, ROW));
            let (rest, reset) = row.split_left_right_at_x(row.right() - RESET_WIDTH);
            let (name, place) =
                rest.split_left_right_at_x(rest.right() - CONTROL_WIDTHS[usize::from(setting.is_wide())]);
            let ui = &mut style::region(ui, key, place, Layout::left_to_right(Align::Center));
            let is_overridden = viewer.request.settings.iter().any(|assignment| assignment.key() == key);
            style::text(ui, name, Align::Min, key, CODE, if is_overridden { ACCENT } else { TEXT });
            ui.interact(name, ui.id().with("name"), Sense::hover()).on_hover_text(setting.help());
            if let Some(new) = setting.control(ui, &viewer.scene.setting(key).unwrap_or_default()) {
                command = Some(Command::Set(key.into(), new));
            }
            if is_overridden && reset_button(ui, reset) {
                command = Some(Command::Reset(Some(key.into())));
            }
        });
        command
    }
}

fn reset_button(ui: &Ui, place: Rect) -> bool {
    let place = place.with_max_x(place.left() + ROW);
    let button = ui.interact(place, ui.id().with("reset"), Sense::CLICK).on_hover_text("Leave this to the scene again");
    style::text(ui, place, Align::Center, "×", BODY, if button.hovered() { ACCENT } else { FAINT });
    button.clicked()
}
