//! Where an entity is, as a function of time. That is pure, unless a dynamic body carries the entity.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Affine3A, FloatExt, Quat, Vec3};

use super::cover::Ground;
use crate::asset::checked::Positive;
use crate::scene::file::{Copies, Motion};
use crate::sim::{Path, Track};

/// A chain of transforms from the world inwards.
#[derive(Clone, Default)]
pub struct Placement {
    /// Where the chain starts, if not in the world.
    carrier: Option<Arc<Track>>,
    /// Each motion follows a fixed transform, and has a seed; 0 starts it at the beginning of its period.
    moving: Vec<(Affine3A, Motion, u32)>,
    last: Affine3A,
}

impl Placement {
    pub fn carried_by(track: Arc<Track>) -> Self {
        Self { carrier: Some(track), ..Self::default() }
    }

    pub fn then(mut self, transform: Affine3A) -> Self {
        self.last *= transform;
        self
    }

    pub fn then_moving(mut self, motions: impl IntoIterator<Item = Motion>, seed: u32) -> Self {
        for motion in motions {
            self.moving.push((std::mem::take(&mut self.last), motion, seed));
        }
        self
    }

    /// Puts a translation where `frame`, with which this chain starts, ends. A body that has left the chain stays.
    pub fn shift(&mut self, frame: &Self, offset: Vec3) {
        if self.is_carried() == frame.is_carried() {
            let link = self.moving.get_mut(frame.moving.len()).map_or(&mut self.last, |(fixed, ..)| fixed);
            link.translation += frame.last.transform_vector3a(offset.into());
        }
    }

    pub fn into_path(self) -> Path {
        Box::new(move |time| self.at(time))
    }

    pub fn moves(&self) -> bool {
        !self.moving.is_empty() || self.is_carried()
    }

    pub fn is_carried(&self) -> bool {
        self.carrier.is_some()
    }

    /// Its carrier has fallen out of the world.
    pub fn is_lost(&self) -> bool {
        self.carrier.as_ref().is_some_and(|track| track.is_lost())
    }

    pub fn at(&self, time: f64) -> Affine3A {
        let steps = self.moving.iter().map(|(fixed, motion, seed)| *fixed * motion.at(time, *seed));
        let start = self.carrier.as_ref().map_or(Affine3A::IDENTITY, |track| track.at(time));
        steps.fold(start, |outer, step| outer * step) * self.last
    }
}

impl Motion {
    fn at(self, time: f64, seed: u32) -> Affine3A {
        let angle = |period: f32| (time / f64::from(period)).rem_euclid(1.0) as f32 * TAU;
        let phase = |stream| if seed == 0 { 0.0 } else { random(seed, stream) * TAU };
        match self {
            // Copies orbit in formation.
            Self::Orbit { period, clockwise } => {
                Affine3A::from_rotation_y(if clockwise { -1.0 } else { 1.0 } * angle(period.0))
            }
            Self::Spin { axis, period } => {
                Affine3A::from_axis_angle(axis.0.normalize_or(Vec3::Y), angle(period.0) + phase(10))
            }
            Self::Sway { offset, period } => Affine3A::from_translation(offset.0 * (angle(period.0) + phase(11)).sin()),
            Self::Wander { reach, period } => {
                let turns = Vec3::new(2.0, 5.0, 3.0) * angle(period.0) + Vec3::new(phase(12), phase(13), phase(14));
                Affine3A::from_translation(reach.0 * turns.map(f32::sin))
            }
        }
    }
}

impl Copies {
    pub fn count(&self) -> u64 {
        match *self {
            Self::Grid { count: (x, y, z), .. } => u64::from(x.0) * u64::from(y.0) * u64::from(z.0),
            Self::Ring { count, .. } | Self::Scatter { count, .. } | Self::Cover { count, .. } => count.0.into(),
        }
    }

    /// `ground` is the parent's.
    pub fn transform(&self, index: u32, ground: &Ground) -> Affine3A {
        match *self {
            Self::Grid { count: (x, y, z), step } => {
                let cell = glam::uvec3(index % x.0, index / x.0 % y.0, index / x.0 / y.0).as_vec3();
                let middle = (glam::uvec3(x.0, y.0, z.0) - 1).as_vec3() / 2.0;
                Affine3A::from_translation((cell - middle) * step.0)
            }
            Self::Ring { count, radius } => {
                let turn = Quat::from_rotation_y(TAU * index as f32 / count.0 as f32);
                Affine3A::from_rotation_translation(turn, turn * Vec3::Z * radius.0)
            }
            Self::Scatter { radius: (inner, outer), height, scale, seed, .. } => {
                let random = |stream| random(hash(seed) ^ index, stream);
                // Uniform in the square of the radius is uniform over the area.
                let distance = inner.0.powi(2).lerp(outer.0.powi(2), random(0)).sqrt();
                let (sin, cos) = (TAU * random(1)).sin_cos();
                strewn(Vec3::new(distance * cos, height.0 * random(4), distance * sin), scale, random)
            }
            Self::Cover { scale, seed, .. } => {
                let random = |stream| random(hash(seed) ^ index, stream);
                strewn(ground.point([0, 1, 4].map(random)), scale, random)
            }
        }
    }
}

fn strewn(place: Vec3, scale: Option<(Positive, Positive)>, random: impl Fn(u32) -> f32) -> Affine3A {
    let scale = scale.map_or(1.0, |(low, high)| low.0.lerp(high.0, random(2)));
    Affine3A::from_scale_rotation_translation(Vec3::splat(scale), Quat::from_rotation_y(TAU * random(3)), place)
}

/// The PCG hash (Jarzynski and Olano, 2020).
pub fn hash(value: u32) -> u32 {
    let state = value.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
    let word = ((state >> ((state >> 28) + 4)) ^ state).wrapping_mul(277_803_737);
    (word >> 22) ^ word
}

/// From 0 up to 1.
pub fn random(seed: u32, stream: u32) -> f32 {
    (hash(hash(seed).wrapping_add(stream)) >> 8) as f32 / (1 << 24) as f32
}
