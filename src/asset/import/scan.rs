//! Makes a model of one mesh, from a format that has no materials.

use std::sync::Arc;

use glam::{DVec3, Vec3, Vec4};

use super::cause::Result;
use super::job::Job;
use super::{flaws, limits, normals, origin};
use crate::asset::checked::srgb_to_linear;
use crate::asset::{Aabb, Map, Material, Mesh, Model, Texture};

/// As for an OBJ file without materials.
const GREY: Vec4 = Vec4::new(0.8, 0.8, 0.8, 1.0);

/// `mesh` has all but its positions. Its colours are sRGB.
pub fn model(job: &Job, positions: &[DVec3], mut mesh: Mesh, texture: Option<Texture>) -> Result<Model> {
    limits::TRIANGLES.check(mesh.indices.len() / 3)?;
    let origin = origin::choose(Aabb::around(positions.iter().map(|it| it.as_vec3()).filter(|it| it.is_finite())));
    mesh.positions = positions.iter().map(|position| (position - origin.as_dvec3()).as_vec3()).collect();
    flaws::mend(job, &mut mesh);
    if mesh.indices.is_empty() {
        return Err(flaws::NOTHING_LEFT.into());
    }
    normals::normalize(&mut mesh);
    for color in &mut mesh.colors {
        *color = color.truncate().clamp(Vec3::ZERO, Vec3::ONE).map(srgb_to_linear).extend(1.0);
    }
    let base_color = if mesh.colors.is_empty() && texture.is_none() { GREY } else { Vec4::ONE };
    let mut material =
        Material { base_color, metallic: 0.0, roughness: 0.5, double_sided: true, ..Material::default() };
    material.maps[Map::BaseColor as usize] = texture;
    Ok(Model { origin, ..Model::of(Arc::new(mesh), Arc::new(material)) })
}
