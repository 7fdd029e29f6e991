//! Wavefront OBJ, with its MTL material libraries. The model is one node with a primitive for each material.

mod geometry;
mod images;
mod material;
mod mtl;
mod polygon;
mod statement;

use std::sync::Arc;

use rayon::prelude::*;

use super::job::{Job, Result};
use super::{files, normals, tangents};
use crate::asset::{Map, Model, Node, Primitive};
use geometry::Geometry;

pub fn load(job: &Job) -> Result<Model> {
    let geometry = Geometry::parse(&files::text(&files::read(job, job.path)?))?;
    let library = mtl::read_libraries(job, &geometry.libraries.items);
    let materials = material::convert_all(job, &library, &geometry.material_names.items, geometry.has_colors());
    let primitives = geometry.batches.par_iter().map(|(batch, corners)| {
        let material = materials[batch.material].clone();
        let mut mesh = geometry.weld(batch, corners);
        normals::normalize(&mut mesh);
        if material.maps[Map::Normal as usize].is_some() {
            tangents::provide(job, &mut mesh, 0)?;
        }
        Ok(Primitive { mesh: Arc::new(mesh), material })
    });
    let node = Node { primitives: primitives.collect::<Result<_>>()?, ..Node::default() };
    Ok(Model { nodes: vec![node], ..Model::default() })
}
