//! Changes materials and lights while the scene runs.

use hecs::Entity;

use super::Scene;
use super::description::SceneDescription;
use super::parts::{
    Edit, Editable, Lamp, LampName, ParameterControl, WorldTransform, lamp_values, material_values, unique_number,
};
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
        let SceneDescription { assets, edits, .. } = &self.description;
        self.unedited.get_or_insert_with(|| (assets.materials.clone(), edits.clone()));
        self.description.edit(edit.clone()).map_err(Error::usage)?;
        edit.join(&mut self.work.edits);
        self.work.id = unique_number();
        Ok(())
    }

    /// In the place of all that the user has made. Those of a light that has been removed go with it.
    pub(super) fn replace_edits(&mut self, edits: &[Edit]) {
        if let Some((materials, edits)) = &self.unedited {
            self.description.assets.materials[..materials.len()].clone_from_slice(materials);
            self.description.edits.clone_from(edits);
        }
        let earlier = std::mem::take(&mut self.work.edits);
        for edit in edits {
            if let Err(error) = self.edit(edit.clone())
                && !earlier.contains(edit)
            {
                tracing::warn!("an edit no longer applies: {error}");
            }
        }
    }

    /// All names of the kind, or the parameters of the first with this name. Each is on a line.
    pub(crate) fn list(&self, kind: Editable, name: Option<&str>) -> Result<String> {
        let Some(name) = name else { return Ok(Vec::from_iter(self.description.names(kind)).join("\n")) };
        self.description.check_name(kind, name).map_err(Error::usage)?;
        let line = |(ParameterControl { name, help, .. }, value): (_, Option<String>)| {
            format!("{name:<23}{:<24} {help}", value.as_deref().unwrap_or("none"))
        };
        Ok(Vec::from_iter(self.parameters(kind, name).into_iter().map(line)).join("\n"))
    }

    /// With their values in the first of its kind that has this name. A light has no value for some.
    pub(crate) fn parameters(&self, kind: Editable, name: &str) -> Vec<(ParameterControl, Option<String>)> {
        let values = match kind {
            Editable::Material => {
                self.assets().materials.iter().find(|it| it.name == name).map(|it| material_values(it))
            }
            Editable::Light => {
                self.description.lamps_named(name).first().map(|&it| lamp_values(&self.edited(name, it)))
            }
        };
        kind.parameters().into_iter().zip(values.unwrap_or_default()).collect()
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
