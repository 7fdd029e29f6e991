//! Lights and lenses.

use glam::Vec3;

/// A punctual light that shines along its -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub kind: LightKind,
    /// Linear colour times intensity: lux for a directional light, otherwise candela.
    pub intensity: Vec3,
    /// In metres, above 0. `None` has no limit.
    pub range: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    Directional,
    Point,
    /// Half-angles in radians.
    Spot {
        inner: f32,
        outer: f32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// The vertical field of view is in radians, between 0 and π. `near` is above 0 and `far` is beyond it.
    Perspective { fov: f32, near: f32, far: Option<f32> },
    /// `half_height` is above 0 and `far` is beyond `near`.
    Orthographic { half_height: f32, near: f32, far: f32 },
}
