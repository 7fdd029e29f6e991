//! Keyframe animation, as glTF defines it.

#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    /// The time of the last key, in seconds.
    pub duration: f32,
    pub channels: Vec<Channel>,
}

impl Clip {
    pub fn new(name: String, channels: Vec<Channel>) -> Self {
        let duration = channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max);
        Self { name, duration, channels }
    }
}

#[derive(Clone, Debug)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Seconds: at least one, never decreasing.
    pub times: Vec<f32>,
    /// For each key, one value of 3 floats, 4 for a rotation (x, y, z, w), or as many as the node has morph weights.
    /// A cubic key holds three such values: in-tangent, value, out-tangent.
    pub values: Vec<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    MorphWeights,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    Linear,
    CubicSpline,
}
