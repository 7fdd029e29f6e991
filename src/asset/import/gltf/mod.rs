//! glTF 2.0, as JSON or GLB. Only what the shown scene uses is read from the buffers.

mod accessor;
mod animation;
mod buffers;
mod container;
mod draco;
mod geometry;
mod gloss;
mod hierarchy;
mod images;
mod json;
mod material;
mod meshes;
mod meshopt;
mod nodes;
mod optics;
mod schema;
mod skin;
mod texture;
mod topology;
mod transform;

use super::job::{Job, Result};
use super::origin;
use crate::asset::Model;
use buffers::Buffers;
use hierarchy::Hierarchy;
use schema::Document;

/// An opened file: all that the parts of the importer read from.
struct Gltf<'a> {
    job: &'a Job<'a>,
    document: Document,
    buffers: Buffers,
}

pub fn load(job: &Job) -> Result<Model> {
    let (document, binary_chunk) = container::open(job)?;
    let gltf = Gltf { job, buffers: Buffers::new(&document, binary_chunk), document };
    let hierarchy = Hierarchy::new(&gltf.document)?;
    let skins = skin::read_all(&gltf, &hierarchy)?;
    let nodes = nodes::read_all(&gltf, &hierarchy, &skins)?;
    let clips = animation::read_all(&gltf, &hierarchy, &nodes)?;
    let mut model = Model { nodes, skins, clips, ..Model::default() };
    let translations = hierarchy.entries.iter().map(|entry| transform::translation(&gltf.document, entry));
    origin::recentre(&mut model, &Vec::from_iter(translations));
    Ok(model)
}
