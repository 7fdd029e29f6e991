//! A bar to scrub, step and loop the time, and to choose among a file's clips, cameras, variants and scenes.

use egui::{Align, Button, Context, DragValue, Layout, Rect, Sense, Ui, pos2, vec2};

use super::fields;
use super::style::{self, ACCENT, BRIGHT, CODE, DIM_ACCENT, FAINT, GAP, PADDING, ROUNDING, ROW, SMALL, WELL};
use crate::app::console::Command;
use crate::app::viewer::{Ending, Viewer};
use crate::asset::find_named;
use crate::scene::{LAST_SECOND, Offer};

/// For a scene that has no clip.
const FIRST_LENGTH: f64 = 10.0;
const LABEL_WIDTH: f32 = 46.0;
const WIDEST_CHOICE: f32 = 220.0;

#[derive(Default)]
pub struct Timeline {
    offer: Offer,
    offered_by: u64,
    length: f64,
    loops: bool,
}

impl Timeline {
    /// Whether the scene's files have anything to choose from.
    pub fn follow(&mut self, viewer: &mut Viewer) -> bool {
        if std::mem::replace(&mut self.offered_by, viewer.scene.assets().id) != self.offered_by {
            self.offer = viewer.scene.offer();
            (self.length, self.loops) = (FIRST_LENGTH.max(viewer.time.ceil()), self.clip_seconds(viewer).is_some());
            viewer.ending = Ending::RunsOn;
        }
        !self.choices().is_empty()
    }

    /// At the bottom of `room`. Returns the rest of that.
    pub fn show(&mut self, context: &Context, room: Rect, viewer: &mut Viewer) -> Rect {
        let rows = if self.choices().is_empty() { 1.0 } else { 2.0 };
        let place = room.with_min_y(room.bottom() - rows * (ROW + GAP / 2.0) - 2.0 * PADDING + GAP / 2.0);
        if room.width() < 360.0 || room.height() < 2.0 * place.height() {
            return room;
        }
        style::pane(context, "timeline", place, |ui| {
            let row = style::strip(ui, ROW);
            self.transport(&mut style::region(ui, "transport", row, Layout::left_to_right(Align::Center)), viewer);
            let row = style::strip(ui, ROW);
            self.choose(ui, row, viewer);
        });
        room.with_max_y(place.top() - GAP)
    }

    /// `None` unless the scene's time is that of one clip.
    fn clip_seconds(&self, viewer: &Viewer) -> Option<f64> {
        let (clips, wanted) = (&self.offer.clips, &viewer.scene.settings().animation);
        let seconds = match find_named(&Vec::from_iter(clips.iter().map(|(name, _)| name)), wanted) {
            _ if viewer.scene.has_timeline() || viewer.scene.simulates() || wanted == "none" => None,
            None if wanted == "all" => clips.iter().map(|clip| clip.1).reduce(f32::max),
            found => clips.get(found.unwrap_or(0)).map(|clip| clip.1),
        };
        seconds.filter(|seconds| *seconds > 0.0).map(f64::from)
    }

    fn transport(&mut self, ui: &mut Ui, viewer: &mut Viewer) {
        ui.spacing_mut().item_spacing.x = 3.0;
        let clip = self.clip_seconds(viewer);
        let length = clip.unwrap_or(self.length);
        let time = if clip.is_some() { viewer.time % length } else { viewer.time };
        let mut button =
            |text: &str, hint: &str| ui.add_sized(vec2(26.0, ROW), Button::new(text)).on_hover_text(hint).clicked();
        let back = button("‹", "A frame back (,)").then_some(-1.0);
        if button(if viewer.paused { "⏵" } else { "⏸" }, "Play or pause (P)") {
            viewer.paused = !viewer.paused;
            // From the end, a clip plays again.
            viewer.time =
                if matches!(viewer.ending, Ending::Stops(end) if time > 0.999 * end) { 0.0 } else { viewer.time };
        }
        let step =
            button("›", "A frame on (.)").then_some(1.0).or(back).map(|frames| time + frames * viewer.frame_seconds);
        let step = step.map(|time| if self.loops { time.rem_euclid(length) } else { time.max(0.0) });
        if ui.toggle_value(&mut self.loops, "Loop").changed() {
            viewer.time = time;
        }
        viewer.ending = match (clip.is_some(), self.loops) {
            (true, false) => Ending::Stops(length),
            (false, true) => Ending::Loops(length),
            // A clip starts again by itself.
            _ => Ending::RunsOn,
        };
        let scrubbed = scrubber(ui, ui.available_width() - 58.0, time, length);
        viewer.commands.extend(scrubbed.or(step).map(Command::Time));
        let mut seconds = length;
        let field = DragValue::new(&mut seconds).range(0.1..=f64::from(LAST_SECOND)).clamp_existing_to_range(false);
        if ui.add_enabled(clip.is_none(), field.speed(0.1).max_decimals(2).suffix(" s")).changed() {
            self.length = seconds;
        }
    }

    /// Each with its label, its key, and its values.
    fn choices(&self) -> Vec<(&'static str, &'static str, Vec<&str>)> {
        let Offer { clips, cameras, variants, scenes } = &self.offer;
        let lists: [(_, _, &[&str], Vec<_>); 4] = [
            ("Clip", "animation", &["auto", "all", "none"], clips.iter().map(|clip| &clip.0).collect()),
            ("Camera", "file.camera", &["auto", "fitted"], cameras.iter().collect()),
            ("Variant", "file.variant", &["auto"], variants.iter().collect()),
            ("Scene", "file.scene", &["auto"], scenes.iter().collect()),
        ];
        let offered = lists.into_iter().filter(|(.., own)| !own.is_empty());
        offered
            .map(|(label, key, words, own)| {
                (label, key, words.iter().copied().chain(own.into_iter().map(String::as_str)).collect())
            })
            .collect()
    }

    fn choose(&self, ui: &mut Ui, row: Rect, viewer: &mut Viewer) {
        let choices = self.choices();
        let width = ((row.width() + GAP) / choices.len() as f32).min(WIDEST_CHOICE);
        for (index, (label, key, values)) in choices.into_iter().enumerate() {
            let cell = Rect::from_min_size(pos2(row.left() + index as f32 * width, row.top()), vec2(width - GAP, ROW));
            let (name, place) = cell.split_left_right_at_x(cell.left() + LABEL_WIDTH);
            style::text(ui, name, Align::Min, label, SMALL, FAINT);
            let ui = &mut style::region(ui, label, place, Layout::left_to_right(Align::Center));
            let chosen = fields::menu(ui, values, &viewer.scene.setting(key).unwrap_or_default());
            viewer.commands.extend(chosen.map(|value| Command::Set(key.into(), value)));
        }
    }
}

/// Returns the time that it is held at.
fn scrubber(ui: &mut Ui, width: f32, time: f64, length: f64) -> Option<f64> {
    let (place, response) = ui.allocate_exact_size(vec2(width, ROW), Sense::click_and_drag());
    let head = place.left() + place.width() * (time / length).min(1.0) as f32;
    ui.painter().rect_filled(place, ROUNDING, WELL);
    ui.painter().rect_filled(place.with_max_x(head), ROUNDING, DIM_ACCENT);
    ui.painter().rect_filled(place.with_min_x(head - 1.0).with_max_x(head + 1.0), 0, ACCENT);
    style::text(ui, style::inset(place), Align::Min, format!("{time:.3} s"), CODE, BRIGHT);
    let share = (response.interact_pointer_pos()?.x - place.left()) / place.width();
    Some(length * f64::from(share.clamp(0.0, 0.9999))).filter(|held| (held - time).abs() > 1e-9)
}
