//! Turns a scene file's materials into the renderer's, generating and loading their maps.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};

use super::file::{self, Name, Source};
use crate::asset::checked::Color;
use crate::asset::generate::Maps;
use crate::asset::{AlphaMode, AssetError, Map, Material, Picture, Texture, load_picture};

/// `pattern` holds the maps of the material's pattern.
pub fn build(
    name: &str,
    desc: &file::Material,
    pattern: Option<&Maps>,
    source: &Source,
) -> Result<Material, AssetError> {
    let plain = Material::default();
    let or = |color: Option<Color>, default: Color| color.unwrap_or(default).0;
    let mut material = Material {
        name: name.into(),
        base_color: or(desc.color, Color::WHITE).min(Vec3::ONE).extend(desc.alpha.map_or(1.0, |alpha| alpha.0)),
        metallic: desc.metallic.0,
        // A pattern has roughness of its own, which this only scales.
        roughness: desc.roughness.map_or(if pattern.is_some() { 1.0 } else { 0.5 }, |roughness| roughness.0),
        emissive: or(desc.emissive, Color::BLACK) * desc.emissive_strength.map_or(1.0, |strength| strength.0),
        normal_scale: desc.normal_strength.map_or(1.0, |strength| strength.0),
        alpha_mode: match (desc.cutoff, desc.alpha) {
            (Some(cutoff), _) => AlphaMode::Mask(cutoff.0),
            (None, Some(_)) => AlphaMode::Blend,
            (None, None) => AlphaMode::Opaque,
        },
        double_sided: desc.double_sided,
        unlit: desc.unlit,
        ior: desc.ior.map_or(plain.ior, |ior| ior.0),
        specular: desc.specular.map_or(plain.specular, |specular| specular.0),
        clearcoat: desc.clearcoat.0,
        clearcoat_roughness: desc.clearcoat_roughness.0,
        sheen_color: or(desc.sheen, Color::BLACK).min(Vec3::ONE),
        sheen_roughness: desc.sheen_roughness.map_or(0.5, |roughness| roughness.0),
        transmission: desc.transmission.0,
        thickness: desc.thickness.0,
        attenuation_color: desc.attenuation.map_or(Vec3::ONE, |(color, _)| color.0.min(Vec3::ONE)),
        attenuation_distance: desc.attenuation.map_or(f32::INFINITY, |(_, distance)| distance.0),
        ..plain
    };

    let uv_transform = Affine2::from_scale(Vec2::splat(desc.repeat.map_or(1.0, |repeat| repeat.0.recip())));
    let mut attach = |map: Map, picture: &Arc<Picture>| {
        material.maps[map as usize] = Some(Texture { uv_transform, ..Texture::new(picture.clone()) });
    };
    if let Some(maps) = pattern {
        attach(Map::BaseColor, &maps.color);
        attach(Map::Normal, &maps.normal);
        attach(Map::MetallicRoughness, &maps.surface);
        attach(Map::Occlusion, &maps.surface);
    }
    let load = |file: &Name| load_picture(&source.resolve(&file.text)).map_err(|error| source.error_at(file, error));
    for (map, file) in [(Map::BaseColor, &desc.color_map), (Map::Normal, &desc.normal_map)] {
        if let Some(file) = file {
            attach(map, &Arc::new(load(file)?));
        }
    }
    Ok(material)
}
