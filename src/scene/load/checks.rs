//! Finds at loading what would take too much memory, or be refused or missed in mid-play.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::asset::AssetError;
use crate::names::unknown_name;
use crate::scene::description::SceneDescription;
use crate::scene::file::{Copies, ModelSource, Name, SceneFile, Source, Trigger};
use crate::scene::parts::{Action, Effect, Load, Prefab, clip_among, over_limit};
use crate::scene::world::{Arrival, World};

/// About 2 GB, with their levels of detail.
const MAX_SHAPE_VERTICES: u64 = 16_000_000;

/// About 3 GB, in all their maps and mip levels.
const MAX_PATTERN_TEXELS: u64 = 1 << 27;

/// What a material costs besides its texels.
const LEAST_PATTERN_SIDE: u32 = 64;

/// Shapes, figures and patterns are made once each, however many entities show them.
pub fn check_generated(file: &SceneFile) -> Result<(), String> {
    let (mut known, mut texels, mut vertices) = (HashSet::new(), 0, 0);
    for (name, material) in &file.materials {
        let pattern = material.pattern.as_ref().filter(|pattern| known.insert(format!("{pattern:?}")));
        texels += pattern.map_or(0, |pattern| u64::from(pattern.side().max(LEAST_PATTERN_SIDE)).pow(2));
        if texels > MAX_PATTERN_TEXELS {
            let cause = format!("{texels} texels in different patterns; the limit is {MAX_PATTERN_TEXELS}");
            return Err(format!("material `{name}` brings the scene to {cause}"));
        }
    }
    for (number, entity) in (0..).zip(file.all_entities()) {
        let (description, count) = match (&entity.shape, &entity.model) {
            (Some(shape), _) => (format!("{shape:?} {:?}", entity.lightmap), shape.rough_vertex_count()),
            (_, Some(ModelSource::Figure(figure))) => (format!("{figure:?}"), figure.rough_vertex_count()),
            _ => continue,
        };
        // What is covered keeps its own list of triangles.
        let is_covered = entity.children.iter().any(|child| matches!(child.copies, Some(Copies::Cover { .. })));
        vertices += count * (u64::from(known.insert(description)) + u64::from(is_covered));
        if vertices > MAX_SHAPE_VERTICES {
            let cause = format!("about {vertices} vertices in different shapes; the limit is {MAX_SHAPE_VERTICES}");
            return Err(over_limit(entity.name.as_deref(), number, cause));
        }
    }
    Ok(())
}

/// Finds now what would otherwise be refused, or missed, in mid-play.
pub fn check_bodies(description: &SceneDescription, source: &Source) -> Result<(), AssetError> {
    let all = description.all_prefabs();
    let names = || all.iter().filter_map(|prefab| prefab.rigid.as_ref()?.name.as_deref());
    let known = HashSet::<_>::from_iter(names());
    for action in &description.actions {
        if let Some(prefab) = action.effect.prefab().filter(|_| action.load != Load::default()) {
            World::empty(description).spawn(description, prefab, Arrival::default())?;
        }
        for trigger in &action.triggers {
            if let Trigger::Touch(name) = trigger
                && !known.contains(&*name.text)
            {
                return Err(source.error_at(name, unknown_name("body", &name.text, names())));
            }
        }
    }
    Ok(())
}

/// The entities that have each name, in the order of their numbers.
struct Namesakes<'a> {
    all: Vec<&'a Prefab>,
    by_name: HashMap<&'a str, Vec<&'a Prefab>>,
}

impl<'a> Namesakes<'a> {
    fn of(description: &'a SceneDescription) -> Self {
        let (all, mut by_name) = (description.all_prefabs(), HashMap::<_, Vec<_>>::new());
        for &prefab in &all {
            if let Some(name) = &prefab.name {
                by_name.entry(&**name).or_default().push(prefab);
            }
        }
        Self { all, by_name }
    }

    fn named(&self, name: &Name, source: &Source) -> Result<&[&'a Prefab], AssetError> {
        let known = self.all.iter().filter_map(|prefab| prefab.name.as_deref());
        let unknown = || source.error_at(name, unknown_name("entity", &name.text, known));
        self.by_name.get(&*name.text).map(Vec::as_slice).ok_or_else(unknown)
    }
}

/// Gives each `Select` action its entity.
pub fn resolve_selections(description: &mut SceneDescription, source: &Source) -> Result<(), AssetError> {
    let namesakes = Namesakes::of(description);
    let selected = |action: &Action| match &action.effect {
        Effect::Select { name, .. } => namesakes.named(name, source).map(|prefabs| Some(prefabs[0].number)),
        _ => Ok(None),
    };
    let numbers = description.actions.iter().map(selected).collect::<Result<Vec<_>, _>>()?;
    for (action, number) in description.actions.iter_mut().zip(numbers) {
        if let Effect::Select { entity, .. } = &mut action.effect {
            *entity = number;
        }
    }
    Ok(())
}

/// A `Play` action has to name a clip that some entity has, unless the user's model is standing in.
pub fn check_clips(description: &SceneDescription, source: &Source, subject: Option<&Path>) -> Result<(), AssetError> {
    let (namesakes, mut checked) = (Namesakes::of(description), HashSet::new());
    for action in &description.actions {
        let Effect::Play { clip, entity, .. } = &action.effect else { continue };
        if !checked.insert((&clip.text, entity.as_ref().map(|name| &name.text))) {
            continue;
        }
        let meant = entity.as_ref().map_or(Ok(&namesakes.all[..]), |name| namesakes.named(name, source))?;
        let models = meant.iter().filter_map(|prefab| Some(&*prefab.body.as_ref()?.model));
        match (clip_among(models, &clip.text), subject) {
            (Ok(()), _) => {}
            (Err(cause), Some(path)) => tracing::warn!("{}: {cause}; playing the first instead", path.display()),
            (Err(cause), None) => return Err(source.error_at(clip, cause)),
        }
    }
    Ok(())
}
