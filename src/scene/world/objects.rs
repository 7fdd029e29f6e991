//! What can be selected and moved: each copy of an entity with its children, and each piece of a still model.

use glam::{Affine3A, Vec3};
use hecs::Entity;

use super::World;
use super::state::{Extents, Object, Selection};
use crate::scene::parts::{
    Address, ClothMesh, Drawable, Moves, Owner, ParticleSource, Placement, WorldTransform, unique_number,
};

/// Marks a still entity that counts as moving while it is dragged.
struct Lifted;

impl World {
    pub(in crate::scene) fn object(&self, owner: Owner) -> &Object {
        &self.objects.all[owner.0 as usize]
    }

    pub(in crate::scene) fn find_object(&self, is_meant: impl Fn(Address) -> bool) -> Option<Owner> {
        self.objects.all.iter().position(|object| is_meant(object.address)).map(|index| Owner(index as u32))
    }

    pub(in crate::scene) fn is_within(&self, inner: Owner, outer: Owner) -> bool {
        is_within(&self.objects.all, inner, outer)
    }

    pub(in crate::scene) fn selection_of(&self, object: Owner) -> Selection {
        let mut all = self.ecs.query::<(Entity, &Owner)>().with::<&Drawable>();
        let drawables = all.iter().filter(|(_, owner)| self.is_within(**owner, object)).map(|(entity, _)| entity);
        Selection { object, drawables: drawables.collect() }
    }

    /// Moves an object by `step`, in the world as it is at `time`. It shows after the next update.
    pub(in crate::scene) fn shift(&mut self, object: Owner, step: Vec3, time: f64) {
        let (address, frame) = (self.object(object).address, self.object(object).frame.clone());
        let offset = frame.at(time).inverse().transform_vector3(step);
        if !offset.is_finite() {
            return;
        }
        *self.objects.offsets.entry(address).or_default() += offset;
        self.lift(object);
        let is_carried = |owner: Owner| is_within(&self.objects.all, owner, object);
        let mut placements = self.ecs.query::<(&Owner, &mut Placement)>();
        let mut sources = self.ecs.query::<(&Owner, &mut ParticleSource)>();
        (placements.iter().map(|(owner, placement)| (*owner, placement)))
            .chain(sources.iter().map(|(owner, source)| (*owner, &mut source.placement)))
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

    /// Returns it with its offset.
    pub(super) fn add_object(&mut self, object: Object) -> (Owner, Vec3) {
        let offset = self.objects.offsets.get(&object.address).copied().unwrap_or_default();
        self.objects.all.push(object);
        (Owner(self.objects.all.len() as u32 - 1), offset)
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

    fn survey_the_still(&mut self) {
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
