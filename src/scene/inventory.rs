//! What a scene holds, for `ashlight info`, and the names of the numbers in `--layers`.

use std::collections::{HashMap, HashSet};

use glam::DVec3;
use serde::Serialize;

use super::Scene;
use super::description::Origin;
use super::parts::{Drawable, Editable, NodeOf};
use crate::asset::{Aabb, Catalog, Topology};

/// The lists are in the file's order, which gives the indices.
#[derive(Serialize)]
pub struct Inventory {
    /// Two corners, at rest.
    pub bounds: Option<[[f64; 3]; 2]>,
    /// These three count each instance.
    pub triangles: usize,
    pub lines: usize,
    pub points: usize,
    pub scenes: Vec<String>,
    pub cameras: Vec<String>,
    pub lights: Vec<String>,
    pub clips: Vec<String>,
    pub clip_seconds: Vec<f32>,
    pub variants: Vec<String>,
    pub materials: Vec<String>,
    pub extensions: Vec<String>,
    pub credits: Vec<Credit>,
}

#[derive(Serialize)]
pub struct Credit {
    pub property: String,
    pub text: String,
}

/// Each is in the order of its numbers, which start at 1.
pub struct Names {
    pub objects: Vec<String>,
    pub materials: Vec<String>,
    /// A slot past these is part of a Quake level, which is then the last object.
    pub object_of_slots: Vec<u32>,
    /// Where the file has the point that is the origin here.
    pub origin: DVec3,
}

impl Scene {
    /// Before any time is sought, so that there is no ground.
    pub(crate) fn inventory(&self) -> Inventory {
        let (description, assets, mut seen) = (&self.description, self.assets(), HashSet::new());
        let models = description.models().into_iter().map(|(_, model)| model);
        let models = Vec::from_iter(models.filter(|model| seen.insert(std::ptr::from_ref(*model))));
        let all = |names: fn(&Catalog) -> &Vec<String>| {
            Vec::from_iter(models.iter().flat_map(|it| names(&it.catalog)).cloned())
        };
        let count = |topology: Topology| {
            let mut drawables = self.world.ecs.query::<&Drawable>();
            let meshes = drawables.iter().map(|it| &assets.mesh(it.mesh).mesh).filter(|mesh| mesh.topology == topology);
            meshes.map(|mesh| mesh.indices.len() / topology.corners()).sum()
        };
        let bare = description.prefabs.first().filter(|_| matches!(description.origin, Origin::Model));
        let bare = bare.and_then(|prefab| prefab.body.as_ref());
        let bounds = match bare {
            Some(body) => body.part_bounds(assets, None, 1).into_iter().fold(Aabb::EMPTY, Aabb::union),
            None => description.extent.unwrap_or(self.world.extents.all),
        };
        let in_file = |corner: glam::Vec3| (corner.as_dvec3() + description.map_origin.as_dvec3()).to_array();
        let mut materials = Vec::from_iter(assets.materials.iter().map(|it| it.name.clone()));
        materials.remove(description.ground.parts[0].material.0 as usize);
        let listed = all(|it| &it.materials);
        let (clips, credits) =
            (models.iter().flat_map(|it| &it.clips), models.iter().flat_map(|it| &it.catalog.credits));
        let has_lamps = description.all_prefabs().iter().any(|prefab| prefab.lamps().next().is_some());
        Inventory {
            bounds: (!bounds.is_empty()).then(|| [bounds.min, bounds.max].map(in_file)),
            triangles: count(Topology::Triangles),
            lines: count(Topology::Lines),
            points: count(Topology::Points),
            scenes: all(|it| &it.scenes),
            cameras: all(|it| &it.cameras),
            lights: if bare.is_none() && has_lamps {
                Vec::from_iter(description.names(Editable::Light))
            } else {
                all(|it| &it.lights)
            },
            clip_seconds: clips.clone().map(|clip| clip.duration).collect(),
            clips: clips.map(|clip| clip.name.clone()).collect(),
            variants: all(|it| &it.variants),
            materials: if bare.is_some() && !listed.is_empty() { listed } else { materials },
            extensions: all(|it| &it.extensions),
            credits: credits.cloned().map(|(property, text)| Credit { property, text }).collect(),
        }
    }

    pub(crate) fn names(&self) -> Names {
        let models = HashMap::<_, _>::from_iter(self.description.models().into_iter().map(|it| (it.0.number, it)));
        let name = |place: &Option<NodeOf>| {
            let Some(place) = place else { return "ground".into() };
            let (prefab, model) = models[&place.prefab];
            let node = Some(&*model.nodes[place.node as usize].name).filter(|name| !name.is_empty());
            match (prefab.name.as_deref(), node) {
                (Some(entity), Some(node)) => format!("{entity}/{node}"),
                (Some(name), None) | (None, Some(name)) => name.into(),
                (None, None) => format!("entity {}", place.prefab),
            }
        };
        let level = (!self.assets().maps.is_empty()).then(|| "level".into());
        Names {
            objects: self.world.numbering.things.iter().map(name).chain(level).collect(),
            materials: self.assets().materials.iter().map(|it| it.name.clone()).collect(),
            object_of_slots: self.world.numbering.of_slots.clone(),
            origin: self.description.map_origin.as_dvec3(),
        }
    }
}
