//! Materials, in glTF's terms and units. Colours are linear.

use std::ops::RangeInclusive;
use std::slice;
use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4};

use super::ImageData;
use super::style::Style;

/// Radiance and other factors without a natural bound are clamped to this, so that their products stay finite.
pub const LARGEST_FACTOR: f32 = 1e9;
pub const LARGEST_IOR: f32 = 1000.0;
/// Red light then has the index of air.
const LARGEST_DISPERSION: f32 = 40.0;

pub const FRACTION: RangeInclusive<f32> = 0.0..=1.0;
pub const AMOUNT: RangeInclusive<f32> = 0.0..=LARGEST_FACTOR;
const SIGNED: RangeInclusive<f32> = -LARGEST_FACTOR..=LARGEST_FACTOR;

/// One of those in `parameters.rs`, for code that treats them all alike.
pub struct Parameter {
    pub name: &'static str,
    pub help: &'static str,
    /// Of each channel.
    pub range: RangeInclusive<f32>,
    pub channels: fn(&Material) -> &[f32],
    pub channels_mut: fn(&mut Material) -> &mut [f32],
}

macro_rules! material {
    ($(#[doc = $help:literal] $name:ident: $type:ident { $default:expr, $range:expr })*) => {
        #[derive(Clone, Debug)]
        pub struct Material {
            pub name: String,
            /// Its index in its file, by which clips name it.
            pub number: Option<usize>,
            $(#[doc = $help] pub $name: $type,)*
            pub alpha_mode: AlphaMode,
            pub double_sided: bool,
            pub unlit: bool,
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
                    number: None,
                    $($name: $default,)*
                    alpha_mode: AlphaMode::Opaque,
                    double_sided: false,
                    unlit: false,
                    attenuation_distance: f32::INFINITY,
                    style: Style::default(),
                    maps: Default::default(),
                }
            }
        }

        pub static PARAMETERS: &[Parameter] = &[$(Parameter {
            name: stringify!($name),
            help: $help.trim_ascii(),
            range: $range,
            channels: |material| bytemuck::cast_slice(slice::from_ref(&material.$name)),
            channels_mut: |material| bytemuck::cast_slice_mut(slice::from_mut(&mut material.$name)),
        },)*];
    };
}
material_parameters!(material);

impl Material {
    /// With each parameter brought into its range.
    pub fn clamped(mut self) -> Self {
        for Parameter { range, channels_mut, .. } in PARAMETERS {
            channels_mut(&mut self).iter_mut().for_each(|value| *value = value.clamp(*range.start(), *range.end()));
        }
        self
    }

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    Anisotropy,
    Iridescence,
    IridescenceThickness,
    DiffuseTransmission,
    DiffuseTransmissionColor,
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
        Self::Anisotropy,
        Self::Iridescence,
        Self::IridescenceThickness,
        Self::DiffuseTransmission,
        Self::DiffuseTransmissionColor,
        Self::Gloss,
        Self::Opacity,
        Self::Height,
    ];
    /// The maps whose RGB is stored as sRGB.
    pub const COLORS: [Self; 5] =
        [Self::BaseColor, Self::Emissive, Self::SpecularColor, Self::SheenColor, Self::DiffuseTransmissionColor];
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
