//! Controls for values, chosen by their declarations. Each takes a value as the console spells it, and returns a new one.

use egui::{Align, ComboBox, DragValue, Id, Key, TextEdit, Ui, vec2};

use super::style::ROW;
use crate::glsl::{Number, Uniform};
use crate::scene::Scene;
use crate::settings::{Description, Settings, USER_PREFIX, parse_numbers};

/// Dragging this many points crosses a range, or in a wide range changes a number by its own size.
const DRAG_POINTS: f64 = 200.0;
const WIDE_RANGE: f64 = 30.0;
const UNBOUNDED: [f64; 2] = [-1e9, 1e9];

/// One of the renderer's settings, or a uniform of the user's.
pub enum Setting {
    Declared(Description),
    User(String, Uniform),
}

impl Setting {
    /// The user's come first.
    pub fn all(scene: &Scene) -> Vec<Self> {
        let own = scene.uniforms().into_iter().map(|it| Self::User(format!("{USER_PREFIX}{}", it.name), it.clone()));
        own.chain(Settings::describe().into_iter().map(Self::Declared)).collect()
    }

    pub fn key(&self) -> &str {
        match self {
            Self::Declared(setting) => setting.key,
            Self::User(key, _) => key,
        }
    }

    pub fn help(&self) -> &str {
        if let Self::Declared(setting) = self { setting.help } else { "A uniform in one of the scene's own shaders" }
    }

    /// Whether it has several numbers side by side.
    pub fn is_wide(&self) -> bool {
        matches!(self, Self::User(_, uniform) if uniform.default.len() > 1)
    }

    /// It fills the width of `ui`.
    pub fn control(&self, ui: &mut Ui, value: &str) -> Option<String> {
        let changed = match self {
            Self::Declared(Description { values: Some(["true", "false"]), .. }) => switch(ui, value),
            Self::Declared(Description { values: Some(choices), .. }) => menu(ui, choices.iter().copied(), value),
            &Self::Declared(Description { range: Some(range), is_whole_number, .. }) => {
                numbers(ui, range, is_whole_number, value)
            }
            Self::Declared(_) => text_field(ui, value),
            Self::User(key, Uniform { number, .. }) => match number {
                Number::Truth => switch(ui, value),
                Number::Real if key.ends_with("color") && is_color(value) => color(ui, value),
                Number::Count => numbers(ui, [0.0, UNBOUNDED[1]], true, value),
                _ => numbers(ui, UNBOUNDED, *number == Number::Whole, value),
            },
        };
        changed.filter(|new| new != value)
    }
}

pub fn switch(ui: &mut Ui, value: &str) -> Option<String> {
    let mut is_on = value == "true";
    ui.checkbox(&mut is_on, "").changed().then(|| is_on.to_string())
}

pub fn menu<'a>(ui: &mut Ui, choices: impl IntoIterator<Item = &'a str>, value: &str) -> Option<String> {
    let (mut chosen, tallest) = (None, 0.8 * ui.ctx().content_rect().height());
    let menu = ComboBox::from_id_salt("menu").selected_text(value).width(ui.available_width()).truncate();
    menu.height(tallest).show_ui(ui, |ui| {
        for choice in choices {
            if ui.selectable_label(choice == value, choice).clicked() {
                chosen = Some(choice.to_owned());
            }
        }
    });
    chosen
}

/// Each is to drag, or to click on and type.
pub fn numbers(ui: &mut Ui, range: [f64; 2], is_whole: bool, value: &str) -> Option<String> {
    let mut all = value.split(',').map(|number| number.parse().ok()).collect::<Option<Vec<f64>>>()?;
    let smallest_scale = if is_whole { WIDE_RANGE } else { 0.1 };
    let scale = |number: f64| {
        if range[1] - range[0] > WIDE_RANGE { number.abs().max(smallest_scale) } else { range[1] - range[0] }
    };
    let written = |number: &f64| if is_whole { number.round().to_string() } else { (*number as f32).to_string() };
    drag_all(ui, &mut all, range, is_whole, |number| scale(number) / DRAG_POINTS)
        .then(|| Vec::from_iter(all.iter().map(written)).join(","))
}

/// Side by side. Returns whether any has changed.
pub fn drag_all(
    ui: &mut Ui,
    all: &mut [f64],
    [low, high]: [f64; 2],
    is_whole: bool,
    speed: impl Fn(f64) -> f64,
) -> bool {
    let (count, gap) = (all.len(), 3.0);
    ui.spacing_mut().item_spacing.x = gap;
    let width = (ui.available_width() + gap) / count as f32 - gap;
    let mut has_changed = false;
    for number in all {
        let (speed, is_shared) = (speed(*number), count > 1);
        let field = DragValue::new(number).range(low..=high).clamp_existing_to_range(false).speed(speed);
        let field =
            field.update_while_editing(false).custom_formatter(move |number, _| shown(number, is_whole, is_shared));
        has_changed |= ui.add_sized(vec2(width, ROW), if is_whole { field.max_decimals(0) } else { field }).changed();
    }
    has_changed
}

/// A narrow field has room for four digits.
fn shown(number: f64, is_whole: bool, is_narrow: bool) -> String {
    let decimals = if is_whole { 0 } else { (3 - number.abs().max(1.0).log10() as i32).max(0) };
    match 10f64.powi(decimals) {
        steps if is_whole || is_narrow => ((number * steps).round() / steps + 0.0).to_string(),
        _ => (number as f32).to_string(),
    }
}

/// Whether a swatch can show it.
pub fn is_color(value: &str) -> bool {
    parse_numbers(value).is_some_and(|it| it.len() >= 3 && it.iter().all(|channel| (0.0..=1.0).contains(channel)))
}

/// A swatch that opens a picker, and a number for any alpha.
pub fn color(ui: &mut Ui, value: &str) -> Option<String> {
    let mut channels = parse_numbers(value)?;
    let (rgb, alpha) = channels.split_first_chunk_mut::<3>()?;
    ui.spacing_mut().interact_size = vec2(ui.available_width() * if alpha.is_empty() { 1.0 } else { 0.66 }, ROW);
    let mut has_changed = ui.color_edit_button_rgb(rgb).changed();
    ui.spacing_mut().interact_size.x = ROW;
    if let [alpha] = alpha {
        let mut wide = [f64::from(*alpha)];
        has_changed |= drag_all(ui, &mut wide, [0.0, 1.0], false, |_| DRAG_POINTS.recip());
        *alpha = wide[0] as f32;
    }
    channels.iter_mut().for_each(|channel| *channel = channel.clamp(0.0, 1.0));
    has_changed.then(|| crate::settings::list(&channels))
}

/// The text counts once the field is left, unless by Escape.
pub fn text_field(ui: &mut Ui, value: &str) -> Option<String> {
    let id = Id::new((ui.id(), "draft"));
    let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| value.to_owned());
    let field =
        ui.add_sized(vec2(ui.available_width(), ROW), TextEdit::singleline(&mut text).vertical_align(Align::Center));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
        return None;
    }
    (field.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape))).then(|| text.trim().to_owned())
}
