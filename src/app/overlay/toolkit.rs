//! egui, between the window's events and the renderer's triangles.

use std::sync::Arc;
use std::time::Duration;

use egui::epaint::{ImageData, ImageDelta};
use egui::{ColorImage, Context, Order, Popup, TextureId, ViewportId};
use winit::dpi::PhysicalPosition;
use winit::event::WindowEvent;
use winit::window::Window;

use super::style;
use crate::render::Drawing;

/// Every device can do this, and it holds all glyphs at any usual scale.
const LARGEST_ATLAS_SIDE: usize = 2048;

pub struct Toolkit {
    input: egui_winit::State,
    atlas: Arc<ColorImage>,
}

impl Toolkit {
    pub fn new(window: &Window) -> Self {
        let context = Context::default();
        style::apply(&context);
        let scale = Some(window.scale_factor() as f32);
        let input = egui_winit::State::new(context, ViewportId::ROOT, window, scale, None, Some(LARGEST_ATLAS_SIDE));
        Self { input, atlas: Arc::default() }
    }

    pub fn hear(&mut self, window: &Window, event: &WindowEvent) {
        // Its own verdict on whose event this is would be a frame late.
        let _ = self.input.on_window_event(window, event);
    }

    /// While a list is dropped down, a click anywhere only closes it.
    pub fn claims(&self, pointer: PhysicalPosition<f64>) -> bool {
        let context = self.input.egui_ctx();
        let point = egui::pos2(pointer.x as f32, pointer.y as f32) / context.pixels_per_point();
        Popup::is_any_open(context) || context.layer_id_at(point).is_some_and(|layer| layer.order != Order::Background)
    }

    pub fn wants_keys(&self) -> bool {
        self.input.egui_ctx().egui_wants_keyboard_input() || Popup::is_any_open(self.input.egui_ctx())
    }

    /// egui may call `lay_out` twice.
    pub fn run(&mut self, window: &Window, mut lay_out: impl FnMut(&Context)) -> Drawing {
        let context = self.input.egui_ctx().clone();
        let mut output = context.run_ui(self.input.take_egui_input(window), |ui| lay_out(ui.ctx()));
        self.input.handle_platform_output(window, output.platform_output);
        // The glyphs are the only texture that egui is given to manage.
        for delta in output.textures_delta.set.remove(&TextureId::default()).into_iter().flatten() {
            self.update_atlas(delta);
        }
        output.textures_delta.clear();
        let window_points = egui_winit::screen_size_in_pixels(window) / output.pixels_per_point;
        Drawing {
            primitives: context.tessellate(output.shapes, output.pixels_per_point),
            atlas: self.atlas.clone(),
            window_points: glam::Vec2::new(window_points.x, window_points.y),
            inspection: None,
            cpu_time: Duration::ZERO,
        }
    }

    fn update_atlas(&mut self, ImageDelta { image: ImageData::Color(patch), pos, .. }: ImageDelta) {
        let Some([left, top]) = pos else {
            self.atlas = patch;
            return;
        };
        // The renderer holds on to the atlas that it has uploaded, so this makes another, which it will notice.
        let atlas = Arc::make_mut(&mut self.atlas);
        let rows = atlas.pixels.chunks_exact_mut(atlas.size[0]).skip(top);
        for (row, texels) in rows.zip(patch.pixels.chunks_exact(patch.width().max(1))) {
            row[left..][..texels.len()].copy_from_slice(texels);
        }
    }
}
