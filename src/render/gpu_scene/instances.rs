//! The table of instances: each drawable at its slot, and after them the parts of Quake levels.

use glam::{Affine3A, Vec3};
use hecs::Satisfies;

use super::levels::Levels;
use super::meshes::Meshes;
use super::posed::{OwnVertices, PosedMeshes};
use super::rows::{flags, rows};
use crate::graph::{Graph, Result};
use crate::render::shaders::instance_glsl::{DEFORMER_SHIFT, IS_DEFORMED, IS_MIRRORED, IS_MOVING, IS_POSED};
use crate::render::shaders::{Instance, InstanceInputs, InstanceLinks};
use crate::scene::{Drawable, Moves, Revisions, World, WorldTransform};

/// Room for spawning before the buffer has to be replaced.
const SPARE_SLOTS: usize = 1024;

type Listed<'a> = (&'a Drawable, &'a WorldTransform, Satisfies<OwnVertices<'a>>);

pub struct Instances {
    pub inputs: InstanceInputs,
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
        Ok(Self { inputs: tables(graph, SPARE_SLOTS)?, filled: 0 })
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
        if slots > self.inputs.instances.capacity::<Instance>() {
            self.inputs = tables(graph, slots + SPARE_SLOTS)?;
            self.filled = 0;
        }
        let filled = std::mem::replace(&mut self.filled, world.slots);
        let linked = |(drawable, _, is_posed): <Listed as hecs::Query>::Item<'_>, moves| {
            (drawable.slot as usize, links(drawable, vertices.first_of(drawable, is_posed), [is_posed, moves]))
        };
        let placed = |(drawable, transform, _): <Listed as hecs::Query>::Item<'_>| instance(drawable, &transform.0);
        let InstanceInputs { instances, links } = &self.inputs;
        if filled < world.slots {
            let mut all = world.ecs.query::<(Listed, Satisfies<&Moves>)>();
            let is_new = |((drawable, ..), _): &(<Listed as hecs::Query>::Item<'_>, bool)| drawable.slot >= filled;
            graph.scatter(instances, all.iter().filter(is_new).map(|(listed, _)| placed(listed)))?;
            graph.scatter(links, all.iter().filter(is_new).map(|(listed, moves)| linked(listed, moves)))?;
        }
        let mut moving = world.ecs.query::<(Listed, &Moves)>();
        let moved = moving.iter().filter(|((it, ..), moves)| it.slot < filled && moves.changed_at > seen.latest);
        graph.scatter(instances, moved.map(|(listed, _)| placed(listed)))?;
        // Posed meshes may then have other vertices, and any may have been mirrored.
        if seen.structure != world.revisions.structure {
            let old = moving.iter().filter(|((drawable, ..), _)| drawable.slot < filled);
            graph.scatter(links, old.map(|(listed, _)| linked(listed, true)))?;
        }
        if levels.have_moved || filled < world.slots || seen.still != world.revisions.still {
            let parts = || levels.drawables(world.slots);
            graph.scatter(instances, parts().map(|(part, transform)| placed((&part, &transform, false))))?;
            graph.scatter(links, parts().map(|(part, transform)| linked((&part, &transform, false), false)))?;
        }
        Ok(())
    }
}

fn tables(graph: &Graph, slots: usize) -> Result<InstanceInputs> {
    Ok(InstanceInputs {
        instances: graph.persistent_buffer::<Instance>("instances", slots)?,
        links: graph.persistent_buffer::<InstanceLinks>("instances.links", slots)?,
    })
}

fn instance(drawable: &Drawable, transform: &Affine3A) -> (usize, Instance) {
    let tint = (drawable.tint.map(f32::sqrt) * 255.0).min(Vec3::splat(255.0)).round();
    // As `share_of_range()` reads it: from a quarter of a metre to 15 km, and 0 for no limit.
    let range = drawable.range.map_or(0, |range| (16.0 * (range.log2() + 2.0)).ceil().clamp(1.0, 255.0) as u8);
    let instance = Instance {
        rows: rows(transform),
        center: drawable.bounds.center(),
        tint: u32::from_le_bytes([tint.x as u8, tint.y as u8, tint.z as u8, range]),
        half_size: drawable.bounds.half_size(),
        root: drawable.deformed.map_or(0.0, |deformed| deformed.root),
    };
    (drawable.slot as usize, instance)
}

fn links(drawable: &Drawable, first_vertex: u32, [is_posed, moves]: [bool; 2]) -> InstanceLinks {
    let deformer = drawable.deformed.map_or(0, |deformed| deformed.deformer.0 << DEFORMER_SHIFT | IS_DEFORMED);
    InstanceLinks {
        mesh: drawable.mesh.0,
        material: drawable.material.0,
        first_vertex,
        flags: deformer | flags([(IS_POSED, is_posed), (IS_MIRRORED, drawable.mirrored), (IS_MOVING, moves)]),
    }
}
