//! The images of the frame, and the pane that shows one of them.

use egui::{Align, Color32, Context, DragValue, Layout, Rect, Ui, Vec2, pos2, vec2};

use super::style::{self, BRIGHT, CODE, FAINT, GAP, PADDING, ROW, TEXT};
use crate::render::{Channels, INSPECTED_TEXTURE, ImageInfo, Inspection};

const CHANNELS: [(Channels, &str); 5] = [
    (Channels::Color, "RGB"),
    (Channels::Red, "R"),
    (Channels::Green, "G"),
    (Channels::Blue, "B"),
    (Channels::Alpha, "A"),
];

/// The camera's depth is a thousandth at its subject, which this makes mid-grey.
const CAMERA_DEPTH_STOPS: f32 = 9.0;

/// The caption and the controls over the image.
const HEAD_HEIGHT: f32 = 2.0 * ROW + GAP;
const NARROWEST_PANE: f32 = 380.0;

#[derive(Default)]
pub struct ImagesPage {
    search: String,
    chosen: Option<(ImageInfo, Inspection)>,
    /// Whether the last frame used the chosen one.
    is_in_frame: bool,
}

impl ImagesPage {
    pub fn show(&mut self, ui: &mut Ui, images: &[ImageInfo]) {
        let wanted = style::search_field(ui, &mut self.search, "Find an image");
        let found: Vec<_> = images.iter().filter(|image| image.name.to_lowercase().contains(&wanted)).collect();
        style::list(ui, "images", ROW, &found, |ui, &image| {
            let is_chosen = self.chosen.as_ref().is_some_and(|(chosen, _)| chosen.name == image.name);
            let row = style::choice(ui, ROW, is_chosen);
            let (name, size) = style::inset(row.rect).split_left_right_at_fraction(0.66);
            style::text(ui, name, Align::Min, &image.name, CODE, if is_chosen { BRIGHT } else { TEXT });
            style::text(ui, size, Align::Max, extent(image), CODE, FAINT);
            if row.clicked() {
                self.chosen = (!is_chosen).then(|| (image.clone(), first_look(image)));
            }
        });
        if let Some((chosen, _)) = &mut self.chosen {
            let latest = images.iter().find(|image| image.name == chosen.name);
            self.is_in_frame = latest.map(|image| chosen.clone_from(image)).is_some();
        }
    }

    /// Also returns where the image is.
    pub fn show_chosen(&mut self, context: &Context, room: Rect) -> Option<(Inspection, Rect)> {
        let (image, inspection) = self.chosen.as_mut().filter(|_| self.is_in_frame)?;
        let (scale, margins) = (context.pixels_per_point(), vec2(2.0 * PADDING, 2.0 * PADDING + HEAD_HEIGHT));
        let shape = vec2(image.size.x as f32, image.size.y as f32);
        let pixels = (shape * ((room.size() - margins) / shape).min_elem() * scale).floor().max(Vec2::splat(1.0));
        let size = (pixels / scale + margins).max(vec2(NARROWEST_PANE, 0.0)).min(room.size());
        style::pane(context, "image", Rect::from_min_size(room.min, size), |ui| {
            let caption = style::strip(ui, ROW);
            let (name, format) = caption.split_left_right_at_fraction(0.5);
            style::text(ui, name, Align::Min, &image.name, CODE, BRIGHT);
            style::text(ui, format, Align::Max, &image.format, CODE, FAINT);
            let row = style::strip(ui, ROW);
            controls(&mut style::region(ui, "looks", row, Layout::left_to_right(Align::Center)), image, inspection);

            let corner = ((caption.min + HEAD_HEIGHT * Vec2::Y) * scale).round() / scale;
            let all = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            let place = Rect::from_min_size(corner, pixels / scale);
            ui.painter().image(INSPECTED_TEXTURE, place, all, Color32::WHITE);
            (Inspection { size: glam::uvec2(pixels.x as u32, pixels.y as u32), ..inspection.clone() }, place)
        })
    }
}

fn controls(ui: &mut Ui, image: &ImageInfo, inspection: &mut Inspection) {
    for (channels, name) in CHANNELS {
        ui.selectable_value(&mut inspection.channels, channels, name);
    }
    ui.add(DragValue::new(&mut inspection.stops).range(-24.0..=24.0).speed(0.05).fixed_decimals(1).suffix(" stops"));
    for (name, index, count) in
        [("layer ", &mut inspection.layer, image.layers), ("mip ", &mut inspection.mip, image.mips)]
    {
        if count > 1 {
            ui.add(DragValue::new(index).range(0..=count - 1).speed(0.05).prefix(name));
        }
    }
}

fn first_look(image: &ImageInfo) -> Inspection {
    let components = image.format.split('_').next().unwrap_or_default();
    let has_one_channel = components.starts_with(['R', 'D']) && !components.contains('G');
    Inspection {
        channels: if has_one_channel { Channels::Red } else { Channels::Color },
        stops: if image.name.contains("gbuffer.") && image.format.contains("D32") { CAMERA_DEPTH_STOPS } else { 0.0 },
        ..Inspection::of(&image.name)
    }
}

fn extent(image: &ImageInfo) -> String {
    let layers = if image.layers > 1 { format!("×{}", image.layers) } else { String::new() };
    format!("{}×{}{layers}", image.size.x, image.size.y)
}
