//! Gives a mesh the tangents that a normal map needs.

use std::borrow::Cow;

use glam::{Vec2, Vec3, Vec4};
use meshopt::TangentOptions;

use super::distinct::Distinct;
use super::job::{Job, Result};
use super::{limits, normals};
use crate::asset::{Mesh, Topology};

/// Keeps the tangents that the mesh has, or makes MikkTSpace ones from `uv_set`. Normals must be normalized already.
pub fn provide(job: &Job, mesh: &mut Mesh, uv_set: usize) -> Result<()> {
    // glTF has supplied tangents ignored when normals are missing.
    if mesh.normals.is_empty() || mesh.tangents.iter().all(|tangent| tangent.truncate() == Vec3::ZERO) {
        mesh.tangents = Vec::new();
        mesh.morph_targets.iter_mut().for_each(|target| target.tangents = Vec::new());
    }
    if mesh.tangents.is_empty() && mesh.topology == Topology::Triangles {
        if mesh.normals.is_empty() {
            unweld(job, mesh)?;
            normals::make_flat(mesh);
        }
        generate(job, mesh, uv_set)?;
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

fn unweld(job: &Job, mesh: &mut Mesh) -> Result<()> {
    let one_each = (0..mesh.indices.len() as u32).collect();
    let corners = std::mem::replace(&mut mesh.indices, one_each);
    rebuild_vertices(job, mesh, &corners)
}

fn generate(job: &Job, mesh: &mut Mesh, uv_set: usize) -> Result<()> {
    let vertex_count = mesh.positions.len();
    let uvs = match mesh.uvs[uv_set].as_slice() {
        [] => Cow::Owned(vec![Vec2::ZERO; vertex_count]),
        uvs => Cow::Borrowed(uvs),
    };
    check_crowding(mesh, &uvs)?;
    let corner_tangents = meshopt::generate_tangents(
        Some(&mesh.indices),
        bytemuck::cast_slice(&mesh.positions),
        bytemuck::cast_slice(&mesh.normals),
        bytemuck::cast_slice(&uvs),
        TangentOptions::Compatible,
    );

    // A vertex takes the tangent of its first corner. Corners that disagree, as at a mirror seam, get a copy of it.
    let mut tangents = vec![Vec4::ZERO; vertex_count];
    let mut copies = Distinct::default();
    for (index, [x, y, z, sign]) in mesh.indices.iter_mut().zip(corner_tangents) {
        // MikkTSpace points the bitangent along +V, but a normal map's green points up the image, which is -V here.
        let tangent = Vec4::new(x, y, z, -sign);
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
fn check_crowding(mesh: &Mesh, uvs: &[Vec2]) -> Result<()> {
    let vertices: Vec<_> =
        mesh.positions.iter().zip(&mesh.normals).zip(uvs).map(|((&p, &n), &uv)| (p, n, uv)).collect();
    let (count, welded) = meshopt::generate_vertex_remap(&vertices, None);
    let mut triangles_at = vec![0u32; count];
    for triangle in mesh.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| welded[index as usize] as usize);
        if a != b && b != c && c != a {
            [a, b, c].into_iter().for_each(|vertex| triangles_at[vertex] += 1);
        }
    }
    limits::TRIANGLES_AT_VERTEX.check(triangles_at.into_iter().max().unwrap_or(0) as usize)
}

/// Vertex n becomes what vertex `sources[n]` was, in a mesh that has no tangents yet.
fn rebuild_vertices(job: &Job, mesh: &mut Mesh, sources: &[u32]) -> Result<()> {
    fn rebuild<T: Copy>(job: &Job, attribute: &mut Vec<T>, sources: &[u32]) -> Result<()> {
        if !attribute.is_empty() {
            job.reserve(sources.len().saturating_sub(attribute.len()) * size_of::<T>())?;
            *attribute = sources.iter().map(|&source| attribute[source as usize]).collect();
        }
        Ok(())
    }
    let offsets = mesh.morph_targets.iter_mut().flat_map(|target| [&mut target.positions, &mut target.normals]);
    for vectors in offsets.chain([&mut mesh.positions, &mut mesh.normals]) {
        rebuild(job, vectors, sources)?;
    }
    mesh.uvs.iter_mut().try_for_each(|uvs| rebuild(job, uvs, sources))?;
    rebuild(job, &mut mesh.colors, sources)?;
    rebuild(job, &mut mesh.joints, sources)?;
    rebuild(job, &mut mesh.weights, sources)
}
