//! `rays=query`: the driver's structures. Rigid instances share their mesh's, and a reshaped one has its own.

use std::collections::HashMap;

use ash::vk::GeometryInstanceFlagsKHR as Flags;
use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use super::changes::Changes;
use crate::graph::{Buffer, Graph, Result, Shapes, Structures};
use crate::render::context::Frame;
use crate::render::gpu_scene::{TracedInstance, flags, rows};
use crate::render::shaders::ray_scene_glsl::{ANY_INSTANCE, INSIDE_OUT, LAYER, ONE_SIDED, SHADOW_CASTER};
use crate::render::shaders::{self, DeformedInputs, ReshapeJob};
use crate::scene::MeshId;

/// A dispatch has a row of workgroups for each job, and at most this many rows.
const JOBS_PER_DISPATCH: usize = 65_535;

/// Vulkan's `VkAccelerationStructureInstanceKHR`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Instance {
    rows: [Vec4; 3],
    index_and_mask: u32,
    offset_and_flags: u32,
    structure: u64,
}

#[derive(Default)]
pub struct Queries {
    rigid: Vec<Structures>,
    addresses: HashMap<MeshId, u64>,
    reshaped: Option<Reshaped>,
    /// With its instances.
    top: Option<(Structures, Buffer)>,
}

struct Reshaped {
    structures: Structures,
    positions: Buffer,
    jobs: Vec<ReshapeJob>,
    /// By slot.
    addresses: HashMap<u32, u64>,
}

impl Queries {
    /// Returns the top level's address.
    pub fn update(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        changes: &Changes,
        deformed: &DeformedInputs,
    ) -> Result<u64> {
        self.add_meshes(graph, frame, &changes.new_meshes(|mesh| self.addresses.contains_key(mesh)))?;
        if changes.are_others_reshaped {
            self.reshaped =
                (!changes.reshaped.is_empty()).then(|| Reshaped::new(graph, frame, &changes.reshaped)).transpose()?;
        }
        self.reshaped.iter().try_for_each(|it| it.build(graph, frame, &changes.stale, deformed))?;

        let (traced, anchor) = (&changes.now.traced, changes.now.anchor);
        let count = traced.still.len() + traced.moving.len();
        let kept = self.top.take().filter(|(_, instances)| instances.capacity::<Instance>() == count);
        let is_new = kept.is_none() || changes.are_others_reshaped;
        let (top, instances) = match kept {
            Some(kept) => kept,
            None => {
                let instances =
                    graph.persistent_buffer::<Instance>("rays.instances", count)?.slice::<Instance>(0..count);
                (graph.structures("rays.top", vec![Shapes::Instances(instances.clone())])?, instances)
            }
        };
        let first_changed = if is_new || changes.still {
            0
        } else if changes.moving {
            traced.still.len()
        } else {
            count
        };
        let changed = traced.all().enumerate().skip(first_changed);
        graph.scatter(&instances, changed.map(|(index, instance)| (index, self.row(instance, anchor))))?;
        let mut all = Vec::from_iter(self.rigid.iter().chain(self.reshaped.iter().map(|it| &it.structures)).cloned());
        if is_new || first_changed < count || !changes.stale.is_empty() {
            graph.build("rays.top", &top, &[0], &all)?;
        }
        all.push(top.clone());
        graph.will_trace(&all)?;
        Ok(self.top.insert((top, instances)).0.address(0))
    }

    fn add_meshes(&mut self, graph: &mut Graph, frame: &Frame, meshes: &[MeshId]) -> Result<()> {
        if meshes.is_empty() {
            return Ok(());
        }
        let shapes = |&mesh: &MeshId| {
            let [positions, indices] = frame.scene.mesh_buffers(mesh);
            Shapes::Triangles { positions, indices, change: false }
        };
        let structures = graph.structures("rays.meshes", meshes.iter().map(shapes).collect())?;
        graph.build("rays.build", &structures, &Vec::from_iter(0..meshes.len()), &[])?;
        self.addresses.extend(meshes.iter().enumerate().map(|(index, &mesh)| (mesh, structures.address(index))));
        self.rigid.push(structures);
        Ok(())
    }

    fn row(&self, instance: &TracedInstance, anchor: Vec3) -> Instance {
        let has = |flag| instance.flags & flag != 0;
        let own = [
            (Flags::FORCE_OPAQUE, !has(LAYER)),
            (Flags::TRIANGLE_FACING_CULL_DISABLE, !has(ONE_SIDED)),
            (Flags::TRIANGLE_FLIP_FACING, has(INSIDE_OUT)),
        ];
        let reshaped = self.reshaped.as_ref().filter(|_| instance.is_reshaped);
        Instance {
            rows: rows(&instance.placement(anchor)),
            index_and_mask: instance.slot | (instance.flags & (ANY_INSTANCE | SHADOW_CASTER)) << 24,
            offset_and_flags: instance.flags | flags(own.map(|(flag, holds)| (flag.as_raw(), holds))) << 24,
            structure: reshaped.map_or_else(|| self.addresses[&instance.mesh], |it| it.addresses[&instance.slot]),
        }
    }
}

impl Reshaped {
    fn new(graph: &mut Graph, frame: &Frame, instances: &[&TracedInstance]) -> Result<Self> {
        let (mut jobs, mut end) = (Vec::new(), 0);
        for instance in instances {
            let vertex_count = frame.scene.mesh(instance.mesh).positions.len() as u32;
            jobs.push(ReshapeJob { slot: instance.slot, first_vertex: end, vertex_count });
            end += vertex_count;
        }
        let positions = graph.persistent_buffer::<Vec3>("rays.positions", end as usize)?;
        let shapes = |(instance, job): (&&TracedInstance, &ReshapeJob)| {
            let own = job.first_vertex as usize..(job.first_vertex + job.vertex_count) as usize;
            let [_, indices] = frame.scene.mesh_buffers(instance.mesh);
            Shapes::Triangles { positions: positions.slice::<Vec3>(own), indices, change: true }
        };
        let structures = graph.structures("rays.reshaped", instances.iter().zip(&jobs).map(shapes).collect())?;
        let addresses = jobs.iter().enumerate().map(|(index, job)| (job.slot, structures.address(index))).collect();
        Ok(Self { structures, positions, jobs, addresses })
    }

    fn build(&self, graph: &mut Graph, frame: &Frame, stale: &[usize], deformed: &DeformedInputs) -> Result<()> {
        for places in stale.chunks(JOBS_PER_DISPATCH) {
            let jobs = Vec::from_iter(places.iter().map(|&place| self.jobs[place]));
            let shader = shaders::ReshapeVertices {
                view: frame.view.uniform(),
                jobs: graph.transient_with("rays.reshapes", &jobs)?,
                reshaped: self.positions.clone(),
                instances: frame.scene.instances(),
                geometry: frame.scene.geometry_inputs(),
                deformed: deformed.clone(),
            };
            let most_vertices = jobs.iter().map(|job| job.vertex_count).max().unwrap_or(0);
            graph.compute("rays.refit", shader, [most_vertices, jobs.len() as u32, 1])?;
        }
        graph.build("rays.refit", &self.structures, stale, &[])
    }
}
