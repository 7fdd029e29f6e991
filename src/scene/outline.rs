//! The scene as a tree under its files' own names.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::Scene;
use super::description::Origin;
use super::parts::{Address, Drawable, Prefab};
use crate::asset::Model;

/// Past this, further models show no nodes.
const MOST_ROWS: usize = 2_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum RowKind {
    /// It stands for no object, and holds an entity's copies.
    Copies,
    Group,
    Mesh,
    Light,
    Camera,
}

/// Those that it holds follow it.
#[derive(Clone, Copy)]
pub struct Row {
    pub address: Address,
    pub kind: RowKind,
    pub depth: u32,
    /// One past the last row that it holds.
    pub end: usize,
}

/// What the files offer for the settings `animation`, `file.camera`, `file.variant` and `file.scene`.
#[derive(Default)]
pub struct Offer {
    pub clips: Vec<(String, f32)>,
    pub cameras: Vec<String>,
    pub variants: Vec<String>,
    pub scenes: Vec<String>,
}

impl Scene {
    /// It differs whenever `outline` may.
    pub(crate) fn outline_revision(&self) -> (u64, usize) {
        (self.world.revisions.start, self.world.objects.all.len())
    }

    pub(crate) fn outline(&self) -> Vec<Row> {
        let (all, mut rows) = (&self.world.objects.all, Vec::<Row>::new());
        // For each object above the next: its end among the objects, and the depth of its children.
        let mut open = Vec::<(u32, u32)>::new();
        for (index, object) in (0..).zip(all).filter(|(_, it)| it.address.node.is_none()) {
            while open.pop_if(|(end, _)| *end <= index).is_some() {}
            let (address, mut depth) = (object.address, open.last().map_or(0, |(_, depth)| *depth));
            let Some(prefab) = self.description.prefab(address.entity) else { continue };
            let kind = kind_of(prefab);
            if kind == RowKind::Group && prefab.children.is_empty() && self.work.removed_lights.contains(&prefab.number)
            {
                continue;
            }
            if let Some(copies) = prefab.copies {
                let is_first = u64::from(address.copy) % copies.count() == 0;
                rows.extend(is_first.then_some(Row { address, kind: RowKind::Copies, depth, end: 0 }));
                depth += 1;
            }
            rows.push(Row { address, kind, depth, end: 0 });
            if let Some(body) = prefab.body.as_ref().filter(|_| rows.len() < MOST_ROWS) {
                add_nodes(&mut rows, &body.model, address, depth + 1);
            }
            open.push((object.end, depth + 1));
        }
        for index in (0..rows.len()).rev() {
            let mut end = index + 1;
            while let Some(inner) = rows.get(end).filter(|it| it.depth > rows[index].depth) {
                end = inner.end;
            }
            rows[index].end = end;
        }
        rows
    }

    pub(crate) fn row_name(&self, Row { address, kind, .. }: Row) -> Cow<'_, str> {
        let Some(prefab) = self.description.prefab(address.entity) else { return "".into() };
        if let Some((node, body)) = address.node.zip(prefab.body.as_ref()) {
            let name = body.model.nodes.get(node as usize).map(|it| &*it.name).filter(|name| !name.is_empty());
            return name.map_or_else(|| format!("node {node}").into(), Into::into);
        }
        let is_the_file = address.entity == 0 && matches!(self.description.origin, Origin::Model | Origin::Map { .. });
        let name = prefab.name.as_deref().or(is_the_file.then_some(&self.name));
        let name = name.map_or_else(|| self.describe(prefab).into(), Cow::from);
        match prefab.copies.map(|copies| copies.count()) {
            Some(count) if kind == RowKind::Copies => format!("{name} ×{count}").into(),
            Some(_) => format!("{name}, copy {}", address.copy).into(),
            None => name,
        }
    }

    /// For one that has no name, its material may tell what it is.
    fn describe(&self, prefab: &Prefab) -> String {
        match prefab.body.as_ref().map(|body| &body.parts[..]) {
            Some([part]) => {
                format!("entity {} ({})", prefab.number, self.assets().materials[part.material.0 as usize].name)
            }
            _ => format!("entity {}", prefab.number),
        }
    }

    /// What edits call the light that it is.
    pub(crate) fn light_name(&self, address: Address) -> Option<String> {
        let (prefab, node) = (self.description.prefab(address.entity)?, address.node.map(|node| node as usize));
        let is_light = match (node, &prefab.body) {
            (Some(node), Some(body)) => body.lamps.iter().any(|(own, _)| *own == node),
            _ => prefab.lamp.is_some(),
        };
        is_light.then(|| prefab.lamp_name(node).0)
    }

    pub(crate) fn selected_materials(&self) -> Vec<String> {
        let drawables = self.world.ecs.view::<&Drawable>();
        let used =
            BTreeSet::from_iter(self.world.selected().iter().filter_map(|&it| Some(drawables.get(it)?.material)));
        let names = BTreeSet::from_iter(used.iter().map(|id| &self.assets().materials[id.0 as usize].name));
        names.into_iter().cloned().collect()
    }

    pub(crate) fn offer(&self) -> Offer {
        let (mut offer, mut seen) = (Offer::default(), BTreeSet::new());
        for (_, model) in self.description.models().into_iter().filter(|(_, it)| seen.insert(std::ptr::from_ref(*it))) {
            offer.clips.extend(model.clips.iter().map(|clip| (clip.name.clone(), clip.duration)));
            offer.cameras.extend_from_slice(&model.catalog.cameras);
            offer.variants.extend_from_slice(&model.catalog.variants);
            offer.scenes.extend(model.catalog.scenes.iter().filter(|_| model.catalog.scenes.len() > 1).cloned());
        }
        offer
    }
}

fn kind_of(prefab: &Prefab) -> RowKind {
    match prefab {
        Prefab { body: Some(_), .. } | Prefab { map: Some(_), .. } => RowKind::Mesh,
        Prefab { lamp: Some(_), .. } => RowKind::Light,
        _ => RowKind::Group,
    }
}

/// Each after its parent, in the file's order. A shape's one node has no row.
fn add_nodes(rows: &mut Vec<Row>, model: &Model, whole: Address, depth: u32) {
    if matches!(&model.nodes[..], [only] if only.name.is_empty()) {
        return;
    }
    let (mut children, mut waiting) = (vec![Vec::new(); model.nodes.len()], Vec::new());
    for (index, node) in model.nodes.iter().enumerate().rev() {
        match node.parent {
            Some(parent) => children[parent].push(index),
            None => waiting.push((index, depth)),
        }
    }
    while let Some((index, depth)) = waiting.pop() {
        let kind = match &model.nodes[index] {
            node if node.light.is_some() => RowKind::Light,
            node if !node.primitives.is_empty() => RowKind::Mesh,
            node if node.lens.is_some() => RowKind::Camera,
            _ => RowKind::Group,
        };
        rows.push(Row { address: whole.with_node(index as u32), kind, depth, end: 0 });
        waiting.extend(children[index].iter().map(|&child| (child, depth + 1)));
    }
}
