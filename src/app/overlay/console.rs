//! The log, with the console's prompt under it.

use egui::{Align, Align2, Area, Color32, Context, Frame, Id, Layout, Rect, RichText, Ui, vec2};
use tracing::Level;

use super::style::{self, ACCENT, BRIGHT, CODE, ERROR, FAINT, GAP, PANE, ROUNDING, ROW, SMALL, TEXT, WARNING, WELL};
use crate::app::console::Prompt;
use crate::log::{self, Kind};

const LINE: f32 = 15.0;
const LEVELS: [(Level, &str); 3] = [(Level::ERROR, "Errors"), (Level::WARN, "Warnings"), (Level::INFO, "All")];

/// The rest is in the log.
const NOTICE_CHARACTERS: usize = 400;

pub struct Console {
    pub is_open: bool,
    pub prompt: Prompt,
    least_severe: Level,
    /// The log in lines that fit, and the entries written, the level and the columns that those were made for.
    lines: Vec<(Color32, String)>,
    wrapped_for: Option<(u64, Level, usize)>,
}

impl Console {
    pub fn new(is_open: bool) -> Self {
        Self { is_open, prompt: Prompt::default(), least_severe: Level::INFO, lines: Vec::new(), wrapped_for: None }
    }

    pub fn show(&mut self, context: &Context, place: Rect) {
        style::pane(context, "console", place, |ui| {
            let column = ui.fonts_mut(|fonts| fonts.glyph_width(&CODE, 'M'));
            let (rest, prompt) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - ROW - 2.0);
            self.show_prompt(ui, prompt, column);
            let (head, lines) = rest.with_max_y(rest.bottom() - GAP / 2.0).split_top_bottom_at_y(rest.top() + ROW);
            if lines.height() < LINE {
                return;
            }
            style::text(ui, head, Align::Min, "Log", SMALL, FAINT);
            let levels = &mut style::region(ui, "levels", head, Layout::right_to_left(Align::Center));
            for (level, name) in LEVELS {
                levels.selectable_value(&mut self.least_severe, level, RichText::new(name).font(SMALL));
            }
            self.show_log(&mut style::region(ui, "log", lines, Layout::top_down(Align::Min)), column);
        });
    }

    fn show_log(&mut self, ui: &mut Ui, column: f32) {
        let columns = ((ui.available_width() - GAP) / column).max(1.0) as usize;
        let log = log::lock();
        let wanted = Some((log.written, self.least_severe, columns));
        if std::mem::replace(&mut self.wrapped_for, wanted) != wanted {
            let is_shown = |kind: &Kind| !matches!(kind, Kind::Logged(level) if *level > self.least_severe);
            let entries = log.entries.iter().filter(|(kind, _)| is_shown(kind));
            self.lines = entries.flat_map(|(kind, text)| lines_of(*kind, text, columns)).collect();
        }
        drop(log);
        let choices =
            wrap(&self.prompt.choices.iter().map(|it| format!("{}  ", it.trim())).collect::<String>(), columns);
        ui.spacing_mut().item_spacing.y = 0.0;
        let count = self.lines.len() + choices.len();
        style::scrolling("log").stick_to_bottom(true).show_rows(ui, LINE, count, |ui, rows| {
            let lines = self.lines.iter().map(|(color, text)| (*color, text));
            for (color, text) in lines.chain(choices.iter().map(|text| (FAINT, text))).take(rows.end).skip(rows.start) {
                let place = style::strip(ui, LINE);
                style::text(ui, place, Align::Min, text, CODE, color);
            }
        });
    }

    fn show_prompt(&self, ui: &Ui, place: Rect, column: f32) {
        ui.painter().rect_filled(place, ROUNDING, WELL);
        style::text(ui, style::inset(place), Align::Min, ">", CODE, ACCENT);
        let line = style::inset(place.with_min_x(place.left() + 2.0 * column));
        let Prompt { before_caret, after_caret, .. } = &self.prompt;
        if before_caret.is_empty() && after_caret.is_empty() {
            let hint = "Type help. Tab completes, and Up recalls.";
            style::text(ui, line.with_min_x(line.left() + 3.0), Align::Min, hint, CODE, FAINT);
        }
        // A long line moves left, to keep the caret in sight.
        let painter = ui.painter_at(line.expand(1.0));
        let width = painter.layout_no_wrap(before_caret.clone(), CODE, BRIGHT).size().x;
        let caret = line.left_center() + vec2(width.min(line.width()), 0.0);
        painter.text(caret, Align2::RIGHT_CENTER, before_caret, CODE, BRIGHT);
        painter.text(caret, Align2::LEFT_CENTER, after_caret, CODE, BRIGHT);
        painter.rect_filled(Rect::from_center_size(caret, vec2(1.5, LINE)), 0, ACCENT);
    }
}

/// The last error or saved file, in the corner of `room`. Clicks go through it.
pub fn show_notice(context: &Context, room: Rect, notice: &str) {
    if notice.is_empty() || room.width() < 4.0 * ROW {
        return;
    }
    let area = Area::new(Id::new("notice")).pivot(Align2::LEFT_BOTTOM).fixed_pos(room.left_bottom());
    area.interactable(false).fade_in(false).show(context, |ui| {
        Frame::new().fill(PANE).corner_radius(2 * ROUNDING).inner_margin(GAP).show(ui, |ui| {
            let text = notice.chars().take(NOTICE_CHARACTERS).collect();
            ui.label(ui.painter().layout(text, CODE, BRIGHT, room.width() - 2.0 * GAP));
        });
    });
}

fn lines_of(kind: Kind, text: &str, columns: usize) -> impl Iterator<Item = (Color32, String)> + use<> {
    let (color, label) = match kind {
        Kind::Logged(Level::ERROR) => (ERROR, "error: "),
        Kind::Logged(Level::WARN) => (WARNING, "warning: "),
        Kind::Logged(_) => (FAINT, ""),
        Kind::Command => (ACCENT, "> "),
        Kind::Reply => (TEXT, ""),
    };
    wrap(&format!("{label}{text}"), columns).into_iter().map(move |line| (color, line))
}

/// After a space where there is one.
fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for mut rest in text.lines() {
        while let Some((limit, _)) = rest.char_indices().nth(columns) {
            let (line, next) = rest.split_at(rest[..limit].rfind(' ').map_or(limit, |space| space + 1));
            lines.push(line.to_owned());
            rest = next;
        }
        lines.push(rest.to_owned());
    }
    lines
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_break_at_spaces_or_else_at_the_edge() {
        assert_eq!(super::wrap("one two thrée\nää ääääääää", 6), ["one ", "two ", "thrée", "ää ", "ääääää", "ää"]);
    }
}
