//! What the GPU needs to know of a material: its row of the table, its features, and the pass that shades it.

use std::sync::Arc;

use glam::{Mat2, Vec2, Vec3};

use super::key::Phase;
use super::rows::flags;
use super::samplers::sampling_flags;
use crate::asset::style::{HeightMapping, MAX_SOLID_COLORS, Reflectance, Solid};
use crate::asset::{AlphaMode, Map, Material, Texture};
use crate::render::shaders::material_glsl::{
    self, ANISOTROPY, BLENDED, CATCHER, CLEARCOAT, CUT_OUT, DISPERSION, DITHERED, DOUBLE_SIDED, FILM, FROSTED, GLASS,
    HORIZONS, IRIDESCENCE, OPAQUE_ALPHA, OPAQUE_PART, OWN_SPECULAR, PACKED_OCCLUSION, PARALLAX, PHONG, RELIEF, SHEEN,
    SOLID, THICK, TRANSLUCENT, TRANSMISSION, TRIPLANAR, UNLIT,
};
use crate::render::shaders::{MaterialMap, MaterialParameters, MaterialRow, SolidFactors};
use crate::settings::{EnvironmentSource, HeightMode, MOST_USER_NUMBERS, Settings, Transparency};

/// The features that move UVs or follow them over a height map. A light sees none of them.
pub const HEIGHT_FEATURES: u32 = PARALLAX | RELIEF | HORIZONS;

/// Under the studio's lights, it is as bright as that panorama's floor.
const NEUTRAL_GROUND: f32 = 0.55;

const _: () = assert!(MAX_SOLID_COLORS == material_glsl::MAX_SOLID_COLORS as usize);

/// The settings that change materials.
#[derive(Clone, Copy, PartialEq)]
pub struct Overrides {
    height_mode: HeightMode,
    height_shadows: bool,
    shader: u32,
    transparency: Transparency,
    has_matte: bool,
    is_studio: bool,
    /// No row holds them, but all that was worked out from a material with a snippet depends on them.
    user_values: [f32; MOST_USER_NUMBERS],
}

impl Overrides {
    pub fn of(settings: &Settings, user_values: [f32; MOST_USER_NUMBERS]) -> Self {
        let &Settings { height_mode, height_shadows, shader, transparency, .. } = settings;
        let (has_matte, is_studio) = (settings.has_matte(), settings.environment == EnvironmentSource::Studio);
        Self { height_mode, height_shadows, shader, transparency, has_matte, is_studio, user_values }
    }

    pub fn may_change(material: &Material) -> bool {
        material.is_styled() || phase(material).is_transparent()
    }

    /// The one snippet that is in use, or none.
    pub fn chosen<T>(self, snippets: &[T]) -> &[T] {
        snippets.get(self.shader as usize % snippets.len().max(1)).map_or(&[], std::slice::from_ref)
    }
}

macro_rules! parameters_of {
    ($($(#[doc = $help:literal])* $name:ident: $type:ident $rest:tt)*) => {
        #[allow(clippy::needless_update)]
        fn parameters(material: &Material) -> MaterialParameters {
            MaterialParameters { $($name: material.$name,)* ..Default::default() }
        }
    };
}
material_parameters!(parameters_of);

/// Without the numbers of its images and its snippet.
pub fn row(material: &Material, overrides: Overrides) -> MaterialRow {
    let (style, features) = (&material.style, features(material, overrides));
    let mut row = MaterialRow {
        parameters: parameters(material),
        clearcoat_turn: clearcoat_turn(material).to_cols_array().into(),
        absorption: material
            .attenuation_color
            .map(|kept| -kept.max(1e-6).ln() / material.attenuation_distance.max(1e-9)),
        alpha_cutoff: if let AlphaMode::Mask(cutoff) = material.alpha_mode { cutoff } else { 0.0 },
        height_depth: style.height.map_or(0.0, |height| height.depth),
        solid_kind: style.solid.as_ref().map_or(0, |solid| solid.kind as u32),
        present_maps: flags((0..).zip(&material.maps).map(|(map, texture)| (1 << map, texture.is_some()))),
        features,
        features_without_uvs: features & !HEIGHT_FEATURES | flags([(TRIPLANAR, style.height.is_some())]),
        solid: style.solid.as_ref().map(solid_factors).unwrap_or_default(),
        maps: material.maps.each_ref().map(|texture| texture.as_ref().map(map).unwrap_or_default()),
        ..MaterialRow::default()
    };
    if material.unlit {
        row.parameters.emissive = Vec3::ZERO;
    }
    // Sand would tint a product from below.
    if style.is_ground && (overrides.has_matte || overrides.is_studio) {
        row.parameters.base_color = Vec3::splat(NEUTRAL_GROUND).extend(1.0);
    }
    match style.reflectance {
        Reflectance::Microfacet => {}
        Reflectance::Phong(phong) => {
            (row.shininess, row.parameters.specular_color) = (phong.shininess.0, phong.specular.0.min(Vec3::ONE))
        }
        Reflectance::Glass(glass) => row.rainbow = glass.rainbow.0,
        Reflectance::Film(film) => row.film_thickness = Vec2::new(film.thickness.0.0, film.thickness.1.0),
    }
    row
}

/// `lib/gbuffer.glsl` stores twice its root.
const BRIGHTEST_STORED_F0: f32 = 0.25;

fn has_own_specular(material: &Material) -> bool {
    let plain = Material::default();
    (material.ior, material.specular, material.specular_color) != (plain.ior, plain.specular, plain.specular_color)
        || [Map::Specular, Map::SpecularColor].iter().any(|&map| material.maps[map as usize].is_some())
}

/// Whether one number says how it reflects, and the G-buffer has room for that. Blender's materials are mostly so.
fn fits_specular(material: &Material) -> bool {
    let (plain, color) = (Material::default(), material.specular_color);
    let f0 = ((material.ior - 1.0) / (material.ior + 1.0)).powi(2) * color;
    let is_scaled = material.specular == 0.0 || (material.ior, color) == (plain.ior, plain.specular_color);
    let has_own_f0 = material.specular == 1.0 && f0.min_element() == f0.max_element() && f0.x <= BRIGHTEST_STORED_F0;
    let has_room =
        [Map::Occlusion, Map::Specular, Map::SpecularColor].iter().all(|&it| material.maps[it as usize].is_none());
    (is_scaled || has_own_f0) && has_room && material.metallic == 0.0 && material.style.snippets.surface.is_empty()
}

pub fn phase(material: &Material) -> Phase {
    let has_own_specular = has_own_specular(material) && !fits_specular(material);
    let (reflectance, has_horizons) = (material.style.reflectance, material.style.height.is_some_and(|it| it.shadows));
    match material {
        _ if matches!(reflectance, Reflectance::Film(_)) => Phase::Blended,
        Material { alpha_mode: AlphaMode::Blend, .. } => Phase::Blended,
        Material { unlit: true, .. } => Phase::Deferred,
        _ if material.transmission > 0.0 || matches!(reflectance, Reflectance::Glass(_)) => Phase::Transmissive,
        _ if material.clearcoat > 0.0 || material.sheen_color != Vec3::ZERO || has_own_specular => Phase::Layered,
        _ if material.anisotropy + material.iridescence + material.diffuse_transmission > 0.0 => Phase::Layered,
        _ if has_horizons || reflectance != Reflectance::Microfacet => Phase::Layered,
        _ => Phase::Deferred,
    }
}

fn features(material: &Material, overrides: Overrides) -> u32 {
    let style = &material.style;
    let mapping = style.height.map(|height| match overrides.height_mode {
        HeightMode::Auto => height.mapping,
        HeightMode::Flat => HeightMapping::Flat,
        HeightMode::Parallax => HeightMapping::Parallax,
        HeightMode::Relief => HeightMapping::Relief,
    });
    let discards = style.snippets.surface.iter().any(|snippet| snippet.discards);
    let (is_exact, has_snippet) = (overrides.transparency == Transparency::Exact, !style.snippets.surface.is_empty());
    let transmits = material.transmission > 0.0 && !material.unlit;
    let is_clear = transmits || matches!(style.reflectance, Reflectance::Glass(_) | Reflectance::Film(_));
    let may_cover = material.base_color.w >= OPAQUE_ALPHA || has_snippet;
    flags([
        (OPAQUE_PART, is_exact && material.alpha_mode == AlphaMode::Blend && may_cover && !is_clear),
        (THICK, is_exact && transmits && material.thickness > 0.0),
        (FROSTED, is_exact && transmits && (material.roughness > 0.0 || has_snippet)),
        (CUT_OUT, matches!(material.alpha_mode, AlphaMode::Mask(_)) || discards),
        (DITHERED, material.alpha_mode == AlphaMode::Dither),
        (UNLIT, material.unlit),
        (PACKED_OCCLUSION, occlusion_is_packed(material)),
        (CLEARCOAT, material.clearcoat > 0.0),
        (SHEEN, material.sheen_color != Vec3::ZERO),
        (TRANSMISSION, transmits),
        (DISPERSION, transmits && material.thickness > 0.0 && material.dispersion > 0.0),
        (ANISOTROPY, material.anisotropy > 0.0),
        (IRIDESCENCE, material.iridescence > 0.0),
        (TRANSLUCENT, material.diffuse_transmission > 0.0),
        (CATCHER, style.is_ground && overrides.has_matte),
        (OWN_SPECULAR, has_own_specular(material) && phase(material) == Phase::Deferred),
        (PHONG, matches!(style.reflectance, Reflectance::Phong(_))),
        (GLASS, matches!(style.reflectance, Reflectance::Glass(_))),
        (FILM, matches!(style.reflectance, Reflectance::Film(_))),
        (PARALLAX, mapping == Some(HeightMapping::Parallax)),
        (RELIEF, mapping == Some(HeightMapping::Relief)),
        (HORIZONS, overrides.height_shadows && style.height.is_some_and(|height| height.shadows)),
        (TRIPLANAR, style.triplanar),
        (SOLID, style.solid.is_some()),
        (BLENDED, material.alpha_mode == AlphaMode::Blend),
        (DOUBLE_SIDED, material.double_sided),
    ])
}

/// Whether one read of the metallic-roughness map gives occlusion too.
fn occlusion_is_packed(material: &Material) -> bool {
    let lookup = |map: Map| {
        let texture = material.maps[map as usize].as_ref()?;
        Some((Arc::as_ptr(&texture.image), texture.sampling, texture.uv_set, texture.uv_transform))
    };
    lookup(Map::Occlusion).is_some() && lookup(Map::Occlusion) == lookup(Map::MetallicRoughness)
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

fn map(texture: &Texture) -> MaterialMap {
    MaterialMap {
        turn: texture.uv_transform.matrix2.to_cols_array().into(),
        offset: texture.uv_transform.translation,
        image: 0,
        flags: texture.uv_set as u32 | sampling_flags(&texture.sampling),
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
