//! Brings a mesh's normals to unit length, and makes flat ones.

use glam::Vec3;

use crate::asset::{Mesh, Topology};

/// A normal without a direction takes that of the triangles around it. If none has one, the mesh has no normals.
pub fn normalize(mesh: &mut Mesh) {
    mesh.normals.iter_mut().for_each(|normal| *normal = direction(*normal));
    if mesh.normals.iter().all(|&normal| normal == Vec3::ZERO) {
        mesh.normals = Vec::new();
        mesh.morph_targets.iter_mut().for_each(|target| target.normals = Vec::new());
    } else if mesh.normals.contains(&Vec3::ZERO) {
        let triangles = if mesh.topology == Topology::Triangles { &mesh.indices[..] } else { &[] };
        for (normal, smooth) in mesh.normals.iter_mut().zip(from_triangles(triangles, &mesh.positions)) {
            if *normal == Vec3::ZERO {
                *normal = smooth;
            }
        }
    }
}

/// Gives normals to triangles that share no vertices, in the base shape and in each morph target.
pub fn make_flat(mesh: &mut Mesh) {
    mesh.normals = from_triangles(&mesh.indices, &mesh.positions);
    for target in mesh.morph_targets.iter_mut().filter(|target| !target.positions.is_empty()) {
        let moved: Vec<_> = mesh.positions.iter().zip(&target.positions).map(|(base, offset)| base + offset).collect();
        target.normals = from_triangles(&mesh.indices, &moved);
        target.normals.iter_mut().zip(&mesh.normals).for_each(|(normal, base)| *normal -= base);
    }
}

/// Of unit length, or zero. Doubles keep the squares of very small and very large vectors in range.
pub fn direction(vector: Vec3) -> Vec3 {
    vector.as_dvec3().normalize_or_zero().as_vec3()
}

fn from_triangles(indices: &[u32], positions: &[Vec3]) -> Vec<Vec3> {
    let mut normals = vec![Vec3::ZERO; positions.len()];
    for triangle in indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| positions[index as usize]);
        let normal = direction((b - a).cross(c - a));
        triangle.iter().for_each(|&index| normals[index as usize] += normal);
    }
    normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
    normals
}
