//! Says what the window is waiting for.

use std::time::Duration;

use egui::{Align, Color32, LayerId, Rect, vec2};
use winit::window::Window;

use super::style::{self, ACCENT, BODY, BRIGHT, FAINT, GAP, ROUNDING, ROW, WELL};
use super::toolkit::Toolkit;
use crate::render::Drawing;

const SIZE: egui::Vec2 = vec2(340.0, 66.0);
/// Of the bar, where the work has no known end.
const SWEEP_SHARE: f32 = 0.25;

pub struct Curtain(Toolkit);

impl Curtain {
    pub fn new(window: &Window) -> Self {
        Self(Toolkit::new(window))
    }

    /// Without `waited` it shows no figures, which would go stale.
    pub fn draw(
        &mut self,
        window: &Window,
        what: &str,
        steps: Option<[usize; 2]>,
        waited: Option<Duration>,
    ) -> Drawing {
        self.0.run(window, |context| {
            let all = context.content_rect();
            context.layer_painter(LayerId::background()).rect_filled(all, 0, Color32::from_black_alpha(110));
            style::pane(context, "waiting", Rect::from_center_size(all.center(), SIZE.min(all.size())), |ui| {
                let line = style::strip(ui, ROW);
                let figures = steps.map_or(String::new(), |[done, all]| format!("{done} of {all}, "));
                style::text(ui, line.with_max_x(line.right() - 100.0), Align::Min, what, BODY, BRIGHT);
                let figures = waited.map(|waited| format!("{figures}{} s", waited.as_secs()));
                style::text(ui, line, Align::Max, figures.unwrap_or_default(), BODY, FAINT);
                ui.add_space(GAP);
                let bar = style::strip(ui, 6.0);
                let sweep = (1.0 - SWEEP_SHARE) * (0.5 - 0.5 * (2.0 * waited.unwrap_or_default().as_secs_f32()).cos());
                let [from, to] =
                    steps.map_or([sweep, sweep + SWEEP_SHARE], |[done, all]| [0.0, done as f32 / all.max(1) as f32]);
                ui.painter().rect_filled(bar, ROUNDING, WELL);
                let filled = bar.with_min_x(bar.left() + from * bar.width()).with_max_x(bar.left() + to * bar.width());
                ui.painter().rect_filled(filled, ROUNDING, ACCENT);
            });
        })
    }
}
