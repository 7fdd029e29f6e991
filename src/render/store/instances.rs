//! Each drawable's transform, box and tint, at its slot.

use glam::{Affine3A, Mat4, Vec3, Vec4};

use crate::graph::{Buffer, Graph, Result};
use crate::render::shaders::Instance;
use crate::scene::{Drawable, Moves, Revisions, World, WorldTransform};

/// Room for spawning before the buffer has to be replaced.
const SPARE_SLOTS: usize = 1024;

pub struct Instances {
    pub buffer: Buffer,
    /// The slots below this have been uploaded.
    filled: u32,
}

impl Instances {
    pub fn new(graph: &Graph) -> Result<Self> {
        Ok(Self { buffer: graph.persistent_buffer::<Instance>("instances", SPARE_SLOTS)?, filled: 0 })
    }

    /// Uploads what is new or has moved since `seen`.
    pub fn update(&mut self, graph: &mut Graph, world: &World, seen: Revisions) -> Result<()> {
        if seen.still != world.revisions.still {
            self.filled = 0;
        }
        if world.slots as usize > self.buffer.capacity::<Instance>() {
            self.buffer = graph.persistent_buffer::<Instance>("instances", world.slots as usize + SPARE_SLOTS)?;
            self.filled = 0;
        }
        let filled = std::mem::replace(&mut self.filled, world.slots);
        if filled < world.slots {
            let mut all = world.ecs.query::<(&Drawable, &WorldTransform)>();
            graph.scatter(&self.buffer, all.iter().filter(|(drawable, _)| drawable.slot >= filled).map(instance))?;
        }
        let mut moving = world.ecs.query::<((&Drawable, &WorldTransform), &Moves)>();
        let moved =
            moving.iter().filter(|((drawable, _), moves)| drawable.slot < filled && moves.changed_at > seen.latest);
        graph.scatter(&self.buffer, moved.map(|(entity, _)| instance(entity)))
    }
}

fn instance((drawable, transform): (&Drawable, &WorldTransform)) -> (usize, Instance) {
    let tint = (drawable.tint.map(f32::sqrt) * 255.0).min(Vec3::splat(255.0)).round();
    // As `remoteness()` reads it: from a quarter of a metre to 15 km, and 0 for no limit.
    let range = drawable.range.map_or(0, |range| (16.0 * (range.log2() + 2.0)).ceil().clamp(1.0, 255.0) as u8);
    let instance = Instance {
        rows: rows(&transform.0),
        center: drawable.bounds.center(),
        tint: u32::from_le_bytes([tint.x as u8, tint.y as u8, tint.z as u8, range]),
        half_size: drawable.bounds.half_size(),
        root: drawable.deformed.map_or(0.0, |deformed| deformed.root),
    };
    (drawable.slot as usize, instance)
}

pub fn rows(transform: &Affine3A) -> [Vec4; 3] {
    let transposed = Mat4::from(*transform).transpose();
    [transposed.x_axis, transposed.y_axis, transposed.z_axis]
}
