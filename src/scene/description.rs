//! A scene with its files loaded and its names resolved: all that is needed to start it, as often as asked.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;

use super::actions::{Action, Effect};
use super::builder::Builder;
use super::file::{self, Source, Trigger};
use super::prefab::{Body, Prefab, find_clip};
use super::workload::Load;
use super::world::{Arrival, Offsets, World};
use super::{Assets, footprint, maps, physical, studio};
use crate::asset::checked::as_written;
use crate::asset::quake3::{self, SCENE_FROM_MAP};
use crate::asset::{Aabb, AssetError, Environment, Model, load_environment, load_model};
use crate::names::unknown_name;
use crate::settings::Assignment;
use crate::sim::Gait;

/// In m/s².
const GRAVITY: f32 = 9.81;

type Result<T> = std::result::Result<T, AssetError>;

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
    pub fn from_model(path: &Path, model: Arc<Model>) -> Result<Self> {
        let mut assets = Assets::new();
        let map_origin = model.origin;
        let mut body = Body::new(model, &mut assets);
        body.light_up(&assets);
        body.camera_node = body.model.nodes.iter().position(|node| node.lens.is_some());
        let (extent, has_floor) = body.measure(&assets);
        if extent.is_empty() {
            tracing::warn!("{}: there is nothing to draw", path.display());
        } else if !extent.half_size().length_squared().is_finite() {
            return Err(AssetError::new(path, "its transforms put it beyond the range of 32-bit floats"));
        }
        Ok(Self {
            path: path.into(),
            origin: Origin::Model,
            folder: PathBuf::new(),
            packed_environments: HashMap::new(),
            settings: studio::settings_for(&body, extent, has_floor),
            prefabs: vec![Prefab { body: Some(body), ..Prefab::default() }],
            actions: Vec::new(),
            camera: None,
            best_time: 0.0,
            gravity: GRAVITY,
            gait: None,
            route: None,
            ground: studio::ground(&mut assets),
            extent: Some(extent),
            offsets: Offsets::new(),
            map_origin,
            assets,
        })
    }

    pub fn from_map(path: &Path, name: Option<&str>, map: quake3::Map) -> Self {
        let mut assets = Assets::new();
        let (extent, rigid) = (map.bounds.transformed(&SCENE_FROM_MAP), maps::rigid(&map, None, false));
        Self {
            path: path.into(),
            origin: Origin::Map { name: name.map(Into::into) },
            offsets: Offsets::new(),
            map_origin: Vec3::ZERO,
            folder: PathBuf::new(),
            packed_environments: HashMap::new(),
            settings: maps::settings(true),
            prefabs: vec![Prefab { map: Some(assets.add_map(map)), rigid, ..Prefab::default() }],
            actions: Vec::new(),
            camera: None,
            best_time: 0.0,
            gravity: maps::GRAVITY,
            gait: Some(maps::GAIT),
            route: None,
            ground: studio::ground(&mut assets),
            extent: Some(extent),
            assets,
        }
    }

    /// With `subject`, that model takes the place of the scene's subject.
    pub fn from_source(source: &Source, subject: Option<&Path>) -> Result<Self> {
        let file = source.parse()?;
        let origin = Origin::Text { text: source.text().into(), subject: subject.map(Path::to_owned) };
        let (stand_in, its_path) = match (subject, &file.stand_in) {
            (Some(path), _) => (Some(Arc::new(load_model(path, &source.access)?)), Some(path.to_owned())),
            (None, Some(name)) => (Some(source.model(name)?), Some(source.resolve(&name.text))),
            (None, None) => (None, None),
        };
        footprint::check_generated(&file).map_err(|cause| AssetError::new(&source.path, cause))?;
        let mut builder = Builder::new(&file, source, stand_in)?;
        let prefabs = file.entities.iter().map(|entity| builder.outermost(entity)).collect::<Result<Vec<_>>>()?;
        let actions = file.actions.iter().map(|action| builder.action(action)).collect::<Result<Vec<_>>>()?;
        let mut assets = builder.finish()?;
        let has_map = !assets.maps.is_empty();
        let gait = file.walk.map(physical::gait).transpose().map_err(|cause| AssetError::new(&source.path, cause))?;
        let description = Self {
            path: source.path.clone(),
            origin,
            folder: source.resolve(""),
            packed_environments: HashMap::new(),
            ground: studio::ground(&mut assets),
            assets,
            prefabs,
            actions,
            settings: [if has_map { maps::settings(false) } else { Vec::new() }, file.settings.0].concat(),
            route: match file.walk.filter(|walk| walk.follows_path) {
                Some(_) if file.camera.is_none() => {
                    return Err(AssetError::new(&source.path, "`walk`: `follows_path` needs a `camera`"));
                }
                walk => walk.and(file.camera.clone()),
            },
            camera: file.camera,
            best_time: as_written(file.time.0),
            gravity: file.gravity.map_or(if has_map { maps::GRAVITY } else { GRAVITY }, |gravity| gravity.0),
            gait: gait.or(has_map.then_some(maps::GAIT)),
            extent: file.extent.map(|(a, b)| Aabb::around([a.0, b.0])),
            offsets: Offsets::new(),
            map_origin: Vec3::ZERO,
        };
        description.check_clips(source, its_path.as_deref())?;
        description.check_bodies(source)?;
        description.check_selections(source)?;
        Ok(description)
    }

    pub fn environment(&self, path: &Path) -> Result<Arc<Environment>> {
        let load = || load_environment(&file::spelling::on_disk(path.into())).map(Arc::new);
        self.packed_environments.get(path).cloned().map_or_else(load, Ok)
    }

    /// With those that actions spawn, and all children.
    pub fn all_prefabs(&self) -> Vec<&Prefab> {
        let spawned = self.actions.iter().filter_map(|action| action.effect.prefab());
        self.prefabs.iter().chain(spawned).flat_map(Prefab::family).collect()
    }

    /// Finds now what would otherwise be refused, or missed, in mid-play.
    fn check_bodies(&self, source: &Source) -> Result<()> {
        let all = self.all_prefabs();
        let names = || all.iter().filter_map(|prefab| prefab.rigid.as_ref()?.name.as_deref());
        for action in &self.actions {
            if let Some(prefab) = action.effect.prefab().filter(|_| action.load != Load::default()) {
                World::empty(self).spawn(self, prefab, Arrival::default())?;
            }
            for trigger in &action.triggers {
                if let Trigger::Touch(name) = trigger
                    && !names().any(|known| known == name.text)
                {
                    return Err(source.error_at(name, unknown_name("body", &name.text, names())));
                }
            }
        }
        Ok(())
    }

    fn check_selections(&self, source: &Source) -> Result<()> {
        let names: Vec<_> = self.all_prefabs().into_iter().filter_map(|prefab| prefab.name.as_deref()).collect();
        self.actions.iter().try_for_each(|action| match &action.effect {
            Effect::Select(name) if !names.contains(&&*name.text) => {
                Err(source.error_at(name, unknown_name("entity", &name.text, names.iter().copied())))
            }
            _ => Ok(()),
        })
    }

    /// A `Play` action has to name a clip that some entity has, unless the user's model is standing in.
    fn check_clips(&self, source: &Source, subject: Option<&Path>) -> Result<()> {
        let all = self.all_prefabs();
        for action in &self.actions {
            let Effect::Play { clip, entity, .. } = &action.effect else { continue };
            let is_meant = |prefab: &&&Prefab| entity.as_ref().is_none_or(|it| prefab.name.as_ref() == Some(&it.text));
            if let Some(entity) = entity.as_ref().filter(|_| !all.iter().any(|prefab| is_meant(&prefab))) {
                let names = all.iter().filter_map(|prefab| prefab.name.as_deref());
                return Err(source.error_at(entity, unknown_name("entity", &entity.text, names)));
            }
            let models = all.iter().filter(is_meant).filter_map(|prefab| Some(&*prefab.body.as_ref()?.model));
            match (clip_among(models, &clip.text), subject) {
                (Ok(()), _) => {}
                (Err(cause), Some(path)) => tracing::warn!("{}: {cause}; playing the first instead", path.display()),
                (Err(cause), None) => return Err(source.error_at(clip, cause)),
            }
        }
        Ok(())
    }
}

/// Succeeds if any of the models has that clip.
pub fn clip_among<'a>(models: impl Iterator<Item = &'a Model>, wanted: &str) -> std::result::Result<(), String> {
    let attempts = models.filter(|model| !model.clips.is_empty()).map(|model| find_clip(model, wanted));
    attempts.reduce(std::result::Result::or).unwrap_or_else(|| find_clip(&Model::default(), wanted)).map(drop)
}
