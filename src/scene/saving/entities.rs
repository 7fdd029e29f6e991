//! Saves what was dragged, and what the user placed.

use glam::EulerRot;

use super::values::{Fields, degrees, tuple, vector};
use crate::asset::checked::Vector;
use crate::scene::Scene;
use crate::scene::file::{Edits, Node};
use crate::scene::parts::{Address, Offsets, Prefab};
use crate::scene::play::UserEdit;

impl Scene {
    pub(super) fn save_entities(&self, root: &Node, edits: &mut Edits) -> Fields {
        let placed: Vec<_> =
            self.director.user_edits.iter().filter_map(|edit| self.placed_entity(root, edit)).collect();
        let Some(entities) = root.field("entities") else {
            return Fields::from_iter((!placed.is_empty()).then(|| ("entities", format!("[{}]", placed.join(", ")))));
        };
        // Otherwise only the timeline has dragged, and it will again.
        if self.holds_its_arrangement() {
            for (prefab, node) in self.description.prefabs.iter().zip(&entities.items) {
                Mover { offsets: &self.world.objects.offsets, arrival: 0, edits }.visit(prefab, node, false);
            }
        }
        edits.append(entities, &placed);
        Fields::new()
    }

    /// The action's own entity, in a parent that stands where it was put.
    fn placed_entity(&self, root: &Node, edit: &UserEdit) -> Option<String> {
        let &UserEdit::Placed { action, origin, arrival } = edit else { return None };
        let text = root.field("actions")?.items[action].field("do")?.content().source();
        let (prefab, mut edits) = (self.description.actions[action].effect.prefab()?, Edits::default());
        Mover { offsets: &self.world.objects.offsets, arrival, edits: &mut edits }.visit(
            prefab,
            &Node::parse(text),
            false,
        );
        let (_, rotation, position) = origin.to_scale_rotation_translation();
        let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
        let (position, rotation) = (vector(position), tuple([x, y, z].map(|angle| degrees(angle.to_degrees()))));
        Some(format!("(position: {position}, rotation: {rotation}, children: [{}])", edits.apply(text)))
    }
}

struct Mover<'a> {
    offsets: &'a Offsets,
    arrival: u32,
    edits: &'a mut Edits,
}

impl Mover<'_> {
    /// An entity that exists once gets another `position`. Copies and pieces go in its list `moved`.
    fn visit(&mut self, prefab: &Prefab, node: &Node, parent_is_copied: bool) {
        let is_copied = parent_is_copied || prefab.copies.is_some();
        let first = Address { arrival: self.arrival, entity: prefab.number, ..Address::default() };
        let (mut fields, mut moved) = (Fields::new(), prefab.moved.clone());
        for (address, &offset) in self.offsets.range(first..Address { entity: prefab.number + 1, ..first }) {
            if is_copied || address.node.is_some() {
                *moved.entry((address.copy, address.node)).or_default() += offset;
                continue;
            }
            fields.push(("position", vector(prefab.position + offset)));
            let aim = node.field("look_at").and_then(|aim| ron::from_str::<Vector>(aim.content().source()).ok());
            fields.extend(aim.map(|aim| ("look_at", vector(aim.0 + offset))));
        }
        if moved != prefab.moved {
            let entries = moved.into_iter().map(|((copy, node), by)| {
                let (copy, node) = (is_copied.then(|| format!("copy: {copy}")), node.map(|it| format!("node: {it}")));
                tuple([copy, node, Some(format!("by: {}", vector(by)))].into_iter().flatten())
            });
            fields.push(("moved", format!("[{}]", Vec::from_iter(entries).join(", "))));
        }
        self.edits.set(node, fields);
        for (child, node) in prefab.children.iter().zip(node.field("children").into_iter().flat_map(|it| &it.items)) {
            self.visit(child, node, is_copied);
        }
    }
}
