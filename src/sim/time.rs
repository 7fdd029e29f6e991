//! The fixed step.

use glam::Affine3A;

pub const STEPS_PER_SECOND: f64 = 60.0;

pub const STEP: f32 = (1.0 / STEPS_PER_SECOND) as f32;

/// Where something is at any time.
pub type Path = Box<dyn Fn(f64) -> Affine3A + Send + Sync>;

/// The first state that is not before `time`. Rounding in a sum of frame times does not cost a step.
pub fn step_after(time: f64) -> u64 {
    (time * STEPS_PER_SECOND - 1e-6).ceil() as u64
}

pub fn time_of(step: u64) -> f64 {
    step as f64 / STEPS_PER_SECOND
}
