//! What a rigid body is made from.

use std::sync::Arc;

use glam::Vec3;
use serde::Deserialize;

use super::Form;

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
pub enum BodyKind {
    #[default]
    Dynamic,
    Fixed,
    /// Follows its path, whatever is in the way.
    Kinematic,
    /// Follows its path and stops nothing. The walker notices it.
    Sensor,
}

#[derive(Clone)]
pub struct Rigid {
    pub name: Option<Arc<str>>,
    pub kind: BodyKind,
    pub form: Arc<Form>,
    pub mass: Option<f32>,
    pub friction: f32,
    pub restitution: f32,
    pub velocity: Vec3,
    /// In radians per second.
    pub spin: Vec3,
    /// Linear and angular, per second.
    pub damping: [f32; 2],
    /// How many seconds its track remembers.
    pub memory: f64,
}
