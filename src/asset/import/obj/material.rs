//! Maps MTL's materials to metal-roughness ones. `docs/models.md` has the table.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};
use rayon::prelude::*;

use super::images::{Made, Recipe, Source};
use super::mtl::{Definition, Library, MapFile, Placement};
use crate::asset::LARGEST_FACTOR;
use crate::asset::import::cause::{Result, quoted};
use crate::asset::import::distinct::Distinct;
use crate::asset::import::job::Job;
use crate::asset::{AlphaMode, Map, Material, Texture, Wrap};

const NEUTRAL_GREY: Vec3 = Vec3::splat(0.8);
const NEUTRAL_ROUGHNESS: f32 = 0.7;

/// A texture that a material asks for.
struct Request<'a> {
    map: Map,
    /// Its options place the texture.
    file: &'a MapFile,
    recipe: usize,
}

/// One material for each name. A name that the library lacks gets a neutral one.
pub fn convert_all(
    job: &Job,
    library: &Library,
    names: &[String],
    has_vertex_colors: bool,
) -> Result<Vec<Arc<Material>>> {
    let neutral = Definition::default();
    let definitions = names.iter().map(|name| {
        library.get(name).unwrap_or_else(|| {
            // A missing library has had its own warning.
            if !name.is_empty() && !library.is_empty() {
                job.warn(format!("the material {} is not defined", quoted(name)));
            }
            &neutral
        })
    });
    let mut recipes = Distinct::default();
    let planned = definitions.map(|definition| Ok((definition, requests(job, definition, &mut recipes)?)));
    let planned = planned.collect::<Result<Vec<_>>>()?;
    let made: Vec<_> = recipes.items.par_iter().map(|recipe| recipe.make(job)).collect();

    let default_color = if has_vertex_colors { Vec3::ONE } else { NEUTRAL_GREY };
    let materials = names.iter().zip(planned).map(|(name, (definition, requests))| {
        let mut material = factors(name, definition, default_color);
        for request in requests {
            if let Some(made) = &made[request.recipe] {
                attach(&mut material, &request, &recipes.items[request.recipe], made);
            }
        }
        if definition.maps.contains_key("map_ke") && material.maps[Map::Emissive as usize].is_none() {
            material.emissive = Vec3::ZERO;
        }
        Arc::new(material)
    });
    Ok(materials.collect())
}

fn requests<'a>(job: &Job, definition: &'a Definition, recipes: &mut Distinct<Recipe>) -> Result<Vec<Request<'a>>> {
    let mut found = HashMap::new();
    for (keyword, file) in &definition.maps {
        if let Some(path) = job.locate_optional("texture", &[&file.library, job.path], &file.name)? {
            found.insert(keyword.as_str(), (file, Source { path, reading: file.reading }));
        }
    }
    let find = |keyword: &str| found.get(keyword).cloned();
    let one = |keyword, recipe: fn(Source) -> Recipe| find(keyword).map(|(file, source)| (file, recipe(source)));
    let color = |keyword| one(keyword, Recipe::Colors);
    // Two maps share an image if they lie alike. Otherwise the second gets one of its own.
    let pair = |first, second, joined: fn(_, _) -> Recipe, apart| match (find(first), find(second)) {
        (Some((file, source)), Some((other, _))) if file.placement != other.placement => {
            (Some((file, joined(Some(source), None))), one(second, apart))
        }
        (first, second) => {
            let ((file, source), (other_file, other)) = (first.unzip(), second.unzip());
            (file.or(other_file).map(|file| (file, joined(source, other))), None)
        }
    };
    let (base_color, opacity) =
        pair("map_kd", "map_d", |color, opacity| Recipe::BaseColor { color, opacity }, Recipe::Opacity);
    let (finish, gloss) = pair(
        "map_pm",
        "map_pr",
        |metallic, roughness| Recipe::MetallicRoughness { metallic, roughness },
        Recipe::Gloss,
    );
    let wanted = [
        (Map::BaseColor, base_color),
        (Map::Opacity, opacity),
        (Map::MetallicRoughness, finish),
        (Map::Gloss, gloss),
        (Map::Normal, ["norm", "map_bump", "bump"].into_iter().find_map(|keyword| one(keyword, Recipe::Bump))),
        (Map::Emissive, color("map_ke")),
        (Map::SpecularColor, color("map_ks")),
    ];
    let request = |(map, wanted): (Map, Option<_>)| {
        wanted.map(|(file, recipe)| Request { map, file, recipe: recipes.add(recipe) })
    };
    Ok(wanted.into_iter().filter_map(request).collect())
}

fn factors(name: &str, definition: &Definition, default_color: Vec3) -> Material {
    let value = |keyword: &str| definition.values.get(keyword).copied();
    let color = |keyword| value(keyword).map(|color| color.clamp(Vec3::ZERO, Vec3::ONE));
    let fraction = |keyword| color(keyword).map(|channels| channels.x);

    // Exporters write black beside a texture, which is no colour to fall back on if the texture is missing.
    let diffuse = color("kd").filter(|color| *color != Vec3::ZERO || !definition.maps.contains_key("map_kd"));
    // `Tr 1` would be invisible. Those who write it mean opaque.
    let alpha = fraction("d").or(fraction("tr").filter(|&clear| clear < 1.0).map(|clear| 1.0 - clear)).unwrap_or(1.0);
    // A Blinn-Phong lobe is as wide as a microfacet one whose roughness to the fourth power is 2 / (exponent + 2).
    let phong_roughness = value("ns").map(|exponent| (2.0 / (exponent.x.max(0.0) + 2.0)).powf(0.25));
    // Exporters write 0.5 for an ordinary dielectric.
    let highlight = color("ks").map_or(Vec3::ONE, |color| color * 2.0);
    let strength = highlight.max_element();
    Material {
        name: if name.is_empty() { "default" } else { name }.into(),
        base_color: diffuse.unwrap_or(default_color).extend(alpha),
        metallic: fraction("pm").unwrap_or(0.0),
        roughness: fraction("pr").or(phong_roughness).unwrap_or(NEUTRAL_ROUGHNESS),
        emissive: value("ke").unwrap_or_default().clamp(Vec3::ZERO, Vec3::splat(LARGEST_FACTOR)),
        alpha_mode: if alpha < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
        // OBJ has no notion of a back face, and its files are often wound both ways.
        double_sided: true,
        // `Ni 1` is written as a default, and would take every reflection away.
        ior: value("ni").map(|ior| ior.x).filter(|&ior| ior > 1.0).map_or(1.5, |ior| ior.min(10.0)),
        specular: strength.min(1.0),
        specular_color: if strength > 0.0 { highlight / strength } else { Vec3::ONE },
        clearcoat: fraction("pc").unwrap_or(0.0),
        clearcoat_roughness: fraction("pcr").unwrap_or(0.0),
        sheen_color: color("ps").unwrap_or_default(),
        sheen_roughness: 0.5,
        ..Material::default()
    }
}

/// A texture takes the place of its factor, as in the programs that write these files.
fn attach(material: &mut Material, request: &Request, recipe: &Recipe, made: &Made) {
    let &MapFile { placement: Placement { offset, scale, clamp }, bump_multiplier, .. } = request.file;
    if material.alpha_mode == AlphaMode::Opaque {
        material.alpha_mode = made.alpha_mode;
    }
    match (request.map, recipe) {
        (_, Recipe::BaseColor { color: Some(_), .. }) => material.base_color = Vec3::ONE.extend(material.base_color.w),
        (Map::Gloss, _) => material.roughness = 1.0,
        (_, Recipe::MetallicRoughness { metallic, roughness }) => {
            material.metallic = if metallic.is_some() { 1.0 } else { material.metallic };
            material.roughness = if roughness.is_some() { 1.0 } else { material.roughness };
        }
        (Map::Normal, _) => material.normal_scale = bump_multiplier,
        (Map::Emissive, _) if material.emissive == Vec3::ZERO => material.emissive = Vec3::ONE,
        (Map::SpecularColor, _) => (material.specular, material.specular_color) = (1.0, Vec3::ONE),
        _ => {}
    }
    // The options act on OBJ's coordinates, whose V runs the other way.
    let uv_transform = Affine2::from_scale_angle_translation(scale, 0.0, Vec2::new(offset.x, 1.0 - scale.y - offset.y));
    let mut texture = Texture { uv_transform, ..Texture::new(made.image.clone()) };
    if clamp {
        texture.sampling.wrap = [Wrap::Clamp; 2];
    }
    material.maps[request.map as usize] = Some(texture);
}
