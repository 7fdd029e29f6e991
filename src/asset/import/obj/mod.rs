//! Wavefront OBJ, with its MTL material libraries. The model is one node with a primitive for each material.

mod geometry;
mod images;
mod material;
mod mtl;
mod smoothing;
mod statement;

use std::sync::Arc;

use rayon::prelude::*;

use super::cause::Result;
use super::job::Job;
use super::{files, flaws, normals, tangents};
use crate::asset::{Map, Model, Node, Primitive, text};
use geometry::Geometry;

pub fn load(job: &Job) -> Result<Model> {
    let geometry = Geometry::parse(&text::decode(&files::read(job, job.path)?))?;
    let library = mtl::read_libraries(job, &geometry.libraries.items)?;
    let materials = material::convert_all(job, &library, &geometry.material_names.items, geometry.has_colors())?;
    let meshes = geometry.batches.par_iter().filter_map(|(batch, corners)| {
        let mut mesh = geometry.weld(batch, corners);
        flaws::mend(job, &mut mesh);
        (!mesh.indices.is_empty()).then(|| (mesh, materials[batch.material].clone()))
    });
    let primitives = meshes.map(|(mut mesh, material)| {
        normals::normalize(&mut mesh);
        if let Some(texture) = &material.maps[Map::Normal as usize] {
            tangents::provide(job, &mut mesh, 0, texture.uv_transform.matrix2)?;
        }
        Ok(Primitive { mesh: Arc::new(mesh), material })
    });
    let node = Node { primitives: primitives.collect::<Result<_>>()?, ..Node::default() };
    if node.primitives.is_empty() {
        return Err(flaws::NOTHING_LEFT.into());
    }
    Ok(Model { nodes: vec![node], origin: geometry.origin, ..Model::default() })
}
