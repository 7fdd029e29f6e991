//! Animation of what is no transform, as KHR_animation_pointer has it: materials, lights, lenses and visibility.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine2, Vec2, Vec3};

use super::curve::Curve;
use super::material::{AlphaMode, LARGEST_FACTOR, Map, Material, PARAMETERS};
use super::optics::{Lens, Light, LightKind};

/// In radians. It keeps the inner cone inside the outer one, whose difference a shader divides by.
const NARROWEST_EDGE: f32 = 0.001;

/// A curve that moves some of a target's numbers.
#[derive(Clone, Debug)]
pub struct Pointer {
    pub target: Target,
    /// All of them, while nothing moves them.
    pub rest: Vec<f32>,
    /// Of those that the curve has.
    pub first: usize,
    pub curve: Curve,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// The material with this `number`.
    Material(usize, MaterialPart),
    /// Of a node: red, green, blue, intensity, range or 0, and the inner and outer cone.
    Light(usize),
    /// Of a node: the field of view or half the height, near, far or 0, and the aspect or half the width.
    Lens(usize),
    /// Of a node: 0 hides it.
    Visibility(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MaterialPart {
    /// Among `PARAMETERS`.
    Parameter(usize),
    /// Red, green, blue and strength.
    Emission,
    AlphaCutoff,
    AttenuationDistance,
    /// The offset, the rotation and the scale.
    UvTransform(Map),
}

impl Target {
    /// How many numbers it has.
    pub fn width(self) -> usize {
        match self {
            Self::Material(_, MaterialPart::Parameter(index)) => {
                (PARAMETERS[index].channels)(&Material::default()).len()
            }
            Self::Material(_, MaterialPart::Emission) | Self::Lens(_) => 4,
            Self::Material(_, MaterialPart::UvTransform(_)) => 5,
            Self::Light(_) => 7,
            Self::Material(..) | Self::Visibility(_) => 1,
        }
    }

    pub fn node(self) -> Option<usize> {
        match self {
            Self::Material(..) => None,
            Self::Light(node) | Self::Lens(node) | Self::Visibility(node) => Some(node),
        }
    }
}

impl MaterialPart {
    /// Brings the numbers into range, and returns whether the material has changed.
    pub fn set(self, material: &mut Material, numbers: &[f32]) -> bool {
        fn put<T: PartialEq + Copy>(place: &mut T, value: T) -> bool {
            std::mem::replace(place, value) != value
        }
        match self {
            Self::Parameter(index) => {
                let (channels, range) = ((PARAMETERS[index].channels_mut)(material), &PARAMETERS[index].range);
                let set = |(place, value): (_, &f32)| put(place, value.clamp(*range.start(), *range.end()));
                channels.iter_mut().zip(numbers).map(set).fold(false, |any, changed| any | changed)
            }
            Self::Emission => put(&mut material.emissive, scaled_color(numbers)),
            Self::AlphaCutoff => match &mut material.alpha_mode {
                AlphaMode::Mask(cutoff) => put(cutoff, amount(numbers[0])),
                _ => false,
            },
            Self::AttenuationDistance => {
                put(&mut material.attenuation_distance, if numbers[0] > 0.0 { numbers[0] } else { f32::INFINITY })
            }
            Self::UvTransform(map) => {
                let texture = material.maps[map as usize].as_mut();
                texture.is_some_and(|it| put(&mut it.uv_transform, uv_transform(numbers)))
            }
        }
    }
}

/// From the numbers of `MaterialPart::UvTransform`. The angle is counter-clockwise in an image, where V points down.
pub fn uv_transform(numbers: &[f32]) -> Affine2 {
    Affine2::from_scale_angle_translation(Vec2::from_slice(&numbers[3..]), -numbers[2], Vec2::from_slice(numbers))
}

impl Light {
    /// From the numbers of `Target::Light`, which are brought into range. A spot's own cones do not count.
    pub fn from_numbers(kind: LightKind, numbers: &[f32]) -> Self {
        let outer = numbers[6].clamp(NARROWEST_EDGE, FRAC_PI_2);
        let kind = match kind {
            LightKind::Spot { .. } => LightKind::Spot { inner: numbers[5].clamp(0.0, outer - NARROWEST_EDGE), outer },
            other => other,
        };
        Self {
            kind,
            intensity: scaled_color(numbers),
            range: Some(numbers[4]).filter(|it| *it > 0.0 && it.is_finite()),
        }
    }
}

impl Lens {
    /// In metres, for a perspective camera whose near plane is at 0.
    const DEFAULT_NEAR: f32 = 0.01;

    /// From the numbers of `Target::Lens`, with the aspect that they ask for. `None` if they make no projection.
    pub fn from_numbers(is_perspective: bool, numbers: &[f32]) -> Option<(Self, Option<f32>)> {
        let &[size, near, far, width] = numbers else { return None };
        let (lens, aspect, is_valid) = if is_perspective {
            let near = if near > 0.0 { near } else { Self::DEFAULT_NEAR };
            let far = Some(far).filter(|far| *far > near && far.is_finite());
            (Self::Perspective { fov: size, near, far }, width, size > 0.0 && size < PI && near.is_finite())
        } else {
            let is_valid = size.is_normal() && far > near && (far - near).is_finite();
            (Self::Orthographic { half_height: size.abs(), near, far }, (width / size).abs(), is_valid)
        };
        is_valid.then_some((lens, Some(aspect).filter(|it| it.is_normal() && *it > 0.0)))
    }
}

fn amount(factor: f32) -> f32 {
    factor.clamp(0.0, LARGEST_FACTOR)
}

fn scaled_color(numbers: &[f32]) -> Vec3 {
    Vec3::from_slice(numbers).map(|channel| amount(amount(channel) * amount(numbers[3])))
}
