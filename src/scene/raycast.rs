//! One ray against everything that is drawn as triangles. Cut-outs count as solid, and deformers are left out.

use glam::Vec3;
use parry3d::query::{Ray, RayCast};
use parry3d::shape::TriMesh;

use super::{Assets, Draped, Drawable, Posed, Stage, WorldTransform};
use crate::asset::{Mesh, Topology};

#[derive(Clone, Copy)]
pub struct Hit {
    pub point: Vec3,
    /// The triangle's, on the side that the ray came from.
    pub normal: Vec3,
}

pub fn nearest_hit(stage: &Stage, assets: &Assets, origin: Vec3, direction: Vec3) -> Option<Hit> {
    let (mut nearest, mut limit) = (None, f32::MAX);
    let mut drawables = stage.world.query::<(&Drawable, &WorldTransform, Option<&Posed>, Option<&Draped>)>();
    for (drawable, transform, posed, draped) in &mut drawables {
        // The direction is not normalised again, so that distances mean the same in every entity's space.
        let inverse = transform.0.inverse();
        let ray = Ray::new(inverse.transform_point3(origin), inverse.transform_vector3(direction));
        let asset = assets.mesh(drawable.mesh);
        let bounds = parry3d::bounding_volume::Aabb::new(drawable.bounds.min, drawable.bounds.max);
        if drawable.is_decal || !inverse.is_finite() || !bounds.intersects_local_ray(&ray, limit) {
            continue;
        }
        let cast = |triangles: &Option<TriMesh>| triangles.as_ref()?.cast_local_ray_and_get_normal(&ray, limit, false);
        let hit = match (posed, draped) {
            (_, Some(&draped)) => cast(&triangles(&asset.mesh, stage.cloth(draped).shown.positions.clone())),
            (Some(&posed), _) => {
                cast(&triangles(&asset.mesh, stage.deformation(posed).positions(&asset.mesh).collect()))
            }
            _ => cast(asset.triangles.get_or_init(|| triangles(&asset.mesh, asset.mesh.positions.clone()))),
        };
        if let Some(hit) = hit {
            limit = hit.time_of_impact;
            let normal = (inverse.matrix3.transpose() * hit.normal).normalize_or(Vec3::Y);
            nearest = Some(Hit { point: origin + direction * limit, normal: normal * -normal.dot(direction).signum() });
        }
    }
    nearest
}

fn triangles(mesh: &Mesh, positions: Vec<Vec3>) -> Option<TriMesh> {
    let indices = (mesh.topology == Topology::Triangles).then(|| mesh.indices.as_chunks().0.to_vec())?;
    TriMesh::new(positions, indices).ok()
}
