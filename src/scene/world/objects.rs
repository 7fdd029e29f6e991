//! What can be selected and moved: each copy of an entity with its children, and each piece of a still model.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use hecs::Entity;

use super::World;
use super::parked::unpark;
use super::state::{Carried, Extents, Object, PutAway, Selection};
use crate::scene::description::SceneDescription;
use crate::scene::parts::{
    Address, ClothMesh, Drawable, Moves, Owner, ParticleSource, Placement, WorldTransform, unique_number,
};

/// Marks a still entity that counts as moving while it is dragged.
pub(super) struct Lifted;

impl World {
    pub(in crate::scene) fn object(&self, owner: Owner) -> &Object {
        &self.objects.all[owner.0 as usize]
    }

    pub(in crate::scene) fn is_within(&self, inner: Owner, outer: Owner) -> bool {
        is_within(&self.objects.all, inner, outer)
    }

    pub(in crate::scene) fn selection_of(&self, object: Owner) -> Selection {
        let is_held = |entity: &Entity| {
            self.ecs.satisfies::<&Drawable>(*entity)
                && self.ecs.get::<&Owner>(*entity).is_ok_and(|owner| self.is_within(*owner, object))
        };
        let drawables = self.objects.carried[self.carried_within(object)].iter().map(|it| it.entity).filter(is_held);
        Selection { object, node: None, drawables: drawables.collect() }
    }

    /// The object of an entity's copy.
    pub(in crate::scene) fn owner_of(&mut self, address: Address) -> Option<Owner> {
        self.objects.index.catch_up(&self.objects.all).by_address.get(&address.whole()).copied()
    }

    /// Selects an entity's first copy, or nothing if it has yet to be spawned.
    pub(in crate::scene) fn select_first_of(&mut self, entity: Option<u32>) {
        let index = self.objects.index.catch_up(&self.objects.all);
        let first = entity.and_then(|number| index.first_by_entity.get(&number).copied());
        self.objects.selection = first.map(|object| self.selection_of(object));
    }

    pub(in crate::scene) fn selected_address(&self) -> Option<Address> {
        let Selection { object, node, .. } = self.objects.selection.as_ref()?;
        let address = self.object(*object).address;
        Some(node.map_or(address, |node| address.with_node(node)))
    }

    /// Any copy or node. One that is not there selects nothing.
    pub(in crate::scene) fn select(&mut self, description: &SceneDescription, address: Option<Address>) {
        let whole = address.and_then(|address| self.owner_of(address));
        self.objects.selection = whole.zip(address).map(|(whole, address)| {
            let family = whole.0..self.object(whole).end;
            if let Some(object) = family.map(Owner).find(|it| self.object(*it).address == address) {
                return self.selection_of(object);
            }
            let is_meant = self.marked_nodes(description, whole, |node| Some(node) == address.node);
            let carried = self.carried_by(whole).iter().filter(|it| it.node.is_some_and(|it| is_meant[it.0 as usize]));
            let drawables = carried.map(|it| it.entity).filter(|&entity| self.ecs.satisfies::<&Drawable>(entity));
            Selection { object: whole, node: address.node, drawables: drawables.collect() }
        });
    }

    /// The node of a model that a drawable shows.
    pub(in crate::scene) fn node_in_slot(&self, slot: u32) -> Option<u32> {
        self.numbering.things[self.numbering.of_slots[slot as usize] as usize].map(|it| it.node)
    }

    pub(super) fn carried_by(&self, object: Owner) -> &[Carried] {
        let range = &self.object(object).carried;
        &self.objects.carried[range.start as usize..range.end as usize]
    }

    /// The part of `carried` that is the object's or its children's. For a piece, it is that of its whole model.
    fn carried_within(&self, object: Owner) -> Range<usize> {
        let mut outwards = std::iter::successors(Some(self.object(object)), |it| Some(self.object(it.parent?)));
        let Object { carried, end, .. } = outwards.find(|it| it.address.node.is_none()).expect("a piece has a model");
        let next = self.objects.all.get(*end as usize);
        carried.start as usize..next.map_or(self.objects.carried.len(), |next| next.carried.start as usize)
    }

    /// For each node of the object's model, whether it or one above it passes the test.
    pub(super) fn marked_nodes(
        &self,
        description: &SceneDescription,
        object: Owner,
        test: impl Fn(u32) -> bool,
    ) -> Vec<bool> {
        let body = description.prefab(self.object(object).address.entity).and_then(|prefab| prefab.body.as_ref());
        let mut marks = Vec::new();
        for (index, node) in (0..).zip(body.into_iter().flat_map(|body| &body.model.nodes)) {
            marks.push(test(index) || node.parent.is_some_and(|parent| marks[parent]));
        }
        marks
    }

    /// Moves an object that is no piece by `step`, in the world as it is at `time`. It shows after the next update.
    pub(in crate::scene) fn shift(&mut self, object: Owner, step: Vec3, time: f64) {
        let (address, frame) = (self.object(object).address, self.object(object).frame.clone());
        let offset = frame.at(time).inverse().transform_vector3(step);
        if !offset.is_finite() {
            return;
        }
        self.objects.adjustments.entry(address).or_default().by += offset;
        self.carry(object, offset, time);
    }

    /// Takes all that an object holds along, the simulation's bodies too. `offset` is in its frame.
    pub(super) fn carry(&mut self, object: Owner, offset: Vec3, time: f64) {
        let (frame, end) = (self.object(object).frame.clone(), self.object(object).end);
        let step = frame.at(time).transform_vector3(offset);
        for inner in &mut self.objects.all[object.0 as usize + 1..end as usize] {
            if inner.address.node.is_none() {
                Arc::make_mut(&mut inner.frame).shift(&frame, offset);
            }
        }
        self.lift(object);
        for index in self.carried_within(object) {
            unpark(&mut self.ecs, self.objects.carried[index].entity);
        }
        let is_carried = |owner: Owner| is_within(&self.objects.all, owner, object);
        let mut placements = self.ecs.query::<(&Owner, &mut Placement)>();
        let mut sources = self.ecs.query::<(&Owner, &mut ParticleSource)>();
        let mut hidden = self.ecs.query::<(&Owner, &mut PutAway<ParticleSource>)>();
        (placements.iter().map(|(owner, placement)| (*owner, placement)))
            .chain(sources.iter().map(|(owner, source)| (*owner, &mut source.placement)))
            .chain(hidden.iter().map(|(owner, PutAway(source))| (*owner, &mut source.placement)))
            .chain(self.actors.iter_mut().map(|actor| (actor.owner, &mut actor.placement)))
            .filter(|(owner, _)| is_carried(*owner))
            .for_each(|(_, placement)| placement.shift(&frame, offset));

        let Some(simulation) = &mut self.physics.simulation else { return };
        for (index, (_, placement)) in self.physics.bodies.iter_mut().enumerate().filter(|(_, it)| is_carried(it.0)) {
            placement.shift(&frame, offset);
            simulation.shift_body(index, step, placement.clone().into_path());
        }
        let mut cloths = self.ecs.query::<(&Owner, &ClothMesh, &mut WorldTransform, &mut Moves)>();
        for (_, &ClothMesh(index), transform, moves) in cloths.iter().filter(|(owner, ..)| is_carried(**owner)) {
            self.physics.cloths[index].shift(&frame, offset);
            simulation.cloths[index].shift(step, self.physics.cloths[index].clone().into_path());
            (transform.0, moves.changed_at) = (Affine3A::from_translation(simulation.cloths[index].origin), Moves::NEW);
        }
    }

    /// What was still before it was dragged is so again, just as if the file had put it there.
    pub(in crate::scene) fn set_down(&mut self) {
        let lifted: Vec<_> = self.ecs.query::<Entity>().with::<&Lifted>().iter().collect();
        for &entity in &lifted {
            let (placement, ..) = self.ecs.remove::<(Placement, Moves, Lifted)>(entity).expect("`lift` added them");
            self.ecs.insert_one(entity, WorldTransform(placement.at(0.0))).expect("it was just there");
        }
        if !lifted.is_empty() {
            self.survey_the_still();
        }
    }

    /// It holds nothing yet.
    pub(super) fn add_object(
        &mut self,
        address: Address,
        parent: Option<Owner>,
        frame: &Arc<Placement>,
        seed: u32,
    ) -> Owner {
        let (index, first) = (self.objects.all.len() as u32, self.objects.carried.len() as u32);
        let (frame, end) = (frame.clone(), index + 1);
        self.objects.all.push(Object { address, parent, frame, seed, end, carried: first..first, actor: None });
        Owner(index)
    }

    fn lift(&mut self, object: Owner) {
        let still: Vec<_> = (self.ecs.query::<(Entity, &Owner, &WorldTransform)>().without::<&Moves>().iter())
            .filter(|(_, owner, _)| self.is_within(**owner, object))
            .map(|(entity, _, transform)| (entity, Placement::default().then(transform.0)))
            .collect();
        if still.is_empty() {
            return;
        }
        for (entity, placement) in still {
            self.ecs.insert(entity, (placement, Moves { changed_at: Moves::NEW }, Lifted)).expect("it was just there");
        }
        self.survey_the_still();
    }

    pub(super) fn survey_the_still(&mut self) {
        self.still_extents = Extents::EMPTY;
        let still = self.ecs.query_mut::<(&Drawable, &WorldTransform)>().with::<&Owner>().without::<&Moves>();
        still.into_iter().for_each(|(drawable, transform)| self.still_extents.include(drawable, &transform.0, false));
        let now = unique_number();
        (self.revisions.still, self.revisions.structure, self.revisions.casters) = (now, now, now);
    }
}

fn is_within(objects: &[Object], inner: Owner, outer: Owner) -> bool {
    std::iter::successors(Some(inner), |owner| objects[owner.0 as usize].parent).any(|owner| owner == outer)
}
