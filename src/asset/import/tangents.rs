//! Gives a mesh the tangents that a normal map needs.

use glam::{Mat2, Vec2, Vec3, Vec4};
use meshopt::TangentOptions;
use rayon::prelude::*;

use super::cause::Result;
use super::distinct::Distinct;
use super::job::Job;
use super::{limits, normals};
use crate::asset::{Mesh, MorphTarget, Topology};

/// Keeps the tangents that the mesh has, or makes MikkTSpace ones from `uv_set` as the map's own `transform` leaves it.
/// Normals must be normalized already.
pub fn provide(job: &Job, mesh: &mut Mesh, uv_set: usize, transform: Mat2) -> Result<()> {
    // glTF has supplied tangents ignored when normals are missing.
    if mesh.normals.is_empty() || mesh.tangents.iter().all(|tangent| tangent.truncate() == Vec3::ZERO) {
        mesh.tangents = Vec::new();
        mesh.morph_targets.iter_mut().for_each(|target| target.tangents = Vec::new());
    }
    if mesh.tangents.is_empty() && mesh.topology == Topology::Triangles {
        provide_normals(job, mesh)?;
        let mapping = UvMapping { uv_set, transform };
        generate(job, mesh, mapping)?;
        follow_morphs(job, mesh, mapping)?;
    }
    for (tangent, normal) in mesh.tangents.iter_mut().zip(&mesh.normals) {
        let mut along = normals::direction(tangent.truncate());
        if along.cross(*normal).length_squared() < 1e-8 {
            along = normal.any_orthonormal_vector();
        }
        *tangent = along.extend(if tangent.w < 0.0 { -1.0 } else { 1.0 });
    }
    Ok(())
}

/// Flat ones, for triangles that have none.
pub fn provide_normals(job: &Job, mesh: &mut Mesh) -> Result<()> {
    if mesh.normals.is_empty() && mesh.topology == Topology::Triangles {
        let one_each = (0..mesh.indices.len() as u32).collect();
        let corners = std::mem::replace(&mut mesh.indices, one_each);
        rebuild_vertices(job, mesh, &corners)?;
        normals::make_flat(mesh);
    }
    Ok(())
}

/// How a normal map lies on a mesh.
#[derive(Clone, Copy)]
struct UvMapping {
    uv_set: usize,
    transform: Mat2,
}

/// One for each corner of each triangle, in the shape that `target` gives the mesh.
fn corner_tangents(mesh: &Mesh, target: &MorphTarget, UvMapping { uv_set, transform }: UvMapping) -> Result<Vec<Vec4>> {
    fn moved<T: Copy + Default + std::ops::Add<Output = T>>(base: &[T], offsets: &[T], vertex: usize) -> T {
        base.get(vertex).copied().unwrap_or_default() + offsets.get(vertex).copied().unwrap_or_default()
    }
    let all = || 0..mesh.positions.len();
    let positions = Vec::from_iter(all().map(|it| moved(&mesh.positions, &target.positions, it)));
    let normals = Vec::from_iter(all().map(|it| moved(&mesh.normals, &target.normals, it).normalize_or(Vec3::Y)));
    let uvs = Vec::from_iter(all().map(|it| transform * moved(&mesh.uvs[uv_set], &target.uvs[uv_set], it)));
    check_crowding(&mesh.indices, &positions, &normals, &uvs)?;
    let tangents = meshopt::generate_tangents(
        Some(&mesh.indices),
        bytemuck::cast_slice(&positions),
        bytemuck::cast_slice(&normals),
        bytemuck::cast_slice(&uvs),
        TangentOptions::Compatible,
    );
    // MikkTSpace points the bitangent along +V, but a normal map's green points up the image, which is -V here.
    Ok(tangents.into_iter().map(|[x, y, z, sign]| Vec4::new(x, y, z, -sign)).collect())
}

fn follow_morphs(job: &Job, mesh: &mut Mesh, mapping: UvMapping) -> Result<()> {
    job.reserve(mesh.morph_targets.len() * mesh.positions.len() * size_of::<Vec3>())?;
    let offsets = mesh.morph_targets.par_iter().map(|target| {
        let mut offsets = vec![Vec3::ZERO; mesh.positions.len()];
        for (&index, tangent) in mesh.indices.iter().zip(corner_tangents(mesh, target, mapping)?) {
            let offset = (tangent - mesh.tangents[index as usize]).truncate();
            offsets[index as usize] = if offset.is_finite() { offset } else { Vec3::ZERO };
        }
        Ok(offsets)
    });
    let offsets = offsets.collect::<Result<Vec<_>>>()?;
    mesh.morph_targets.iter_mut().zip(offsets).for_each(|(target, offsets)| target.tangents = offsets);
    Ok(())
}

fn generate(job: &Job, mesh: &mut Mesh, mapping: UvMapping) -> Result<()> {
    let vertex_count = mesh.positions.len();
    let corner_tangents = corner_tangents(mesh, &MorphTarget::default(), mapping)?;

    // A vertex takes the tangent of its first corner. Corners that disagree, as at a mirror seam, get a copy of it.
    let mut tangents = vec![Vec4::ZERO; vertex_count];
    let mut copies = Distinct::default();
    for (index, tangent) in mesh.indices.iter_mut().zip(corner_tangents) {
        let first = &mut tangents[*index as usize];
        if *first == Vec4::ZERO {
            *first = tangent;
        } else if *first != tangent {
            *index = (vertex_count + copies.add((*index, tangent.to_array().map(f32::to_bits)))) as u32;
        }
    }
    if !copies.items.is_empty() {
        let sources: Vec<_> = (0..vertex_count as u32).chain(copies.items.iter().map(|copy| copy.0)).collect();
        rebuild_vertices(job, mesh, &sources)?;
        tangents.extend(copies.items.iter().map(|copy| Vec4::from(copy.1.map(f32::from_bits))));
    }
    mesh.tangents = tangents;
    Ok(())
}

/// Counts as MikkTSpace does, which takes equal vertices for one and passes over degenerate triangles.
fn check_crowding(indices: &[u32], positions: &[Vec3], normals: &[Vec3], uvs: &[Vec2]) -> Result<()> {
    let vertices: Vec<_> = positions.iter().zip(normals).zip(uvs).map(|((&p, &n), &uv)| (p, n, uv)).collect();
    let (count, welded) = meshopt::generate_vertex_remap(&vertices, None);
    let mut triangles_at = vec![0u32; count];
    for triangle in indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| welded[index as usize] as usize);
        if a != b && b != c && c != a {
            [a, b, c].into_iter().for_each(|vertex| triangles_at[vertex] += 1);
        }
    }
    limits::TRIANGLES_AT_VERTEX.check(triangles_at.into_iter().max().unwrap_or(0) as usize)
}

/// Vertex n becomes what vertex `sources[n]` was, in a mesh that has no tangents yet.
fn rebuild_vertices(job: &Job, mesh: &mut Mesh, sources: &[u32]) -> Result<()> {
    fn rebuild<T: Copy>(job: &Job, attribute: &mut Vec<T>, vertices: usize, sources: &[u32]) -> Result<()> {
        let width = attribute.len() / vertices;
        job.reserve(sources.len().saturating_sub(vertices) * width * size_of::<T>())?;
        if width > 0 {
            *attribute = sources.iter().flat_map(|&it| &attribute[it as usize * width..][..width]).copied().collect();
        }
        Ok(())
    }
    let vertices = mesh.positions.len();
    let targets =
        mesh.morph_targets.iter_mut().map(|it| ([&mut it.positions, &mut it.normals], &mut it.uvs, &mut it.colors));
    for (vectors, uvs, colors) in
        targets.chain([([&mut mesh.positions, &mut mesh.normals], &mut mesh.uvs, &mut mesh.colors)])
    {
        vectors.into_iter().try_for_each(|vectors| rebuild(job, vectors, vertices, sources))?;
        uvs.iter_mut().try_for_each(|uvs| rebuild(job, uvs, vertices, sources))?;
        rebuild(job, colors, vertices, sources)?;
    }
    rebuild(job, &mut mesh.joints, vertices, sources)?;
    rebuild(job, &mut mesh.weights, vertices, sources)
}
