//! What the inspector does to objects.

use glam::Vec2;

use super::Viewer;
use crate::app::console::Arrangement;
use crate::app::controls;
use crate::app::gizmo::{Gizmo, Viewport};
use crate::error::Result;
use crate::scene::{Editable, SUN_LUX, quoted, vector};
use crate::settings::Assignment;

pub const LIGHT_KINDS: [&str; 6] = ["Point", "Spot", "Directional", "Rectangle", "Disc", "Sphere"];
/// Where a new light is in the view, from -1 to 1, rightwards and up; and how far along the way to the camera's subject.
const NEW_LIGHT_PLACE: Vec2 = Vec2::new(-0.4, 0.6);
const NEW_LIGHT_DEPTH: f32 = 0.6;

impl Viewer {
    pub fn viewport(&self) -> Viewport {
        Viewport { camera: self.scene.camera(self.aspect()), size: self.size }
    }

    /// The selection's, while the inspector is open.
    pub fn gizmo(&mut self) -> Option<Gizmo> {
        let placement = self.scene.placed(self.scene.selected().filter(|_| self.is_inspecting)?)?;
        Some(Gizmo { tool: self.tool, placement, viewport: self.viewport() })
    }

    pub(super) fn arrange(&mut self, arrangement: Arrangement) -> Result<()> {
        let (selected, aspect) = (self.scene.selected(), self.aspect());
        match arrangement {
            Arrangement::Select(address) => self.scene.select(address),
            Arrangement::Place(address, transform) => self.scene.place(address, transform),
            Arrangement::Hide(address, is_hidden) => self.scene.hide(address, is_hidden),
            Arrangement::Isolate => self.scene.isolate(selected.filter(|_| self.scene.isolated().is_none())),
            Arrangement::Frame => {
                if let Some(bounds) = self.scene.selection_bounds() {
                    self.scene.steer(controls::frame(self.scene.camera(aspect), bounds, aspect, self.room));
                }
            }
            Arrangement::AddLight(kind) => {
                let text = self.new_light(kind);
                self.adopt_sun()?;
                let address = self.scene.add_entity(&text)?;
                self.scene.select(Some(address));
            }
            Arrangement::AdoptSun => self.adopt_sun()?,
            Arrangement::Remove => selected.into_iter().try_for_each(|address| self.scene.remove_entity(address))?,
        }
        Ok(())
    }

    /// It would go out when the scene gets a light of its own.
    fn adopt_sun(&mut self) -> Result<()> {
        let Some(text) = self.scene.sun_as_entity() else { return Ok(()) };
        let address = self.scene.add_entity(&text)?;
        self.scene.select(Some(address));
        self.history.has_adopted_sun = true;
        self.assign(Assignment::new("sun", "false").expect("a valid setting"))
    }

    /// In view, and as bright at the camera's subject as the scene's strongest light is.
    fn new_light(&self, kind: &str) -> String {
        let camera = self.scene.camera(self.aspect());
        let (subject, reach) =
            (camera.eye + camera.forward() * camera.distance, camera.half_extent(camera.distance, 1.0).y);
        let across = NEW_LIGHT_PLACE * camera.half_extent(NEW_LIGHT_DEPTH * camera.distance, self.aspect());
        let offset = camera.rotation * across.extend((1.0 - NEW_LIGHT_DEPTH) * camera.distance);
        let lux = Some(self.scene.strongest_lux()).filter(|lux| *lux > 0.0).unwrap_or(SUN_LUX);
        let (candela, size) = ((lux * offset.length_squared()).min(1e7), (0.08 * reach).max(1e-6));
        let own = match kind {
            "Directional" => format!("lux: {lux}"),
            "Spot" => format!("candela: {candela}, cone: (20, 30)"),
            "Rectangle" => format!("candela: {candela}, size: ({0}, {0})", 2.0 * size),
            "Disc" | "Sphere" => format!("candela: {candela}, radius: {size}"),
            _ => format!("candela: {candela}"),
        };
        let is_free = |name: &String| self.scene.parameters(Editable::Light, name).is_empty();
        let name = (1..).map(|number| format!("{} {number}", kind.to_lowercase())).find(is_free).unwrap_or_default();
        let [position, aim] = [subject + offset, subject].map(vector);
        format!("(name: {}, position: {position}, look_at: {aim}, light: {kind}({own}, shadows: true))", quoted(&name))
    }
}
