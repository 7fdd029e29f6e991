//! One ray against everything that is drawn as triangles. Cut-outs count as solid.

use glam::Vec3;
use parry3d::query::{Ray, RayCast};
use parry3d::shape::TriMesh;

use super::{Assets, Drawable, Posed, Stage, WorldTransform};
use crate::asset::{Mesh, Topology};

/// The distance to the nearest surface, in lengths of `direction`.
pub fn nearest_hit(stage: &Stage, assets: &Assets, origin: Vec3, direction: Vec3) -> Option<f32> {
    let mut nearest = None;
    for (drawable, transform, posed) in &mut stage.world.query::<(&Drawable, &WorldTransform, Option<&Posed>)>() {
        // The direction is not normalised again, so that distances mean the same in every entity's space.
        let inverse = transform.0.inverse();
        let ray = Ray::new(inverse.transform_point3(origin), inverse.transform_vector3(direction));
        let (limit, asset) = (nearest.unwrap_or(f32::MAX), assets.mesh(drawable.mesh));
        let bounds = parry3d::bounding_volume::Aabb::new(drawable.bounds.min, drawable.bounds.max);
        if !inverse.is_finite() || !bounds.intersects_local_ray(&ray, limit) {
            continue;
        }
        let cast = |triangles: &Option<TriMesh>| triangles.as_ref()?.cast_local_ray(&ray, limit, false);
        let hit = match posed {
            Some(&posed) => cast(&triangles(&asset.mesh, stage.deformation(posed).positions(&asset.mesh).collect())),
            None => cast(asset.triangles.get_or_init(|| triangles(&asset.mesh, asset.mesh.positions.clone()))),
        };
        nearest = hit.or(nearest);
    }
    nearest
}

fn triangles(mesh: &Mesh, positions: Vec<Vec3>) -> Option<TriMesh> {
    let indices = (mesh.topology == Topology::Triangles).then(|| mesh.indices.as_chunks().0.to_vec())?;
    TriMesh::new(positions, indices).ok()
}
