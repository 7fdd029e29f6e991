//! Mends the numbers that are not finite, which exporters write where a triangle has no area.

use bytemuck::Pod;

use super::job::Job;
use crate::asset::Mesh;

const WARNING: &str = "some vertices hold NaN or infinity; \
    faces without a position are left out, and other such values are replaced";

pub const NOTHING_LEFT: &str = "every face has a position that is `NaN` or infinite";

/// A normal or tangent becomes zero, for which one is made later. The mesh may be left with no indices.
pub fn mend(job: &Job, mesh: &mut Mesh) {
    if !mesh.positions.iter().all(|position| position.is_finite()) {
        drop_unplaced(mesh);
        job.warn(WARNING);
    }
    for vectors in [&mut mesh.positions, &mut mesh.normals] {
        replace(job, vectors, 0.0);
    }
    replace(job, &mut mesh.tangents, 0.0);
    replace(job, &mut mesh.colors, 1.0);
    mesh.uvs.iter_mut().for_each(|uvs| replace(job, uvs, 0.0));
    for target in &mut mesh.morph_targets {
        for offsets in [&mut target.positions, &mut target.normals, &mut target.tangents] {
            replace(job, offsets, 0.0);
        }
        replace(job, &mut target.colors, 0.0);
        target.uvs.iter_mut().for_each(|uvs| replace(job, uvs, 0.0));
    }
}

/// Fills each vector that is not finite with `stand_in`.
pub fn replace<T: Pod>(job: &Job, vectors: &mut [T], stand_in: f32) {
    let vectors = bytemuck::cast_slice_mut::<_, f32>(vectors).chunks_mut(size_of::<T>() / size_of::<f32>());
    if vectors.filter(|vector| !vector.iter().all(|it| it.is_finite())).map(|it| it.fill(stand_in)).count() > 0 {
        job.warn(WARNING);
    }
}

fn drop_unplaced(mesh: &mut Mesh) {
    let is_placed = |face: &&[u32]| face.iter().all(|&index| mesh.positions[index as usize].is_finite());
    mesh.indices = mesh.indices.chunks(mesh.topology.corners()).filter(is_placed).flatten().copied().collect();
    // The vertices that are left over must not widen the mesh's bounds.
    let inside = mesh.indices.first().map(|&first| mesh.positions[first as usize]).unwrap_or_default();
    mesh.positions.iter_mut().filter(|position| !position.is_finite()).for_each(|position| *position = inside);
}
