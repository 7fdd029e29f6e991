//! The overlay's colours and measures, and the few shapes that its pages are made of.

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Area, Color32, Context, CornerRadius, FontId, Id, Rect, Response, ScrollArea, Sense, Shadow, Stroke,
    TextEdit, TextStyle, Theme, Ui, UiBuilder, Vec2, vec2,
};

/// Between panes, and from them to the window's edge.
pub const GAP: f32 = 8.0;
pub const PADDING: f32 = 12.0;
pub const ROW: f32 = 20.0;
pub const ROUNDING: u8 = 3;

pub const PANE: Color32 = Color32::from_rgba_premultiplied(19, 20, 24, 244);
pub const WELL: Color32 = Color32::from_rgb(11, 12, 15);
pub const RAISED: Color32 = Color32::from_rgb(41, 44, 52);
pub const BRIGHT: Color32 = Color32::from_rgb(242, 243, 245);
pub const TEXT: Color32 = Color32::from_rgb(204, 208, 216);
pub const FAINT: Color32 = Color32::from_rgb(140, 146, 158);
pub const ACCENT: Color32 = Color32::from_rgb(255, 168, 88);
pub const DIM_ACCENT: Color32 = Color32::from_rgb(92, 60, 34);
pub const WARNING: Color32 = Color32::from_rgb(240, 210, 100);
pub const ERROR: Color32 = Color32::from_rgb(255, 112, 104);

pub const TITLE: FontId = FontId::proportional(18.0);
pub const BODY: FontId = FontId::proportional(13.0);
pub const SMALL: FontId = FontId::proportional(12.0);
pub const CODE: FontId = FontId::monospace(12.0);

pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.all_styles_mut(|style| {
        style.text_styles.extend([(TextStyle::Body, BODY), (TextStyle::Button, BODY), (TextStyle::Monospace, CODE)]);
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 3.0);
        style.spacing.tooltip_width = 320.0;
        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.extreme_bg_color) = (PANE.to_opaque(), WELL);
        (visuals.window_stroke, visuals.popup_shadow) = (Stroke::new(1.0, RAISED), Shadow::NONE);
        (visuals.selection.bg_fill, visuals.selection.stroke) = (DIM_ACCENT, Stroke::new(1.0, ACCENT));
        let widgets = &mut visuals.widgets;
        (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (RAISED, RAISED);
        (widgets.inactive.fg_stroke.color, widgets.noninteractive.fg_stroke.color) = (TEXT, TEXT);
        for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
            (state.corner_radius, state.expansion) = (CornerRadius::same(ROUNDING), 0.0);
        }
    });
}

/// A dark pane that fills `place`. There is none where the window leaves it no room.
pub fn pane<T>(context: &Context, name: &str, place: Rect, content: impl FnOnce(&mut Ui) -> T) -> Option<T> {
    let inside = Some(place.shrink(PADDING)).filter(|inside| inside.width() >= 2.0 * ROW && inside.height() >= ROW)?;
    let area = Area::new(Id::new(name)).fixed_pos(place.min).constrain(false).fade_in(false);
    let shown = area.show(context, |ui| {
        ui.advance_cursor_after_rect(place);
        ui.painter().rect_filled(place, 2 * ROUNDING, PANE);
        let mut ui = ui.new_child(UiBuilder::new().max_rect(inside));
        ui.shrink_clip_rect(place);
        content(&mut ui)
    });
    Some(shown.inner)
}

/// The whole width of what comes next.
pub fn strip(ui: &mut Ui, height: f32) -> Rect {
    ui.allocate_space(vec2(ui.available_width(), height)).1
}

/// A strip to click on.
pub fn choice(ui: &mut Ui, height: f32, is_chosen: bool) -> Response {
    let response = ui.allocate_response(vec2(ui.available_width(), height), Sense::CLICK);
    if is_chosen || response.hovered() {
        ui.painter().rect_filled(response.rect, ROUNDING, if is_chosen { DIM_ACCENT } else { RAISED });
    }
    response
}

/// One line of text, cut short where it does not fit.
pub fn text(ui: &Ui, place: Rect, align: Align, text: impl Into<String>, font: FontId, color: Color32) {
    let mut job = LayoutJob::simple_singleline(text.into(), font, color);
    job.wrap = TextWrapping::truncate_at_width(place.width().max(0.0));
    let galley = ui.painter().layout_job(job);
    let corner = Align2([align, Align::Center]).align_size_within_rect(galley.size(), place).min;
    ui.painter().galley(corner, galley, color);
}

pub fn heading(ui: &mut Ui, title: &str) {
    let place = strip(ui, ROW + 4.0);
    text(ui, place.with_min_y(place.top() + 4.0), Align::Min, title, SMALL, FAINT);
}

/// A key's cap, and what it does.
pub fn key(ui: &Ui, place: Rect, name: &str, cap_width: f32, meaning: &str) {
    let cap = Rect::from_min_size(place.min, vec2(cap_width, place.height()));
    ui.painter().rect_filled(cap, ROUNDING, RAISED);
    text(ui, cap, Align::Center, name, CODE, BRIGHT);
    text(ui, place.with_min_x(cap.right() + GAP), Align::Min, meaning, BODY, TEXT);
}

/// Returns what to look for, in lower case.
pub fn search_field(ui: &mut Ui, typed: &mut String, hint: &'static str) -> String {
    let field = TextEdit::singleline(typed).hint_text(hint).id(Id::new(hint)).vertical_align(Align::Center);
    ui.add_sized(vec2(ui.available_width(), ROW + 2.0), field);
    ui.add_space(2.0);
    typed.trim().to_lowercase()
}

/// Fills the rest of `ui` with rows of one height, of which only those in sight are made.
pub fn list<T>(ui: &mut Ui, name: &str, height: f32, items: &[T], mut row: impl FnMut(&mut Ui, &T)) {
    scrolling(name).show_rows(ui, height, items.len(), |ui, rows| items[rows].iter().for_each(|item| row(ui, item)));
}

pub fn scrolling(name: &str) -> ScrollArea {
    ScrollArea::vertical().id_salt(name).auto_shrink(false).min_scrolled_height(0.0)
}

/// For widgets at a place of the caller's choosing. They keep their identity wherever that is.
pub fn region(ui: &mut Ui, name: &str, place: Rect, layout: egui::Layout) -> Ui {
    ui.new_child(UiBuilder::new().id(Id::new(("region", name))).max_rect(place).layout(layout))
}

pub fn inset(place: Rect) -> Rect {
    place.shrink2(Vec2::X * 6.0)
}
