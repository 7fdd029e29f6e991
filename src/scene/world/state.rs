//! The parts of a world besides its entities.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use hecs::Entity;

use crate::asset::pointer::MaterialPart;
use crate::asset::{Aabb, Presence};
use crate::scene::parts::{
    Address, Adjustments, Drawable, Footprint, Load, MaterialId, NodeOf, Owner, Placement, Rig, is_flat,
};
use crate::sim::Simulation;

/// An animated model, where it stands.
pub struct Actor {
    pub owner: Owner,
    pub rig: Rig,
    pub placement: Placement,
    pub transform: Affine3A,
    /// What `animation=auto` plays.
    pub own_clip: Option<usize>,
    pub materials: Arc<[(MaterialId, usize, MaterialPart)]>,
    /// In the last update.
    pub changed: bool,
}

/// Boxes around drawables, all but the first leaving out the ground and those that are aside.
#[derive(Clone, Copy)]
pub struct Extents {
    pub drawn: Aabb,
    pub all: Aabb,
    /// Without floors, which may reach far beyond the rest.
    pub upright: Aabb,
    pub still_casters: Aabb,
    pub moving_casters: Aabb,
}

impl Extents {
    pub(super) const EMPTY: Self = Self {
        drawn: Aabb::EMPTY,
        all: Aabb::EMPTY,
        upright: Aabb::EMPTY,
        still_casters: Aabb::EMPTY,
        moving_casters: Aabb::EMPTY,
    };

    pub(super) fn include(&mut self, drawable: &Drawable, transform: &Affine3A, moves: bool) {
        let bounds = drawable.bounds.transformed(transform);
        self.drawn = self.drawn.union(bounds);
        if drawable.is_aside || Presence::of(drawable.bounds, transform).is_negligible_beside(Presence::default()) {
            return;
        }
        self.all = self.all.union(bounds);
        self.upright = if is_flat(bounds) { self.upright } else { self.upright.union(bounds) };
        if drawable.casts_shadow {
            let casters =
                if moves || drawable.deformed.is_some() { &mut self.moving_casters } else { &mut self.still_casters };
            *casters = casters.union(bounds);
        }
    }
}

/// When things last changed, in numbers that only ever grow.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Revisions {
    /// The world was set up.
    pub start: u64,
    /// The same, or something still was picked up or put down.
    pub still: u64,
    /// A drawable came, went, or turned into its mirror image.
    pub structure: u64,
    /// A shadow caster came or moved.
    pub casters: u64,
    pub latest: u64,
}

/// How a prefab comes into the world.
#[derive(Clone, Copy, Default)]
pub struct Arrival {
    pub origin: Affine3A,
    /// Added to that of its dynamic bodies.
    pub velocity: Vec3,
    /// `None` for what is there from the start.
    pub time: Option<f64>,
}

pub struct Object {
    pub address: Address,
    pub parent: Option<Owner>,
    /// The space that its position is in. The placement of all that it carries starts with this one.
    pub frame: Arc<Placement>,
    pub seed: u32,
    /// One past the last of the objects that it holds, which follow it.
    pub end: u32,
    /// Its own. A piece has none, since they are its model's.
    pub carried: Range<u32>,
    pub actor: Option<u32>,
}

/// An entity, and where it is in its object.
#[derive(Clone, Copy)]
pub struct Carried {
    pub entity: Entity,
    /// The node of the model, and which of that node's instances it is.
    pub node: Option<(u32, u32)>,
}

/// A hidden entity's component, which no query for that finds.
pub struct PutAway<T>(pub T);

pub struct Selection {
    pub object: Owner,
    /// One of the object's that is no piece.
    pub node: Option<u32>,
    pub drawables: Vec<Entity>,
}

/// What can be selected and moved, and what has been done to it.
#[derive(Default)]
pub struct Objects {
    pub all: Vec<Object>,
    pub(super) carried: Vec<Carried>,
    pub(super) index: ObjectIndex,
    /// Those whose adjustments their entities have yet to follow.
    pub(super) stale: BTreeSet<u32>,
    pub(super) is_visibility_stale: bool,
    pub selection: Option<Selection>,
    /// While there is one, nothing else is drawn.
    pub(super) isolated: Option<Address>,
    /// The user's and the timeline's, which come after the file's.
    pub adjustments: Adjustments,
    /// How many times actions have spawned.
    pub arrivals: u32,
}

/// Finds the objects that are no pieces. It is filled when it is asked, since most scenes never do.
#[derive(Default)]
pub(super) struct ObjectIndex {
    pub by_address: HashMap<Address, Owner>,
    pub first_by_entity: HashMap<u32, Owner>,
    seen: usize,
}

impl ObjectIndex {
    pub fn catch_up(&mut self, all: &[Object]) -> &Self {
        let first = std::mem::replace(&mut self.seen, all.len());
        for (index, object) in (first as u32..).zip(&all[first..]).filter(|(_, it)| it.address.node.is_none()) {
            self.by_address.insert(object.address, Owner(index));
            self.first_by_entity.entry(object.address.entity).or_insert(Owner(index));
        }
        self
    }
}

/// The simulation, and what joins entities to it.
#[derive(Default)]
pub struct Physics {
    pub load: Load,
    pub(super) simulation: Option<Box<Simulation>>,
    pub(super) gravity: f32,
    /// What the simulation's bodies and cloths were given as their paths, in its order.
    pub(super) bodies: Vec<(Owner, Placement)>,
    pub(super) cloths: Vec<Placement>,
}

/// What has been spawned, for the limits on it.
#[derive(Default)]
pub struct Counts {
    pub footprint: Footprint,
    pub lights: usize,
    pub unranged_lights: usize,
    pub emitters: usize,
    /// It counts the spent emitters too.
    pub next_emitter_seed: u32,
    pub maps: usize,
}

/// The settings that change a world, as it last followed them.
#[derive(Default)]
pub struct Followed {
    pub ground: Option<Entity>,
    pub sun: Option<Entity>,
    pub shader: u32,
    /// `None` until a time has been sought.
    pub animation: Option<String>,
    /// `file.camera`, and the node that it names.
    pub camera: (String, Option<NodeOf>),
}

/// The things that `object.id` tells apart: each instance of each node that draws, in the order that they came.
#[derive(Default)]
pub struct Numbering {
    /// `None` is the ground.
    pub things: Vec<Option<NodeOf>>,
    /// For each slot, its place among those.
    pub of_slots: Vec<u32>,
}
