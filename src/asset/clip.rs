//! Keyframe animation, as glTF defines it.

use super::curve::Curve;
use super::pointer::Pointer;

#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    /// The time of the last key, in seconds.
    pub duration: f32,
    pub channels: Vec<Channel>,
    pub pointers: Vec<Pointer>,
}

impl Clip {
    pub fn new(name: String, channels: Vec<Channel>, pointers: Vec<Pointer>) -> Self {
        let curves = channels.iter().map(|it| &it.curve).chain(pointers.iter().map(|it| &it.curve));
        let duration = curves.filter_map(|curve| curve.times.last().copied()).fold(0.0, f32::max);
        Self { name, duration, channels, pointers }
    }
}

#[derive(Clone, Debug)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    /// A value has 3 floats, 4 for a rotation (x, y, z, w), or as many as the node has morph weights.
    pub curve: Curve,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    MorphWeights,
}
