//! Keys, and the values between them (glTF 2.0, appendix C).

use std::ops::{Add, Mul};

use glam::{Quat, Vec4};

#[derive(Clone, Debug)]
pub struct Curve {
    pub interpolation: Interpolation,
    /// Seconds: at least one, never decreasing.
    pub times: Vec<f32>,
    /// One value for each key. A cubic key holds three: in-tangent, value, out-tangent.
    pub values: Vec<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    Linear,
    CubicSpline,
}

/// The two keys around a time; the same one twice before the first key and after the last.
pub struct Span<'a> {
    curve: &'a Curve,
    keys: [usize; 2],
    seconds: f32,
    /// From 0 at the first key to 1 at the second.
    t: f32,
}

impl Interpolation {
    pub fn values_per_key(self) -> usize {
        if self == Self::CubicSpline { 3 } else { 1 }
    }
}

impl Curve {
    /// The floats in one value.
    pub fn width(&self) -> usize {
        self.values.len() / (self.times.len() * self.interpolation.values_per_key())
    }

    /// Without a cubic key's tangents.
    pub fn values_mut<const N: usize>(&mut self) -> impl Iterator<Item = &mut [f32; N]> {
        let per_key = self.interpolation.values_per_key();
        self.values.as_chunks_mut().0.iter_mut().skip(per_key / 2).step_by(per_key)
    }

    pub fn at(&self, time: f32) -> Span<'_> {
        let next = self.times.partition_point(|&key| key <= time);
        let keys = [next.saturating_sub(1), next.min(self.times.len() - 1)];
        let seconds = self.times[keys[1]] - self.times[keys[0]];
        Span { curve: self, keys, seconds, t: if seconds > 0.0 { (time - self.times[keys[0]]) / seconds } else { 0.0 } }
    }
}

impl Span<'_> {
    /// Interpolates what `read` takes from the start of a value of `width` floats.
    pub fn mix<T: Add<Output = T> + Mul<f32, Output = T>>(&self, width: usize, read: impl Fn(&[f32]) -> T) -> T {
        let Self { keys: [a, b], seconds, t, .. } = *self;
        let value = |index: usize| read(&self.curve.values[index * width..]);
        match self.curve.interpolation {
            Interpolation::Step => value(a),
            Interpolation::Linear => value(a) * (1.0 - t) + value(b) * t,
            Interpolation::CubicSpline => {
                let eased = t * t * (3.0 - 2.0 * t);
                let (leaving, arriving) = (seconds * t * (t - 1.0) * (t - 1.0), seconds * t * t * (t - 1.0));
                value(3 * a + 1) * (1.0 - eased)
                    + value(3 * a + 2) * leaving
                    + value(3 * b + 1) * eased
                    + value(3 * b) * arriving
            }
        }
    }

    /// `numbers` is as long as a value.
    pub fn write(&self, numbers: &mut [f32]) {
        let width = numbers.len();
        numbers.iter_mut().enumerate().for_each(|(index, number)| *number = self.mix(width, |key| key[index]));
    }

    pub fn rotation(&self) -> Quat {
        let unit = |value: Vec4| Quat::from_vec4(value.normalize_or(Vec4::W));
        if self.curve.interpolation != Interpolation::Linear {
            return unit(self.mix(4, Vec4::from_slice));
        }
        let [from, to] = self.keys.map(|key| unit(Vec4::from_slice(&self.curve.values[4 * key..])));
        from.slerp(to, self.t)
    }
}
