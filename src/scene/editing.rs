//! Changes materials and lights while the scene runs.

use hecs::Entity;

use super::Scene;
use super::parts::{Edit, Editable, Lamp, LampName, WorldTransform, lamp_values, material_values};
use crate::error::{Error, Result};

impl Scene {
    /// Changes a parameter, such as `roughness` or `base_color`, of the materials with this name.
    pub fn set_material(&mut self, name: &str, parameter: &str, value: &str) -> Result<()> {
        self.edit(Edit::new(Editable::Material, name, parameter, value))
    }

    /// Changes the `color`, `intensity`, `range` or `shadows` of the lights with this name.
    pub fn set_light(&mut self, name: &str, parameter: &str, value: &str) -> Result<()> {
        self.edit(Edit::new(Editable::Light, name, parameter, value))
    }

    pub(crate) fn edit(&mut self, edit: Edit) -> Result<()> {
        self.description.edit(edit.clone()).map_err(Error::usage)?;
        edit.join(&mut self.user_edits);
        Ok(())
    }

    /// All names of the kind, or the parameters of the first with this name. Each is on a line.
    pub(crate) fn list(&self, kind: Editable, name: Option<&str>) -> Result<String> {
        let Some(name) = name else { return Ok(Vec::from_iter(self.description.names(kind)).join("\n")) };
        self.description.check_name(kind, name).map_err(Error::usage)?;
        let values = match kind {
            Editable::Material => {
                self.assets().materials.iter().find(|it| it.name == name).map(|it| material_values(it))
            }
            Editable::Light => {
                self.description.lamps_named(name).first().map(|&it| lamp_values(&self.edited(name, it)))
            }
        };
        let line = |((parameter, help), value): ((_, _), String)| format!("{parameter:<23}{value:<24} {help}");
        Ok(Vec::from_iter(kind.parameters().into_iter().zip(values.unwrap_or_default()).map(line)).join("\n"))
    }

    /// Of those in the world, with their edits.
    pub(crate) fn map_lamps<T>(&self, map: impl Fn(Entity, Lamp, &WorldTransform) -> T) -> Vec<T> {
        let mut lamps = self.world.ecs.query::<(Entity, &Lamp, &LampName, &WorldTransform)>();
        lamps
            .iter()
            .map(|(entity, &lamp, name, transform)| map(entity, self.edited(&name.0, lamp), transform))
            .collect()
    }

    fn edited(&self, name: &str, lamp: Lamp) -> Lamp {
        self.description.edits.of_lamps.get(name).map_or(lamp, |edits| edits.over(lamp))
    }
}
