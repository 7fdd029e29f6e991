//! Builds the model's nodes. Those outside the shown scene keep only their transforms, since they may be joints.

use std::collections::{BTreeMap, BTreeSet};

use super::catalog::name_of;
use super::hierarchy::{Entry, Hierarchy};
use super::meshes::{self, LoadedMesh};
use super::opened::Gltf;
use super::schema::{self, Whole, find, finite};
use super::{optics, transform};
use crate::asset::import::cause::{Place, Result};
use crate::asset::import::limits;
use crate::asset::{Node, Skin};

pub fn read_all(gltf: &Gltf, hierarchy: &Hierarchy, skins: &[Skin]) -> Result<Vec<Node>> {
    let meshes = meshes::load(gltf, shown_meshes(gltf, hierarchy)?)?;
    hierarchy.entries.iter().map(|entry| read(gltf, entry, &meshes, skins).at("node", entry.source)).collect()
}

/// Also checks, before anything is decoded, that nodes and instances do not multiply the meshes beyond the limits.
fn shown_meshes(gltf: &Gltf, hierarchy: &Hierarchy) -> Result<BTreeSet<Whole>> {
    let mut shown = BTreeSet::new();
    let mut placed = 0;
    for entry in hierarchy.entries.iter().filter(|entry| entry.shown && entry.visible) {
        let node = &gltf.document.nodes[entry.source];
        let Some(index) = node.mesh else { continue };
        let mesh = find(&gltf.document.meshes, "mesh", index).at("node", entry.source)?;
        let instances = transform::instance_count(gltf, node).at("node", entry.source)?;
        let mappings = mesh.primitives.iter().map(|it| it.extensions.variants.mappings.len()).sum::<usize>();
        placed += mappings + mesh.primitives.len().max(1) * instances.unwrap_or(1).max(1);
        limits::PLACED_PRIMITIVES.check(placed).at("node", entry.source)?;
        shown.insert(index);
    }
    Ok(shown)
}

fn read(gltf: &Gltf, entry: &Entry, meshes: &BTreeMap<Whole, LoadedMesh>, skins: &[Skin]) -> Result<Node> {
    let source = &gltf.document.nodes[entry.source];
    let mut node = Node {
        name: name_of("node", entry.source, &source.name),
        parent: entry.parent,
        scenes: entry.scenes.clone(),
        transform: transform::of_node(source, entry.part)?,
        ..Node::default()
    };
    if !entry.shown {
        return Ok(node);
    }
    if let Some(camera) = source.camera {
        (node.lens, node.aspect) = optics::lens(gltf, camera)?;
        node.camera = camera.0;
    }
    if !entry.visible {
        return Ok(node);
    }
    node.is_hidden = source.extensions.visibility.visible == Some(false);
    if let Some(light) = source.extensions.punctual.light {
        node.light = optics::light(gltf, light)?;
    }
    if let Some(index) = source.mesh {
        let mesh = &meshes[&index];
        if let Some(count) = transform::instance_count(gltf, source)? {
            if count == 0 {
                return Ok(node);
            }
            node.instances = transform::instances(gltf, source, count)?;
        }
        node.primitives = mesh.primitives.clone();
        node.alternatives = mesh.alternatives.clone();
        node.skin = skin_for(source, mesh, skins)?;

        gltf.job.reserve(mesh.morph_targets * size_of::<f32>())?;
        let weights = source.weights.as_ref().unwrap_or(&gltf.document.meshes[index.0].weights);
        let weights = weights.iter().copied().chain(std::iter::repeat(0.0));
        node.morph_weights = finite("weights", weights.take(mesh.morph_targets).collect())?;
    }
    Ok(node)
}

/// A skin on a mesh without joints is ignored.
fn skin_for(node: &schema::Node, mesh: &LoadedMesh, skins: &[Skin]) -> Result<Option<usize>> {
    let Some((index, highest_joint)) = node.skin.zip(mesh.highest_joint) else { return Ok(None) };
    let joints = find(skins, "skin", index)?.joints.len();
    if usize::from(highest_joint) >= joints {
        return Err(format!("its mesh names joint `{highest_joint}`, but skin {index} has {joints}"));
    }
    Ok(Some(index.0))
}
