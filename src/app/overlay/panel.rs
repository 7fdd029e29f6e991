//! The panel: the scene's name and the frame time over one of six pages.

use egui::{Align, Context, Id, Layout, Rect, Sense, StrokeKind, Ui, pos2, vec2};

use super::images::ImagesPage;
use super::objects::ObjectsPage;
use super::scenes::ScenesPage;
use super::settings::SettingsPage;
use super::style::{
    self, ACCENT, BODY, BRIGHT, DIM_ACCENT, FAINT, GAP, RAISED, ROUNDING, ROW, SMALL, TITLE, WARNING, WELL,
};
use super::{figures, keys};
use crate::app::console::Command;
use crate::app::viewer::Viewer;
use crate::log;
use crate::render::WindowRenderer;

const PLOT_HEIGHT: f32 = 44.0;
const COMPARE_WIDTH: f32 = 124.0;
const PAGES: [Page; 6] = [Page::Objects, Page::Scenes, Page::Settings, Page::Frame, Page::Images, Page::Keys];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Page {
    Objects,
    #[default]
    Scenes,
    Settings,
    Frame,
    Images,
    Keys,
}

#[derive(Default)]
pub struct Panel {
    pub page: Page,
    pub objects: ObjectsPage,
    scenes: ScenesPage,
    settings: SettingsPage,
    pub images: ImagesPage,
}

impl Panel {
    pub fn on(page: Page) -> Self {
        Self { page, ..Self::default() }
    }

    pub fn show(
        &mut self,
        context: &Context,
        place: Rect,
        viewer: &mut Viewer,
        renderer: &WindowRenderer,
    ) -> Option<Command> {
        let readings = renderer.readings();
        style::pane(context, "panel", place, |ui| {
            let title = style::strip(ui, 24.0);
            style::text(ui, title.with_max_x(title.right() - 90.0), Align::Min, viewer.scene.name(), TITLE, BRIGHT);
            style::text(ui, title, Align::Max, format!("{:.1} ms", readings.times.frame), TITLE, ACCENT);
            let head = style::strip(ui, PLOT_HEIGHT);
            figures::plot(ui, head.with_max_x(head.right() - COMPARE_WIDTH - GAP), &readings.times.frames);
            compare_button(ui, head.with_min_x(head.right() - COMPARE_WIDTH), viewer);
            self.tabs(ui);
            let rest = ui.available_rect_before_wrap();
            let (page, foot) = rest.split_top_bottom_at_y(rest.bottom() - ROW + 4.0);
            footer(ui, foot.translate(vec2(0.0, 4.0)), viewer);
            if page.height() < ROW {
                return None;
            }
            let ui = &mut style::region(ui, "page", page, Layout::top_down(Align::Min));
            match self.page {
                Page::Objects => self.objects.show(ui, viewer),
                Page::Scenes => return self.scenes.show(ui, viewer),
                Page::Settings => return self.settings.show(ui, viewer),
                Page::Frame => figures::show(ui, &readings),
                Page::Images => self.images.show(ui, &renderer.images()),
                Page::Keys => keys::show(ui),
            }
            None
        })?
    }

    fn tabs(&mut self, ui: &mut Ui) {
        let strip = style::strip(ui, 28.0);
        ui.painter().rect_filled(strip.with_min_y(strip.bottom() - 1.0), 0, RAISED);
        let size = vec2(strip.width() / PAGES.len() as f32, strip.height());
        for (index, page) in PAGES.into_iter().enumerate() {
            let tab = Rect::from_min_size(pos2(strip.left() + index as f32 * size.x, strip.top()), size);
            let response = ui.interact(tab, Id::new(("tab", index)), Sense::CLICK);
            if response.clicked() {
                self.page = page;
            }
            let color = if self.page == page || response.hovered() { BRIGHT } else { FAINT };
            style::text(ui, tab, Align::Center, format!("{page:?}"), BODY, color);
            if self.page == page {
                ui.painter().rect_filled(tab.with_min_y(tab.bottom() - 2.0), 0, ACCENT);
            }
        }
        ui.add_space(GAP / 2.0);
    }
}

fn compare_button(ui: &Ui, place: Rect, viewer: &mut Viewer) {
    let button = ui.interact(place, Id::new("compare button"), Sense::CLICK);
    let button = button.on_hover_text("Two values of a setting under a wipe, with their milliseconds and their FLIP");
    let is_lit = button.hovered() || viewer.wipe.is_some();
    ui.painter().rect(place, ROUNDING, if is_lit { ACCENT } else { DIM_ACCENT }, (1.0, ACCENT), StrokeKind::Inside);
    let (top, bottom) = place.shrink(4.0).split_top_bottom_at_fraction(0.55);
    style::text(ui, top, Align::Center, "Compare", TITLE, if is_lit { WELL } else { BRIGHT });
    style::text(ui, bottom, Align::Center, "cost and error (F5)", SMALL, if is_lit { WELL } else { ACCENT });
    viewer.commands.extend(button.clicked().then_some(Command::Compare(None)));
}

fn footer(ui: &Ui, place: Rect, viewer: &Viewer) {
    match viewer.states().collect::<Vec<_>>().join(" · ") {
        states if states.is_empty() => style::text(ui, place, Align::Min, "F1 hides this", SMALL, FAINT),
        states => style::text(ui, place, Align::Min, states, SMALL, ACCENT),
    }
    let problems = log::lock().problems;
    match problems {
        0 => style::text(ui, place, Align::Max, "` opens the console", SMALL, FAINT),
        count => style::text(ui, place, Align::Max, format!("` shows the log ({count})"), SMALL, WARNING),
    }
}
