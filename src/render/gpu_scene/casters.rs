//! The instances that cast shadows, in trees on the CPU, so that each of many lamps finds its own.

use glam::Vec3;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode};

use super::levels::Levels;
use crate::asset::Aabb;
use crate::scene::{Drawable, Moves, World, WorldTransform};

/// Boxes beyond this would overflow the areas that a tree is built by.
const FARTHEST: f32 = 1e12;

pub struct Caster {
    pub slot: u32,
    /// In the world.
    pub bounds: Aabb,
    /// The most that its transform stretches an axis.
    pub stretch: f32,
    /// The world's revision at which it last moved or was posed.
    pub changed_at: u64,
}

pub struct CasterTrees {
    pub still: Tree,
    pub moving: Tree,
}

pub struct Tree {
    casters: Vec<Caster>,
    bvh: Bvh,
    /// The revisions that it was built at.
    made_for: [u64; 3],
}

impl CasterTrees {
    pub(super) fn update(earlier: Option<Self>, world: &World, levels: Option<&Levels>, edits: u64) -> Self {
        let ((still, moving), revisions) = (earlier.map(|it| (it.still, it.moving)).unzip(), world.revisions);
        // The parts of levels have the slots after all others.
        let made_for = [revisions.still, edits, levels.map_or(0, |_| world.slots.into())];
        let still = still.filter(|it| it.made_for == made_for).unwrap_or_else(|| {
            let mut all = world.ecs.query::<(&Drawable, &WorldTransform)>().without::<&Moves>();
            let parts = levels.into_iter().flat_map(|levels| levels.drawables(world.slots));
            let parts = parts.filter_map(|(part, transform)| Caster::of(&part, &transform, 0));
            Tree::new(all.iter().filter_map(|(it, transform)| Caster::of(it, transform, 0)).chain(parts), made_for)
        });
        let made_for = [revisions.still, revisions.structure, revisions.casters];
        let moving = moving.filter(|it| it.made_for == made_for).unwrap_or_else(|| {
            let mut all = world.ecs.query::<(&Drawable, &WorldTransform, &Moves)>();
            Tree::new(all.iter().filter_map(|(it, at, moves)| Caster::of(it, at, moves.changed_at)), made_for)
        });
        Self { still, moving }
    }
}

impl Caster {
    fn of(drawable: &Drawable, WorldTransform(transform): &WorldTransform, changed_at: u64) -> Option<Self> {
        let (Aabb { min, max }, axes) = (drawable.bounds.transformed(transform), transform.matrix3);
        let bounds = Aabb { min: min.max(Vec3::splat(-FARTHEST)), max: max.min(Vec3::splat(FARTHEST)) };
        let stretch = axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length());
        let has_a_place = !bounds.is_empty() && min.is_finite() && max.is_finite();
        (drawable.casts_shadow && has_a_place).then_some(Self { slot: drawable.slot, bounds, stretch, changed_at })
    }
}

impl Tree {
    fn new(casters: impl Iterator<Item = Caster>, made_for: [u64; 3]) -> Self {
        let casters = Vec::from_iter(casters);
        let leaves = casters.iter().map(|it| parry3d::bounding_volume::Aabb::new(it.bounds.min, it.bounds.max));
        Self { bvh: Bvh::from_iter(BvhBuildStrategy::Binned, leaves.enumerate()), casters, made_for }
    }

    /// Those whose box passes the test, which any box around that must pass too.
    pub fn matching(&self, test: impl Fn(Aabb) -> bool) -> impl Iterator<Item = &Caster> {
        let leaves = self.bvh.leaves(move |node: &BvhNode| test(Aabb { min: node.mins(), max: node.maxs() }));
        leaves.map(|index| &self.casters[index as usize])
    }
}
