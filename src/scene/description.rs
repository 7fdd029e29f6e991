//! A scene with its files loaded and its names resolved: all that is needed to start it, as often as asked.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::file;
use super::parts::{
    Action, Adjustments, Assets, Body, Camera, Edit, Editable, Effect, Lamp, LampEdits, NodeOf, Prefab, Stock, studio,
};
use crate::asset::{Aabb, AssetError, Catalog, Choice, Environment, Model, find_named, load_environment};
use crate::glsl::Snippet;
use crate::names::{unknown_among_all, unknown_name};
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
    /// A program's, with meshes or textures that no file holds.
    Memory,
}

pub struct SceneDescription {
    pub path: PathBuf,
    pub origin: Origin,
    /// Where the paths in its settings start.
    pub folder: PathBuf,
    /// By their paths from `folder`.
    pub packed_environments: HashMap<PathBuf, Arc<Environment>>,
    /// It has no text, but has the files that were read.
    pub source: file::Source,
    pub stock: Stock,
    pub assets: Assets,
    pub prefabs: Vec<Prefab>,
    pub actions: Vec<Action>,
    pub effects: Vec<Arc<Snippet>>,
    pub settings: Vec<Assignment>,
    pub camera: Option<file::Camera>,
    /// For a bare model that is a room, and has no camera.
    pub room_camera: Option<Camera>,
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
    pub adjustments: Adjustments,
    /// Where a bare model in map coordinates has the point that is the origin here.
    pub map_origin: Vec3,
    pub edits: Edits,
}

/// Those of materials are in the assets already.
#[derive(Clone, Default)]
pub struct Edits {
    pub all: Vec<Edit>,
    pub of_lamps: HashMap<String, LampEdits>,
}

impl SceneDescription {
    pub fn environment(&self, path: &Path, files_read: &FilesRead) -> Result<Arc<Environment>, AssetError> {
        let load = || load_environment(&file::spelling::on_disk(path.into()), files_read).map(Arc::new);
        self.packed_environments.get(path).cloned().map_or_else(load, Ok)
    }

    /// After an error, nothing has changed.
    pub fn edit(&mut self, edit: Edit) -> Result<(), String> {
        self.check_name(edit.kind, &edit.name)?;
        let blame = |cause| format!("{} `{}`: {cause}", edit.kind.word(), edit.name);
        match edit.kind {
            Editable::Material => {
                for material in self.assets.materials.iter_mut().filter(|it| it.name == edit.name) {
                    *material = Arc::new(edit.of_material(material).map_err(blame)?);
                }
            }
            Editable::Light => {
                let earlier = self.edits.of_lamps.get(&edit.name).copied().unwrap_or_default();
                let lamps = self.lamps_named(&edit.name);
                let edits = lamps.iter().try_fold(earlier, |edits, lamp| edit.of_lamp(lamp, edits)).map_err(blame)?;
                self.edits.of_lamps.insert(edit.name.clone(), edits);
            }
        }
        edit.join(&mut self.edits.all);
        Ok(())
    }

    pub fn names(&self, kind: Editable) -> BTreeSet<String> {
        match kind {
            Editable::Material => self.assets.materials.iter().map(|material| material.name.clone()).collect(),
            Editable::Light => self.lamps().into_iter().map(|(name, _)| name).collect(),
        }
    }

    pub fn check_name(&self, kind: Editable, name: &str) -> Result<(), String> {
        if kind == Editable::Material && self.assets.materials.iter().any(|material| material.name == name) {
            return Ok(());
        }
        let names = self.names(kind);
        names.contains(name).then_some(()).ok_or_else(|| unknown_name(kind.word(), name, names.iter().map(|it| &**it)))
    }

    /// Without their edits.
    pub fn lamps_named(&self, name: &str) -> Vec<Lamp> {
        self.lamps().into_iter().filter(|(own, _)| own == name).map(|(_, lamp)| lamp).collect()
    }

    /// The studio's sun shines only while the scene has no light of its own.
    fn lamps(&self) -> Vec<(String, Lamp)> {
        let is_unlit = self.prefabs.iter().flat_map(Prefab::family).all(|prefab| prefab.lamps().next().is_none());
        let sun = is_unlit.then(studio::sun).map(|(_, lamp, name)| (name, lamp));
        self.all_prefabs().into_iter().flat_map(Prefab::lamps).chain(sun).map(|(name, lamp)| (name.0, lamp)).collect()
    }

    /// With those that actions spawn, and all children.
    pub fn all_prefabs(&self) -> Vec<&Prefab> {
        let spawned = self.actions.iter().filter_map(|action| action.effect.prefab());
        self.prefabs.iter().chain(spawned).flat_map(Prefab::family).collect()
    }

    pub fn prefab(&self, number: u32) -> Option<&Prefab> {
        let mut spawned = self.actions.iter().filter_map(|action| action.effect.prefab());
        Prefab::numbered(&self.prefabs, number)
            .or_else(|| spawned.find_map(|prefab| Prefab::numbered(std::slice::from_ref(prefab), number)))
    }

    /// Those that actions spawn too.
    pub fn models(&self) -> Vec<(&Prefab, &Model)> {
        self.all_prefabs().into_iter().filter_map(|prefab| Some((prefab, &*prefab.body.as_ref()?.model))).collect()
    }

    /// If the scene is one model, which stands where it would as a bare one. It may have lights beside it.
    pub fn lone_model(&self) -> Option<&Body> {
        let (Prefab { body: Some(body), copies: None, rigid: None, transform, motions, children, .. }, others) =
            self.prefabs.split_first()?
        else {
            return None;
        };
        let is_alone = others.iter().all(|it| it.body.is_none() && it.map.is_none() && it.children.is_empty());
        let is_in_place = transform.affine() * body.fit == Affine3A::IDENTITY && motions.is_empty();
        (is_alone && is_in_place && children.is_empty()).then_some(body)
    }

    /// By its own name or index, or its node's name. `auto` and `fitted` are none.
    pub fn find_camera(&self, wanted: &str) -> Result<Option<NodeOf>, String> {
        let mut known = Vec::new();
        for (prefab, model) in self.models().into_iter().filter(|_| !["auto", "fitted"].contains(&wanted)) {
            let cameras = || (0..).zip(&model.nodes).filter(|(_, node)| node.lens.is_some());
            let index = find_named(&model.catalog.cameras, wanted);
            let by_node = || cameras().find(|(_, node)| node.name.eq_ignore_ascii_case(wanted));
            if let Some((node, _)) = cameras().find(|(_, node)| Some(node.camera) == index).or_else(by_node) {
                return Ok(Some(NodeOf { prefab: prefab.number, node }));
            }
            known.extend(cameras().filter_map(|(_, node)| model.catalog.cameras.get(node.camera)).map(String::as_str));
        }
        known.dedup();
        ["auto", "fitted"].contains(&wanted).then_some(None).ok_or_else(|| unknown_among_all("camera", wanted, known))
    }

    /// Some model has to have each thing that is chosen.
    pub fn check_choice(&self, Choice { scene, variant }: &Choice) -> Result<(), String> {
        let check = |kind: &str, wanted: &Option<String>, names: fn(&Catalog) -> &Vec<String>| {
            let Some(wanted) = wanted else { return Ok(()) };
            let lists = Vec::from_iter(self.models().into_iter().map(|(_, model)| names(&model.catalog)));
            let cause = || unknown_among_all(kind, wanted, lists.iter().copied().flatten().map(String::as_str));
            let is_known = lists.iter().any(|names| find_named(names, wanted).is_some());
            is_known.then_some(()).ok_or_else(|| format!("setting `file.{kind}`: {}", cause()))
        };
        check("scene", scene, |it| &it.scenes).and(check("variant", variant, |it| &it.variants))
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
