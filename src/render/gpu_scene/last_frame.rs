//! Where everything was at the update before this one, for motion vectors.

use std::collections::HashMap;

use glam::{Affine3A, Mat4, Vec3, Vec4};

use super::deformers::Deformers;
use super::extract::Moment;
use super::meshes::TangentFrame;
use super::posed::PosedMeshes;
use super::rows::rows;
use crate::asset::Aabb;
use crate::graph::{Buffer, Graph, Result};
use crate::render::placeholders::Placeholders;
use crate::scene::{Camera, Drawable, Moves, Scene, World, WorldTransform};

/// What has only just been spawned or tracked was where it is now.
pub struct LastFrame {
    /// Whether there was such an update. Otherwise all of this is as it is now.
    pub is_known: bool,
    pub time: f64,
    pub camera: Camera,
    /// Where things were that have since jumped, started or stopped.
    pub departed: Aabb,
    /// By slot, for the instances that move.
    pub(super) transforms: Buffer,
    pub(super) posed: [Buffer; 2],
    pub(super) deformers: Deformers,
    movers: HashMap<u32, Mover>,
}

struct Mover {
    transform: Affine3A,
    bounds: Aabb,
    /// By how much the transform changed in the last update.
    step: Mat4,
}

impl LastFrame {
    /// Before meshes are posed anew. `then` is the moment of the update that `earlier` was made in.
    pub(super) fn update(
        earlier: Option<(Self, &Moment)>,
        graph: &mut Graph,
        (scene, now): (&Scene, &Moment),
        posed: &PosedMeshes,
        placeholders: &Placeholders,
    ) -> Result<Self> {
        let earlier = earlier.filter(|(_, then)| then.revisions.start == now.revisions.start);
        let (is_known, then) = (earlier.is_some(), earlier.as_ref().map_or(now, |(_, then)| then));
        let mut movers = earlier.map(|(it, _)| it.movers).unwrap_or_default();
        let (transforms, departed) = follow_movers(graph, scene.world(), &mut movers)?;
        let mut deformers = Deformers::new(placeholders);
        deformers.update(graph, scene, "deform.last_field", then.time)?;
        let posed = if is_known { copy_of(graph, posed)? } else { posed.streams() };
        Ok(Self { is_known, time: then.time, camera: then.camera, departed, transforms, posed, deformers, movers })
    }
}

fn copy_of(graph: &mut Graph, posed: &PosedMeshes) -> Result<[Buffer; 2]> {
    let [positions, frames] = posed.streams();
    let copies = [
        graph.buffer::<Vec3>("posed.last_positions", positions.capacity::<Vec3>())?,
        graph.buffer::<TangentFrame>("posed.last_frames", frames.capacity::<TangentFrame>())?,
    ];
    if !posed.is_empty() {
        graph.copy("pose", &positions, &copies[0])?;
        graph.copy("pose", &frames, &copies[1])?;
    }
    Ok(copies)
}

/// Returns the table of last transforms, and the box that has been departed from.
fn follow_movers(graph: &mut Graph, world: &World, movers: &mut HashMap<u32, Mover>) -> Result<(Buffer, Aabb)> {
    let (earlier, mut table, mut departed) = (std::mem::take(movers), Vec::new(), Aabb::EMPTY);
    movers.reserve(earlier.len());
    for (drawable, &WorldTransform(transform)) in
        &mut world.ecs.query::<(&Drawable, &WorldTransform)>().with::<&Moves>()
    {
        let then = earlier.get(&drawable.slot);
        let last = then.map_or(transform, |then| then.transform);
        let step = Mat4::from(transform) - Mat4::from(last);
        if let Some(then) = then.filter(|then| is_abrupt(then.step, step)) {
            departed = departed.union(then.bounds.transformed(&last));
        }
        table.push((drawable.slot as usize, rows(&last)));
        movers.insert(drawable.slot, Mover { transform, bounds: drawable.bounds, step });
    }
    let transforms = graph.buffer::<[Vec4; 3]>("instances.last", world.slots.next_power_of_two() as usize)?;
    graph.scatter(&transforms, table).map(|()| (transforms, departed))
}

/// Frames of uneven length stay well within this.
fn is_abrupt(before: Mat4, after: Mat4) -> bool {
    let size = |step: Mat4| step.to_cols_array().into_iter().map(f32::abs).sum::<f32>();
    size(after - before) > 0.75 * size(before).max(size(after))
}
