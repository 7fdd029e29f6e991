//! Hides objects and nodes, by putting away the components that anything draws.

use hecs::{Component, Entity};

use super::World;
use super::state::{Object, PutAway};
use crate::scene::description::SceneDescription;
use crate::scene::file::{Haze, Water};
use crate::scene::parts::{Address, Drawable, ElectricArc, Lamp, MapId, Moves, Owner, ParticleSource, Prefab};

impl World {
    /// By itself, whatever holds it.
    pub(in crate::scene) fn is_hidden(&self, prefab: &Prefab, address: Address) -> bool {
        (prefab.is_hidden && address.node.is_none()) != self.adjustment(prefab, address).flips_visibility
    }

    pub(in crate::scene) fn isolated(&self) -> Option<Address> {
        self.objects.isolated
    }

    pub(in crate::scene) fn isolate(&mut self, address: Option<Address>) {
        self.objects.is_visibility_stale |= std::mem::replace(&mut self.objects.isolated, address) != address;
    }

    pub(super) fn follow_visibility(&mut self, description: &SceneDescription) {
        let isolated = self.objects.isolated.and_then(|address| Some((self.owner_of(address)?, address.node)));
        let mut hidden_until = 0;
        for object in (0..self.objects.all.len() as u32).map(Owner) {
            let Object { address, end, .. } = *self.object(object);
            let Some(prefab) = description.prefab(address.entity).filter(|_| address.node.is_none()) else { continue };
            if self.is_hidden(prefab, address) {
                hidden_until = hidden_until.max(end);
            }
            let hidden = self.marked_nodes(description, object, |node| self.is_hidden(prefab, address.with_node(node)));
            let kept = self.marked_nodes(description, object, |node| isolated == Some((object, Some(node))));
            let is_kept = isolated.is_none_or(|(it, node)| node.is_none() && self.is_within(object, it));
            for carried in self.carried_by(object).to_vec() {
                let is_marked = |marks: &[bool]| carried.node.is_some_and(|(node, _)| marks[node as usize]);
                let is_shown = object.0 >= hidden_until && !is_marked(&hidden);
                // What is isolated keeps its light.
                self.show::<Lamp>(carried.entity, is_shown);
                self.show_all_but_light(carried.entity, is_shown && (is_kept || is_marked(&kept)));
            }
        }
        self.survey_the_still();
        self.select(description, self.selected_address());
    }

    fn show_all_but_light(&mut self, entity: Entity, is_shown: bool) {
        self.show::<Drawable>(entity, is_shown);
        self.show::<MapId>(entity, is_shown);
        self.show::<ParticleSource>(entity, is_shown);
        self.show::<Water>(entity, is_shown);
        self.show::<Haze>(entity, is_shown);
        self.show::<ElectricArc>(entity, is_shown);
        // It may have moved unseen.
        if let Ok(moves) = self.ecs.query_one_mut::<&mut Moves>(entity) {
            moves.changed_at = Moves::NEW;
        }
    }

    fn show<T: Component>(&mut self, entity: Entity, is_shown: bool) {
        if is_shown && self.ecs.satisfies::<&PutAway<T>>(entity) {
            let PutAway(part) = self.ecs.remove_one::<PutAway<T>>(entity).expect("it has one");
            self.ecs.insert_one(entity, part).expect("it is there");
        } else if !is_shown && self.ecs.satisfies::<&T>(entity) {
            let part = self.ecs.remove_one::<T>(entity).expect("it has one");
            self.ecs.insert_one(entity, PutAway(part)).expect("it is there");
        }
    }
}
