//! What a scene's entities are made from. It is kept, so that more can be added while the scene runs.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::asset::generate::Shape;
use crate::asset::{Material, Mesh, Model};

#[derive(Default)]
pub struct Stock {
    pub materials: BTreeMap<String, Arc<Material>>,
    /// Each with the size of the lightmap that it is unwrapped for.
    pub shapes: Vec<(Shape, Option<u32>, Arc<Mesh>)>,
    pub figures: HashMap<String, Arc<Model>>,
    pub next_number: u32,
}
