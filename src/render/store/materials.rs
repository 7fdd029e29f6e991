//! Each material's factors and textures, ready to be bound.

use std::sync::Arc;

use glam::{Mat2, Vec2, Vec3, Vec4};

use super::Placeholders;
use super::textures::Textures;
use crate::asset::style::{HeightMapping, Reflectance, Solid};
use crate::asset::{AlphaMode, Map, Material, Texture};
use crate::graph::{Graph, Result};
use crate::render::shaders::{MaterialFactors, MaterialInputs, SolidFactors, UvMapping, material_glsl};
use crate::scene::{Assets, MaterialId};
use crate::settings::HeightMode;

/// The most that a device asks of a uniform buffer's offset.
const UNIFORM_ALIGNMENT: usize = 256;

/// Which pass shades a material, in the order that they run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Deferred,
    /// Opaque, so it is in the G-buffer, but with layers that the G-buffer cannot hold.
    Layered,
    Transmissive,
    Blended,
    /// Not shaded at all, but projected onto the G-buffer. That depends on the entity and not on its material.
    Decal,
}

impl Phase {
    pub fn is_opaque(self) -> bool {
        self <= Self::Layered
    }

    pub fn is_transparent(self) -> bool {
        matches!(self, Self::Transmissive | Self::Blended)
    }

    fn of(material: &Material) -> Self {
        let plain = Material::default();
        let has_own_specular = (material.ior, material.specular, material.specular_color)
            != (plain.ior, plain.specular, plain.specular_color)
            || [Map::Specular, Map::SpecularColor].iter().any(|&map| material.maps[map as usize].is_some());
        let (reflectance, has_horizons) =
            (material.style.reflectance, material.style.height.is_some_and(|it| it.shadows));
        match material {
            _ if matches!(reflectance, Reflectance::Film(_)) => Self::Blended,
            Material { alpha_mode: AlphaMode::Blend, .. } => Self::Blended,
            Material { unlit: true, .. } => Self::Deferred,
            _ if material.transmission > 0.0 || matches!(reflectance, Reflectance::Glass(_)) => Self::Transmissive,
            _ if material.clearcoat > 0.0 || material.sheen_color != Vec3::ZERO || has_own_specular => Self::Layered,
            _ if has_horizons || reflectance != Reflectance::Microfacet => Self::Layered,
            _ => Self::Deferred,
        }
    }
}

pub struct Stored {
    pub inputs: MaterialInputs,
    pub phase: Phase,
    pub double_sided: bool,
    pub emits: bool,
    pub has_height: bool,
    /// It shows the scene through the probe.
    pub is_mirror: bool,
    /// Their numbers.
    pub surface_snippets: Vec<u32>,
    pub deform_snippets: Vec<u32>,
}

pub struct Materials(Vec<Stored>);

impl Materials {
    pub fn upload(graph: &mut Graph, assets: &Assets, placeholders: &Placeholders) -> Result<Self> {
        const SIZE: usize = size_of::<MaterialFactors>();
        const STRIDE: usize = SIZE.next_multiple_of(UNIFORM_ALIGNMENT);
        let mut bytes = vec![0; STRIDE * assets.materials.len()];
        for (material, place) in assets.materials.iter().zip(bytes.chunks_mut(STRIDE)) {
            place[..SIZE].copy_from_slice(bytemuck::bytes_of(&factors(material)));
        }
        let buffer = graph.buffer_with("materials", &bytes)?;

        let (mut textures, mut stored) = (Textures::default(), Vec::new());
        for (index, material) in assets.materials.iter().enumerate() {
            let occlusion_is_packed = occlusion_is_packed(material);
            let (mut maps, mut present_maps) = (std::array::from_fn(|_| placeholders.texture.clone()), 0);
            for (map, texture) in material.maps.iter().enumerate() {
                let Some(texture) = texture else { continue };
                maps[map] = textures.sampled(graph, material, map, texture)?;
                present_maps |= 1 << map;
            }
            let style = &material.style;
            let shadowing =
                material.maps[Map::Height as usize].as_ref().filter(|_| style.height.is_some_and(|it| it.shadows));
            let horizons = shadowing.map(|heights| textures.horizons(graph, &heights.image)).transpose()?;
            let inputs = MaterialInputs {
                factors: buffer.slice::<u8>(index * STRIDE..index * STRIDE + SIZE),
                maps,
                present_maps,
                occlusion_is_packed,
                is_cut_out: matches!(material.alpha_mode, AlphaMode::Mask(_))
                    || style.snippets.surface.iter().any(|snippet| snippet.discards),
                is_unlit: material.unlit,
                is_flat: false,
                has_clearcoat: material.clearcoat > 0.0,
                has_sheen: material.sheen_color != Vec3::ZERO,
                has_transmission: material.transmission > 0.0 && !material.unlit,
                reflectance: match style.reflectance {
                    Reflectance::Microfacet => material_glsl::MICROFACET,
                    Reflectance::Phong(_) => material_glsl::PHONG,
                    Reflectance::Glass(_) => material_glsl::GLASS,
                    Reflectance::Film(_) => material_glsl::FILM,
                },
                height_mode: match style.height.map(|height| height.mapping) {
                    None | Some(HeightMapping::Flat) => HeightMode::Flat,
                    Some(HeightMapping::Parallax) => HeightMode::Parallax,
                    Some(HeightMapping::Relief) => HeightMode::Relief,
                } as u32,
                height_steps: 1,
                has_horizons: horizons.is_some(),
                horizons: horizons.unwrap_or_else(|| placeholders.volume.clone()),
                solid: style.solid.as_ref().map_or(0, |solid| solid.kind as u32 + 1),
                is_triplanar: style.triplanar,
                is_dithered: material.alpha_mode == AlphaMode::Dither,
                fades_near_camera: false,
                lacks_tangents: false,
                has_vertex_colors: false,
                has_levels: false,
                filters_highlights: false,
                surface_snippet: 0,
            };
            stored.push(Stored {
                inputs,
                emits: material.emissive != Vec3::ZERO || !style.snippets.surface.is_empty(),
                surface_snippets: style.snippets.surface.iter().map(|snippet| graph.snippet_number(snippet)).collect(),
                deform_snippets: style.snippets.deform.iter().map(|snippet| graph.snippet_number(snippet)).collect(),
                has_height: style.height.is_some(),
                is_mirror: matches!(style.reflectance, Reflectance::Glass(_) | Reflectance::Film(_)),
                phase: Phase::of(material),
                double_sided: material.double_sided,
            });
        }
        Ok(Self(stored))
    }

    pub fn get(&self, material: MaterialId) -> &Stored {
        &self.0[material.0 as usize]
    }
}

/// Whether one read of the metallic-roughness map gives occlusion too.
fn occlusion_is_packed(material: &Material) -> bool {
    let lookup = |map: Map| {
        let texture = material.maps[map as usize].as_ref()?;
        Some((Arc::as_ptr(&texture.image), texture.sampling, texture.uv_set, texture.uv_transform))
    };
    lookup(Map::Occlusion).is_some() && lookup(Map::Occlusion) == lookup(Map::MetallicRoughness)
}

fn factors(material: &Material) -> MaterialFactors {
    let mut factors = MaterialFactors {
        base_color: material.base_color,
        emissive: if material.unlit { Vec3::ZERO } else { material.emissive },
        alpha_cutoff: if let AlphaMode::Mask(cutoff) = material.alpha_mode { cutoff } else { 0.0 },
        specular_color: material.specular_color,
        specular: material.specular,
        sheen_color: material.sheen_color,
        sheen_roughness: material.sheen_roughness,
        absorption: material
            .attenuation_color
            .map(|kept| -kept.max(1e-6).ln() / material.attenuation_distance.max(1e-9)),
        thickness: material.thickness,
        metallic: material.metallic,
        roughness: material.roughness,
        normal_scale: material.normal_scale,
        occlusion_strength: material.occlusion_strength,
        clearcoat: material.clearcoat,
        clearcoat_roughness: material.clearcoat_roughness,
        clearcoat_turn: clearcoat_turn(material).to_cols_array().into(),
        clearcoat_normal_scale: material.clearcoat_normal_scale,
        transmission: material.transmission,
        ior: material.ior,
        mappings: material.maps.each_ref().map(|texture| texture.as_ref().map(uv_mapping).unwrap_or_default()),
        height_depth: material.style.height.map_or(0.0, |height| height.depth),
        solid: material.style.solid.as_ref().map(solid_factors).unwrap_or_default(),
        ..MaterialFactors::default()
    };
    match material.style.reflectance {
        Reflectance::Microfacet => {}
        Reflectance::Phong(phong) => {
            (factors.shininess, factors.specular_color) = (phong.shininess.0, phong.specular.0.min(Vec3::ONE))
        }
        Reflectance::Glass(glass) => factors.rainbow = glass.rainbow.0,
        Reflectance::Film(film) => factors.film_thickness = Vec2::new(film.thickness.0.0, film.thickness.1.0),
    }
    factors
}

fn clearcoat_turn(material: &Material) -> Mat2 {
    // Where the map's red and green point, in the mesh's UVs. Green points along -V.
    let axes = |map: Map| {
        let matrix = material.maps[map as usize].as_ref()?.uv_transform.matrix2;
        let right = matrix.inverse().x_axis.try_normalize()?;
        Some(Mat2::from_cols(right, -right.perp() * matrix.determinant().signum()))
    };
    axes(Map::Normal).zip(axes(Map::ClearcoatNormal)).map_or(Mat2::IDENTITY, |(base, coat)| base.transpose() * coat)
}

fn uv_mapping(texture: &Texture) -> UvMapping {
    let [u, v] = [0, 1].map(|row| match texture.uv_transform.matrix2.row(row) {
        weights if texture.uv_set.is_multiple_of(2) => Vec4::new(weights.x, weights.y, 0.0, 0.0),
        weights => Vec4::new(0.0, 0.0, weights.x, weights.y),
    });
    UvMapping {
        u,
        v,
        offset: texture.uv_transform.translation,
        pair: texture.uv_set as u32 / 2,
        ..UvMapping::default()
    }
}

fn solid_factors(solid: &Solid) -> SolidFactors {
    let mut factors = SolidFactors {
        offset: Vec3::new(3.7, -2.9, 1.3) * solid.seed.0 as f32,
        color_count: solid.colors.0.len() as u32,
        size: solid.size.0,
        turbulence: solid.turbulence.0,
        bump: solid.bump.0,
        octaves: solid.octaves.0,
        ..SolidFactors::default()
    };
    factors
        .colors
        .iter_mut()
        .zip(&solid.colors.0)
        .for_each(|(place, color)| *place = color.0.min(Vec3::ONE).extend(1.0));
    factors
}
