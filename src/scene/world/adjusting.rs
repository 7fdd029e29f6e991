//! Moves, turns and stretches objects and nodes, at the cost of what they hold.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::World;
use super::objects::Lifted;
use super::parked::unpark;
use super::state::{Carried, Object, PutAway};
use crate::asset::Transform;
use crate::scene::description::SceneDescription;
use crate::scene::file::Motion;
use crate::scene::parts::{
    Address, Adjustment, Body, Ground, Moves, Owner, ParticleSource, Placement, Prefab, Rig, WorldTransform,
};

/// Where an object or a node is.
#[derive(Clone, Copy)]
pub struct Placed {
    /// In its parent, without its motions and clips.
    pub transform: Transform,
    /// From the space of that translation to the world, now.
    pub parent: Affine3A,
    /// From its own space to the world, now.
    pub own: Affine3A,
}

/// Where the positions of an entity's copies start from.
pub(super) fn frame_under(parent: &Placement, prefab: &Prefab) -> Arc<Placement> {
    let orbits = prefab.motions.iter().copied().filter(|motion| matches!(motion, Motion::Orbit { .. }));
    Arc::new(parent.clone().then_moving(orbits, 0))
}

impl World {
    /// The file's, and then the user's.
    pub(in crate::scene) fn adjustment(&self, prefab: &Prefab, address: Address) -> Adjustment {
        prefab.adjustment(address).then(self.objects.adjustments.get(&address).copied().unwrap_or_default())
    }

    /// Replaces the user's. It shows after `follow_adjustments`. Returns false if the simulation cannot follow, so that
    /// the world has to start again.
    #[must_use]
    pub(in crate::scene) fn adjust(
        &mut self,
        description: &SceneDescription,
        address: Address,
        new: Adjustment,
    ) -> bool {
        let old = self.objects.adjustments.insert(address, new).unwrap_or_default();
        let Some((object, prefab)) = self.owner_of(address).zip(description.prefab(address.entity)) else {
            return true;
        };
        self.objects.is_visibility_stale |= old.flips_visibility != new.flips_visibility;
        let is_reshaped = (old.turn, old.stretch) != (new.turn, new.stretch);
        if !is_reshaped && old.by == new.by {
            return true;
        }
        if !prefab.is_simulated() {
            self.objects.stale.insert(object.0);
            return true;
        }
        let is_carried = !is_reshaped && address.node.is_none();
        if is_carried {
            self.carry(object, new.by - old.by, self.time);
        }
        is_carried
    }

    /// Before an update.
    pub(in crate::scene) fn follow_adjustments(&mut self, description: &SceneDescription) {
        let (mut done_until, mut has_lifted) = (0, false);
        for index in std::mem::take(&mut self.objects.stale) {
            if index >= done_until {
                has_lifted |= self.place_again(description, Owner(index));
                done_until = self.object(Owner(index)).end;
            }
        }
        if has_lifted {
            self.survey_the_still();
        }
        if std::mem::take(&mut self.objects.is_visibility_stale) {
            self.follow_visibility(description);
        }
    }

    pub(in crate::scene) fn placed(&mut self, description: &SceneDescription, address: Address) -> Option<Placed> {
        let (object, prefab) = self.owner_of(address).zip(description.prefab(address.entity))?;
        let whole = self.placement_of(description, prefab, object).at(self.time);
        let Some(node) = address.node.map(|node| node as usize) else {
            let transform = self.adjustment(prefab, address).over(prefab.transform);
            return Some(Placed { transform, parent: self.object(object).frame.at(self.time), own: whole });
        };
        let body = prefab.body.as_ref().filter(|body| node < body.model.nodes.len())?;
        let local = |node: usize| {
            let adjustment = body.localized(node, self.adjustment(prefab, address.with_node(node as u32)));
            adjustment.over(body.model.nodes[node].transform)
        };
        let in_world = |node: Option<usize>| {
            let chain = std::iter::successors(node, |&node| body.model.nodes[node].parent);
            let in_model = match self.object(object).actor.zip(node) {
                Some((actor, node)) => self.actors[actor as usize].rig.nodes[node],
                None => chain.fold(Affine3A::IDENTITY, |inner, node| local(node).affine() * inner),
            };
            whole * body.fit * in_model
        };
        Some(Placed {
            transform: local(node),
            parent: in_world(body.model.nodes[node].parent),
            own: in_world(Some(node)),
        })
    }

    /// Of one copy of an entity. `ground` is its parent's.
    pub(super) fn placement_on(&self, prefab: &Prefab, object: Owner, ground: &Ground) -> Placement {
        let Object { address, frame, seed, .. } = self.object(object);
        let motions = |keep: fn(&Motion) -> bool| prefab.motions.iter().copied().filter(keep);
        let Transform { translation, rotation, scale } = self.adjustment(prefab, *address).over(prefab.transform);
        let copy = prefab.copies.map(|copies| copies.transform(address.copy % copies.count() as u32, ground));
        Placement::clone(frame)
            .then(Affine3A::from_translation(translation) * copy.unwrap_or_default())
            .then_moving(motions(|motion| matches!(motion, Motion::Sway { .. } | Motion::Wander { .. })), *seed)
            .then(Affine3A::from_quat(rotation))
            .then_moving(motions(|motion| matches!(motion, Motion::Spin { .. })), *seed)
            .then(Affine3A::from_scale(scale))
    }

    /// Those of a copy's nodes, as its rig takes them.
    pub(super) fn node_adjustments(&self, prefab: &Prefab, body: &Body, whole: Address) -> Vec<(usize, Adjustment)> {
        let of_file = prefab.moved.range((whole.copy, Some(0))..=(whole.copy, Some(u32::MAX))).map(|(key, _)| key.1);
        let of_user = self.objects.adjustments.range(whole.with_node(0)..=whole.with_node(u32::MAX));
        let mut nodes = Vec::from_iter(of_file.chain(of_user.map(|(address, _)| address.node)).flatten());
        nodes.sort_unstable();
        nodes.dedup();
        nodes.retain(|&node| (node as usize) < body.model.nodes.len());
        let localized = |node: u32| body.localized(node as usize, self.adjustment(prefab, whole.with_node(node)));
        nodes.into_iter().map(|node| (node as usize, localized(node))).collect()
    }

    fn placement_of(&self, description: &SceneDescription, prefab: &Prefab, object: Owner) -> Placement {
        let parent = self.object(object).parent.and_then(|it| description.prefab(self.object(it).address.entity));
        self.placement_on(prefab, object, parent.map_or(&Ground::default(), |parent| &parent.ground))
    }

    /// Returns whether anything that was still now counts as moving.
    fn place_again(&mut self, description: &SceneDescription, object: Owner) -> bool {
        let Object { address, end, actor, .. } = *self.object(object);
        let Some(prefab) = description.prefab(address.entity) else { return false };
        let (own, mut has_lifted) = (self.placement_of(description, prefab, object), false);
        let model = prefab.body.as_ref().map(|body| {
            let (placement, adjustments) = (own.clone().then(body.fit), self.node_adjustments(prefab, body, address));
            let rest = rest_under(body, &adjustments);
            if let Some(actor) = actor.map(|actor| &mut self.actors[actor as usize]) {
                actor.placement = placement.clone();
                actor.rig.adjust(adjustments);
            }
            (body, placement, rest)
        });
        for Carried { entity, node } in self.carried_by(object).to_vec() {
            let placement = match node.zip(model.as_ref()) {
                Some(((node, instance), (body, placement, rest))) => {
                    let offset = body.model.nodes[node as usize].instances.get(instance as usize);
                    placement.clone().then(rest[node as usize] * offset.copied().unwrap_or_default())
                }
                None => own.clone(),
            };
            has_lifted |= self.put(entity, placement);
        }
        let (mut next, mut frame) = (object.0 + 1, None::<(u32, Arc<Placement>)>);
        while next < end {
            let Object { address, end: after, .. } = *self.object(Owner(next));
            if let Some(child) = description.prefab(address.entity).filter(|_| address.node.is_none()) {
                frame = frame.filter(|(number, _)| *number == child.number);
                let (_, frame) = frame.get_or_insert_with(|| (child.number, frame_under(&own, child)));
                self.objects.all[next as usize].frame = frame.clone();
                has_lifted |= self.place_again(description, Owner(next));
            }
            next = after;
        }
        has_lifted
    }

    /// Returns whether it was still. What a rig carries is left to that.
    fn put(&mut self, entity: hecs::Entity, placement: Placement) -> bool {
        type Parts<'a> = (
            Option<&'a mut ParticleSource>,
            Option<&'a mut PutAway<ParticleSource>>,
            Option<&'a mut Placement>,
            Option<&'a Moves>,
            Option<&'a WorldTransform>,
        );
        unpark(&mut self.ecs, entity);
        match self.ecs.query_one_mut::<Parts>(entity) {
            Ok((Some(source), ..) | (_, Some(PutAway(source)), ..)) => source.placement = placement,
            Ok((_, _, Some(own), ..)) => *own = placement,
            Ok((.., None, Some(transform))) if transform.0 != placement.at(0.0) => {
                return self.ecs.insert(entity, (placement, Moves { changed_at: Moves::NEW }, Lifted)).is_ok();
            }
            _ => {}
        }
        false
    }
}

/// From each node's space to the model's, with no clip.
pub(super) fn rest_under<'a>(body: &'a Body, adjustments: &[(usize, Adjustment)]) -> Cow<'a, [Affine3A]> {
    let moves = |it: &Adjustment| (it.by, it.turn, it.stretch) != (Vec3::ZERO, Quat::IDENTITY, Vec3::ONE);
    if !adjustments.iter().any(|(_, it)| moves(it)) {
        return Cow::Borrowed(&body.rest);
    }
    let mut rig = Rig::new(body.model.clone(), None, 0.0);
    rig.adjust(adjustments.into());
    rig.update(0.0);
    rig.nodes.into()
}
