//! The panel: the scene's name and the frame time over one of five pages.

use egui::{Align, Context, Id, Layout, Rect, Sense, Ui, pos2, vec2};

use super::images::ImagesPage;
use super::scenes::ScenesPage;
use super::settings::SettingsPage;
use super::style::{self, ACCENT, BODY, BRIGHT, FAINT, GAP, RAISED, ROW, SMALL, TITLE, WARNING};
use super::{figures, keys};
use crate::app::console::Command;
use crate::app::viewer::Viewer;
use crate::log;
use crate::render::{Inspection, WindowRenderer};

const PAGES: [Page; 5] = [Page::Scenes, Page::Settings, Page::Frame, Page::Images, Page::Keys];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    Scenes,
    Settings,
    Frame,
    Images,
    Keys,
}

#[derive(Default)]
pub struct Panel {
    page: Page,
    scenes: ScenesPage,
    settings: SettingsPage,
    images: ImagesPage,
}

impl Panel {
    pub fn on(page: Page) -> Self {
        Self { page, ..Self::default() }
    }

    pub fn show(
        &mut self,
        context: &Context,
        place: Rect,
        viewer: &Viewer,
        renderer: &WindowRenderer,
    ) -> Option<Command> {
        let readings = renderer.readings();
        style::pane(context, "panel", place, |ui| {
            let title = style::strip(ui, 24.0);
            style::text(ui, title.with_max_x(title.right() - 90.0), Align::Min, viewer.scene.name(), TITLE, BRIGHT);
            style::text(ui, title, Align::Max, format!("{:.1} ms", readings.times.frame), TITLE, ACCENT);
            figures::plot(ui, &readings.times.frames);
            self.tabs(ui);
            let rest = ui.available_rect_before_wrap();
            let (page, foot) = rest.split_top_bottom_at_y(rest.bottom() - ROW + 4.0);
            footer(ui, foot.translate(vec2(0.0, 4.0)), viewer);
            if page.height() < ROW {
                return None;
            }
            let ui = &mut style::region(ui, "page", page, Layout::top_down(Align::Min));
            match self.page {
                Page::Scenes => return self.scenes.show(ui, viewer),
                Page::Settings => return self.settings.show(ui, viewer),
                Page::Frame => figures::show(ui, &readings),
                Page::Images => self.images.show(ui, &renderer.images()),
                Page::Keys => keys::show(ui),
            }
            None
        })?
    }

    /// The image that has been chosen, as large as `room` allows.
    pub fn show_image(&mut self, context: &Context, room: Rect) -> Option<Inspection> {
        (self.page == Page::Images).then(|| self.images.show_chosen(context, room)).flatten()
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
