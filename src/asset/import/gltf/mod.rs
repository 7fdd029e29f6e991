//! glTF 2.0, as JSON or GLB. Only what the chosen scene and variant use is read from the buffers.

mod accessor;
mod animation;
mod buffers;
mod catalog;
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
mod opened;
mod optics;
mod pointer;
mod schema;
mod skin;
mod texture;
mod topology;
mod transform;

use super::cause::Result;
use super::job::Job;
use super::origin;
use crate::asset::Model;
use hierarchy::Hierarchy;
use opened::{Buffers, Gltf};

pub fn load(job: &Job) -> Result<Model> {
    let (document, binary_chunk) = container::open(job)?;
    let (buffers, catalog) = (Buffers::new(&document, binary_chunk), catalog::read(&document));
    let gltf = Gltf { job, buffers, catalog, document };
    let hierarchy = Hierarchy::new(&gltf)?;
    let skins = skin::read_all(&gltf, &hierarchy)?;
    let nodes = nodes::read_all(&gltf, &hierarchy, &skins)?;
    let clips = animation::read_all(&gltf, &hierarchy, &nodes)?;
    let mut model = Model { nodes, skins, clips, catalog: gltf.catalog.clone(), ..Model::default() };
    let translations =
        hierarchy.entries.iter().map(|entry| transform::translation(&gltf.document.nodes[entry.source], entry.part));
    origin::recentre(&mut model, &Vec::from_iter(translations));
    Ok(model)
}
