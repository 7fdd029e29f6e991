//! A control for each setting, chosen by its declaration.

use egui::{Align, ComboBox, DragValue, Key, Layout, Rect, Sense, TextEdit, Ui, vec2};

use super::style::{self, ACCENT, BODY, CODE, FAINT, ROW, TEXT};
use crate::app::console::Command;
use crate::app::viewer::Viewer;
use crate::settings::{Description, Settings};

const CONTROL_WIDTH: f32 = 104.0;

/// Also leaves room for the scroll bar.
const RESET_WIDTH: f32 = 26.0;

/// Dragging this many points crosses a range, or in a wide range changes a number by its own size.
const DRAG_POINTS: f64 = 200.0;
const WIDE_RANGE: f64 = 30.0;

pub struct SettingsPage {
    declared: Vec<Description>,
    search: String,
    /// The key whose text is being typed, and that text.
    draft: Option<(&'static str, String)>,
}

impl Default for SettingsPage {
    fn default() -> Self {
        Self { declared: Settings::describe(), search: String::new(), draft: None }
    }
}

impl SettingsPage {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer) -> Option<Command> {
        let wanted = style::search_field(ui, &mut self.search, "Find a setting");
        let found: Vec<_> = self.declared.iter().filter(|setting| setting.key.contains(&wanted)).collect();
        let mut command = None;
        style::list(ui, "settings", ROW, &found, |ui, setting| {
            let (key, row) = (setting.key, style::strip(ui, ROW));
            let (rest, reset) = row.split_left_right_at_x(row.right() - RESET_WIDTH);
            let (name, place) = rest.split_left_right_at_x(rest.right() - CONTROL_WIDTH);
            let ui = &mut style::region(ui, key, place, Layout::left_to_right(Align::Center));
            let is_overridden = viewer.request.settings.iter().any(|assignment| assignment.key() == key);
            style::text(ui, name, Align::Min, key, CODE, if is_overridden { ACCENT } else { TEXT });
            ui.interact(name, ui.id().with("name"), Sense::hover()).on_hover_ui(|ui| drop(ui.label(setting.help)));

            let value = viewer.scene.settings().get(key).unwrap_or_default();
            let changed = match (setting.values, setting.range) {
                (Some(["true", "false"]), _) => switch(ui, &value),
                (Some(choices), _) => menu(ui, choices, &value),
                (None, Some(range)) => number(ui, range, setting.is_whole_number, &value),
                (None, None) => text_field(ui, key, &value, &mut self.draft),
            };
            if let Some(new) = changed.filter(|new| *new != value) {
                command = Some(Command::Set(key.into(), new));
            }
            if is_overridden && reset_button(ui, reset) {
                command = Some(Command::Reset(Some(key.into())));
            }
        });
        command
    }
}

fn switch(ui: &mut Ui, value: &str) -> Option<String> {
    let mut is_on = value == "true";
    ui.checkbox(&mut is_on, "").changed().then(|| is_on.to_string())
}

fn menu(ui: &mut Ui, choices: &[&str], value: &str) -> Option<String> {
    let mut chosen = None;
    ComboBox::from_id_salt("menu").selected_text(value).width(CONTROL_WIDTH).height(f32::INFINITY).show_ui(ui, |ui| {
        for &choice in choices {
            if ui.selectable_label(choice == value, choice).clicked() {
                chosen = Some(choice.to_owned());
            }
        }
    });
    chosen
}

/// To drag, or to click on and type.
fn number(ui: &mut Ui, [low, high]: [f64; 2], is_whole: bool, value: &str) -> Option<String> {
    let mut number: f64 = value.parse().ok()?;
    let smallest_scale = if is_whole { WIDE_RANGE } else { 0.1 };
    let scale = if high - low > WIDE_RANGE { number.abs().max(smallest_scale) } else { high - low };
    let field = DragValue::new(&mut number)
        .range(low..=high)
        .clamp_existing_to_range(false)
        .speed(scale / DRAG_POINTS)
        .update_while_editing(false)
        .custom_formatter(|number, _| written(number, is_whole));
    let field = if is_whole { field.max_decimals(0) } else { field };
    ui.add_sized(vec2(CONTROL_WIDTH, ROW), field).changed().then(|| written(number, is_whole))
}

fn written(number: f64, is_whole: bool) -> String {
    if is_whole { number.round().to_string() } else { (number as f32).to_string() }
}

/// The text counts once the field is left, unless by Escape.
fn text_field(
    ui: &mut Ui,
    key: &'static str,
    value: &str,
    draft: &mut Option<(&'static str, String)>,
) -> Option<String> {
    let mut text = draft.take_if(|(edited, _)| *edited == key).map_or_else(|| value.to_owned(), |(_, text)| text);
    let field = ui.add_sized(vec2(CONTROL_WIDTH, ROW), TextEdit::singleline(&mut text).vertical_align(Align::Center));
    if field.has_focus() {
        *draft = Some((key, text));
        return None;
    }
    (field.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape))).then(|| text.trim().to_owned())
}

fn reset_button(ui: &Ui, place: Rect) -> bool {
    let place = place.with_max_x(place.left() + ROW);
    let button = ui.interact(place, ui.id().with("reset"), Sense::CLICK).on_hover_text("Leave this to the scene again");
    style::text(ui, place, Align::Center, "×", BODY, if button.hovered() { ACCENT } else { FAINT });
    button.clicked()
}
