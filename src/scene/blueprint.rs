//! A scene with its files loaded and its names resolved: all that is needed to start it, as often as asked.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine3A, EulerRot, Quat, Vec3};
use rayon::prelude::*;

use super::actions::{Action, Effect};
use super::file::{self, ModelSource, Name, SceneFile, Source};
use super::prefab::{Body, Prefab, find_clip};
use super::{Assets, camera, lamps, materials, studio};
use crate::asset::generate::{Pattern, Shape};
use crate::asset::{Aabb, AssetError, Material, Mesh, Model, load_model, unwrap};
use crate::error::unknown_name;
use crate::settings::Assignment;

type Result<T> = std::result::Result<T, AssetError>;

pub struct Blueprint {
    pub path: PathBuf,
    /// Where the paths in its settings start.
    pub folder: PathBuf,
    pub assets: Assets,
    pub prefabs: Vec<Prefab>,
    pub actions: Vec<Action>,
    pub settings: Vec<Assignment>,
    pub camera: Option<file::Camera>,
    pub best_time: f64,
    pub ground: Body,
    /// A bare model's tight box.
    pub extent: Option<Aabb>,
}

impl Blueprint {
    pub fn from_model(path: &Path) -> Result<Self> {
        let mut assets = Assets::new();
        let mut body = Body::new(Arc::new(load_model(path)?), &mut assets);
        body.light_up(&assets);
        body.camera_node = body.model.nodes.iter().position(|node| node.lens.is_some());
        let extent = body.extent(&assets);
        if extent.is_empty() {
            tracing::warn!("{}: there is nothing to draw", path.display());
        } else if !extent.half_size().length_squared().is_finite() {
            return Err(AssetError::new(path, "its transforms put it beyond the range of 32-bit floats"));
        }
        Ok(Self {
            path: path.into(),
            folder: PathBuf::new(),
            settings: studio::settings_for(&body, extent),
            prefabs: vec![Prefab { body: Some(body), ..Prefab::default() }],
            actions: Vec::new(),
            camera: None,
            best_time: 0.0,
            ground: studio::ground(&mut assets),
            extent: Some(extent),
            assets,
        })
    }

    /// With `subject`, that model takes the place of the scene's subject.
    pub fn from_source(source: &Source, subject: Option<&Path>) -> Result<Self> {
        let file = source.parse()?;
        let mut builder = Builder {
            source,
            materials: build_materials(&file, source)?,
            assets: Assets::new(),
            shapes: Vec::new(),
            models: HashMap::new(),
            stand_in: subject.map(load_model).transpose()?.map(Arc::new),
            subjects: 0,
        };
        let prefabs = file.entities.iter().map(|entity| builder.prefab(entity)).collect::<Result<Vec<_>>>()?;
        let actions = file.actions.iter().map(|action| builder.action(action)).collect::<Result<Vec<_>>>()?;
        if builder.subjects > 1 {
            return Err(AssetError::new(&source.path, "more than one entity has `subject: true`"));
        }
        let blueprint = Self {
            path: source.path.clone(),
            folder: source.resolve(""),
            ground: studio::ground(&mut builder.assets),
            assets: builder.assets,
            prefabs,
            actions,
            settings: file.settings.0,
            camera: file.camera,
            best_time: file.time.0.into(),
            extent: None,
        };
        blueprint.check_clips(source, subject)?;
        Ok(blueprint)
    }

    /// A `Play` action has to name a clip that some entity has, unless the user's model is standing in.
    fn check_clips(&self, source: &Source, subject: Option<&Path>) -> Result<()> {
        let spawned = self.actions.iter().filter_map(|action| match &action.effect {
            Effect::Spawn(prefab) => Some(&**prefab),
            _ => None,
        });
        let all: Vec<_> = self.prefabs.iter().chain(spawned).flat_map(Prefab::family).collect();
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

fn build_materials(file: &SceneFile, source: &Source) -> Result<BTreeMap<String, Arc<Material>>> {
    let mut patterns: Vec<&Pattern> = Vec::new();
    for pattern in file.materials.values().filter_map(|material| material.pattern.as_ref()) {
        patterns.extend((!patterns.contains(&pattern)).then_some(pattern));
    }
    let maps: Vec<_> = patterns.par_iter().map(|pattern| pattern.maps()).collect();
    let build = |(name, desc): (&String, &file::Material)| {
        let index = patterns.iter().position(|pattern| Some(*pattern) == desc.pattern.as_ref());
        Ok((name.clone(), Arc::new(materials::build(name, desc, index.map(|index| &maps[index]), source)?)))
    };
    file.materials.par_iter().map(build).collect()
}

struct Builder<'a> {
    source: &'a Source,
    materials: BTreeMap<String, Arc<Material>>,
    assets: Assets,
    /// Each with the size of the lightmap that it is unwrapped for.
    shapes: Vec<(Shape, Option<u32>, Arc<Mesh>)>,
    models: HashMap<String, Arc<Model>>,
    stand_in: Option<Arc<Model>>,
    subjects: usize,
}

impl Builder<'_> {
    fn prefab(&mut self, entity: &file::Entity) -> Result<Prefab> {
        let degrees = entity.rotation.0.map(f32::to_radians);
        let aim = entity.look_at.map_or(Quat::IDENTITY, |point| camera::facing(point.0 - entity.position.0));
        let stretch = entity.stretch.map_or(Vec3::ONE, |stretch| stretch.0);
        self.subjects += usize::from(entity.subject);
        Ok(Prefab {
            name: entity.name.clone(),
            position: entity.position.0,
            rotation: Affine3A::from_quat(aim * Quat::from_euler(EulerRot::ZYX, degrees.z, degrees.y, degrees.x)),
            scale: Affine3A::from_scale(stretch * entity.scale.map_or(1.0, |scale| scale.0)),
            motions: entity.motion.clone(),
            copies: entity.copies,
            tints: entity.tints.iter().map(|tint| tint.0.min(Vec3::ONE)).collect(),
            body: self.body(entity)?,
            lamp: entity.light.as_ref().map(|light| lamps::build(light, self.source, &mut self.assets)).transpose()?,
            emitter: entity.emitter.clone().map(Arc::new),
            children: entity.children.iter().map(|child| self.prefab(child)).collect::<Result<_>>()?,
        })
    }

    fn body(&mut self, entity: &file::Entity) -> Result<Option<Body>> {
        let material = entity.material.as_ref().map(|name| self.material(name)).transpose()?;
        let model = match (&entity.shape, &entity.model) {
            (Some(shape), None) => {
                let material = material.map_or_else(|| self.default_material(), Ok)?;
                Arc::new(Model::of(self.shape(shape, entity.lightmap.map(|texels| texels.0)), material))
            }
            (None, Some(source)) => {
                let model = self.model(source)?;
                material.map_or(model.clone(), |material| Arc::new(model.with_material(&material)))
            }
            (None, None) => return Ok(None),
            (Some(_), Some(_)) => {
                return Err(AssetError::new(&self.source.path, "an entity has both a `shape` and a `model`"));
            }
        };
        let mut body = match self.stand_in.clone().filter(|_| entity.subject) {
            Some(stand_in) => {
                let mut discarded = Assets::new();
                let place = Body::new(model, &mut discarded).extent(&discarded);
                let mut body = Body::new(stand_in, &mut self.assets);
                body.clip =
                    entity.clip.as_ref().and_then(|name| find_clip(&body.model, &name.text).ok()).unwrap_or(body.clip);
                body.fit = fit(body.extent(&self.assets), place);
                body
            }
            None => {
                let mut body = Body::new(model, &mut self.assets);
                if let Some(name) = &entity.clip {
                    body.clip =
                        find_clip(&body.model, &name.text).map_err(|cause| self.source.error_at(name, cause))?;
                }
                body.light_up(&self.assets);
                body
            }
        };
        body.casts_shadow = entity.casts_shadow.unwrap_or(true);
        body.lightmap = entity.lightmap.map(|texels| texels.0);
        if body.lightmap.is_some() && body.parts.iter().any(|part| self.assets.mesh(part.mesh).mesh.uvs[1].is_empty()) {
            tracing::warn!(
                "a model has no second UV set for its lightmap, so it casts baked shadows but receives none"
            );
        }
        Ok(Some(body))
    }

    fn action(&mut self, action: &file::Action) -> Result<Action> {
        let effect = match &action.effect {
            file::Effect::Set(settings) => Effect::Cycle(vec![settings.0.clone()]),
            file::Effect::Cycle(steps) => Effect::Cycle(steps.iter().map(|settings| settings.0.clone()).collect()),
            file::Effect::Spawn(entity) => Effect::Spawn(Box::new(self.prefab(entity)?)),
            file::Effect::Play { clip, entity, fade } => {
                Effect::Play { clip: clip.clone(), entity: entity.clone(), fade: fade.map(|fade| fade.0) }
            }
        };
        Ok(Action { triggers: action.on.clone(), effect })
    }

    fn material(&self, name: &Name) -> Result<Arc<Material>> {
        let unknown = || unknown_name("material", &name.text, self.materials.keys().map(String::as_str));
        self.materials.get(&name.text).cloned().ok_or_else(|| self.source.error_at(name, unknown()))
    }

    fn default_material(&mut self) -> Result<Arc<Material>> {
        let material = materials::build("default", &file::Material::default(), None, self.source)?;
        Ok(self.materials.entry(material.name.clone()).or_insert(Arc::new(material)).clone())
    }

    fn shape(&mut self, shape: &Shape, lightmap: Option<u32>) -> Arc<Mesh> {
        if let Some((.., mesh)) = self.shapes.iter().find(|(known, texels, _)| (known, *texels) == (shape, lightmap)) {
            return mesh.clone();
        }
        let mesh = Arc::new(lightmap.into_iter().fold(shape.mesh(), |mesh, texels| unwrap(&mesh, texels)));
        self.shapes.push((shape.clone(), lightmap, mesh.clone()));
        mesh
    }

    fn model(&mut self, source: &ModelSource) -> Result<Arc<Model>> {
        let key = match source {
            ModelSource::File(name) => format!("file {}", name.text),
            ModelSource::Figure(figure) => format!("{figure:?}"),
        };
        if let Some(model) = self.models.get(&key) {
            return Ok(model.clone());
        }
        let model = match source {
            ModelSource::File(name) => {
                load_model(&self.source.resolve(&name.text)).map_err(|error| self.source.error_at(name, error))?
            }
            ModelSource::Figure(figure) => figure.model(),
        };
        Ok(self.models.entry(key).or_insert(Arc::new(model)).clone())
    }
}

/// Gives `extent` the longest side of `place`, and stands it on the middle of that box's floor.
fn fit(extent: Aabb, place: Aabb) -> Affine3A {
    let scale = place.half_size().max_element() / extent.half_size().max_element();
    if extent.is_empty() || !scale.is_normal() {
        return Affine3A::IDENTITY;
    }
    let foot = |bounds: Aabb| bounds.center().with_y(bounds.min.y);
    Affine3A::from_scale_rotation_translation(Vec3::splat(scale), Quat::IDENTITY, foot(place) - foot(extent) * scale)
}
