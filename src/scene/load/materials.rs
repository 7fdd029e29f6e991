//! Turns a scene file's materials into recipes for the renderer's, and loads their maps.

use glam::{Affine2, Vec2, Vec3};
use rayon::prelude::*;

use crate::asset::checked::Color;
use crate::asset::style::{Height, Reflectance, Snippets, Style};
use crate::asset::{AlphaMode, AssetError, Map, Material, Texture};
use crate::scene::file::{self, Source};
use crate::scene::parts::{Heights, Recipe};

pub fn recipe(name: &str, desc: &file::Material, snippets: Snippets, source: &Source) -> Result<Recipe, AssetError> {
    let plain = Material::default();
    let refuse = |cause| AssetError::new(&source.path, format!("material `{name}`: {cause}"));
    let is_polished = desc.glass.is_some() || desc.film.is_some();
    let or = |color: Option<Color>, default: Color| color.unwrap_or(default).0;
    let material = Material {
        name: name.into(),
        base_color: or(desc.color, Color::WHITE).min(Vec3::ONE).extend(desc.alpha.map_or(1.0, |alpha| alpha.0)),
        metallic: desc.metallic.0,
        // A pattern has roughness of its own, which this only scales.
        roughness: match desc.roughness {
            Some(roughness) => roughness.0,
            None if desc.pattern.is_some() => 1.0,
            None if is_polished => 0.08,
            None => 0.5,
        },
        emissive: desc.emissive.map_or(Vec3::ZERO, |it| it.0)
            * desc.emissive_strength.map_or(1.0, |strength| strength.0),
        normal_scale: desc.normal_strength.map_or(1.0, |strength| strength.0),
        alpha_mode: match desc.cutoff {
            Some(_) if desc.dither => return Err(refuse("choose one of `cutoff` and `dither`")),
            Some(cutoff) => AlphaMode::Mask(cutoff.0),
            None if desc.dither => AlphaMode::Dither,
            None if desc.alpha.is_some() || desc.opacity_map.is_some() => AlphaMode::Blend,
            None => AlphaMode::Opaque,
        },
        double_sided: desc.double_sided || desc.film.is_some(),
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
        dispersion: desc.dispersion.0,
        anisotropy: desc.anisotropy.0,
        anisotropy_rotation: desc.anisotropy_rotation.0.to_radians(),
        iridescence: desc.iridescence.0,
        iridescence_ior: desc.iridescence_ior.map_or(plain.iridescence_ior, |ior| ior.0),
        iridescence_thickness: desc.iridescence_thickness.map_or(plain.iridescence_thickness, |it| it.0),
        diffuse_transmission: desc.diffuse_transmission.0,
        diffuse_transmission_color: or(desc.diffuse_transmission_color, Color::WHITE).min(Vec3::ONE),
        style: Style { snippets, ..style(desc).map_err(refuse)? },
        ..plain
    };

    let has_normals = desc.normal_map.is_some() || desc.pattern.is_some();
    if desc.height.as_ref().is_some_and(|height| height.map.is_none() && !has_normals) {
        return Err(refuse("`height` needs a `map`, a `normal_map` or a `pattern`"));
    }
    with_maps(material, desc, source)
}

fn style(desc: &file::Material) -> Result<Style, &'static str> {
    let reflectance = match (desc.phong, desc.glass, desc.film) {
        (None, None, None) => Reflectance::Microfacet,
        (Some(phong), None, None) => Reflectance::Phong(phong),
        (None, Some(glass), None) => Reflectance::Glass(glass),
        (None, None, Some(film)) => Reflectance::Film(film),
        _ => return Err("choose one of `phong`, `glass` and `film`"),
    };
    if desc.triplanar && desc.height.is_some() {
        return Err("`height` follows UVs, so it cannot be `triplanar`");
    }
    if desc.deform.is_empty() != desc.reach.is_none() {
        return Err("`deform` and `reach` go together");
    }
    let height = desc.height.as_ref().map(|it| Height { depth: it.depth.0, mapping: it.mode, shadows: it.shadows });
    Ok(Style { reflectance, height, solid: desc.solid.clone(), triplanar: desc.triplanar, ..Style::default() })
}

/// `None` unless its snippets can change its shadow. Holes that change count as a deformer that reaches nowhere.
pub fn snippet_reach(material: &Material) -> Option<f32> {
    let Snippets { surface, deform, reach } = &material.style.snippets;
    (!deform.is_empty() || surface.iter().any(|it| it.discards || material.alpha_mode != AlphaMode::Opaque))
        .then_some(*reach)
}

fn with_maps(mut plain: Material, desc: &file::Material, source: &Source) -> Result<Recipe, AssetError> {
    let repeat = desc.repeat.map_or(1.0, |repeat| repeat.0);
    let uv_transform = Affine2::from_scale(Vec2::splat(repeat.recip()));
    let files = [
        (Map::BaseColor, &desc.color_map),
        (Map::Normal, &desc.normal_map),
        (Map::Gloss, &desc.gloss_map),
        (Map::Opacity, &desc.opacity_map),
    ];
    let decode = |(map, file): (Map, &Option<_>)| Some((map, source.image(file.as_ref()?, map.into())));
    for (map, image) in Vec::from_par_iter(files.into_par_iter().filter_map(decode)) {
        plain.maps[map as usize] = Some(Texture { uv_transform, ..Texture::new(image?) });
    }
    let mut heights = None;
    if let Some(file::Height { map: Some(file), depth, .. }) = &desc.height {
        let image = source.image(file, Map::Height.into())?;
        if image.pixels.compressed_levels.is_some() {
            return Err(source.error_at(file, "a height map cannot be block-compressed"));
        }
        heights = Some(Heights { image, depth: depth.0 / repeat });
    }
    Ok(Recipe { plain, pattern: desc.pattern.clone(), heights, uv_transform })
}
