//! What there is to draw, as a function of time. Nothing here knows Vulkan.
//!
//! Each of these imports only those before it: `file`, `parts`, `description`, `world`, `load`, `play`. The other files
//! here make up `Scene`.

mod arranging;
mod building;
mod description;
mod editing;
mod file;
mod inventory;
mod legend;
mod load;
mod objects;
mod opening;
mod outline;
mod parts;
mod picking;
mod play;
mod playing;
mod restoring;
mod saving;
mod shaders;
mod world;

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::asset::checked::as_written;
use crate::asset::detail::Placed;
pub use crate::asset::quake3::holds_maps;
use crate::asset::quake3::{self, OpenError};
use crate::asset::{Access, Environment, studio_panorama};
use crate::error::{Error, Result};
use crate::glsl::Snippet;
use crate::settings::{Assignment, EnvironmentSource, MapEye, PLAIN, Settings};
pub use crate::sim::Stride;
use crate::watch::FilesRead;
pub use building::{Entity, Light, Material, Mesh, Object, SceneBuilder, Transform};
use description::{Edits, Origin, SceneDescription};
pub use file::{Baking, Deformer, Emitter, Haze, LAST_SECOND, Water, degrees_of, emitter, is_scene_file, rotation_of};
pub use inventory::{Inventory, Names};
pub use legend::Control;
pub use load::{Builtin, DEFAULT_SCENE, pack};
pub use opening::{Opening, choice_of};
pub use outline::{Offer, Row, RowKind};
pub use parts::Work;
pub use parts::{
    Address, AreaShape, Assets, Camera, ClothMesh, DeformerId, Drawable, Edit, Editable, ElectricArc, GROUND_ALBEDO,
    Lamp, Lightmapped, MapId, MaterialId, MeshId, Moves, ParameterControl, ParticleSource, Posed, RestScale, SUN_LUX,
    TO_SUN, Viewpoint, WorldTransform, facing,
};
use parts::{Hull, along_path, find_clip};
use play::Director;
pub use saving::{quoted, vector};
pub use world::{Extents, Placed as Placement, Revisions, World};
use world::{arrangements, camera_in_map};

/// A scene file or a model, with its settings.
pub struct Scene {
    name: String,
    /// A lone Quake level has none.
    opening: Option<Opening>,
    description: SceneDescription,
    /// A bare model's, with the clip that it is for.
    hull: Option<(Option<usize>, Option<Hull>)>,
    world: World,
    arrangements: Vec<Vec<Placed>>,
    director: Director,
    /// The caller's settings, which win over the scene's.
    overrides: Vec<Assignment>,
    /// The caller's too. The description has it as well, among its own.
    work: Work,
    /// The materials and edits from before the caller's first.
    unedited: Option<(Vec<Arc<crate::asset::Material>>, Edits)>,
    /// By their entities' numbers.
    removed_lamps: BTreeMap<u32, Option<Lamp>>,
    /// What its file has had in it since it was read.
    saved_over_own_file: Option<Work>,
    /// Its drags, as they were when the user took over. Undo goes back no further.
    left_by_timeline: parts::Adjustments,
    /// The world cannot follow what has been done to the description.
    must_restart: bool,
    /// They run after the scene file's.
    added_effects: Vec<(PathBuf, Arc<Snippet>)>,
    settings: Settings,
    environment: Option<(PathBuf, Arc<Environment>)>,
    camera: Option<Camera>,
    /// The camera and aspect that culling keeps to, while it is frozen.
    frozen_view: Option<(Camera, f32)>,
    /// The user has taken selecting and dragging over from the timeline.
    is_handpicked: bool,
    /// An environment may be read at any time, and is noted here too.
    files_read: FilesRead,
}

impl Scene {
    /// One of the scenes that `ashlight --list` names.
    pub fn builtin(name: &str) -> Result<Self> {
        Self::load(Opening { builtin: Some(name.into()), ..Opening::default() })
    }

    /// A scene file, a lone Quake 3 map, or a model, which gets a sky, a ground, and a sun unless it has lights.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::load(Opening { file: Some(path.as_ref().into()), ..Opening::default() })
    }

    /// As `open`, where a model reads only under its own folder. Here it may also read under `root`.
    pub fn open_under(path: impl AsRef<Path>, root: impl AsRef<Path>) -> Result<Self> {
        let access = Access { root: Some(root.as_ref().into()), ..Access::default() };
        Self::load(Opening { builtin: None, file: Some(path.as_ref().into()), access })
    }

    /// A Quake 3 map from a folder of `.pk3` archives, one archive, or a `.bsp` file. Among several it needs a `name`.
    pub fn open_map(path: impl AsRef<Path>, name: Option<&str>) -> Result<Self> {
        Self::load_map(path.as_ref(), name, &FilesRead::default())
    }

    pub(crate) fn load_map(path: &Path, name: Option<&str>, files_read: &FilesRead) -> Result<Self> {
        let map = quake3::open(path, name, files_read).map_err(|error| match error {
            OpenError::Choice(error) => Error::usage(error),
            OpenError::Content(error) => error.into(),
        })?;
        let description = SceneDescription::from_map(path, name, map);
        let name = name.map_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy(), Into::into);
        Self::of(name.into_owned(), description, files_read)
    }

    pub(crate) fn load(opening: Opening) -> Result<Self> {
        let files_read = opening.access.files_read.clone();
        if let Some(path) = opening.file.as_deref().filter(|path| opening.builtin.is_none() && holds_maps(path)) {
            return Self::load_map(path, None, &files_read);
        }
        let (name, description) = opening.describe()?;
        description.check_choice(&opening.access.choice).map_err(Error::usage)?;
        Ok(Self { opening: Some(opening), ..Self::of(name, description, &files_read)? })
    }

    fn of(name: String, description: SceneDescription, files_read: &FilesRead) -> Result<Self> {
        // An action may load one long after the run has checked its outputs.
        description.environment_names().iter().for_each(|name| files_read.note(&description.folder.join(name)));
        let (world, director) = (World::new(&description)?, Director::new(&description));
        let (overrides, settings) = Default::default();
        Ok(Self {
            name,
            opening: None,
            hull: None,
            arrangements: arrangements::of(&description, &world),
            description,
            world,
            director,
            overrides,
            work: Work::default(),
            unedited: None,
            removed_lamps: BTreeMap::new(),
            saved_over_own_file: None,
            left_by_timeline: Default::default(),
            must_restart: false,
            added_effects: Vec::new(),
            settings,
            environment: None,
            camera: None,
            frozen_view: None,
            is_handpicked: false,
            files_read: files_read.clone(),
        })
    }

    /// Changes a setting, whatever the scene says about it.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let assignment = Assignment::new(key, value).map_err(Error::usage)?;
        self.check_assignment(&assignment)?;
        self.assign(assignment);
        Ok(())
    }

    /// Leaves only the file's own lights, on black, with no shadows, anti-aliasing or tone mapping.
    pub fn set_plain(&mut self) {
        for (key, value) in PLAIN {
            self.set(key, value).expect("the plain settings are valid");
        }
    }

    /// Replaces the scene's camera. The field of view is vertical.
    pub fn set_camera(&mut self, eye: [f32; 3], target: [f32; 3], fov_degrees: f32) -> Result<()> {
        let [eye, target] = [eye, target].map(|point| point.map(f64::from).into());
        self.look_from(Some(Viewpoint::checked(eye, target, fov_degrees).map_err(Error::usage)?));
        Ok(())
    }

    /// `None` hands the camera back to the scene.
    pub(crate) fn look_from(&mut self, viewpoint: Option<Viewpoint>) {
        self.camera = viewpoint.map(|viewpoint| viewpoint.camera(self.description.map_origin));
    }

    /// `None` for an orthographic camera.
    pub(crate) fn viewpoint(&self, aspect: f32) -> Option<Viewpoint> {
        Viewpoint::of(self.unturned_camera(aspect), self.description.map_origin)
    }

    /// The time, in seconds, at which the scene looks best.
    pub fn best_time(&self) -> f64 {
        self.description.best_time
    }

    pub(crate) fn assign(&mut self, assignment: Assignment) {
        self.overrides.retain(|earlier| earlier.key() != assignment.key());
        self.overrides.push(assignment);
    }

    /// They hold for the seeks that `work` makes.
    pub(crate) fn with_settings<T>(&mut self, more: &[Assignment], work: impl FnOnce(&mut Self) -> T) -> T {
        let own = self.overrides.clone();
        more.iter().for_each(|assignment| self.assign(assignment.clone()));
        let result = work(self);
        self.overrides = own;
        result
    }

    /// The scene file that it was read from, if that is one of the user's.
    pub(crate) fn own_file(&self) -> Option<&Path> {
        Some(&*self.description.path).filter(|path| self.is_unchanged_in(path).is_some())
    }

    /// Leaves all settings to the scene again.
    pub(crate) fn clear_overrides(&mut self) {
        self.overrides.clear();
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// As of the last `seek`, like the world and the environment.
    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn assets(&self) -> &Assets {
        &self.description.assets
    }

    pub(crate) fn arrangements(&self) -> &[Vec<Placed>] {
        &self.arrangements
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    pub(crate) fn environment(&self) -> Option<&Arc<Environment>> {
        self.environment.as_ref().map(|(_, image)| image)
    }

    pub(crate) fn camera(&self, aspect: f32) -> Camera {
        self.unturned_camera(aspect).orbited(self.turntable_angle())
    }

    /// Of a lamp or the environment, at the scene's centre.
    pub(crate) fn strongest_lux(&self) -> f32 {
        let settings = &self.settings;
        let lux = self.map_lamps(|_, lamp, transform| lamp.lux_at(self.world.frame_of_interest, &transform.0));
        let ambient = settings.environment_intensity * f32::from(settings.environment != EnvironmentSource::None);
        lux.into_iter().fold(ambient * SUN_LUX, f32::max)
    }

    /// As opposed to left at what `quality` picks.
    pub(crate) fn is_set(&self, key: &str) -> bool {
        self.director.assignments.iter().chain(&self.overrides).any(|it| it.key() == key)
    }

    /// The triangles or the vertices that rays need a place for, whichever are more. A deformed instance has its own.
    pub(crate) fn size_for_rays(&self) -> usize {
        let size = |it: &parts::MeshAsset| it.mesh.positions.len().max(it.mesh.indices.len() / 3);
        let (assets, mut drawables) = (self.assets(), self.world.ecs.query::<&Drawable>());
        let deformed = drawables.iter().take_while(|_| !assets.deformers.is_empty()).filter(|it| it.deformed.is_some());
        assets.meshes.iter().chain(deformed.map(|it| assets.mesh(it.mesh))).map(size).sum()
    }

    /// Whether more than positions can differ from one time to another.
    pub(crate) fn has_timeline(&self) -> bool {
        !self.description.actions.is_empty()
    }

    /// The setting, and what is left of the last `Shake` action.
    pub(crate) fn shake_degrees(&self) -> f32 {
        self.settings.shake_degrees + self.director.jolt.degrees_at(self.world.time)
    }

    pub(crate) fn steer(&mut self, camera: Camera) {
        self.camera = Some(camera.orbited(-self.turntable_angle()));
    }

    /// Whether the camera is not the one that the scene would have at this time.
    pub(crate) fn is_steered(&self) -> bool {
        self.camera.is_some()
    }

    pub(crate) fn frozen_view(&self) -> Option<(Camera, f32)> {
        self.frozen_view
    }

    pub(crate) fn toggle_frozen_culling(&mut self, aspect: f32) {
        self.frozen_view = self.frozen_view.is_none().then(|| (self.camera(aspect), aspect));
    }

    /// Before the turntable.
    fn unturned_camera(&self, aspect: f32) -> Camera {
        let camera = self.camera.unwrap_or_else(|| self.scripted_camera(aspect));
        match self.world.walker_eye() {
            Some((eye, false)) => Camera { eye, ..camera },
            _ => camera,
        }
    }

    /// A walker carries the camera itself.
    fn turntable_angle(&self) -> f32 {
        let period = as_written(self.settings.turntable);
        let is_turning = period > 0.0 && self.world.walker_eye().is_none();
        if is_turning { TAU * (self.world.time / period).fract() as f32 } else { 0.0 }
    }

    fn scripted_camera(&self, aspect: f32) -> Camera {
        let on_path = self.description.camera.as_ref().map(|path| along_path(path, self.world.time));
        let fitted = || match (self.hull.as_ref().and_then(|it| it.1.as_ref()), self.settings.turntable > 0.0) {
            (Some(hull), turns) => Camera::filled_by(&hull.points, hull.bounds.center(), aspect, turns),
            (None, true) => Camera::fitted_all_round(self.world.frame_of_interest, aspect),
            (None, false) => Camera::fitted(self.world.frame_of_interest, aspect),
        };
        let named = (self.settings.file_camera == "fitted").then(fitted).or_else(|| self.world.named_camera(aspect));
        let in_map = || camera_in_map(&self.world, self.assets(), self.settings.quake3_eye, aspect);
        let chosen = (self.settings.quake3_eye != MapEye::Scene).then(in_map).flatten();
        let camera = named
            .or(chosen)
            .or(on_path)
            .or_else(|| self.world.own_camera(aspect))
            .or_else(in_map)
            .unwrap_or_else(fitted);
        match self.world.walker_eye() {
            Some((eye, true)) => Camera { eye, ..camera },
            _ => camera,
        }
    }

    /// The camera and the ground of a bare model suit the whole of the clip that it plays.
    fn fit_to_clip(&mut self, settings: &Settings) {
        let is_wanted = matches!(self.description.origin, Origin::Model) || settings.file_camera == "fitted";
        let Some(body) = is_wanted.then(|| self.description.lone_model()).flatten() else {
            self.hull = None;
            return;
        };
        let clip = find_clip(&body.model, &settings.animation).unwrap_or(body.clip);
        if self.hull.as_ref().is_none_or(|(fitted_for, _)| *fitted_for != clip) {
            self.hull = Some((clip, Hull::of(body, &self.description.assets, clip)));
        }
        if let Some((_, Some(hull))) = &self.hull {
            self.description.extent = Some(hull.bounds);
            self.world.refit(hull.bounds);
        }
    }

    fn refresh_settings(&mut self) -> Result<()> {
        let mut settings = Assignment::defaults_under(self.director.assignments.iter().chain(&self.overrides));
        let relocate = |settings: &mut Settings| {
            if let EnvironmentSource::File(path) = &mut settings.environment {
                *path = self.description.folder.join(&*path);
            }
        };
        self.director.assignments.iter().for_each(|assignment| assignment.apply(&mut settings));
        relocate(&mut settings);
        self.overrides.iter().for_each(|assignment| assignment.apply(&mut settings));
        // A studio has lights of its own.
        let is_bare = matches!(self.description.origin, Origin::Model);
        if is_bare && settings.environment == EnvironmentSource::Studio {
            settings.sun &= self.overrides.iter().any(|it| it.key() == "sun");
        }
        match &settings.environment {
            EnvironmentSource::File(path) if self.environment.as_ref().is_some_and(|(loaded, _)| loaded == path) => {}
            EnvironmentSource::File(path) => {
                self.environment = Some((path.clone(), self.description.environment(path, &self.files_read)?))
            }
            EnvironmentSource::Studio => self.environment = Some((PathBuf::new(), studio_panorama())),
            _ => self.environment = None,
        }
        self.fit_to_clip(&settings);
        self.world.follow(&settings, &self.description)?;
        self.settings = settings;
        Ok(())
    }
}

#[cfg(test)]
mod tests;
