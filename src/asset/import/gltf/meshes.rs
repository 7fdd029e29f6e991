//! Loads the meshes that are shown, with their materials: each distinct piece once, and all in parallel.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::geometry::Recipe;
use super::images;
use super::material::{self, Needs};
use super::opened::Gltf;
use super::schema::{self, Whole, find};
use crate::asset::import::cause::{Place, Result};
use crate::asset::import::distinct::Distinct;
use crate::asset::import::{flaws, limits};
use crate::asset::{Alternative, Material, Mesh, Primitive};

/// What the nodes that show one glTF mesh get.
#[derive(Default)]
pub struct LoadedMesh {
    pub primitives: Vec<Primitive>,
    pub alternatives: Vec<Alternative>,
    pub morph_targets: usize,
    pub highest_joint: Option<u16>,
}

/// A primitive that is still to be loaded.
struct Part {
    mesh: Whole,
    place: usize,
    recipe: usize,
    material: usize,
    /// If there are any, it stands in for the part before it that has none.
    variants: Vec<usize>,
}

/// A decoded primitive and the highest joint that it names, or `None` if it draws nothing.
type Geometry = Option<(Arc<Mesh>, Option<u16>)>;

#[derive(Default)]
struct Plan<'a> {
    parts: Vec<Part>,
    recipes: Distinct<Recipe<'a>>,
    /// For each recipe, the first part that has it, to name in an error.
    first_parts: Vec<usize>,
    materials: Distinct<Option<Whole>>,
}

pub fn load(gltf: &Gltf, shown: BTreeSet<Whole>) -> Result<BTreeMap<Whole, LoadedMesh>> {
    let (mut plan, is_wanted) = (Plan::default(), gltf.wants_variants());
    for &mesh in &shown {
        for (place, primitive) in find(&gltf.document.meshes, "mesh", mesh)?.primitives.iter().enumerate() {
            let mappings = primitive.extensions.variants.mappings.iter();
            let wanted = mappings.filter(|it| it.variants.iter().any(|&variant| is_wanted(variant)));
            for mapping in [None].into_iter().chain(wanted.map(Some)) {
                plan.add(gltf, (mesh, place), primitive, mapping).at("primitive", place).at("mesh", mesh)?;
            }
        }
    }
    gltf.job.reserve_declared(plan.for_each_recipe(|recipe| recipe.declared_bytes(gltf))?.into_iter().sum())?;
    let (geometries, materials) = rayon::join(|| plan.decode_geometry(gltf), || plan.load_materials(gltf));
    let (geometries, materials) = (geometries?, materials?);

    let mut meshes: BTreeMap<_, _> = shown.into_iter().map(|mesh| (mesh, LoadedMesh::default())).collect();
    for part in &plan.parts {
        let Some((mesh, highest_joint)) = &geometries[part.recipe] else { continue };
        let loaded = meshes.entry(part.mesh).or_default();
        let primitive = Primitive { mesh: mesh.clone(), material: materials[part.material].clone() };
        match loaded.primitives.len().checked_sub(1).filter(|_| !part.variants.is_empty()) {
            Some(place) => loaded.alternatives.push(Alternative { variants: part.variants.clone(), place, primitive }),
            None => loaded.primitives.push(primitive),
        }
        loaded.morph_targets = loaded.morph_targets.max(mesh.morph_targets.len());
        loaded.highest_joint = loaded.highest_joint.max(*highest_joint);
    }
    Ok(meshes)
}

impl<'a> Plan<'a> {
    fn add(
        &mut self,
        gltf: &Gltf,
        (mesh, place): (Whole, usize),
        primitive: &'a schema::Primitive,
        mapping: Option<&schema::Mapping>,
    ) -> Result<()> {
        limits::MORPH_TARGETS.check(primitive.targets.len())?;
        let number = mapping.map(|it| it.material).or(primitive.material);
        let variants = Vec::from_iter(mapping.iter().flat_map(|it| &it.variants).map(|variant| variant.0));
        let material = number.map(|index| find(&gltf.document.materials, "material", index)).transpose()?;
        let recipe = self.recipes.add(Recipe::new(primitive, material.map(Needs::of).unwrap_or_default()));
        if recipe == self.first_parts.len() {
            self.first_parts.push(self.parts.len());
        }
        self.parts.push(Part { mesh, place, recipe, material: self.materials.add(number), variants });
        Ok(())
    }

    fn for_each_recipe<T: Send>(&self, work: impl Fn(&Recipe) -> Result<T> + Sync) -> Result<Vec<T>> {
        let parts = self.first_parts.par_iter().map(|&part| &self.parts[part]);
        parts
            .map(|part| work(&self.recipes.items[part.recipe]).at("primitive", part.place).at("mesh", part.mesh))
            .collect()
    }

    fn decode_geometry(&self, gltf: &Gltf) -> Result<Vec<Geometry>> {
        let meshes = self.for_each_recipe(|recipe| recipe.decode(gltf))?;
        if let Some(first) = meshes.iter().position(Option::is_some)
            && meshes.iter().flatten().all(|mesh| mesh.indices.is_empty())
        {
            return Err(flaws::NOTHING_LEFT.to_owned()).at("mesh", self.parts[self.first_parts[first]].mesh);
        }
        let finish = |mesh: Mesh| {
            let highest_joint = mesh.joints.as_flattened().iter().copied().max();
            (!mesh.indices.is_empty()).then(|| (Arc::new(mesh), highest_joint))
        };
        Ok(meshes.into_iter().map(|mesh| mesh.and_then(finish)).collect())
    }

    fn load_materials(&self, gltf: &Gltf) -> Result<Vec<Arc<Material>>> {
        let images = images::decode_used(gltf, self.materials.items.iter().flatten().copied())?;
        let mut roughnesses = Default::default();
        let materials = self.materials.items.iter().map(|&index| match index {
            Some(index) => material::convert(gltf, index, &images, &mut roughnesses).at("material", index),
            None => Ok(Material::default()),
        });
        materials.map(|material| material.map(Arc::new)).collect()
    }
}
