//! A material in a scene file. What is left out has the value that glTF gives it, but it is no metal and half rough.

use serde::Deserialize;

use super::Name;
use crate::asset::checked::{Color, Fraction, NotNegative, Positive, Radiance, Within};
use crate::asset::generate::Pattern;
use crate::asset::style::{Film, Glass, HeightMapping, Phong, Solid};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Material {
    pub color: Option<Color>,
    pub metallic: Fraction,
    pub roughness: Option<Fraction>,
    pub emissive: Option<Radiance>,
    pub emissive_strength: Option<NotNegative>,
    /// Blends, unless there is a `cutoff` or `dither`.
    pub alpha: Option<Fraction>,
    pub cutoff: Option<Fraction>,
    pub dither: bool,
    pub double_sided: bool,
    pub unlit: bool,
    pub pattern: Option<Pattern>,
    pub color_map: Option<Name>,
    pub normal_map: Option<Name>,
    pub gloss_map: Option<Name>,
    pub opacity_map: Option<Name>,
    pub triplanar: bool,
    /// The UV distance, which on shapes is metres, after which the maps repeat.
    pub repeat: Option<Positive>,
    pub normal_strength: Option<NotNegative>,
    pub ior: Option<Within<1, 10>>,
    pub specular: Option<Fraction>,
    pub clearcoat: Fraction,
    pub clearcoat_roughness: Fraction,
    pub sheen: Option<Color>,
    pub sheen_roughness: Option<Fraction>,
    pub transmission: Fraction,
    pub thickness: NotNegative,
    /// White light turns this colour over this distance inside.
    pub attenuation: Option<(Color, Positive)>,
    pub dispersion: Within<0, 40>,
    pub anisotropy: Fraction,
    /// In degrees.
    pub anisotropy_rotation: Within<{ -360 }, 360>,
    pub iridescence: Fraction,
    pub iridescence_ior: Option<Within<1, 10>>,
    /// In nanometres.
    pub iridescence_thickness: Option<NotNegative>,
    pub diffuse_transmission: Fraction,
    pub diffuse_transmission_color: Option<Color>,
    pub height: Option<Height>,
    pub solid: Option<Solid>,
    pub phong: Option<Phong>,
    pub glass: Option<Glass>,
    pub film: Option<Film>,
    /// Files of GLSL.
    pub surface: Vec<Name>,
    pub deform: Vec<Name>,
    pub reach: Option<Positive>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Height {
    pub depth: Positive,
    #[serde(default)]
    pub mode: HeightMapping,
    #[serde(default)]
    pub shadows: bool,
    /// Otherwise the height is the normal map's alpha.
    pub map: Option<Name>,
}
