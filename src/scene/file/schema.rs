//! The top level of a scene file.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::LAST_SECOND;
use super::action::{Action, Effect};
use super::entity::Entity;
use super::material::Material;
use super::simulation::Walk;
use super::text::{Assignments, Name};
use super::time::Seconds;
use crate::asset::checked::{Number, Positive, Vector, Within};

#[derive(Default, Deserialize)]
#[serde(rename = "Scene", default, deny_unknown_fields)]
pub struct SceneFile {
    pub version: u32,
    pub summary: String,
    /// The best moment.
    pub time: Seconds,
    pub settings: Assignments,
    pub camera: Option<Camera>,
    /// Opposite corners of the box that the ground lies under, and that a fitted camera shows.
    pub extent: Option<(Vector, Vector)>,
    /// A model that takes the subject's place.
    pub stand_in: Option<Name>,
    /// In m/s², along -Y.
    pub gravity: Option<Within<0, 100>>,
    pub walk: Option<Walk>,
    pub materials: BTreeMap<String, Material>,
    pub entities: Vec<Entity>,
    pub actions: Vec<Action>,
    pub edits: Vec<Edit>,
    /// Files of GLSL.
    pub effects: Vec<Name>,
}

impl SceneFile {
    /// With those that actions spawn, and all children, in the order of their numbers.
    pub fn all_entities(&self) -> Vec<&Entity> {
        let spawned = self.actions.iter().filter_map(|action| match &action.effect {
            Effect::Spawn(entity) | Effect::Stamp(entity) | Effect::Shoot { entity, .. } => Some(&**entity),
            _ => None,
        });
        self.entities.iter().chain(spawned).flat_map(Entity::family).collect()
    }
}

/// A name, a parameter and its value.
#[derive(Deserialize)]
pub enum Edit {
    Material(Name, String, String),
    Light(Name, String, String),
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Camera {
    pub eye: Vector,
    pub target: Vector,
    #[serde(default = "default_fov")]
    pub fov: Within<1, 179>,
    /// Anticlockwise, about the line of sight.
    #[serde(default)]
    pub roll: Within<-180, 180>,
    /// In place of `fov`.
    pub orthographic: Option<Orthographic>,
    /// Further stops of a closed path.
    #[serde(default)]
    pub path: Vec<CameraStop>,
    /// Seconds for one round of the path.
    #[serde(default = "default_period")]
    pub period: Within<1, LAST_SECOND>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Orthographic {
    pub height: Positive,
    /// What is drawn starts at `near` and is `depth` deep.
    #[serde(default)]
    pub near: Number,
    pub depth: Positive,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CameraStop {
    pub eye: Vector,
    pub target: Vector,
}

fn default_fov() -> Within<1, 179> {
    Within(45.0)
}

fn default_period() -> Within<1, LAST_SECOND> {
    Within(30.0)
}
