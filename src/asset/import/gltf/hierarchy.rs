//! Puts the nodes in an order with parents first, and finds those that are shown.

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
    /// It is in the scene that is shown.
    pub shown: bool,
    /// Its mesh and light are not hidden.
    pub visible: bool,
    pub part: Part,
}

impl Hierarchy {
    pub fn new(document: &Document) -> Result<Self> {
        let count = document.nodes.len();
        limits::NODES.check(count)?;
        let (has_parent, in_scene) = (mark_children(document)?, mark_scene_roots(document)?);

        // Depth first, with a stack of its own, as a chain of nodes can be deeper than a thread's stack.
        let entry = |source: usize, parent: Option<(usize, &Entry)>| {
            let node = &document.nodes[source];
            Entry {
                source,
                parent: parent.map(|(place, _)| place),
                shown: in_scene[source] || parent.is_some_and(|(_, it)| it.shown),
                visible: node.extensions.visibility.visible != Some(false) && parent.is_none_or(|(_, it)| it.visible),
                part: if transform::has_shear(node) { Part::Turn } else { Part::Whole },
            }
        };
        let roots = (0..count).rev().filter(|&node| !has_parent[node]);
        let mut pending: Vec<_> = roots.map(|root| entry(root, None)).collect();
        let mut entries = Vec::with_capacity(count);
        let mut places = vec![None; count];
        while let Some(mut next) = pending.pop() {
            if next.part == Part::Turn {
                entries.push(Entry { shown: false, part: Part::Stretch, ..next });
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

/// Without a default scene the first is shown, and without any scene, every node.
fn mark_scene_roots(document: &Document) -> Result<Vec<bool>> {
    let mut in_scene = vec![document.scenes.is_empty(); document.nodes.len()];
    if !document.scenes.is_empty() {
        let scene = document.scene.unwrap_or_default();
        for &root in &find(&document.scenes, "scene", scene)?.nodes {
            find(&in_scene, "node", root).at("scene", scene)?;
            in_scene[root.0] = true;
        }
    }
    Ok(in_scene)
}
