//! One ray against everything that is drawn as triangles, and maps. Cut-outs count as solid, and deformers are
//! left out.

use std::borrow::Cow;

use glam::{Affine3A, Vec3};
use parry3d::query::{Ray, RayCast, RayCullingMode, RayIntersection};
use parry3d::shape::{TriMesh, Triangle};

use super::World;
use super::parked::Parked;
use crate::asset::quake3::SCENE_FROM_MAP;
use crate::asset::{Mesh, Topology};
use crate::scene::parts::{Assets, ClothMesh, Drawable, MapId, Owner, Posed, WorldTransform};

#[derive(Clone, Copy)]
pub struct Hit {
    pub point: Vec3,
    /// The triangle's, on the side that the ray came from.
    pub normal: Vec3,
}

type Components<'a> = (&'a Drawable, &'a WorldTransform, Option<&'a Owner>, Option<&'a Posed>, Option<&'a ClothMesh>);

/// A drawable that has a surface or an outline of its own, which a decal has not.
pub struct Shown<'a> {
    pub drawable: &'a Drawable,
    pub transform: &'a WorldTransform,
    pub owner: Option<Owner>,
    posed: Option<&'a Posed>,
    cloth_mesh: Option<&'a ClothMesh>,
}

impl<'a> Shown<'a> {
    fn of((drawable, transform, owner, posed, cloth_mesh): Components<'a>) -> Option<Self> {
        (!drawable.is_decal).then_some(Self { drawable, transform, owner: owner.copied(), posed, cloth_mesh })
    }

    /// In its own space. They are borrowed if they never change.
    pub fn positions<'m>(&self, world: &World, mesh: &'m Mesh) -> Cow<'m, [Vec3]> {
        match (self.posed, self.cloth_mesh) {
            (_, Some(&cloth_mesh)) => world.cloth(cloth_mesh).shown.positions.clone().into(),
            (Some(&posed), _) => world.deformation(posed).positions(mesh).collect(),
            _ => Cow::Borrowed(&mesh.positions),
        }
    }

    /// The side of its triangles that is not drawn, in its own space, where only a skin can mirror them.
    fn hidden_side(&self, assets: &Assets) -> Option<RayCullingMode> {
        let is_turned = self.drawable.mirrored != (self.transform.0.matrix3.determinant() < 0.0);
        let side = if is_turned { RayCullingMode::IgnoreFrontfaces } else { RayCullingMode::IgnoreBackfaces };
        (!assets.materials[self.drawable.material.0 as usize].double_sided).then_some(side)
    }
}

pub fn for_each_shown(world: &World, visit: impl FnMut(Shown)) {
    world.ecs.query::<Components>().iter().filter_map(Shown::of).for_each(visit);
}

/// The triangles that stop a player, with what puts them in the world. A map is scenery, and no object.
pub fn for_each_map(world: &World, assets: &Assets, mut visit: impl FnMut(&[[Vec3; 3]], Affine3A)) {
    for (id, transform) in &mut world.ecs.query::<(&MapId, &WorldTransform)>() {
        visit(&assets.maps[id.0].collision, transform.0 * SCENE_FROM_MAP);
    }
}

pub fn nearest_hit(world: &World, assets: &Assets, origin: Vec3, direction: Vec3) -> Option<Hit> {
    nearest_object(world, assets, (origin, direction), None).map(|(hit, _)| hit)
}

/// With the innermost object that was hit. The ray passes through the object `ghost`.
pub fn nearest_object(
    world: &World,
    assets: &Assets,
    ray: (Vec3, Vec3),
    ghost: Option<Owner>,
) -> Option<(Hit, Option<Owner>)> {
    nearest_drawable(world, assets, ray, ghost).map(|(hit, drawable)| (hit, drawable.map(|(owner, _)| owner)))
}

/// The same, with the drawable's slot too.
pub fn nearest_drawable(
    world: &World,
    assets: &Assets,
    (origin, direction): (Vec3, Vec3),
    ghost: Option<Owner>,
) -> Option<(Hit, Option<(Owner, u32)>)> {
    let (mut nearest, mut limit) = (None, f32::MAX);
    // The direction is not normalised again, so that distances mean the same in every entity's space.
    let local_ray =
        |inverse: Affine3A| Ray::new(inverse.transform_point3(origin), inverse.transform_vector3(direction));
    let in_world = |inverse: Affine3A, hit: RayIntersection| {
        let normal = (inverse.matrix3.transpose() * hit.normal).normalize_or(Vec3::Y);
        Hit { point: origin + direction * hit.time_of_impact, normal: normal * -normal.dot(direction).signum() }
    };
    for_each_map(world, assets, |triangles, transform| {
        let (inverse, ray) = (transform.inverse(), local_ray(transform.inverse()));
        for &[a, b, c] in triangles {
            if let Some(hit) = Triangle::new(a, b, c).cast_local_ray_and_get_normal(&ray, limit, false) {
                (nearest, limit) = (Some((in_world(inverse, hit), None)), hit.time_of_impact);
            }
        }
    });
    let meet = |shown: Shown, limit: f32| {
        let Shown { drawable, owner, .. } = shown;
        let inverse = shown.transform.0.inverse();
        let ray = local_ray(inverse);
        let bounds = parry3d::bounding_volume::Aabb::new(drawable.bounds.min, drawable.bounds.max);
        if !inverse.is_finite() || !bounds.intersects_local_ray(&ray, limit) {
            return None;
        }
        let distance = shown.transform.0.transform_point3(drawable.bounds.center()).distance(origin);
        let is_thinned_out = drawable.range.is_some_and(|range| distance > range);
        if is_thinned_out || owner.zip(ghost).is_some_and(|(owner, ghost)| world.is_within(owner, ghost)) {
            return None;
        }
        let cast = |triangles: &Option<TriMesh>| match shown.hidden_side(assets) {
            Some(side) => triangles.as_ref()?.cast_local_ray_with_culling(&ray, limit, side),
            None => triangles.as_ref()?.cast_local_ray_and_get_normal(&ray, limit, false),
        };
        let asset = assets.mesh(drawable.mesh);
        let hit = match shown.positions(world, &asset.mesh) {
            Cow::Owned(positions) => cast(&triangles(&asset.mesh, positions)),
            Cow::Borrowed(positions) => cast(asset.triangles.get_or_init(|| triangles(&asset.mesh, positions.into()))),
        }?;
        Some(((in_world(inverse, hit), owner.map(|owner| (owner, drawable.slot))), hit.time_of_impact))
    };
    for shown in world.ecs.query::<Components>().without::<&Parked>().iter().filter_map(Shown::of) {
        if let Some((found, distance)) = meet(shown, limit) {
            (nearest, limit) = (Some(found), distance);
        }
    }
    let meet_parked = |entity, limit| {
        let mut query = world.ecs.query_one::<Components>(entity).with::<&Parked>();
        meet(Shown::of(query.get().ok()?)?, limit)
    };
    let distance = |entity, limit| meet_parked(entity, limit).map(|(_, distance)| distance);
    let parked = world.parked.nearest(&Ray::new(origin, direction), limit, distance);
    parked.and_then(|entity| meet_parked(entity, limit)).map(|(found, _)| found).or(nearest)
}

fn triangles(mesh: &Mesh, positions: Vec<Vec3>) -> Option<TriMesh> {
    let indices = (mesh.topology == Topology::Triangles).then(|| mesh.indices.as_chunks().0.to_vec())?;
    TriMesh::new(positions, indices).ok()
}
