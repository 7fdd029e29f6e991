//! A Quake level as lights and rays see it: meshes at rest, with the physical materials nearest to its shaders.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use crate::asset::checked::srgb_to_linear;
use crate::asset::quake3::shader::{Blend, Color, Coordinates, Factor, Shader, Shows, Source, Stage, Test};
use crate::asset::quake3::{self, Batch};
use crate::asset::{Aabb, AlphaMode, Map, Material, Mesh, Sampling, Texture, Wrap};

const ADDITIVE: Blend = Blend(Factor::One, Factor::One);

const LIGHTMAP_SIDE: f32 = 128.0;
const FLAME_COVERAGE: f32 = 0.125;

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
        let mesh = has_place.then(|| mesh(level, batch, shader)).filter(|mesh| !mesh.indices.is_empty())?;
        let (bounds, material) = (mesh.bounds(), Arc::new(material(level, shader)));
        Some(Part { mesh: Arc::new(mesh), material, bounds, is_opaque: shader.is_opaque() })
    };
    level.batches.iter().filter_map(part).collect()
}

fn mesh(level: &quake3::Map, batch: &Batch, shader: &Shader) -> Mesh {
    let (mut mesh, mut places) = (Mesh::default(), HashMap::new());
    // The game's fronts wind clockwise.
    let (corners, side) = if shader.shows == Shows::Back { ([0, 1, 2], -1.0) } else { ([0, 2, 1], 1.0) };
    let is_lit_by_vertex = !has_lightmap(shader) && shader.stages.iter().any(|stage| stage.color == Color::Vertex);
    // As `level.vert` keeps it inside its page.
    let (page_size, rim) = (level.atlas.pages.as_vec2().recip(), Vec2::splat(0.5 / LIGHTMAP_SIDE));
    let surfaces = level.surfaces[batch.surfaces.clone()].iter();
    let triangles = surfaces.flat_map(|surface| level.indices[surface.indices.clone()].as_chunks::<3>().0);
    for index in triangles.flat_map(|triangle| corners.map(|corner| triangle[corner])) {
        let place = *places.entry(index).or_insert_with(|| {
            let vertex = level.vertices[index as usize];
            mesh.positions.push(vertex.position);
            mesh.normals.push(side * vertex.normal.normalize_or(Vec3::Z));
            mesh.uvs[0].push(vertex.uv);
            mesh.uvs[1].push((vertex.page + vertex.lightmap_uv.clamp(rim, 1.0 - rim)) * page_size);
            let color =
                Vec3::from_array([0, 1, 2].map(|channel| srgb_to_linear(f32::from(vertex.color[channel]) / 255.0)));
            mesh.colors.extend(is_lit_by_vertex.then_some(color.extend(1.0)));
            mesh.positions.len() as u32 - 1
        });
        mesh.indices.push(place);
    }
    mesh
}

fn has_lightmap(shader: &Shader) -> bool {
    shader.stages.iter().any(|stage| stage.source == Source::Lightmap)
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
    let added = shader.stages.iter().filter(|stage| stage.blend == ADDITIVE).find_map(texture);
    // A stage that keeps all of what is behind it, as water's ripples do, is no surface.
    let hides = |stage: &&Stage| stage.blend != ADDITIVE && (shader.is_opaque() || stage.blend.1 != Factor::One);
    let base = shader.stages.iter().filter(hides).find_map(texture);
    let is_faint = !shader.is_opaque() && base.is_none();
    let mut material = Material {
        metallic: 0.0,
        emissive: if added.is_some() { Vec3::ONE } else { Vec3::ZERO },
        alpha_mode: match shader.stages[0].test {
            _ if !shader.is_opaque() => AlphaMode::Blend,
            _ if shader.stages.iter().any(Stage::covers) => AlphaMode::Opaque,
            Test::AboveZero => AlphaMode::Mask(0.5 / 255.0),
            _ => AlphaMode::Mask(0.5),
        },
        double_sided: shader.shows == Shows::Both,
        ..Material::default()
    };
    (material.maps[Map::BaseColor as usize], material.maps[Map::Emissive as usize]) = (base, added);
    let lightmap = Texture { uv_set: 1, ..Texture::new(level.atlas.image.clone()) };
    material.maps[Map::Occlusion as usize] = has_lightmap(shader).then_some(lightmap);
    // A flame only adds light, which rays count by the share of them that meet it.
    if is_faint {
        (material.base_color, material.emissive) = (Vec4::W * FLAME_COVERAGE, material.emissive / FLAME_COVERAGE);
    }
    material
}
