//! The controls and the figures of the wipe.

use egui::{Align, Area, Color32, Context, CursorIcon, Id, LayerId, Layout, Rect, Sense, Stroke, Ui, pos2, vec2};

use super::fields::{self, Setting};
use super::style::{self, ACCENT, BODY, BRIGHT, FAINT, GAP, PADDING, ROW, SMALL, TITLE};
use crate::app::console::Command;
use crate::app::viewer::{TRUTH, Viewer};
use crate::render::{Contender, Score, Standings, WipeRequest};
use crate::settings::Description;

/// The keys that choose among rival techniques, which come first in the list.
const RIVALS: [&str; 7] = ["gi", "reflections", "shadows.technique", "aa", "transparency", "quality", "render.scale"];
const BAR_HEIGHT: f32 = 2.0 * ROW + 2.0 * PADDING + 4.0;
const WIDEST_BAR: f32 = 560.0;
const CARD: egui::Vec2 = vec2(196.0, 122.0);

/// At the top of `room`.
pub fn show(context: &Context, room: Rect, viewer: &mut Viewer) {
    let Some(mut wipe) = viewer.wipe.clone() else { return };
    let mut all = Setting::all(&viewer.scene);
    all.sort_by_key(|setting| RIVALS.iter().position(|key| *key == setting.key()).unwrap_or(RIVALS.len()));
    let (key, values) = words_of(&wipe);
    let Some(setting) = all.iter().find(|setting| setting.key() == key) else { return };
    let mut asked = None;

    let bar = Rect::from_min_size(room.min, vec2(room.width().min(WIDEST_BAR), BAR_HEIGHT));
    style::pane(context, "compare", bar, |ui| {
        let row = style::strip(ui, ROW);
        let (title, rest) = row.split_left_right_at_x(row.left() + 80.0);
        let (choice, close) = rest.split_left_right_at_x(rest.right() - 76.0);
        style::text(ui, title, Align::Min, "Compare", TITLE, BRIGHT);
        let keys = all.iter().map(Setting::key);
        let chosen =
            fields::menu(&mut style::region(ui, "key", choice, Layout::left_to_right(Align::Center)), keys, &key);
        if let Some(setting) = all.iter().find(|setting| Some(setting.key()) == chosen.as_deref()) {
            asked = Some(Command::Compare(Some(first_pair(
                setting,
                &viewer.scene.setting(setting.key()).unwrap_or_default(),
            ))));
        }
        if style::region(ui, "close", close, Layout::right_to_left(Align::Center)).button("Close (F5)").clicked() {
            asked = Some(Command::Compare(None));
        }
        let row = style::strip(ui, ROW);
        options(
            &mut style::region(ui, "options", row, Layout::left_to_right(Align::Center)),
            &mut wipe,
            viewer.standings,
        );
    });

    let below = room.with_min_y(bar.bottom() + GAP);
    let line = divider(context, below, &mut wipe.split);
    let middle = line.min(below.right() - CARD.x - GAP).max(below.left() + CARD.x + GAP);
    for (side, left) in [middle - CARD.x - GAP, middle + GAP].into_iter().enumerate() {
        let place = Rect::from_min_size(pos2(left, below.top()), CARD);
        let current = viewer.scene.setting(&key).unwrap_or_default();
        let changed = style::pane(context, ["left side", "right side"][side], place, |ui| {
            let changed = value(ui, setting, side, &values, &current);
            figures(ui, viewer.standings.scores[side], values[side] == TRUTH, side == 0 && !wipe.has_truth());
            changed
        });
        if let Some(new) = changed.flatten() {
            let [left, right] = std::array::from_fn(|it| if it == side { new.clone() } else { values[it].clone() });
            asked = Some(Command::Compare(Some([key.clone(), left, right])));
        }
    }
    viewer.wipe = Some(wipe);
    viewer.commands.extend(asked);
}

fn words_of(wipe: &WipeRequest) -> (String, [String; 2]) {
    let mut key = String::new();
    let values = wipe.contenders.each_ref().map(|contender| match contender {
        Contender::Value(value) => {
            key = value.key().into();
            value.value().into()
        }
        Contender::PathTracer => TRUTH.into(),
    });
    (key, values)
}

/// The present value, and its neighbour or else the path tracer.
fn first_pair(setting: &Setting, current: &str) -> [String; 3] {
    let choices = if let Setting::Declared(Description { values: Some(values), .. }) = setting { *values } else { &[] };
    match choices.iter().position(|choice| *choice == current) {
        Some(0) => [setting.key(), current, choices[1]],
        Some(index) => [setting.key(), choices[index - 1], current],
        None => [setting.key(), current, TRUTH],
    }
    .map(String::from)
}

fn options(ui: &mut Ui, wipe: &mut WipeRequest, standings: Standings) {
    let is_free = !wipe.changes_scene() && !wipe.contenders.contains(&Contender::PathTracer);
    let mut has_truth = wipe.has_truth();
    let help = "Otherwise the left side is the reference";
    if ui
        .add_enabled_ui(is_free, |ui| ui.checkbox(&mut has_truth, "Against the path tracer").on_hover_text(help))
        .inner
        .changed()
    {
        wipe.against_truth = has_truth;
    }
    ui.checkbox(&mut wipe.shows_error, "Error map");
    let state = match standings {
        Standings { paths: Some(paths), is_at_rest: true, .. } => format!("{paths} paths a pixel"),
        Standings { paths: Some(paths), .. } => format!("{paths} paths so far"),
        Standings { is_at_rest, .. } => if is_at_rest { "" } else { "Settling" }.into(),
    };
    style::text(ui, ui.available_rect_before_wrap(), Align::Max, state, SMALL, FAINT);
}

/// Returns where it stands.
fn divider(context: &Context, room: Rect, split: &mut f32) -> f32 {
    let all = context.content_rect();
    let line = all.width() * *split;
    let painter = context.layer_painter(LayerId::background());
    painter.vline(line, all.y_range(), Stroke::new(3.0, Color32::from_black_alpha(140)));
    painter.vline(line, all.y_range(), Stroke::new(1.0, BRIGHT));
    let strip = Rect::from_x_y_ranges(
        line - ROW / 2.0..=line + ROW / 2.0,
        room.top() + CARD.y..=room.bottom().max(room.top() + CARD.y),
    );
    Area::new(Id::new("divider")).fixed_pos(strip.min).constrain(false).fade_in(false).show(context, |ui| {
        let response = ui.allocate_response(strip.size(), Sense::drag()).on_hover_cursor(CursorIcon::ResizeHorizontal);
        ui.painter().circle(strip.center(), 8.0, ACCENT, Stroke::new(1.5, Color32::from_black_alpha(140)));
        if let Some(pointer) = response.interact_pointer_pos() {
            *split = pointer.x / all.width();
        }
    });
    *split = split.min(room.right() / all.width()).max(room.left() / all.width());
    line
}

/// `current` is the setting's value outside the wipe.
fn value(ui: &mut Ui, setting: &Setting, side: usize, values: &[String; 2], current: &str) -> Option<String> {
    let (row, mut is_truth) = (style::strip(ui, ROW), values[side] == TRUTH);
    let control = &mut style::region(ui, &format!("side {side}"), row, Layout::left_to_right(Align::Center));
    let mut changed = None;
    match is_truth {
        true => style::text(ui, row, Align::Min, "The path tracer", BODY, BRIGHT),
        false => changed = setting.control(control, &values[side]),
    }
    let toggle = ui.add_enabled_ui(values[1 - side] != TRUTH, |ui| ui.checkbox(&mut is_truth, "Path tracer")).inner;
    changed.or(toggle.changed().then(|| if is_truth { TRUTH } else { current }.into()))
}

fn figures(ui: &mut Ui, Score { gpu_ms, flip }: Score, is_truth: bool, is_reference: bool) {
    let time = (if is_truth { "GPU ms a path" } else { "GPU ms" }, gpu_ms.map(|it| format!("{it:.1}")));
    let error =
        ("FLIP", if is_truth || is_reference { Some("reference".into()) } else { flip.map(|it| format!("{it:.4}")) });
    for (name, figure) in [time, error] {
        let row = style::strip(ui, ROW + 4.0);
        style::text(ui, row, Align::Min, name, BODY, FAINT);
        style::text(ui, row, Align::Max, figure.as_deref().unwrap_or("…"), TITLE, ACCENT);
    }
}
