//! A Quake level as lights and rays see it: meshes at rest, with the physical materials nearest to its shaders.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;

use crate::asset::quake3::shader::{Blend, Coordinates, Factor, Shader, Shows, Source, Stage, Test};
use crate::asset::quake3::{self, Batch};
use crate::asset::{Aabb, AlphaMode, Map, Material, Mesh, Sampling, Texture, Wrap};

const ADDITIVE: Blend = Blend(Factor::One, Factor::One);

pub struct Part {
    pub mesh: Arc<Mesh>,
    pub material: Arc<Material>,
    pub bounds: Aabb,
    pub is_opaque: bool,
}

/// Skies, sprites and fog have no place of their own, and so no part.
pub fn of(level: &quake3::Map) -> Vec<Part> {
    let part = |batch: &Batch| {
        let shader = &level.shaders[batch.shader];
        let has_place = shader.cloud_height.is_none() && shader.sprite.is_none() && !shader.stages.is_empty();
        let mesh = has_place.then(|| mesh(level, batch, shader.shows)).filter(|mesh| !mesh.indices.is_empty())?;
        let (bounds, material) = (mesh.bounds(), Arc::new(material(level, shader)));
        Some(Part { mesh: Arc::new(mesh), material, bounds, is_opaque: shader.is_opaque() })
    };
    level.batches.iter().filter_map(part).collect()
}

fn mesh(level: &quake3::Map, batch: &Batch, shows: Shows) -> Mesh {
    let (mut mesh, mut places) = (Mesh::default(), HashMap::new());
    // The game's fronts wind clockwise.
    let (corners, side) = if shows == Shows::Back { ([0, 1, 2], -1.0) } else { ([0, 2, 1], 1.0) };
    let surfaces = level.surfaces[batch.surfaces.clone()].iter();
    let triangles = surfaces.flat_map(|surface| level.indices[surface.indices.clone()].as_chunks::<3>().0);
    for index in triangles.flat_map(|triangle| corners.map(|corner| triangle[corner])) {
        let place = *places.entry(index).or_insert_with(|| {
            let vertex = level.vertices[index as usize];
            mesh.positions.push(vertex.position);
            mesh.normals.push(side * vertex.normal.normalize_or(Vec3::Z));
            mesh.uvs[0].push(vertex.uv);
            mesh.positions.len() as u32 - 1
        });
        mesh.indices.push(place);
    }
    mesh
}

/// Its first image is the base colour, and the first that it adds is emission. Both are as at time 0.
fn material(level: &quake3::Map, shader: &Shader) -> Material {
    let texture = |stage: &Stage| {
        let (Source::Images { names, clamps, .. }, Coordinates::Texture) = (&stage.source, stage.coordinates) else {
            return None;
        };
        let sampling = Sampling { wrap: [if *clamps { Wrap::Clamp } else { Wrap::Repeat }; 2], ..Sampling::default() };
        Some(Texture { sampling, uv_transform: stage.uv_map(0.0).0, ..Texture::new(level.images[&names[0]].clone()) })
    };
    let first = |is_added| shader.stages.iter().filter(|stage| (stage.blend == ADDITIVE) == is_added).find_map(texture);
    let mut material = Material {
        metallic: 0.0,
        emissive: if first(true).is_some() { Vec3::ONE } else { Vec3::ZERO },
        alpha_mode: match shader.stages[0].test {
            _ if !shader.is_opaque() => AlphaMode::Blend,
            _ if shader.stages.iter().any(Stage::covers) => AlphaMode::Opaque,
            Test::AboveZero => AlphaMode::Mask(0.5 / 255.0),
            _ => AlphaMode::Mask(0.5),
        },
        double_sided: shader.shows == Shows::Both,
        ..Material::default()
    };
    (material.maps[Map::BaseColor as usize], material.maps[Map::Emissive as usize]) = (first(false), first(true));
    material
}
