//! `rays=compute`: our own two-level BVH.
//!
//! Its buffers hold, in this order: a tree for each mesh or bundle that rigid instances share; one for each reshaped
//! instance, which compute refits; and two top levels, over what stands still and over what moves.

use std::collections::HashMap;
use std::rc::Rc;

use bytemuck::Pod;
use glam::{UVec2, Vec3};
use rayon::prelude::*;

use super::bundles::{Bundles, Entry};
use super::bvh::{Bvh, leaf_corners};
use super::changes::Changes;
use crate::graph::{Buffer, Graph, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::TracedInstance;
use crate::render::shaders::ray_scene_glsl::NO_ROOT;
use crate::render::shaders::{self, BvhNode, DeformedInputs, RayInstance, RayScene, TraceInputs};
use crate::scene::MeshId;

/// Beside the depths of both levels: the other top level, and the rest of the node at which a ray enters an instance.
const SPARE_STACK: u32 = 2;

/// Stacks come in few sizes, since each is a pipeline.
const STACK_STEP: u32 = 8;

/// An instance's box grows by this share of its coordinates, against rounding in its transform.
const BOX_SLACK: f32 = 1e-6;

#[derive(Clone, Copy, Default)]
struct Counts {
    nodes: usize,
    leaves: usize,
}

pub struct Trees {
    nodes: Buffer,
    instances: Buffer,
    leaf_triangles: Buffer,
    corners: [Buffer; 3],
    bundles: Rc<Bundles>,
    bundle_slots: Buffer,
    roots: HashMap<Vec<MeshId>, u32>,
    rigid_end: Counts,
    /// For each mesh, what a reshaped instance's tree starts as.
    templates: HashMap<MeshId, Bvh>,
    /// By slot.
    reshaped_roots: HashMap<u32, u32>,
    reshaped_end: Counts,
    /// The top level of what moves comes after that of what stands still.
    still_end: Counts,
    bottom_depth: u32,
    top_depths: [u32; 2],
}

impl Trees {
    pub fn new(graph: &Graph, bundles: Bundles) -> Result<Self> {
        let corners = |name| graph.persistent_buffer::<Vec3>(name, 0);
        Ok(Self {
            nodes: graph.persistent_buffer::<BvhNode>("rays.nodes", 0)?,
            instances: graph.persistent_buffer::<RayInstance>("rays.instances", 0)?,
            leaf_triangles: graph.persistent_buffer::<u32>("rays.leaves", 0)?,
            corners: [corners("rays.corners.a")?, corners("rays.corners.b")?, corners("rays.corners.c")?],
            bundles: Rc::new(bundles),
            bundle_slots: graph.persistent_buffer::<u32>("rays.bundles", 0)?,
            roots: HashMap::new(),
            rigid_end: Counts::default(),
            templates: HashMap::new(),
            reshaped_roots: HashMap::new(),
            reshaped_end: Counts::default(),
            still_end: Counts::default(),
            bottom_depth: 0,
            top_depths: [0; 2],
        })
    }

    /// Fills in its parts of `block` and `inputs`.
    pub fn update(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        changes: &Changes,
        deformed: &DeformedInputs,
        (block, inputs): (&mut RayScene, &mut TraceInputs),
    ) -> Result<()> {
        let (traced, anchor) = (&changes.now.traced, changes.now.anchor);
        let bundles = self.bundles.clone();
        let list_still = || bundles.entries(&traced.still);
        let (still, moving) = (changes.still.then(list_still), Vec::from_iter(traced.moving.iter().map(Entry::alone)));
        let rigid = still.iter().flat_map(|it| &it.0).chain(&moving).filter(|it| !it.instance.is_reshaped);
        let mut meshes = Vec::from_iter(rigid.map(|it| it.meshes).filter(|&it| !self.roots.contains_key(it)));
        meshes.sort_unstable();
        meshes.dedup();
        let is_laid_anew = !meshes.is_empty() || changes.are_others_reshaped;
        let still = still.or_else(|| is_laid_anew.then(list_still));
        let still = still.map(|(entries, slots)| (top_level(&entries, anchor), entries, slots));
        let stale = if is_laid_anew {
            // A tree has no more nodes than leaves.
            let top_room = still.as_ref().map_or(0, |it| it.0.nodes.len()) + moving.len() + 1;
            self.lay_out(graph, frame, &meshes, &changes.reshaped, top_room)?;
            changes.reshaped.clone()
        } else {
            changes.stale.iter().map(|&place| changes.reshaped[place]).collect()
        };
        self.refit(graph, frame, &stale, deformed)?;

        if let Some((tree, entries, slots)) = &still {
            self.still_end = Counts { nodes: self.reshaped_end.nodes + tree.nodes.len(), leaves: entries.len() };
            reserve::<u32>(graph, &mut self.bundle_slots, slots.len())?;
            graph.scatter(&self.bundle_slots, slots.iter().copied().enumerate())?;
            self.top_depths[0] = self.place(graph, tree, entries, anchor, Counts { leaves: 0, ..self.reshaped_end })?;
        }
        if still.is_some() || changes.moving {
            reserve::<BvhNode>(graph, &mut self.nodes, self.still_end.nodes + moving.len() + 1)?;
            self.top_depths[1] = self.place(graph, &top_level(&moving, anchor), &moving, anchor, self.still_end)?;
        }

        block.still_root = self.reshaped_end.nodes as u32;
        block.moving_root = if traced.moving.is_empty() { NO_ROOT } else { self.still_end.nodes as u32 };
        let depth = self.top_depths[0].max(self.top_depths[1]) + self.bottom_depth + SPARE_STACK;
        inputs.stack_depth = depth.next_multiple_of(STACK_STEP);
        (inputs.bvh_nodes, inputs.ray_instances) = (self.nodes.clone(), self.instances.clone());
        (inputs.leaf_triangles, inputs.bundle_slots) = (self.leaf_triangles.clone(), self.bundle_slots.clone());
        [inputs.corners_a, inputs.corners_b, inputs.corners_c] = self.corners.clone();
        Ok(())
    }

    /// Adds the trees of `meshes` to the rigid ones, and puts those of `reshaped` after them.
    fn lay_out(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        meshes: &[&[MeshId]],
        reshaped: &[&TracedInstance],
        top_room: usize,
    ) -> Result<()> {
        let sources =
            Vec::from_iter(meshes.iter().map(|ids| Vec::from_iter(ids.iter().map(|&id| frame.scene.mesh(id)))));
        let build = || Vec::from_par_iter(sources.par_iter().map(|meshes| Bvh::of_rigid(meshes)));
        let rigid = if sources.is_empty() { Vec::new() } else { crate::waiting::aside("Building the BVH", build) };
        for instance in reshaped {
            self.templates.entry(instance.mesh).or_insert_with(|| Bvh::for_refitting(frame.scene.mesh(instance.mesh)));
        }
        let trees = Vec::from_iter(rigid.iter().chain(reshaped.iter().map(|it| &self.templates[&it.mesh])));
        let (start, mut starts) = (self.rigid_end, vec![self.rigid_end]);
        for tree in &trees {
            let Counts { nodes, leaves } = starts[starts.len() - 1];
            starts.push(Counts { nodes: nodes + tree.nodes.len(), leaves: leaves + tree.leaves.len() });
            self.bottom_depth = self.bottom_depth.max(tree.depth());
        }
        (self.rigid_end, self.reshaped_end) = (starts[rigid.len()], starts[trees.len()]);
        let roots = || starts.iter().map(|start| start.nodes as u32);
        self.roots.extend(meshes.iter().map(|ids| ids.to_vec()).zip(roots()));
        self.reshaped_roots = reshaped.iter().map(|it| it.slot).zip(roots().skip(rigid.len())).collect();

        reserve::<BvhNode>(graph, &mut self.nodes, self.reshaped_end.nodes + top_room)?;
        let nodes = trees.iter().zip(&starts).flat_map(|(tree, start)| tree.nodes_at(start.nodes, start.leaves));
        graph.scatter(&self.nodes, (start.nodes..).zip(nodes))?;
        reserve::<u32>(graph, &mut self.leaf_triangles, self.reshaped_end.leaves)?;
        let leaves = trees.iter().flat_map(|tree| tree.leaves.iter().copied());
        graph.scatter(&self.leaf_triangles, (start.leaves..).zip(leaves))?;
        for (corner, buffer) in self.corners.iter_mut().enumerate() {
            reserve::<Vec3>(graph, buffer, self.reshaped_end.leaves)?;
            let leaves =
                rigid.iter().zip(&sources).flat_map(|(tree, mesh)| tree.leaves.iter().map(move |&it| (mesh, it)));
            graph.scatter(
                buffer,
                (start.leaves..).zip(leaves.map(|(mesh, it)| Vec3::from(leaf_corners(mesh, it)[corner]))),
            )?;
        }
        Ok(())
    }

    fn refit(
        &self,
        graph: &mut Graph,
        frame: &Frame,
        stale: &[&TracedInstance],
        deformed: &DeformedInputs,
    ) -> Result<()> {
        let mut by_height = Vec::<Vec<UVec2>>::new();
        for instance in stale {
            let heights = &self.templates[&instance.mesh].heights;
            by_height.resize_with(by_height.len().max(usize::from(heights[0]) + 1), Vec::new);
            for (node, &height) in (self.reshaped_roots[&instance.slot]..).zip(heights) {
                by_height[usize::from(height)].push(UVec2::new(node, instance.slot));
            }
        }
        if by_height.is_empty() {
            return Ok(());
        }
        let (jobs, mut first_job) = (graph.transient_with("rays.refits", &by_height.concat())?, 0);
        for job_count in by_height.iter().map(|jobs| jobs.len() as u32) {
            let [corners_a, corners_b, corners_c] = self.corners.clone();
            let shader = shaders::Refit {
                view: frame.view.uniform(),
                jobs: jobs.clone(),
                bvh_nodes: self.nodes.clone(),
                leaf_triangles: self.leaf_triangles.clone(),
                corners_a,
                corners_b,
                corners_c,
                instances: frame.scene.instances(),
                geometry: frame.scene.geometry_inputs(),
                deformed: deformed.clone(),
                first_job,
                job_count,
            };
            graph.compute("rays.refit", shader, [job_count, 1, 1])?;
            first_job += job_count;
        }
        Ok(())
    }

    /// Uploads a top level, and returns its depth.
    fn place(&mut self, graph: &mut Graph, tree: &Bvh, list: &[Entry], anchor: Vec3, first: Counts) -> Result<u32> {
        reserve::<BvhNode>(graph, &mut self.nodes, first.nodes + tree.nodes.len())?;
        reserve::<RayInstance>(graph, &mut self.instances, first.leaves + list.len())?;
        graph.scatter(&self.nodes, (first.nodes..).zip(tree.nodes_at(first.nodes, first.leaves)))?;
        let row = |&leaf: &u32| {
            let Entry { instance, meshes } = &list[leaf as usize];
            let placement = instance.placement(anchor);
            let inverse = placement.matrix3.as_dmat3().inverse().as_mat3();
            RayInstance {
                rows: [0, 1, 2].map(|axis| inverse.row(axis).extend(placement.translation[axis])),
                root: if instance.is_reshaped { self.reshaped_roots[&instance.slot] } else { self.roots[*meshes] },
                slot: instance.slot,
                flags: instance.flags,
                ..RayInstance::default()
            }
        };
        graph.scatter(&self.instances, (first.leaves..).zip(tree.leaves.iter().map(row))).map(|()| tree.depth())
    }
}

fn top_level(entries: &[Entry], anchor: Vec3) -> Bvh {
    Bvh::of_boxes(entries.iter().map(|Entry { instance, .. }| {
        let bounds = instance.bounds_from(anchor);
        let slack = BOX_SLACK
            * (bounds.min.abs().max(bounds.max.abs()) + instance.placement(anchor).translation.abs().to_vec3());
        (bounds.min - slack, bounds.max + slack)
    }))
}

/// Makes room for `count`, and keeps what is there.
fn reserve<T: Pod>(graph: &mut Graph, buffer: &mut Buffer, count: usize) -> Result<()> {
    if count > buffer.capacity::<T>() {
        // One that has been used has to grow again soon, if things are being spawned.
        let most = graph.device().limits().max_storage_buffer_range as usize / size_of::<T>();
        let larger =
            graph.persistent_buffer::<T>(buffer.name(), count.max(most.min(buffer.capacity::<T>() * 5 / 4)))?;
        graph.copy("upload", buffer, &larger)?;
        *buffer = larger;
    }
    Ok(())
}
