//! What a scene's entities are made from. It is kept, so that more can be added while the scene runs.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::recipe::{Generated, Recipe};
use crate::asset::{Material, Mesh, Model};

#[derive(Default)]
pub struct Stock {
    /// For each material that the scene file lists.
    pub recipes: BTreeMap<String, Recipe>,
    /// Those of them that have been asked for.
    pub materials: HashMap<String, Arc<Material>>,
    generated: Generated,
    /// By their parameters, and the size of the lightmap that each is unwrapped for.
    pub shapes: HashMap<String, Arc<Mesh>>,
    pub figures: HashMap<String, Arc<Model>>,
    pub next_number: u32,
}

impl Stock {
    /// For a scene that has so many entities already.
    pub fn after(entities: u32) -> Self {
        Self { next_number: entities, ..Self::default() }
    }

    /// Makes those among `names` that have a recipe, all at once so that their maps are generated in parallel.
    pub fn make_materials<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        let new = names.filter(|name| !self.materials.contains_key(*name));
        let new = BTreeMap::from_iter(new.filter_map(|name| self.recipes.get_key_value(name)));
        self.generated.prepare(new.values().copied());
        self.materials.extend(new.iter().map(|(&name, it)| (name.clone(), Arc::new(it.material(&self.generated)))));
    }
}
