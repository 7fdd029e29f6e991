//! Materials. A factor outside its range is clamped into it.

use glam::{Vec3, Vec4};

use super::images::Pictures;
use super::schema::{self, TextureInfo, Whole};
use super::{Gltf, texture};
use crate::asset::import::job::Result;
use crate::asset::import::limits::LARGEST_FACTOR;
use crate::asset::{AlphaMode, Map, Material};

/// Stands in for the infinite index of refraction that glTF writes as 0.
const LARGEST_IOR: f32 = 1000.0;

/// What a material asks of a mesh's texture coordinates.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct UvUse {
    /// The file's UV set that goes in each of a mesh's two slots.
    pub sets: [usize; 2],
    /// The slot that tangents follow, if they are needed.
    pub normal_map_slot: Option<usize>,
}

impl Default for UvUse {
    fn default() -> Self {
        Self { sets: [0, 1], normal_map_slot: None }
    }
}

impl UvUse {
    /// Sets 0 and 1 keep their own slots. A higher set takes a slot that no map reads.
    pub fn of(material: &schema::Material) -> Self {
        let is_read = |set: usize| maps(material).any(|(_, info)| info.uv_set() == set);
        let mut usage = Self::default();
        for (_, info) in maps(material) {
            if usage.slot(info).is_none()
                && let Some(free) = usage.sets.iter_mut().find(|set| !is_read(**set))
            {
                *free = info.uv_set();
            }
        }
        let normal_map = maps(material).find(|(map, _)| matches!(map, Map::Normal | Map::ClearcoatNormal));
        Self { normal_map_slot: normal_map.map(|(_, info)| usage.slot(info).unwrap_or(0)), ..usage }
    }

    fn slot(&self, info: &TextureInfo) -> Option<usize> {
        self.sets.iter().position(|&set| set == info.uv_set())
    }
}

/// The textures that the material draws with.
pub fn maps(material: &schema::Material) -> impl Iterator<Item = (Map, &TextureInfo)> {
    let schema::MaterialExtensions { unlit, specular, clearcoat, sheen, transmission, volume, .. } =
        &material.extensions;
    let all = [
        (Map::BaseColor, &material.pbr_metallic_roughness.base_color_texture),
        (Map::MetallicRoughness, &material.pbr_metallic_roughness.metallic_roughness_texture),
        (Map::Normal, &material.normal_texture),
        (Map::Occlusion, &material.occlusion_texture),
        (Map::Emissive, &material.emissive_texture),
        (Map::Specular, &specular.specular_texture),
        (Map::SpecularColor, &specular.specular_color_texture),
        (Map::Clearcoat, &clearcoat.clearcoat_texture),
        (Map::ClearcoatRoughness, &clearcoat.clearcoat_roughness_texture),
        (Map::ClearcoatNormal, &clearcoat.clearcoat_normal_texture),
        (Map::SheenColor, &sheen.sheen_color_texture),
        (Map::SheenRoughness, &sheen.sheen_roughness_texture),
        (Map::Transmission, &transmission.transmission_texture),
        (Map::Thickness, &volume.thickness_texture),
    ];
    let drawn = all.into_iter().filter(move |(map, _)| unlit.is_none() || *map == Map::BaseColor);
    drawn.filter_map(|(map, info)| Some((map, info.as_ref()?)))
}

pub fn convert(gltf: &Gltf, index: Whole, pictures: &Pictures) -> Result<Material> {
    let source = &gltf.document.materials[index.0];
    let mut material = factors(source, source.name.clone().unwrap_or_else(|| format!("material {index}")));
    let uv_use = UvUse::of(source);
    for (map, info) in maps(source) {
        let slot = uv_use.slot(info).unwrap_or_else(|| {
            gltf.job.warn(format!("material {index} reads more than two UV sets; the first stands in for the rest"));
            0
        });
        material.maps[map as usize] = texture::convert(&gltf.document, info, slot, pictures)?;
    }
    Ok(material)
}

fn factors(source: &schema::Material, name: String) -> Material {
    let schema::MaterialExtensions { unlit, emission, refraction, specular, clearcoat, sheen, transmission, volume } =
        &source.extensions;
    let pbr = &source.pbr_metallic_roughness;
    let fraction = |factor: f32| factor.clamp(0.0, 1.0);
    let amount = |factor: f32| factor.clamp(0.0, LARGEST_FACTOR);
    let normal_scale = |info: &Option<TextureInfo>| {
        info.as_ref().and_then(|info| info.scale).unwrap_or(1.0).clamp(-LARGEST_FACTOR, LARGEST_FACTOR)
    };
    let emissive_strength = emission.emissive_strength.map_or(1.0, amount);
    Material {
        name,
        base_color: pbr.base_color_factor.map_or(Vec4::ONE, |color| color.map(fraction).into()),
        metallic: pbr.metallic_factor.map_or(1.0, fraction),
        roughness: pbr.roughness_factor.map_or(1.0, fraction),
        emissive: source.emissive_factor.map(|channel| amount(amount(channel) * emissive_strength)).into(),
        normal_scale: normal_scale(&source.normal_texture),
        occlusion_strength: source.occlusion_texture.as_ref().and_then(|info| info.strength).map_or(1.0, fraction),
        alpha_mode: match source.alpha_mode {
            schema::AlphaMode::Opaque => AlphaMode::Opaque,
            schema::AlphaMode::Mask => AlphaMode::Mask(source.alpha_cutoff.map_or(0.5, amount)),
            schema::AlphaMode::Blend => AlphaMode::Blend,
        },
        double_sided: source.double_sided,
        unlit: unlit.is_some(),
        ior: refraction.ior.map_or(1.5, |ior| if ior == 0.0 { LARGEST_IOR } else { ior.clamp(1.0, LARGEST_IOR) }),
        specular: specular.specular_factor.map_or(1.0, fraction),
        specular_color: specular.specular_color_factor.map_or(Vec3::ONE, |color| color.map(amount).into()),
        clearcoat: fraction(clearcoat.clearcoat_factor),
        clearcoat_roughness: fraction(clearcoat.clearcoat_roughness_factor),
        clearcoat_normal_scale: normal_scale(&clearcoat.clearcoat_normal_texture),
        sheen_color: sheen.sheen_color_factor.map(fraction).into(),
        sheen_roughness: fraction(sheen.sheen_roughness_factor),
        transmission: fraction(transmission.transmission_factor),
        thickness: amount(volume.thickness_factor),
        attenuation_color: volume.attenuation_color.map_or(Vec3::ONE, |color| color.map(fraction).into()),
        attenuation_distance: volume.attenuation_distance.filter(|&metres| metres > 0.0).unwrap_or(f32::INFINITY),
        style: Default::default(),
        maps: Default::default(),
    }
}
