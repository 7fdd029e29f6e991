//! Turns a scene file's entities and actions into prefabs, and gathers their assets.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3};
use rayon::prelude::*;

use super::snippets::SnippetShelf;
use super::{lamps, maps, materials, overlays, physical, stand_in};
use crate::asset::checked::{Positive, Within};
use crate::asset::generate::Shape;
use crate::asset::{AssetError, Material, Mesh, Model, Transform, quake3, unwrap};
use crate::names::unknown_name;
use crate::scene::file::{self, Copies, MapSource, ModelSource, Name, SceneFile, Source};
use crate::scene::parts::{
    Action, Adjustment, Assets, Body, Deformed, Effect, Ground, Load, MapId, Moved, Part, Prefab, Recipe, Stock, blame,
    camera, find_clip,
};

type Result<T> = std::result::Result<T, AssetError>;

/// The name of the material of a shape that names none. A scene file may list its own.
const DEFAULT_MATERIAL: &str = "default";

fn recipes(file: &SceneFile, source: &Source, shelf: &mut SnippetShelf) -> Result<Vec<(String, Recipe)>> {
    let mut listed = Vec::new();
    for (name, desc) in &file.materials {
        listed.push((name, desc, shelf.take(source, [&desc.surface, &desc.deform], desc.reach)?));
    }
    let listed = listed.into_par_iter();
    listed.map(|(name, desc, snippets)| Ok((name.clone(), materials::recipe(name, desc, snippets, source)?))).collect()
}

pub struct Builder<'a> {
    source: &'a Source,
    stock: &'a mut Stock,
    assets: &'a mut Assets,
    shelf: SnippetShelf,
    stand_in: Option<Arc<Model>>,
    subjects: usize,
    height_lacks_uvs: bool,
}

impl<'a> Builder<'a> {
    /// `stand_in` takes the place of the scene's subject.
    pub fn new(
        file: &SceneFile,
        source: &'a Source,
        (stock, assets): (&'a mut Stock, &'a mut Assets),
        stand_in: Option<Arc<Model>>,
    ) -> Result<Self> {
        let mut shelf = SnippetShelf::after(assets.uniforms.clone());
        stock.recipes.extend(recipes(file, source, &mut shelf)?);
        stock.make_materials(file.all_entities().into_iter().filter_map(|it| Some(&*it.material.as_ref()?.text)));
        Ok(Self { source, stock, assets, shelf, stand_in, subjects: 0, height_lacks_uvs: false })
    }

    pub fn finish(self) -> Result<()> {
        if self.subjects > 1 {
            return Err(AssetError::new(&self.source.path, "more than one entity has `subject: true`"));
        }
        if self.height_lacks_uvs {
            tracing::warn!("a model has no UVs, which `height` needs; its maps are projected flat, from three sides");
        }
        self.assets.uniforms = self.shelf.uniforms;
        Ok(())
    }

    pub fn outermost(&mut self, entity: &file::Entity) -> Result<Prefab> {
        self.ground_for(std::slice::from_ref(entity), None)?;
        self.prefab(entity, 1)
    }

    fn ground_for(&self, children: &[file::Entity], body: Option<&Body>) -> Result<Ground> {
        if !children.iter().any(|child| matches!(child.copies, Some(Copies::Cover { .. }))) {
            return Ok(Ground::default());
        }
        let cause = "`Cover` needs a parent whose shape or model has a surface that faces up";
        body.and_then(|body| body.ground(self.assets)).ok_or_else(|| AssetError::new(&self.source.path, cause))
    }

    /// `parents` is how many copies there are of the entity above it.
    fn prefab(&mut self, entity: &file::Entity, parents: u64) -> Result<Prefab> {
        let (number, copies) =
            (self.stock.next_number, parents.saturating_mul(entity.copies.map_or(1, |it| it.count())));
        self.stock.next_number += 1;
        let aim = entity.look_at.map_or(Quat::IDENTITY, |point| camera::facing(point.0 - entity.position.0));
        let stretch = entity.stretch();
        self.subjects += usize::from(entity.subject);
        let body = self.body(entity)?;
        let prefab = Prefab {
            name: entity.name.clone(),
            number,
            transform: Transform {
                translation: entity.position.0,
                rotation: aim * entity.turn(),
                scale: stretch * entity.scale.map_or(1.0, |scale| scale.0),
            },
            moved: self.moved(entity, copies, body.as_ref())?,
            is_hidden: entity.hidden,
            motions: entity.motion.clone(),
            copies: entity.copies,
            tints: entity.tints.iter().map(|tint| tint.0.min(Vec3::ONE)).collect(),
            ground: self.ground_for(&entity.children, body.as_ref())?,
            body,
            map: entity.map.as_ref().map(|source| self.map(entity, source)).transpose()?,
            rigid: None,
            lamp: entity.light.as_ref().map(|light| lamps::build(light, self.source, self.assets)).transpose()?,
            water: entity.water,
            arc: entity.arc,
            haze: entity.haze,
            emitter: entity.emitter.clone().map(Arc::new),
            children: entity.children.iter().map(|child| self.prefab(child, copies)).collect::<Result<_>>()?,
        };
        if let Some(MapId(map)) = prefab.map {
            let rigid = maps::rigid(&self.assets.maps[map], entity.name.as_deref(), !entity.motion.is_empty());
            return Ok(Prefab { rigid, ..prefab });
        }
        let rigid = physical::rigid(entity, &prefab, self.assets, entity.subject && self.stand_in.is_some());
        Ok(Prefab { rigid: rigid.map_err(|cause| self.refusal(entity, cause))?, ..prefab })
    }

    fn map(&mut self, entity: &file::Entity, source: &MapSource) -> Result<MapId> {
        if entity.body.is_some() {
            return Err(self.refusal(entity, "a `map` collides by itself, and cannot have a `body`".into()));
        }
        let map = match source {
            MapSource::Cloister => quake3::open_builtin()?,
            MapSource::File { path, name } => {
                let name = name.as_ref().map(|name| &*name.text);
                let opened = quake3::open(&self.source.map_path(path)?, name, &self.source.access.files_read);
                opened.map_err(|error| self.source.error_at(path, error))?
            }
        };
        Ok(self.assets.add_map(map))
    }

    fn moved(&self, entity: &file::Entity, copies: u64, body: Option<&Body>) -> Result<Moved> {
        let nodes = body.map_or(0, |body| body.model.nodes.len());
        let checked = |&file::Moved { copy, node, by, rotation, stretch, hidden }| match node {
            _ if u64::from(copy) >= copies => Err(format!("`moved`: copy `{copy}` is outside 0 to {}", copies - 1)),
            Some(node) if node as usize >= nodes => {
                Err(format!("`moved`: there is no node `{node}` among its {nodes}"))
            }
            _ => {
                let flips_visibility = hidden.is_some_and(|hidden| hidden != (entity.hidden && node.is_none()));
                let (turn, stretch) = (file::rotation_of(rotation.0), stretch.map_or(Vec3::ONE, |it| it.0));
                Ok(((copy, node), Adjustment { by: by.0, turn, stretch, flips_visibility }))
            }
        };
        entity.moved.iter().map(|moved| checked(moved).map_err(|cause| self.refusal(entity, cause))).collect()
    }

    fn refusal(&self, entity: &file::Entity, cause: String) -> AssetError {
        AssetError::new(&self.source.path, blame(entity.name.as_deref(), cause))
    }

    fn body(&mut self, entity: &file::Entity) -> Result<Option<Body>> {
        let material = entity.material.as_ref().map(|name| self.material(name)).transpose()?;
        let weave = entity.cloth.as_ref().map(physical::weave).transpose().map_err(|it| self.refusal(entity, it))?;
        if weave.is_some() && (entity.shape.is_some() || entity.model.is_some() || entity.decal.is_some()) {
            return Err(self.refusal(entity, "a `cloth` cannot have a `shape`, a `model` or a `decal`".into()));
        }
        if let Some(size) = entity.decal {
            return self.decal(entity, size, material).map(Some);
        }
        let styled = material.clone().filter(|material| material.is_styled());
        let model = match (&entity.shape, &entity.model) {
            (Some(shape), None) => {
                let material = material.map_or_else(|| self.default_material(), Ok)?;
                Arc::new(Model::of(self.shape(shape, entity.lightmap.map(|texels| texels.0)), material))
            }
            (None, Some(source)) => {
                let model = self.model(source)?;
                material.map_or(model.clone(), |material| Arc::new(model.with_material(&material)))
            }
            (None, None) => {
                let Some(weave) = &weave else { return Ok(None) };
                let material = Arc::unwrap_or_clone(material.map_or_else(|| self.default_material(), Ok)?);
                Arc::new(Model::of(Arc::new(weave.mesh()), Arc::new(Material { double_sided: true, ..material })))
            }
            (Some(_), Some(_)) => {
                return Err(AssetError::new(&self.source.path, "an entity has both a `shape` and a `model`"));
            }
        };
        overlays::check_names(&model, &entity.overlays, self.source)?;
        let mut body = match self.stand_in.clone().filter(|_| entity.subject) {
            Some(stand_in) => {
                let mut discarded = Assets::new();
                let origin = Affine3A::from_translation(model.origin);
                let place = Body::new(model, &mut discarded).extent(&discarded).transformed(&origin);
                // A material that is the scene's technique goes onto the model. Otherwise the model keeps its own.
                let stand_in = styled.map_or(stand_in.clone(), |material| Arc::new(stand_in.with_material(&material)));
                let stand_in = overlays::apply(stand_in, &entity.overlays, self.source, &mut self.shelf)?;
                let mut body = Body::new(stand_in, self.assets);
                body.clip =
                    entity.clip.as_ref().and_then(|name| find_clip(&body.model, &name.text).ok()).unwrap_or(body.clip);
                body.fit = stand_in::transform(body.extent(self.assets), place, entity);
                body
            }
            None => {
                let model = overlays::apply(model, &entity.overlays, self.source, &mut self.shelf)?;
                let mut body = Body::new(model, self.assets);
                if let Some(name) = &entity.clip {
                    body.clip =
                        find_clip(&body.model, &name.text).map_err(|cause| self.source.error_at(name, cause))?;
                }
                body.fit = Affine3A::from_translation(body.model.origin);
                body.light_up(self.assets);
                body.weave = weave.map(Arc::new);
                body
            }
        };
        if entity.body.is_some() {
            // Its collider is one piece.
            body.pieces.clear();
        }
        let reach_of = |part: &Part| materials::snippet_reach(&self.assets.materials[part.material.0 as usize]);
        let reach = body.parts.iter().filter_map(reach_of).reduce(f32::max);
        if reach.is_some_and(|reach| reach > 0.0) && entity.deform.is_some() {
            return Err(self.refusal(entity, "it and its material both have a `deform`".into()));
        }
        let deformer = entity.deform.or(reach.map(|reach| file::Deformer::Snippet { reach }));
        body.casts_shadow = entity.casts_shadow.unwrap_or(true);
        body.thin = entity.thin.map(|distance| distance.0);
        body.deformed =
            deformer.map(|it| Deformed { deformer: self.assets.add_deformer(it), reach: it.reach(), root: 0.0 });
        body.lightmap = entity.lightmap.map(|texels| texels.0);
        let lacks_uvs = |part: &Part| {
            let has_height = self.assets.materials[part.material.0 as usize].style.height.is_some();
            has_height && self.assets.mesh(part.mesh).mesh.uvs[0].is_empty()
        };
        self.height_lacks_uvs |= body.parts.iter().any(lacks_uvs);
        if body.lightmap.is_some() && body.parts.iter().any(|part| self.assets.mesh(part.mesh).mesh.uvs[1].is_empty()) {
            tracing::warn!(
                "a model has no second UV set for its lightmap, so it casts baked shadows but receives none"
            );
        }
        Ok(Some(body))
    }

    fn decal(
        &mut self,
        entity: &file::Entity,
        (x, y, z): (Positive, Positive, Positive),
        material: Option<Arc<Material>>,
    ) -> Result<Body> {
        if entity.shape.is_some() || entity.model.is_some() || entity.deform.is_some() {
            return Err(AssetError::new(&self.source.path, "a `decal` cannot have a `shape`, a `model` or a `deform`"));
        }
        let cube =
            self.shape(&Shape::Box { size: (Positive(1.0), Positive(1.0), Positive(1.0)), bevel: Within(0.0) }, None);
        let model = Model::of(cube, material.map_or_else(|| self.default_material(), Ok)?);
        Ok(Body {
            fit: Affine3A::from_scale(Vec3::new(x.0, y.0, z.0)),
            casts_shadow: false,
            is_decal: true,
            thin: entity.thin.map(|distance| distance.0),
            ..Body::new(Arc::new(model), self.assets)
        })
    }

    pub fn action(&mut self, action: &file::Action) -> Result<Action> {
        let effect = match &action.effect {
            file::Effect::Set(settings) => Effect::Cycle(vec![settings.0.clone()]),
            file::Effect::Cycle(steps) => Effect::Cycle(steps.iter().map(|settings| settings.0.clone()).collect()),
            file::Effect::Spawn(entity) => Effect::Spawn(Box::new(self.outermost(entity)?)),
            file::Effect::Stamp(entity) => Effect::Stamp(Box::new(self.outermost(entity)?)),
            file::Effect::Shoot { entity, speed, aim: (right, up) } => {
                let prefab = Box::new(self.outermost(entity)?);
                if !Load::of(&prefab).has_dynamic() {
                    return Err(self.refusal(entity, "`Shoot` needs a `Dynamic` `body` to throw".into()));
                }
                Effect::Shoot { prefab, speed: speed.0, aim: Vec2::new(right.0, -up.0) }
            }
            file::Effect::Shake { degrees, seconds } => Effect::Shake { degrees: degrees.0, seconds: seconds.0 },
            file::Effect::Select(name) => Effect::Select { name: name.clone(), entity: None },
            file::Effect::Drag { over, seconds } => Effect::Drag { over: over.0, seconds: seconds.0 },
            file::Effect::Play { clip, entity, fade } => {
                Effect::Play { clip: clip.clone(), entity: entity.clone(), fade: fade.map(|fade| fade.0) }
            }
        };
        Ok(Action { triggers: action.on.clone(), load: effect.prefab().map(Load::of).unwrap_or_default(), effect })
    }

    fn material(&self, name: &Name) -> Result<Arc<Material>> {
        let unknown = || unknown_name("material", &name.text, self.stock.recipes.keys().map(String::as_str));
        self.stock.materials.get(&name.text).cloned().ok_or_else(|| self.source.error_at(name, unknown()))
    }

    fn default_material(&mut self) -> Result<Arc<Material>> {
        if !self.stock.recipes.contains_key(DEFAULT_MATERIAL) {
            let recipe = materials::recipe(DEFAULT_MATERIAL, &Default::default(), Default::default(), self.source)?;
            self.stock.recipes.insert(DEFAULT_MATERIAL.into(), recipe);
        }
        self.stock.make_materials([DEFAULT_MATERIAL].into_iter());
        Ok(self.stock.materials[DEFAULT_MATERIAL].clone())
    }

    fn shape(&mut self, shape: &Shape, lightmap: Option<u32>) -> Arc<Mesh> {
        let make = || Arc::new(lightmap.into_iter().fold(shape.mesh(), |mesh, texels| unwrap(&mesh, texels)));
        self.stock.shapes.entry(format!("{shape:?} {lightmap:?}")).or_insert_with(make).clone()
    }

    fn model(&mut self, source: &ModelSource) -> Result<Arc<Model>> {
        match source {
            ModelSource::File(name) => self.source.model(name),
            ModelSource::Figure(figure) => {
                Ok(self.stock.figures.entry(format!("{figure:?}")).or_insert_with(|| Arc::new(figure.model())).clone())
            }
        }
    }
}
