//! The exact values of the pixel under the pointer.

use egui::{Align, Context, Id, LayerId, Order, Pos2, Rect, vec2};
use glam::Vec2;

use super::style::{ACCENT, BRIGHT, CODE, FAINT, GAP, PANE, ROUNDING};
use crate::app::probe;
use crate::app::viewer::Viewer;
use crate::error::Result;
use crate::render::{Inspection, WindowRenderer};

const LINE: f32 = 15.0;

#[derive(Default)]
pub struct Probe {
    /// For after this frame.
    pub wanted: Option<(Vec<Inspection>, Vec2)>,
    /// From after the last.
    lines: Vec<(String, String)>,
}

impl Probe {
    /// At the chosen image where the pointer is over that, and at the frame's usual ones where it is over the picture.
    pub fn aim(&mut self, context: &Context, chosen: Option<(&Inspection, Rect)>) {
        let uv = |place: Rect, pointer: Pos2| Vec2::from(<[f32; 2]>::from((pointer - place.min) / place.size()));
        self.wanted = context.pointer_hover_pos().and_then(|pointer| match chosen {
            Some((image, place)) if place.contains(pointer) => Some((vec![image.clone()], uv(place, pointer))),
            _ if context.layer_id_at(pointer).is_some_and(|layer| layer.order != Order::Background) => None,
            _ => Some((probe::usual_images(), uv(context.content_rect(), pointer))),
        });
    }

    pub fn read(&mut self, viewer: &Viewer, renderer: &mut WindowRenderer) -> Result<()> {
        let texels = self.wanted.take().map_or(Ok(Vec::new()), |(images, uv)| renderer.probe(&images, uv))?;
        let place = texels.first().map(|it| ("pixel".into(), format!("{} {}", it.place.x, it.place.y)));
        self.lines =
            place.into_iter().chain(probe::lines(&texels, viewer.viewport().camera, viewer.aspect())).collect();
        Ok(())
    }

    /// In the lower corner of `room`, or the upper while the pointer is there. Clicks go through it.
    pub fn show(&self, context: &Context, room: Rect) {
        let Some(pointer) = context.pointer_hover_pos().filter(|_| !self.lines.is_empty()) else { return };
        let painter = context.layer_painter(LayerId::new(Order::Tooltip, Id::new("probe")));
        let values =
            Vec::from_iter(self.lines.iter().map(|(_, it)| painter.layout_no_wrap(it.replace(',', " "), CODE, BRIGHT)));
        let letters = self.lines.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        let name_width = context.fonts_mut(|fonts| fonts.glyph_width(&CODE, 'M')) * (letters + 1) as f32;
        let size =
            vec2(name_width + values.iter().map(|it| it.size().x).fold(0.0, f32::max), LINE * values.len() as f32);
        let corner = |side| egui::Align2([Align::Min, side]).align_size_within_rect(size, room.shrink(GAP));
        let place = if corner(Align::Max).expand(2.0 * GAP).contains(pointer) {
            corner(Align::Min)
        } else {
            corner(Align::Max)
        };
        painter.rect_filled(place.expand(GAP), 2 * ROUNDING, PANE);
        for (index, ((name, _), value)) in self.lines.iter().zip(values).enumerate() {
            let start = place.min + vec2(0.0, LINE * index as f32);
            painter.text(start, egui::Align2::LEFT_TOP, name, CODE, if index == 0 { ACCENT } else { FAINT });
            painter.galley(start + vec2(name_width, 0.0), value, BRIGHT);
        }
    }
}
