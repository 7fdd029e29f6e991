//! Puts the nodes in an order with parents first, and finds those that are shown.

use std::collections::HashSet;

use super::opened::Gltf;
use super::schema::{Document, Whole, find};
use super::transform::{self, Part};
use crate::asset::import::cause::{Place, Result};
use crate::asset::import::limits;

pub struct Hierarchy {
    /// In the model's order.
    pub entries: Vec<Entry>,
    /// For each of the file's nodes, its index in the model.
    places: Vec<usize>,
}

pub struct Entry {
    /// The node's index in the file.
    pub source: usize,
    /// An index in the model.
    pub parent: Option<usize>,
    /// Those that list it.
    pub scenes: Vec<usize>,
    /// It is in a scene that is wanted.
    pub shown: bool,
    /// Its mesh and light are not hidden for good.
    pub visible: bool,
    pub part: Part,
}

impl Hierarchy {
    pub fn new(gltf: &Gltf) -> Result<Self> {
        let (document, count) = (&gltf.document, gltf.document.nodes.len());
        limits::NODES.check(count)?;
        let (has_parent, scenes) = (mark_children(document)?, scenes_of_nodes(gltf)?);
        let channels = document.animations.iter().flat_map(|animation| &animation.channels);
        let pointers = HashSet::<_>::from_iter(channels.map(|it| &it.target.extensions.animated.pointer));
        let may_appear = |node| pointers.contains(&format!("/nodes/{node}/extensions/KHR_node_visibility/visible"));

        // Depth first, with a stack of its own, as a chain of nodes can be deeper than a thread's stack.
        let entry = |source: usize, parent: Option<(usize, &Entry)>| {
            let node = &document.nodes[source];
            Entry {
                source,
                parent: parent.map(|(place, _)| place),
                scenes: scenes[source].clone(),
                shown: document.scenes.is_empty()
                    || !scenes[source].is_empty()
                    || parent.is_some_and(|(_, it)| it.shown),
                visible: (node.extensions.visibility.visible != Some(false) || may_appear(source))
                    && parent.is_none_or(|(_, it)| it.visible),
                part: if transform::has_shear(node) { Part::Turn } else { Part::Whole },
            }
        };
        let roots = (0..count).rev().filter(|&node| !has_parent[node]);
        let mut pending: Vec<_> = roots.map(|root| entry(root, None)).collect();
        let mut entries = Vec::with_capacity(count);
        let mut places = vec![None; count];
        while let Some(mut next) = pending.pop() {
            if next.part == Part::Turn {
                entries.push(Entry { shown: false, scenes: Vec::new(), part: Part::Stretch, ..next });
                next.parent = Some(entries.len() - 1);
            }
            places[next.source] = Some(entries.len());
            let children = document.nodes[next.source].children.iter().rev();
            pending.extend(children.map(|child| entry(child.0, Some((entries.len(), &next)))));
            entries.push(next);
        }
        let places = places.into_iter().enumerate();
        let places = places.map(|(node, place)| place.ok_or("its ancestors form a cycle").at("node", node));
        Ok(Self { entries, places: places.collect::<Result<_>>()? })
    }

    /// The model's index for one of the file's nodes.
    pub fn place_of(&self, node: Whole) -> Result<usize> {
        find(&self.places, "node", node).copied()
    }
}

fn mark_children(document: &Document) -> Result<Vec<bool>> {
    let mut has_parent = vec![false; document.nodes.len()];
    for (parent, node) in document.nodes.iter().enumerate() {
        for &child in &node.children {
            if *find(&has_parent, "child", child).at("node", parent)? {
                return Err(format!("node {parent}: child `{child}` has a parent already, or is part of a cycle"));
            }
            has_parent[child.0] = true;
        }
    }
    Ok(has_parent)
}

/// Of the scenes that are wanted. Without a default scene the first is shown, and without any scene, every node.
fn scenes_of_nodes(gltf: &Gltf) -> Result<Vec<Vec<usize>>> {
    let (document, mut scenes) = (&gltf.document, vec![Vec::new(); gltf.document.nodes.len()]);
    if !document.scenes.is_empty() {
        find(&document.scenes, "scene", document.scene.unwrap_or_default())?;
    }
    for (index, scene) in document.scenes.iter().enumerate().filter(|(index, _)| gltf.wants_scene(*index)) {
        for &root in &scene.nodes {
            find(&scenes, "node", root).at("scene", index)?;
            scenes[root.0].push(index);
        }
    }
    Ok(scenes)
}
