//! Meshes with vertices of their own. One compute pass skins and morphs them, and a cloth's are uploaded. All other
//! passes draw them like any mesh.

use std::collections::HashMap;

use glam::{Vec3, Vec4};

use super::meshes::{Vertices, frames, has_more_uvs, more_uvs, or_zero, paint};
use super::rows::rows;
use crate::asset::{Mesh, MorphTarget};
use crate::graph::{Buffer, Graph, Result};
use crate::render::shaders::pose_comp::NO_SKIN;
use crate::render::shaders::{self, ActiveMorph, Influences, PoseJob, RestVertex};
use crate::scene::{Assets, ClothMesh, Drawable, Moves, Posed, RestScale, Revisions, Scene, World};

/// A dispatch has a row of workgroups for each job, and at most this many rows.
const JOBS_PER_DISPATCH: usize = 65_535;

pub type OwnVertices<'a> = hecs::Or<&'a Posed, &'a ClothMesh>;

pub struct PosedMeshes {
    pub vertices: Vertices,
    rest: Buffer,
    morph_offsets: Buffer,
    influences: Buffer,
    /// For each mesh, where it starts in each of the three.
    sources: Vec<[u32; 3]>,
    /// By slot.
    first_vertices: HashMap<u32, u32>,
}

impl PosedMeshes {
    pub fn upload(graph: &mut Graph, assets: &Assets) -> Result<Self> {
        let can_be_posed = |mesh: &&Mesh| !mesh.joints.is_empty() || !mesh.morph_targets.is_empty();
        let meshes = || assets.meshes.iter().map(|asset| &*asset.mesh);
        let (mut vertex_count, mut offset_count, mut influence_count, mut sources) = (0, 0, 0, Vec::new());
        for mesh in meshes() {
            sources.push([vertex_count, offset_count, influence_count].map(|count: usize| count as u32));
            if can_be_posed(&mesh) {
                vertex_count += mesh.positions.len();
                offset_count += mesh.positions.len() * mesh.morph_targets.len();
                influence_count += mesh.joints.len().saturating_sub(mesh.positions.len());
            }
        }
        let rest = graph.persistent_buffer::<RestVertex>("posed.rest", vertex_count)?;
        let morph_offsets = graph.persistent_buffer::<[Vec3; 3]>("posed.morph_offsets", offset_count)?;
        let influences = graph.persistent_buffer::<Influences>("posed.influences", influence_count)?;
        graph.upload(&influences, meshes().flat_map(more_influences))?;
        graph.upload(&rest, meshes().filter(can_be_posed).flat_map(rest_vertices))?;
        graph.upload(&morph_offsets, meshes().flat_map(offsets))?;
        Ok(Self {
            vertices: Vertices::new(graph, "posed", &[])?,
            rest,
            morph_offsets,
            influences,
            sources,
            first_vertices: HashMap::new(),
        })
    }

    /// Gives every posed drawable vertices of its own. Returns whether each has them at the same place as before.
    pub fn allocate(&mut self, graph: &mut Graph, scene: &Scene) -> Result<bool> {
        let mut posed = scene.world().ecs.query::<(&Drawable, Option<&RestScale>)>().with::<OwnVertices>();
        let (mut count, mut meshes) = (0, Vec::new());
        let earlier = std::mem::take(&mut self.first_vertices);
        let mut posed = Vec::from_iter(&mut posed);
        posed.sort_by_cached_key(|(drawable, _)| !has_more_uvs(&scene.assets().mesh(drawable.mesh).mesh));
        for (drawable, scale) in posed {
            self.first_vertices.insert(drawable.slot, count as u32);
            let mesh = &*scene.assets().mesh(drawable.mesh).mesh;
            meshes.push((mesh, scale.map_or(1.0, |scale| scale.0)));
            count += mesh.positions.len();
        }
        let rest_positions = graph.persistent_buffer::<Vec3>("posed.rest_positions", count)?;
        graph.upload(
            &rest_positions,
            meshes.iter().flat_map(|(mesh, scale)| mesh.positions.iter().map(move |it| it * scale)),
        )?;
        let meshes = Vec::from_iter(meshes.into_iter().map(|(mesh, _)| mesh));
        self.vertices = Vertices { rest_positions, ..Vertices::new(graph, "posed", &meshes)? };
        Ok(earlier == self.first_vertices)
    }

    pub fn is_empty(&self) -> bool {
        self.first_vertices.is_empty()
    }

    /// Those that posing writes.
    pub fn streams(&self) -> [Buffer; 2] {
        [self.vertices.positions.clone(), self.vertices.frames.clone()]
    }

    pub fn first_vertex(&self, slot: u32) -> u32 {
        self.first_vertices[&slot]
    }

    /// Poses what has changed since `seen`; after `allocate`, everything.
    pub fn pose(&self, graph: &mut Graph, scene: &Scene, seen: Revisions) -> Result<()> {
        let world = scene.world();
        self.upload_cloths(graph, world, seen)?;
        let (mut jobs, mut joints, mut morphs) = (Vec::new(), Vec::<[Vec4; 3]>::new(), Vec::new());
        let (mut first_joints, mut morph_room) = (HashMap::new(), 0);
        let mut repainted = Vec::new();
        for (drawable, &posed, moves) in &mut world.ecs.query::<(&Drawable, &Posed, &Moves)>() {
            if !is_stale(moves, world, seen) {
                continue;
            }
            let (mesh, deformation) = (&scene.assets().mesh(drawable.mesh).mesh, world.deformation(posed));
            let [first_rest, first_offset, first_influences] = self.sources[drawable.mesh.0 as usize];
            let (vertex_count, first_morph) = (mesh.positions.len() as u32, morphs.len() as u32);
            let weights =
                (0..mesh.morph_targets.len() as u32).zip(deformation.morph_weights).filter(|(_, it)| **it != 0.0);
            morphs.extend(
                weights.map(|(target, &weight)| ActiveMorph {
                    first_offset: first_offset + target * vertex_count,
                    weight,
                }),
            );
            morph_room += mesh.morph_targets.len();
            let first_joint = posed.skin.map_or(NO_SKIN, |skin| {
                *first_joints.entry((posed.rig, skin)).or_insert_with(|| {
                    joints.extend(deformation.joints.iter().map(rows));
                    (joints.len() - deformation.joints.len()) as u32
                })
            });
            let (first_posed, morph_end) = (self.first_vertex(drawable.slot), morphs.len() as u32);
            jobs.push(PoseJob {
                first_rest,
                first_posed,
                vertex_count,
                first_joint,
                first_influences,
                more_influences: mesh.influence_sets().saturating_sub(1) as u32,
                first_morph,
                morph_end,
            });
            if mesh.morph_targets.iter().any(MorphTarget::moves_paint) {
                repainted.push((first_posed as usize, deformation.repainted(mesh)));
            }
        }
        // Few models morph colours or UVs, so the CPU does that, and the pass stays lean for the others.
        graph.scatter(&self.vertices.paint, repainted.iter().flat_map(|(first, mesh)| (*first..).zip(paint(mesh))))?;
        graph.scatter(
            &self.vertices.more_uvs,
            repainted.iter().flat_map(|(first, mesh)| (*first..).zip(more_uvs(mesh))),
        )?;
        if jobs.is_empty() {
            return Ok(());
        }
        // Room for every target, so that the buffer stays the same as weights come and go.
        morphs.resize(morph_room, ActiveMorph::default());
        let (joints, morphs) =
            (graph.transient_with("pose.joints", &joints)?, graph.transient_with("pose.morphs", &morphs)?);
        for jobs in jobs.chunks(JOBS_PER_DISPATCH) {
            let shader = shaders::Pose {
                rest: self.rest.clone(),
                morph_offsets: self.morph_offsets.clone(),
                influences: self.influences.clone(),
                jobs: graph.transient_with("pose.jobs", jobs)?,
                joints: joints.clone(),
                morphs: morphs.clone(),
                positions: self.vertices.positions.clone(),
                frames: self.vertices.frames.clone(),
            };
            let most_vertices = jobs.iter().map(|job| job.vertex_count).max().unwrap_or(0);
            graph.compute("pose", shader, [most_vertices, jobs.len() as u32, 1])?;
        }
        Ok(())
    }

    fn upload_cloths(&self, graph: &mut Graph, world: &World, seen: Revisions) -> Result<()> {
        let mut cloth_mesh = world.ecs.query::<(&Drawable, &ClothMesh, &Moves)>();
        let stale: Vec<_> = (cloth_mesh.iter().filter(|(.., moves)| is_stale(moves, world, seen)))
            .map(|(drawable, &cloth_mesh, _)| {
                (self.first_vertex(drawable.slot) as usize, &world.cloth(cloth_mesh).shown)
            })
            .collect();
        let positions = stale.iter().flat_map(|&(first, mesh)| (first..).zip(mesh.positions.iter().copied()));
        graph.scatter(&self.vertices.positions, positions)?;
        graph.scatter(&self.vertices.frames, stale.iter().flat_map(|&(first, mesh)| (first..).zip(frames(mesh))))
    }
}

fn is_stale(moves: &Moves, world: &World, seen: Revisions) -> bool {
    moves.changed_at > seen.latest || seen.structure != world.revisions.structure
}

fn rest_vertices(mesh: &Mesh) -> impl Iterator<Item = RestVertex> {
    mesh.positions.iter().enumerate().map(|(vertex, &position)| {
        let first_set = vertex * mesh.influence_sets();
        let [joints_low, joints_high] = bytemuck::cast(or_zero(&mesh.joints, first_set));
        let (normal, tangent) = (or_zero(&mesh.normals, vertex), or_zero(&mesh.tangents, vertex));
        RestVertex { tangent, weights: or_zero(&mesh.weights, first_set), position, joints_low, normal, joints_high }
    })
}

fn more_influences(mesh: &Mesh) -> impl Iterator<Item = Influences> {
    let sets = (0..mesh.joints.len()).filter(|set| !set.is_multiple_of(mesh.influence_sets()));
    sets.map(|set| Influences { weights: mesh.weights[set], joints: mesh.joints[set].map(u32::from).into() })
}

fn offsets(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> {
    mesh.morph_targets.iter().flat_map(|target| {
        let attributes = [&target.positions, &target.normals, &target.tangents];
        (0..mesh.positions.len()).map(move |vertex| attributes.map(|attribute| or_zero(attribute, vertex)))
    })
}
