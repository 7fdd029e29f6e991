//! Materials. A factor outside its range is clamped into it.

use glam::{Mat2, Vec3};
use ordered_float::OrderedFloat;

use super::gloss::{self, Roughnesses};
use super::opened::Gltf;
use super::schema::{self, TextureInfo, Whole};
use super::texture::{self, Images};
use crate::asset::import::cause::Result;
use crate::asset::{AlphaMode, LARGEST_FACTOR, LARGEST_IOR, Map, Material, UV_SETS};

/// What a material asks of a mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Needs {
    /// The file's UV set that goes in each of the mesh's.
    pub uv_sets: [Option<usize>; UV_SETS],
    /// The mesh's UV set that tangents follow, and how the normal map's transform turns it.
    pub tangents: Option<(usize, [OrderedFloat<f32>; 4])>,
    /// Thickness is measured along the normal.
    pub normals: bool,
}

impl Default for Needs {
    fn default() -> Self {
        Self { uv_sets: std::array::from_fn(|set| (set < 2).then_some(set)), tangents: None, normals: false }
    }
}

impl Needs {
    /// Sets 0 and 1 keep their own places. A higher set takes the first place that no map reads.
    pub fn of(material: &schema::Material) -> Self {
        let is_read = |set: &usize| maps(material).any(|(_, info)| info.uv_set() == *set);
        let mut needs = Self { normals: material.extensions.volume.thickness_factor > 0.0, ..Self::default() };
        for (_, info) in maps(material) {
            if !needs.uv_sets.contains(&Some(info.uv_set()))
                && let Some(free) = needs.uv_sets.iter_mut().find(|set| !set.as_ref().is_some_and(is_read))
            {
                *free = Some(info.uv_set());
            }
        }
        let normal_map = maps(material).find(|(map, _)| matches!(map, Map::Normal | Map::ClearcoatNormal));
        let tangents = normal_map.map(|(_, info)| (needs.place(info), turn(info).to_cols_array().map(Into::into)));
        let brushed =
            material.extensions.anisotropy.as_ref().filter(|_| material.extensions.unlit.is_none()).map(|it| {
                let set = it.anisotropy_texture.as_ref().map_or(0, |info| needs.place(info));
                (set, Mat2::IDENTITY.to_cols_array().map(Into::into))
            });
        Self { tangents: tangents.or(brushed), ..needs }
    }

    fn place(&self, info: &TextureInfo) -> usize {
        self.uv_sets.iter().position(|&set| set == Some(info.uv_set())).unwrap_or(0)
    }
}

/// Stretching along U and V turns no tangent, so meshes stay shared under it.
fn turn(info: &TextureInfo) -> Mat2 {
    let matrix = texture::uv_transform(info).matrix2;
    let only_stretches = matrix.x_axis.y == 0.0 && matrix.y_axis.x == 0.0 && matrix.diagonal().min_element() > 0.0;
    if only_stretches || !matrix.determinant().is_normal() { Mat2::IDENTITY } else { matrix }
}

/// The textures that the material draws with.
pub fn maps(material: &schema::Material) -> impl Iterator<Item = (Map, &TextureInfo)> {
    let schema::MaterialExtensions { unlit, specular, clearcoat, sheen, transmission, volume, .. } =
        &material.extensions;
    let schema::MaterialExtensions { anisotropy, iridescence, translucency, .. } = &material.extensions;
    let pbr = &material.pbr_metallic_roughness;
    let [base_color, finish, specular_color] = match gloss::of(material) {
        Some(it) => [&it.diffuse_texture, &it.specular_glossiness_texture, &it.specular_glossiness_texture],
        None => [&pbr.base_color_texture, &pbr.metallic_roughness_texture, &specular.specular_color_texture],
    };
    let all = [
        (Map::BaseColor, base_color),
        (Map::MetallicRoughness, finish),
        (Map::Normal, &material.normal_texture),
        (Map::Occlusion, &material.occlusion_texture),
        (Map::Emissive, &material.emissive_texture),
        (Map::Specular, &specular.specular_texture),
        (Map::SpecularColor, specular_color),
        (Map::Clearcoat, &clearcoat.clearcoat_texture),
        (Map::ClearcoatRoughness, &clearcoat.clearcoat_roughness_texture),
        (Map::ClearcoatNormal, &clearcoat.clearcoat_normal_texture),
        (Map::SheenColor, &sheen.sheen_color_texture),
        (Map::SheenRoughness, &sheen.sheen_roughness_texture),
        (Map::Transmission, &transmission.transmission_texture),
        (Map::Thickness, &volume.thickness_texture),
        (Map::Anisotropy, anisotropy.as_ref().map_or(&None, |it| &it.anisotropy_texture)),
        (Map::Iridescence, &iridescence.iridescence_texture),
        (Map::IridescenceThickness, &iridescence.iridescence_thickness_texture),
        (Map::DiffuseTransmission, &translucency.diffuse_transmission_texture),
        (Map::DiffuseTransmissionColor, &translucency.diffuse_transmission_color_texture),
    ];
    let drawn = all.into_iter().filter(move |(map, _)| unlit.is_none() || *map == Map::BaseColor);
    drawn.filter_map(|(map, info)| Some((map, info.as_ref()?)))
}

pub fn convert(gltf: &Gltf, index: Whole, images: &Images, roughnesses: &mut Roughnesses) -> Result<Material> {
    let source = &gltf.document.materials[index.0];
    let mut material = Material { number: Some(index.0), ..factors(source, gltf.catalog.materials[index.0].clone()) };
    let needs = Needs::of(source);
    for (map, info) in maps(source) {
        material.maps[map as usize] = texture::convert(&gltf.document, info, needs.place(info), images)?;
        // The factor is mostly white, and would make all of the surface glow.
        if map == Map::Emissive && material.maps[map as usize].is_none() {
            material.emissive = Vec3::ZERO;
        }
    }
    if let Some(source) = gloss::of(source) {
        gloss::convert(gltf.job, source, &mut material, roughnesses)?;
    }
    Ok(material)
}

pub fn factors(source: &schema::Material, name: String) -> Material {
    let schema::MaterialExtensions {
        unlit,
        emission,
        refraction,
        specular,
        clearcoat,
        sheen,
        transmission,
        volume,
        dispersion,
        anisotropy,
        iridescence,
        translucency,
        ..
    } = &source.extensions;
    let pbr = &source.pbr_metallic_roughness;
    let plain = Material::default();
    let normal_scale = |info: &Option<TextureInfo>| info.as_ref().and_then(|info| info.scale);
    let amount = |factor: f32| factor.clamp(0.0, LARGEST_FACTOR);
    let material = Material {
        name,
        base_color: pbr.base_color_factor.map_or(plain.base_color, Into::into),
        metallic: pbr.metallic_factor.unwrap_or(plain.metallic),
        roughness: pbr.roughness_factor.unwrap_or(plain.roughness),
        emissive: Vec3::from(source.emissive_factor.map(amount)) * emission.emissive_strength.map_or(1.0, amount),
        normal_scale: normal_scale(&source.normal_texture).unwrap_or(plain.normal_scale),
        occlusion_strength: source.occlusion_texture.as_ref().and_then(|info| info.strength).unwrap_or(1.0),
        alpha_mode: match source.alpha_mode {
            schema::AlphaMode::Opaque => AlphaMode::Opaque,
            schema::AlphaMode::Mask => AlphaMode::Mask(source.alpha_cutoff.map_or(0.5, amount)),
            schema::AlphaMode::Blend => AlphaMode::Blend,
        },
        double_sided: source.double_sided,
        unlit: unlit.is_some(),
        ior: refraction.ior.map_or(plain.ior, |ior| if ior == 0.0 { LARGEST_IOR } else { ior }),
        specular: specular.specular_factor.unwrap_or(plain.specular),
        specular_color: specular.specular_color_factor.map_or(plain.specular_color, Into::into),
        clearcoat: clearcoat.clearcoat_factor,
        clearcoat_roughness: clearcoat.clearcoat_roughness_factor,
        clearcoat_normal_scale: normal_scale(&clearcoat.clearcoat_normal_texture).unwrap_or(1.0),
        sheen_color: sheen.sheen_color_factor.into(),
        sheen_roughness: sheen.sheen_roughness_factor,
        transmission: transmission.transmission_factor,
        thickness: volume.thickness_factor,
        attenuation_color: volume.attenuation_color.map_or(plain.attenuation_color, Into::into),
        attenuation_distance: volume.attenuation_distance.filter(|&metres| metres > 0.0).unwrap_or(f32::INFINITY),
        dispersion: dispersion.dispersion,
        anisotropy: anisotropy.as_ref().map_or(0.0, |it| it.anisotropy_strength),
        anisotropy_rotation: anisotropy.as_ref().map_or(0.0, |it| it.anisotropy_rotation),
        iridescence: iridescence.iridescence_factor,
        iridescence_ior: iridescence.iridescence_ior.unwrap_or(plain.iridescence_ior),
        iridescence_thickness: iridescence.iridescence_thickness_maximum.unwrap_or(plain.iridescence_thickness),
        iridescence_min_thickness: iridescence.iridescence_thickness_minimum.unwrap_or(plain.iridescence_min_thickness),
        diffuse_transmission: translucency.diffuse_transmission_factor,
        diffuse_transmission_color: translucency.diffuse_transmission_color_factor.map_or(Vec3::ONE, Into::into),
        ..plain
    };
    material.clamped()
}
