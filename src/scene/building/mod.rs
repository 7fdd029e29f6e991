//! Builds a scene from Rust. It writes a scene file's text, so both have one description and the same checks.

mod data;
mod entries;

use std::sync::Arc;

use super::Scene;
use super::description::{Origin, SceneDescription};
use super::file::{Source, VERSION};
use super::parts::Address;
use super::saving::{quoted, vector};
use crate::asset::archive::Files;
use crate::error::{Error, Result};
use crate::watch::FilesRead;
pub use data::Mesh;
use entries::Fields;
pub use entries::{Entity, Light, Material, Transform};

/// An entity of a scene, or a node of its model. It holds for the scene that it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object(pub(super) Address);

impl Object {
    pub(crate) fn address(self) -> Address {
        self.0
    }
}

/// Gathers what a scene file would hold, and meshes and textures from memory. Things refer to each other by name.
#[derive(Default)]
pub struct SceneBuilder {
    fields: Fields,
    materials: Vec<String>,
    entities: Vec<String>,
    /// With their children.
    entity_count: u32,
    files: Files,
}

impl SceneBuilder {
    /// An empty scene under the sky.
    pub fn new() -> Self {
        Self::default()
    }

    /// For [`Entity::mesh`]. Entities that name the same mesh are instances of it, and are drawn together.
    pub fn mesh(&mut self, name: &str, mesh: Mesh) -> Result<()> {
        let model = mesh.to_model().map_err(|cause| Error::usage(format!("mesh `{name}`: {cause}")))?;
        self.files.models.insert(name.into(), Arc::new(model));
        Ok(())
    }

    /// For a material's maps: four bytes a texel, in rows from the top. As a colour map it is sRGB.
    pub fn texture(&mut self, name: &str, size: [u32; 2], rgba: &[u8]) -> Result<()> {
        let image =
            data::image(name, size, rgba).map_err(|cause| Error::usage(format!("texture `{name}`: {cause}")))?;
        self.files.images.insert(name.into(), Arc::new(image));
        Ok(())
    }

    /// For [`Entity::material`].
    pub fn material(&mut self, name: &str, material: Material) {
        self.materials.push(format!("{}: {}", quoted(name), material.text()));
    }

    /// Returns what the scene will know it by. [`Scene::find`] gives its children.
    pub fn entity(&mut self, entity: Entity) -> Object {
        let object = Object(Address { entity: self.entity_count, ..Address::default() });
        self.entity_count += entity.count();
        self.entities.push(entity.text());
        object
    }

    /// The field of view is vertical. Without a camera, one is fitted to the scene.
    pub fn camera(&mut self, eye: [f32; 3], target: [f32; 3], fov_degrees: f32) {
        let [eye, target] = [eye, target].map(|point| vector(point.into()));
        self.field("camera", &format!("(eye: {eye}, target: {target}, fov: {fov_degrees})"));
    }

    /// Any other top-level field of a scene file, with its value in RON.
    pub fn field(&mut self, name: &str, ron: &str) {
        self.fields.set(name, ron);
    }

    /// Checks it all, and reads the files that it names from the working folder.
    pub fn build(mut self) -> Result<Scene> {
        self.fields.set("version", VERSION);
        self.fields.set("materials", format!("{{\n{}\n}}", self.materials.join(",\n")));
        self.fields.set("entities", format!("[\n{}\n]", self.entities.join(",\n")));
        let is_in_memory = !(self.files.models.is_empty() && self.files.images.is_empty());
        let source = Source::in_memory("SceneBuilder", &format!("Scene{}", self.fields.text()), self.files);
        let mut description =
            SceneDescription::from_source(&source, None).map_err(|error| with_line(&source, error))?;
        if is_in_memory {
            description.origin = Origin::Memory;
        }
        Scene::of("scene".into(), description, &FilesRead::default())
    }
}

/// The caller has never seen the text, so the error shows the line that it names.
fn with_line(source: &Source, error: impl ToString) -> Error {
    let message = error.to_string();
    let located = message.strip_prefix("SceneBuilder: line ").and_then(|rest| {
        let line = source.text().lines().nth(rest.split_once(',')?.0.parse::<usize>().ok()?.checked_sub(1)?)?;
        Some(format!("{}\n  in {}", rest.split_once(": ")?.1, line.trim_end_matches(',')))
    });
    Error::usage(located.unwrap_or(message))
}
