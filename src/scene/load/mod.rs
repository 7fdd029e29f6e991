//! Builds a scene description from a model, a Quake 3 level or a scene file, and checks it.

mod builder;
mod builtin;
mod checks;
mod lamps;
mod maps;
mod materials;
mod overlays;
mod packing;
mod physical;
mod snippets;
mod stand_in;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::description::{Origin, SceneDescription};
use super::file::{self, Source};
use super::parts::{Assets, Body, Edit, Editable, Prefab, Room, Stock, studio, unique_number};
use crate::asset::checked::as_written;
use crate::asset::quake3::{self, SCENE_FROM_MAP};
use crate::asset::{Aabb, AssetError, Model, load_model};
use crate::settings::Assignment;
use builder::Builder;
pub use builtin::{Builtin, DEFAULT_SCENE};
pub use packing::pack;
pub use snippets::effect;

/// In m/s².
const GRAVITY: f32 = 9.81;

type Result<T> = std::result::Result<T, AssetError>;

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
        let (room, own_eye) =
            (Room::candidate(&body, &assets, extent), body.camera_node.map(|it| body.rest[it].translation.into()));
        let room_camera = room.as_ref().filter(|_| own_eye.is_none()).and_then(Room::camera);
        let indoors = room.zip(own_eye.or(room_camera.map(|it| it.eye))).filter(|(room, eye)| room.encloses(*eye));
        let mut settings = studio::settings_for(&body, extent, has_floor, indoors.is_some());
        if indoors.is_some_and(|(room, eye)| !studio::may_be_lit(&body, &assets) && !room.has_opening(eye)) {
            tracing::warn!(
                "{}: the room has no light and no window, so `gi` is off and the sky shines in",
                path.display()
            );
            settings.extend(studio::ambient_light_indoors());
        }
        let prefabs = vec![Prefab { body: Some(body), ..Prefab::default() }];
        Ok(Self {
            room_camera,
            settings,
            extent: Some(extent),
            map_origin,
            ..Self::of(path, Origin::Model, prefabs, assets)
        })
    }

    pub fn from_map(path: &Path, name: Option<&str>, map: quake3::Map) -> Self {
        let mut assets = Assets::new();
        let (extent, rigid) = (map.bounds.transformed(&SCENE_FROM_MAP), maps::rigid(&map, None, false));
        let prefabs = vec![Prefab { map: Some(assets.add_map(map)), rigid, ..Prefab::default() }];
        Self {
            settings: maps::settings(true),
            gravity: maps::GRAVITY,
            gait: Some(maps::GAIT),
            extent: Some(extent),
            ..Self::of(path, Origin::Map { name: name.map(Into::into) }, prefabs, assets)
        }
    }

    /// With no more than these, and the ground.
    fn of(path: &Path, origin: Origin, prefabs: Vec<Prefab>, mut assets: Assets) -> Self {
        Self {
            path: path.into(),
            origin,
            folder: PathBuf::new(),
            packed_environments: Default::default(),
            source: Source::new(Path::new("the added entity"), ""),
            stock: Stock::after(prefabs.len() as u32),
            ground: studio::ground(&mut assets),
            assets,
            prefabs,
            actions: Vec::new(),
            effects: Vec::new(),
            settings: Vec::new(),
            camera: None,
            room_camera: None,
            best_time: 0.0,
            gravity: GRAVITY,
            gait: None,
            route: None,
            extent: None,
            adjustments: Default::default(),
            map_origin: Default::default(),
            edits: Default::default(),
        }
    }

    /// Builds one more entity from its text. Its number is `stock.next_number`.
    pub fn build_entity(&mut self, text: &str) -> Result<Prefab> {
        let source = self.source.with_text(format!("Scene(version: {}, entities: [{text}])", file::VERSION));
        let (file, before) = (source.parse()?, self.assets.counts());
        checks::check_generated(&file).map_err(|cause| AssetError::new(&source.path, cause))?;
        let [entity] = &file.entities[..] else { return Err(AssetError::new(&source.path, "give one entity")) };
        let mut builder = Builder::new(&file, &source, (&mut self.stock, &mut self.assets), None)?;
        let prefab = builder.outermost(entity).and_then(|prefab| builder.finish().map(|()| prefab));
        if self.assets.counts() != before {
            self.assets.id = unique_number();
        }
        self.source = source;
        prefab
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
        checks::check_generated(&file).map_err(|cause| AssetError::new(&source.path, cause))?;
        let (mut stock, mut assets) = (Stock::default(), Assets::new());
        let mut builder = Builder::new(&file, source, (&mut stock, &mut assets), stand_in)?;
        let prefabs = file.entities.iter().map(|entity| builder.outermost(entity)).collect::<Result<Vec<_>>>()?;
        let actions = file.actions.iter().map(|action| builder.action(action)).collect::<Result<Vec<_>>>()?;
        builder.finish()?;
        let effect_in = |name: &file::Name| effect(&source.resolve(&name.text), &source.text_of(name)?);
        let effects = file.effects.iter().map(effect_in).collect::<Result<_>>()?;
        let has_map = !assets.maps.is_empty();
        let gait = file.walk.map(physical::gait).transpose().map_err(|cause| AssetError::new(&source.path, cause))?;
        let mut implied = if has_map { maps::settings(false) } else { Vec::new() };
        implied.extend((file.version == 1).then(Assignment::fast_quality));
        let mut description = Self {
            folder: source.resolve(""),
            source: source.with_text(String::new()),
            stock,
            actions,
            effects,
            settings: [implied, file.settings.0].concat(),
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
            ..Self::of(&source.path, origin, prefabs, assets)
        };
        checks::check_clips(&description, source, its_path.as_deref())?;
        checks::check_bodies(&description, source)?;
        checks::resolve_selections(&mut description, source)?;
        for edit in &file.edits {
            let (kind, name, parameter, value) = match edit {
                file::Edit::Material(name, parameter, value) => (Editable::Material, name, parameter, value),
                file::Edit::Light(name, parameter, value) => (Editable::Light, name, parameter, value),
            };
            let edit = Edit::new(kind, &name.text, parameter, value);
            description.edit(edit).map_err(|cause| source.error_at(name, cause))?;
        }
        Ok(description)
    }
}
