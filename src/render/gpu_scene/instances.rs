//! The table of instances: each drawable at its slot, and after them the parts of Quake levels.

use glam::{Affine3A, Vec3};
use hecs::Satisfies;

use super::levels::Levels;
use super::meshes::Meshes;
use super::posed::{OwnVertices, PosedMeshes};
use super::rows::{flags, rows};
use crate::graph::{Buffer, Graph, Result};
use crate::render::shaders::Instance;
use crate::render::shaders::instance_glsl::{DEFORMER_SHIFT, IS_DEFORMED, IS_MIRRORED, IS_MOVING, IS_POSED};
use crate::scene::{Drawable, Moves, Revisions, World, WorldTransform};

/// Room for spawning before the buffer has to be replaced.
const SPARE_SLOTS: usize = 1024;

type Listed<'a> = (&'a Drawable, &'a WorldTransform, Satisfies<OwnVertices<'a>>);

pub struct Instances {
    pub buffer: Buffer,
    /// The slots below this have been uploaded.
    filled: u32,
}

/// Where instances find their vertices.
#[derive(Clone, Copy)]
pub struct VertexSources<'a> {
    pub meshes: &'a Meshes,
    pub posed: &'a PosedMeshes,
}

impl VertexSources<'_> {
    pub fn first_of(self, drawable: &Drawable, is_posed: bool) -> u32 {
        if is_posed { self.posed.first_vertex(drawable.slot) } else { self.meshes.range(drawable.mesh).first_vertex }
    }
}

impl Instances {
    pub fn new(graph: &Graph) -> Result<Self> {
        Ok(Self { buffer: graph.persistent_buffer::<Instance>("instances", SPARE_SLOTS)?, filled: 0 })
    }

    /// Uploads what is new or has moved since `seen`.
    pub fn update(
        &mut self,
        graph: &mut Graph,
        world: &World,
        seen: Revisions,
        levels: &Levels,
        vertices: VertexSources,
    ) -> Result<()> {
        if seen.still != world.revisions.still {
            self.filled = 0;
        }
        let slots = world.slots as usize + levels.part_count();
        if slots > self.buffer.capacity::<Instance>() {
            self.buffer = graph.persistent_buffer::<Instance>("instances", slots + SPARE_SLOTS)?;
            self.filled = 0;
        }
        let filled = std::mem::replace(&mut self.filled, world.slots);
        let row = |(drawable, transform, is_posed): <Listed as hecs::Query>::Item<'_>, moves| {
            instance(drawable, &transform.0, vertices.first_of(drawable, is_posed), [is_posed, moves])
        };
        if filled < world.slots {
            let mut all = world.ecs.query::<(Listed, Satisfies<&Moves>)>();
            let new = all.iter().filter(|((drawable, ..), _)| drawable.slot >= filled);
            graph.scatter(&self.buffer, new.map(|(listed, moves)| row(listed, moves)))?;
        }
        // A change of structure gives posed meshes other vertices.
        let (mut moving, is_repacked) =
            (world.ecs.query::<(Listed, &Moves)>(), seen.structure != world.revisions.structure);
        let moved = moving.iter().filter(|((drawable, _, is_posed), moves)| {
            drawable.slot < filled && (moves.changed_at > seen.latest || (*is_posed && is_repacked))
        });
        graph.scatter(&self.buffer, moved.map(|(listed, _)| row(listed, true)))?;
        if levels.have_moved || filled < world.slots || seen.still != world.revisions.still {
            let parts = levels.drawables(world.slots);
            graph.scatter(&self.buffer, parts.map(|(part, transform)| row((&part, &transform, false), false)))?;
        }
        Ok(())
    }
}

fn instance(
    drawable: &Drawable,
    transform: &Affine3A,
    first_vertex: u32,
    [is_posed, moves]: [bool; 2],
) -> (usize, Instance) {
    let tint = (drawable.tint.map(f32::sqrt) * 255.0).min(Vec3::splat(255.0)).round();
    // As `remoteness()` reads it: from a quarter of a metre to 15 km, and 0 for no limit.
    let range = drawable.range.map_or(0, |range| (16.0 * (range.log2() + 2.0)).ceil().clamp(1.0, 255.0) as u8);
    let deformer = drawable.deformed.map_or(0, |deformed| deformed.deformer.0 << DEFORMER_SHIFT | IS_DEFORMED);
    let instance = Instance {
        rows: rows(transform),
        center: drawable.bounds.center(),
        tint: u32::from_le_bytes([tint.x as u8, tint.y as u8, tint.z as u8, range]),
        half_size: drawable.bounds.half_size(),
        root: drawable.deformed.map_or(0.0, |deformed| deformed.root),
        mesh: drawable.mesh.0,
        material: drawable.material.0,
        first_vertex,
        flags: deformer | flags([(IS_POSED, is_posed), (IS_MIRRORED, drawable.mirrored), (IS_MOVING, moves)]),
    };
    (drawable.slot as usize, instance)
}
