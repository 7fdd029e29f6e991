//! What changes with time in a shader: waves, texture coordinates and vertices.

use std::f64::consts::TAU;

use glam::{Affine2, Mat2, Vec2, Vec3, vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Sine,
    Triangle,
    Square,
    Sawtooth,
    InverseSawtooth,
    Noise,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wave {
    pub form: Form,
    pub base: f32,
    pub amplitude: f32,
    /// In periods.
    pub phase: f32,
    pub frequency: f32,
}

impl Wave {
    /// How far into its period it is, from 0 to 1.
    pub fn turn(&self, time: f64) -> f64 {
        (f64::from(self.phase) + time * f64::from(self.frequency)).rem_euclid(1.0)
    }

    pub fn at(&self, time: f64) -> f32 {
        let turn = self.turn(time);
        let value = match self.form {
            Form::Sine => (TAU * turn).sin(),
            Form::Triangle => 4.0 * ((turn + 0.75).fract() - 0.5).abs() - 1.0,
            Form::Square => 1.0 - 2.0 * turn.round(),
            Form::Sawtooth => turn,
            Form::InverseSawtooth => 1.0 - turn,
            Form::Noise => noise((time + f64::from(self.phase)) * f64::from(self.frequency)),
        };
        self.base + self.amplitude * value as f32
    }

    fn reach(&self) -> f32 {
        self.base.abs() + self.amplitude.abs()
    }
}

/// From -1 to 1: straight lines between random values at the whole numbers.
fn noise(place: f64) -> f64 {
    let value = |whole: f64| 2.0 * ((whole * 12.9898).sin() * 43_758.545).rem_euclid(1.0) - 1.0;
    let (whole, part) = (place.floor(), place.rem_euclid(1.0));
    value(whole) * (1.0 - part) + value(whole + 1.0) * part
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TcMod {
    Fixed(Affine2),
    /// In repeats a second.
    Scroll(Vec2),
    /// In degrees a second.
    Rotate(f32),
    Stretch(Wave),
    Turbulence(Wave),
}

impl TcMod {
    pub fn map(&self, time: f64) -> Affine2 {
        let about_middle = |matrix: Mat2| Affine2::from_mat2_translation(matrix, 0.5 - matrix * Vec2::splat(0.5));
        match *self {
            Self::Fixed(map) => map,
            Self::Scroll(speed) => Affine2::from_translation((speed.as_dvec2() * time).fract_gl().as_vec2()),
            Self::Rotate(speed) => {
                about_middle(Mat2::from_angle(((f64::from(-speed) * time).to_radians() % TAU) as f32))
            }
            Self::Stretch(wave) => about_middle(Mat2::IDENTITY * wave.at(time).recip().clamp(-1e4, 1e4)),
            Self::Turbulence(_) => Affine2::IDENTITY,
        }
    }

    /// It adds the sine of a place's angle plus the time's: the place's own sine and cosine with these weights.
    pub fn turbulence(&self, time: f64) -> [Vec2; 4] {
        let Self::Turbulence(wave) = self else { return [Vec2::ZERO; 4] };
        let Vec2 { x: cos, y: sin } = Vec2::from_angle((TAU * wave.turn(time)) as f32) * wave.amplitude;
        [vec2(cos, 0.0), vec2(sin, 0.0), vec2(0.0, cos), vec2(0.0, sin)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deform {
    /// Along the normal. The phase grows by the position's dot product with `by_position`, and by `by_u` times U.
    Swell {
        wave: Wave,
        by_position: f32,
        by_u: f32,
    },
    Move {
        direction: Vec3,
        wave: Wave,
    },
    /// Shakes the normal, for environment maps.
    Normal(Wave),
}

impl Deform {
    pub fn reach(&self) -> f32 {
        match self {
            Self::Swell { wave, .. } => wave.reach(),
            Self::Move { direction, wave } => direction.length() * wave.reach(),
            Self::Normal(_) => 0.0,
        }
    }
}
