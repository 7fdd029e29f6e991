//! The inspector: the scene's tree over the selection's transform, light and materials.

use egui::{Align, Button, Layout, Sense, Ui};
use glam::{DVec3, Vec3};

use super::fields;
use super::style::{self, BODY, CODE, FAINT, GAP, ROW, TEXT};
use super::tree::Tree;
use crate::app::console::{Arrangement, Command};
use crate::app::gizmo::Tool;
use crate::app::viewer::{LIGHT_KINDS, Viewer};
use crate::asset::Transform;
use crate::scene::{Address, Edit, Editable, ParameterControl, degrees_of, rotation_of};

/// Of the page's height, while something is selected.
const TREE_SHARE: f32 = 0.36;
const NAME_WIDTHS: [f32; 2] = [70.0, 164.0];
const SCROLL_BAR: f32 = 10.0;
/// As in a scene file.
const ANY_NUMBER: [f64; 2] = [-1e7, 1e7];
/// A list of more would be of no use.
const MOST_MATERIALS: usize = 256;

#[derive(Default)]
pub struct ObjectsPage {
    pub tree: Tree,
    search: String,
    /// The selection's, with what they were listed for.
    materials: Vec<String>,
    listed_for: Option<(Address, u64, usize)>,
    material: String,
}

impl ObjectsPage {
    pub fn show(&mut self, ui: &mut Ui, viewer: &mut Viewer) {
        toolbar(ui, viewer);
        let wanted = style::search_field(ui, &mut self.search, "Find an object");
        if viewer.scene.sun_as_entity().is_some() {
            let row = style::choice(ui, ROW, false).on_hover_text("Makes it a light of the scene, which can be moved");
            style::text(ui, style::inset(row.rect), Align::Min, "The studio's sun", BODY, TEXT);
            style::text(ui, style::inset(row.rect), Align::Max, "Edit", BODY, style::ACCENT);
            viewer.commands.extend(row.clicked().then_some(Command::Arrange(Arrangement::AdoptSun)));
        }
        let selected = viewer.scene.selected();
        let height = (ui.available_height() * if selected.is_some() { TREE_SHARE } else { 1.0 } / ROW).floor() * ROW;
        let asked = ui.scope(|ui| self.tree.show(ui, &viewer.scene, &wanted, height.max(ROW))).inner;
        viewer.commands.extend(asked.map(Command::Arrange));
        let Some(address) = selected.filter(|_| ui.available_height() > 2.0 * ROW) else { return };
        ui.separator();
        actions(ui, viewer, address);
        style::scrolling("properties").show(ui, |ui| {
            transform(ui, viewer, address);
            if let Some(name) = viewer.scene.light_name(address) {
                style::heading(ui, &format!("Light {name}"));
                parameters(ui, viewer, Editable::Light, &name);
            }
            self.material(ui, viewer, address);
        });
    }

    fn material(&mut self, ui: &mut Ui, viewer: &mut Viewer, address: Address) {
        let scene = &viewer.scene;
        if self.listed_for.replace((address, scene.assets().id, scene.world().selected().len())) != self.listed_for {
            self.materials = scene.selected_materials();
        }
        let Some(first) = self.materials.first() else { return };
        if self.materials.binary_search(&self.material).is_err() {
            self.material.clone_from(first);
        }
        ui.add_space(GAP / 2.0);
        let choices = self.materials.iter().take(MOST_MATERIALS).map(String::as_str);
        let help = "An edit changes all that has this material";
        if let Some(chosen) = fields::menu(&mut labelled(ui, "material", help, NAME_WIDTHS[0]), choices, &self.material)
        {
            self.material = chosen;
        }
        parameters(ui, viewer, Editable::Material, &self.material);
    }
}

fn toolbar(ui: &mut Ui, viewer: &mut Viewer) {
    ui.horizontal(|ui| {
        ui.menu_button("Add light", |ui| {
            let clicked = LIGHT_KINDS.into_iter().filter(|kind| ui.button(*kind).clicked());
            viewer.commands.extend(clicked.map(|kind| Command::Arrange(Arrangement::AddLight(kind))));
        });
        let buttons = [
            ("Undo", "Ctrl+Z", viewer.history.can_undo(), Command::Undo),
            ("Redo", "Ctrl+Shift+Z", viewer.history.can_redo(), Command::Redo),
            (if viewer.has_unsaved_edits() { "Save*" } else { "Save" }, "Ctrl+S", true, Command::Save(None)),
        ];
        for (name, key, is_enabled, command) in buttons {
            viewer
                .commands
                .extend(ui.add_enabled(is_enabled, Button::new(name)).on_hover_text(key).clicked().then_some(command));
        }
        if viewer.scene.isolated().is_some() && ui.selectable_label(true, "Show all").clicked() {
            viewer.commands.push_back(Command::Arrange(Arrangement::Isolate));
        }
    });
}

fn actions(ui: &mut Ui, viewer: &mut Viewer, address: Address) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for tool in [Tool::Move, Tool::Rotate, Tool::Scale] {
            ui.selectable_value(&mut viewer.tool, tool, format!("{tool:?}"));
        }
        let is_hidden = viewer.scene.is_hidden(address);
        let last = match viewer.scene.can_remove(address) {
            true => ("Remove", "Delete", Arrangement::Remove),
            false => (if is_hidden { "Show" } else { "Hide" }, "Delete", Arrangement::Hide(address, !is_hidden)),
        };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (name, key, arrangement) in
                [last, ("Isolate", "/", Arrangement::Isolate), ("Frame", "Home", Arrangement::Frame)]
            {
                viewer
                    .commands
                    .extend(ui.button(name).on_hover_text(key).clicked().then_some(Command::Arrange(arrangement)));
            }
        });
    });
}

fn transform(ui: &mut Ui, viewer: &mut Viewer, address: Address) {
    let Some(placement) = viewer.scene.placed(address) else { return };
    let own = placement.transform;
    let reach = viewer.viewport().camera.distance / placement.parent.matrix3.x_axis.length().max(1e-9);
    let mut row = |name: &str, help: &str, value: Vec3, speed: f32| {
        let mut numbers = value.as_dvec3().to_array();
        let ui = &mut labelled(ui, name, help, NAME_WIDTHS[0]);
        fields::drag_all(ui, &mut numbers, ANY_NUMBER, false, |_| speed.into()).then(|| DVec3::from(numbers).as_vec3())
    };
    let position = row("position", "In its parent", own.translation, 0.002 * reach);
    let rotation = row("rotation", "Degrees about X, then Y, then Z", degrees_of(own.rotation), 0.5).map(rotation_of);
    let scale = row("scale", "Along its own axes", own.scale, 0.005 * own.scale.abs().max_element());
    let (translation, rotation) = (position.unwrap_or(own.translation), rotation.unwrap_or(own.rotation));
    let new = Transform { translation, rotation, scale: scale.unwrap_or(own.scale) };
    viewer.commands.extend((new != own).then_some(Command::Arrange(Arrangement::Place(address, new))));
}

fn parameters(ui: &mut Ui, viewer: &mut Viewer, kind: Editable, owner: &str) {
    for (ParameterControl { name, help, range }, value) in viewer.scene.parameters(kind, owner) {
        let Some(value) = value else { continue };
        let ui = &mut labelled(ui, name, help, NAME_WIDTHS[1]);
        let changed = match &*value {
            "true" | "false" => fields::switch(ui, &value),
            "none" => fields::text_field(ui, &value),
            _ if *range.end() == 1.0 && fields::is_color(&value) => fields::color(ui, &value),
            _ => fields::numbers(ui, [*range.start(), *range.end()].map(f64::from), false, &value),
        };
        let edit = changed.filter(|new| *new != value).map(|new| Edit::new(kind, owner, name, &new));
        viewer.commands.extend(edit.map(Command::Edit));
    }
}

/// A row with its name, and the place for its control.
fn labelled(ui: &mut Ui, name: &str, help: &str, name_width: f32) -> Ui {
    let row = style::strip(ui, ROW);
    let (label, place) = row.with_max_x(row.right() - SCROLL_BAR).split_left_right_at_x(row.left() + name_width);
    let ui = style::region(ui, &format!("property {name}"), place, Layout::left_to_right(Align::Center));
    style::text(&ui, label, Align::Min, name, CODE, FAINT);
    ui.interact(label, ui.id().with("name"), Sense::hover()).on_hover_text(format!("{name}: {help}"));
    ui
}
