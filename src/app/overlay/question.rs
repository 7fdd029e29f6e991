//! Asks what is to become of unsaved edits.

use egui::{Align, Align2, Area, Context, Frame, Id, Layout, Order, RichText, Stroke, Vec2};

use super::style::{ACCENT, BRIGHT, FAINT, GAP, PADDING, PANE, ROUNDING, TITLE};
use crate::app::console::Command;
use crate::app::viewer::Viewer;

pub fn show(context: &Context, viewer: &mut Viewer) {
    let area = Area::new(Id::new("question")).order(Order::Foreground).anchor(Align2::CENTER_CENTER, Vec2::ZERO);
    let frame = Frame::new().fill(PANE.to_opaque()).stroke(Stroke::new(1.0, ACCENT)).corner_radius(2 * ROUNDING);
    area.fade_in(false).show(context, |ui| {
        frame.inner_margin(1.5 * PADDING).show(ui, |ui| {
            ui.set_width(320.0);
            ui.label(RichText::new(format!("Save the edits to {}?", viewer.scene.name())).font(TITLE).color(BRIGHT));
            ui.label(RichText::new(format!("They go to {}", viewer.save_target().display())).color(FAINT));
            ui.add_space(GAP);
            ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
                viewer.commands.extend(
                    ui.button(RichText::new("Save (Enter)").color(ACCENT)).clicked().then_some(Command::Save(None)),
                );
                viewer.commands.extend(ui.button("Discard (D)").clicked().then_some(Command::Discard));
                if ui.button("Go back (Escape)").clicked() {
                    viewer.pending = None;
                }
            });
        });
    });
}
