//! What actions have spawned and left standing. Each stamp casts a ray, which must not cost more for every earlier one.

use hecs::Entity;
use parry3d::partitioning::Bvh;
use parry3d::query::Ray;

use crate::asset::Aabb;

/// As a share of a box's diagonal. The tree is balanced by volume, and a flat box has none.
const PADDING: f32 = 0.01;

/// Marks an entity that counts as moving only because it came late, and is still where it was spawned.
pub struct Parked;

/// Before anything moves it.
pub fn unpark(ecs: &mut hecs::World, entity: Entity) {
    ecs.remove_one::<Parked>(entity).ok();
}

/// The parked drawables that a ray can hit. Those that have since moved or gone are not taken out.
#[derive(Default)]
pub struct ParkedSurfaces {
    tree: Bvh,
    leaves: Vec<Entity>,
}

impl ParkedSurfaces {
    pub fn insert(&mut self, entity: Entity, Aabb { min, max }: Aabb) {
        let padding = PADDING * min.distance(max);
        if padding.is_finite() {
            let padded = parry3d::bounding_volume::Aabb::new(min - padding, max + padding);
            self.tree.insert(padded, self.leaves.len() as u32);
            self.leaves.push(entity);
        }
    }

    /// `distance` gives where the ray hits an entity, if that is within a limit.
    pub fn nearest(&self, ray: &Ray, limit: f32, distance: impl Fn(Entity, f32) -> Option<f32>) -> Option<Entity> {
        let (leaf, _) = self.tree.cast_ray(ray, limit, |leaf, limit| distance(self.leaves[leaf as usize], limit))?;
        Some(self.leaves[leaf as usize])
    }
}
