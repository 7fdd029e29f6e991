//! Finds at loading what would take too much memory, or be refused or missed in mid-play.

use std::collections::HashSet;
use std::path::Path;

use crate::asset::AssetError;
use crate::names::unknown_name;
use crate::scene::description::SceneDescription;
use crate::scene::file::{self, Copies, Entity, ModelSource, SceneFile, Source, Trigger};
use crate::scene::parts::{Effect, Load, Prefab, clip_among, over_limit};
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
    let spawned = file.actions.iter().filter_map(|action| match &action.effect {
        file::Effect::Spawn(entity) | file::Effect::Stamp(entity) | file::Effect::Shoot { entity, .. } => {
            Some(&**entity)
        }
        _ => None,
    });
    for (number, entity) in (0..).zip(file.entities.iter().chain(spawned).flat_map(family)) {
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

fn family(entity: &Entity) -> Vec<&Entity> {
    std::iter::once(entity).chain(entity.children.iter().flat_map(family)).collect()
}

/// Finds now what would otherwise be refused, or missed, in mid-play.
pub fn check_bodies(description: &SceneDescription, source: &Source) -> Result<(), AssetError> {
    let all = description.all_prefabs();
    let names = || all.iter().filter_map(|prefab| prefab.rigid.as_ref()?.name.as_deref());
    for action in &description.actions {
        if let Some(prefab) = action.effect.prefab().filter(|_| action.load != Load::default()) {
            World::empty(description).spawn(description, prefab, Arrival::default())?;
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

pub fn check_selections(description: &SceneDescription, source: &Source) -> Result<(), AssetError> {
    let names: Vec<_> = description.all_prefabs().into_iter().filter_map(|prefab| prefab.name.as_deref()).collect();
    description.actions.iter().try_for_each(|action| match &action.effect {
        Effect::Select(name) if !names.contains(&&*name.text) => {
            Err(source.error_at(name, unknown_name("entity", &name.text, names.iter().copied())))
        }
        _ => Ok(()),
    })
}

/// A `Play` action has to name a clip that some entity has, unless the user's model is standing in.
pub fn check_clips(description: &SceneDescription, source: &Source, subject: Option<&Path>) -> Result<(), AssetError> {
    let all = description.all_prefabs();
    for action in &description.actions {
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
