//! A scene with its files loaded and its names resolved: all that is needed to start it, as often as asked.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;

use super::file;
use super::parts::{Action, Assets, Body, Effect, Offsets, Prefab};
use crate::asset::{Aabb, AssetError, Environment, load_environment};
use crate::settings::{Assignment, EnvironmentSource, Settings};
use crate::sim::Gait;
use crate::watch::FilesRead;

/// What a description was made from, besides its path.
pub enum Origin {
    Text {
        text: String,
        subject: Option<PathBuf>,
    },
    Model,
    Map {
        name: Option<String>,
    },
    /// Of a scene, whose files no other scene file can name.
    Archive,
}

pub struct SceneDescription {
    pub path: PathBuf,
    pub origin: Origin,
    /// Where the paths in its settings start.
    pub folder: PathBuf,
    /// By their paths from `folder`.
    pub packed_environments: HashMap<PathBuf, Arc<Environment>>,
    pub assets: Assets,
    pub prefabs: Vec<Prefab>,
    pub actions: Vec<Action>,
    pub settings: Vec<Assignment>,
    pub camera: Option<file::Camera>,
    pub best_time: f64,
    pub gravity: f32,
    /// If the camera can walk.
    pub gait: Option<Gait>,
    /// The path that the walker follows by itself.
    pub route: Option<file::Camera>,
    pub ground: Body,
    /// A bare model's tight box, or the one that the file gives.
    pub extent: Option<Aabb>,
    /// How the user has arranged things.
    pub offsets: Offsets,
    /// Where a bare model in map coordinates has the point that is the origin here.
    pub map_origin: Vec3,
}

impl SceneDescription {
    pub fn environment(&self, path: &Path, files_read: &FilesRead) -> Result<Arc<Environment>, AssetError> {
        let load = || load_environment(&file::spelling::on_disk(path.into()), files_read).map(Arc::new);
        self.packed_environments.get(path).cloned().map_or_else(load, Ok)
    }

    /// With those that actions spawn, and all children.
    pub fn all_prefabs(&self) -> Vec<&Prefab> {
        let spawned = self.actions.iter().filter_map(|action| action.effect.prefab());
        self.prefabs.iter().chain(spawned).flat_map(Prefab::family).collect()
    }

    /// The files that the setting `environment` names, at the start or in any action.
    pub fn environment_names(&self) -> BTreeSet<String> {
        let steps = self.actions.iter().flat_map(|action| match &action.effect {
            Effect::Cycle(steps) => &steps[..],
            _ => &[],
        });
        let name = |assignment: &Assignment| {
            let mut settings = Settings::default();
            assignment.apply(&mut settings);
            let EnvironmentSource::File(name) = settings.environment else { return None };
            Some(name.to_string_lossy().into_owned())
        };
        steps.flatten().chain(&self.settings).filter_map(name).collect()
    }
}
