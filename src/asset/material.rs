//! Materials, in glTF's terms and units. Colours are linear.

use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4};

use super::ImageData;
use super::style::Style;

#[derive(Clone, Debug)]
pub struct Material {
    pub name: String,
    pub base_color: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    /// Radiance, with any emissive strength multiplied in.
    pub emissive: Vec3,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub alpha_mode: AlphaMode,
    pub double_sided: bool,
    pub unlit: bool,
    pub ior: f32,
    pub specular: f32,
    pub specular_color: Vec3,
    pub clearcoat: f32,
    pub clearcoat_roughness: f32,
    pub clearcoat_normal_scale: f32,
    pub sheen_color: Vec3,
    pub sheen_roughness: f32,
    pub transmission: f32,
    /// In the mesh's own units. 0 is a thin wall.
    pub thickness: f32,
    pub attenuation_color: Vec3,
    /// In metres; infinite in a clear medium.
    pub attenuation_distance: f32,
    pub style: Style,
    /// Indexed by [`Map`].
    pub maps: [Option<Texture>; Map::COUNT],
}

/// glTF's default material.
impl Default for Material {
    fn default() -> Self {
        Self {
            name: "default".into(),
            base_color: Vec4::ONE,
            metallic: 1.0,
            roughness: 1.0,
            emissive: Vec3::ZERO,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            ior: 1.5,
            specular: 1.0,
            specular_color: Vec3::ONE,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            clearcoat_normal_scale: 1.0,
            sheen_color: Vec3::ZERO,
            sheen_roughness: 0.0,
            transmission: 0.0,
            thickness: 0.0,
            attenuation_color: Vec3::ONE,
            attenuation_distance: f32::INFINITY,
            style: Style::default(),
            maps: Default::default(),
        }
    }
}

impl Material {
    /// Whether it shows a technique that no model file can ask for.
    pub fn is_styled(&self) -> bool {
        self.style != Style::default() || self.alpha_mode == AlphaMode::Dither
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    Opaque,
    /// Drawn where alpha is at least this.
    Mask(f32),
    Blend,
    /// Opaque, on a share of the pixels that equals alpha.
    Dither,
}

/// What a texture feeds. Each reads the channels that glTF gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Map {
    BaseColor,
    MetallicRoughness,
    Normal,
    Occlusion,
    Emissive,
    Specular,
    SpecularColor,
    Clearcoat,
    ClearcoatRoughness,
    ClearcoatNormal,
    SheenColor,
    SheenRoughness,
    Transmission,
    Thickness,
    /// In red, like `Opacity`. These three are not glTF's.
    Gloss,
    Opacity,
    /// In alpha.
    Height,
}

impl Map {
    pub const COUNT: usize = Self::Height as usize + 1;
    pub const ALL: [Self; Self::COUNT] = [
        Self::BaseColor,
        Self::MetallicRoughness,
        Self::Normal,
        Self::Occlusion,
        Self::Emissive,
        Self::Specular,
        Self::SpecularColor,
        Self::Clearcoat,
        Self::ClearcoatRoughness,
        Self::ClearcoatNormal,
        Self::SheenColor,
        Self::SheenRoughness,
        Self::Transmission,
        Self::Thickness,
        Self::Gloss,
        Self::Opacity,
        Self::Height,
    ];
    /// The maps whose RGB is stored as sRGB.
    pub const COLORS: [Self; 4] = [Self::BaseColor, Self::Emissive, Self::SpecularColor, Self::SheenColor];
}

#[derive(Clone, Debug)]
pub struct Texture {
    pub image: Arc<ImageData>,
    pub sampling: Sampling,
    /// 0 or 1: which of the mesh's `uvs`.
    pub uv_set: usize,
    pub uv_transform: Affine2,
}

impl Texture {
    /// Repeating and trilinear, on the first UV set.
    pub fn new(image: Arc<ImageData>) -> Self {
        Self { image, sampling: Sampling::default(), uv_set: 0, uv_transform: Affine2::IDENTITY }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampling {
    pub wrap: [Wrap; 2],
    pub magnify: Filter,
    pub minify: Filter,
    /// `None` reads the largest level only.
    pub mipmap: Option<Filter>,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { wrap: [Wrap::Repeat; 2], magnify: Filter::Linear, minify: Filter::Linear, mipmap: Some(Filter::Linear) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Nearest,
    Linear,
}
