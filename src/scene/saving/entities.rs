//! Saves what was moved, hidden, placed, added and removed.

use glam::{Quat, Vec3};

use super::paths::Destination;
use super::values::{Fields, angles, extend_list, tuple, vector};
use crate::asset::checked::Vector;
use crate::error::Result;
use crate::scene::Scene;
use crate::scene::description::Origin;
use crate::scene::file::{Edits, Node};
use crate::scene::parts::{Address, Adjustment, Prefab};
use crate::scene::play::UserEdit;

impl Scene {
    pub(super) fn save_entities(&self, root: &Node, destination: &Destination, edits: &mut Edits) -> Result<Fields> {
        // Otherwise only the timeline has dragged, and it will again.
        if self.holds_its_arrangement() {
            let nodes = root.field("entities").into_iter().flat_map(|entities| &entities.items);
            for (prefab, node) in self.description.prefabs.iter().zip(nodes) {
                Mover { scene: self, arrival: 0, edits }.visit(prefab, node, false);
            }
        }
        let mut new = Vec::new();
        for (prefab, text) in
            self.description.prefabs.iter().filter_map(|it| Some((it, self.work.added.get(&it.number)?)))
        {
            new.push(self.adjusted(&destination.adopt(text, &self.description.folder)?, prefab, 0));
        }
        new.extend(self.director.user_edits.iter().filter_map(|edit| self.placed_entity(root, edit)));
        Ok(extend_list(root, "entities", &new, edits))
    }

    /// The action's own entity, in a parent that stands where it was put.
    fn placed_entity(&self, root: &Node, edit: &UserEdit) -> Option<String> {
        let &UserEdit::Placed { action, origin, arrival } = edit else { return None };
        let text = root.field("actions")?.items[action].field("do")?.content().source();
        let child = self.adjusted(text, self.description.actions[action].effect.prefab()?, arrival);
        let (_, rotation, position) = origin.to_scale_rotation_translation();
        Some(format!("(position: {}, rotation: {}, children: [{child}])", vector(position), angles(rotation)))
    }

    fn adjusted(&self, text: &str, prefab: &Prefab, arrival: u32) -> String {
        let mut edits = Edits::default();
        Mover { scene: self, arrival, edits: &mut edits }.visit(prefab, &Node::parse(text), false);
        edits.apply(text)
    }
}

struct Mover<'a> {
    scene: &'a Scene,
    arrival: u32,
    edits: &'a mut Edits,
}

impl Mover<'_> {
    /// An entity that exists once gets other fields. Copies and nodes go in its list `moved`.
    fn visit(&mut self, prefab: &Prefab, node: &Node, parent_is_copied: bool) {
        let is_copied = parent_is_copied || prefab.copies.is_some();
        let first = Address { arrival: self.arrival, entity: prefab.number, ..Address::default() };
        let nodes = prefab.body.as_ref().map_or(0, |body| body.model.nodes.len());
        let is_there = |address: &Address| address.node.is_none_or(|node| (node as usize) < nodes);
        let (mut fields, mut moved) = (Fields::new(), prefab.moved.clone());
        let all = self.scene.world.objects.adjustments.range(first..Address { entity: prefab.number + 1, ..first });
        for (address, &adjustment) in all.filter(|(address, it)| **it != Adjustment::default() && is_there(address)) {
            if is_copied || address.node.is_some() || moved.contains_key(&(0, None)) {
                let own = moved.entry((address.copy, address.node)).or_default();
                *own = own.then(adjustment);
            } else {
                fields = self.own_fields(prefab, node, adjustment);
            }
        }
        if moved != prefab.moved {
            let entries =
                moved.into_iter().map(|((copy, node), Adjustment { by, turn, stretch, flips_visibility })| {
                    let parts = [
                        is_copied.then(|| format!("copy: {copy}")),
                        node.map(|node| format!("node: {node}")),
                        Some(format!("by: {}", vector(by))),
                        (turn != Quat::IDENTITY).then(|| format!("rotation: {}", angles(turn))),
                        (stretch != Vec3::ONE).then(|| format!("stretch: {}", vector(stretch))),
                        flips_visibility.then(|| format!("hidden: {}", node.is_some() || !prefab.is_hidden)),
                    ];
                    tuple(parts.into_iter().flatten())
                });
            fields.push(("moved", format!("[{}]", Vec::from_iter(entries).join(", "))));
        }
        fields.extend(self.scene.work.removed_lights.contains(&prefab.number).then(|| ("light", "None".into())));
        self.edits.set(node, fields);
        for (child, node) in prefab.children.iter().zip(node.field("children").into_iter().flat_map(|it| &it.items)) {
            self.visit(child, node, is_copied);
        }
    }

    fn own_fields(&self, prefab: &Prefab, node: &Node, adjustment: Adjustment) -> Fields {
        let written =
            |key| node.field(key).and_then(|it| ron::from_str::<Vector>(it.content().source()).ok()).map(|it| it.0);
        let (mut transform, mut fields) = (adjustment.over(prefab.transform), Fields::new());
        // A scene file has a model at its own coordinates, which a bare one in map coordinates is not.
        if matches!(self.scene.description.origin, Origin::Model) && prefab.number == 0 {
            transform.translation = transform.affine().transform_point3(-self.scene.description.map_origin);
        }
        if transform.translation != prefab.transform.translation {
            fields.push(("position", vector(transform.translation)));
        }
        if adjustment.turn == Quat::IDENTITY {
            fields.extend(written("look_at").map(|aim| ("look_at", vector(aim + adjustment.by))));
        } else {
            fields.push(("rotation", angles(transform.rotation)));
            fields.extend(node.field("look_at").map(|_| ("look_at", "None".into())));
        }
        if adjustment.stretch != Vec3::ONE {
            fields.push(("stretch", vector(written("stretch").unwrap_or(Vec3::ONE) * adjustment.stretch)));
        }
        fields.extend(adjustment.flips_visibility.then(|| ("hidden", (!prefab.is_hidden).to_string())));
        fields
    }
}
