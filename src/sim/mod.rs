//! What moves in fixed steps: rigid bodies, cloth and the walker. Nothing here knows Vulkan or scene files.
//!
//! The simulation runs up to one step ahead of the time that is shown, which lies between its last two states. So what
//! it does depends on how many steps it has taken, and never on when frames were drawn.

mod bodies;
mod cloth;
mod form;
mod obstacle;
mod rigid;
mod time;
mod track;
mod walker;

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use bodies::Bodies;
pub use cloth::{Cloth, Weave};
pub use form::{Form, Geometry, Solid};
pub use rigid::{BodyKind, Rigid};
pub use time::Path;
use time::{STEPS_PER_SECOND, step_after, time_of};
pub use track::Track;
pub use walker::{Gait, Stride, Touch, Walker};

pub struct Simulation {
    pub cloths: Vec<Cloth>,
    pub walker: Option<Walker>,
    bodies: Bodies,
    gravity: f32,
    step: u64,
}

/// What happened in one step.
pub struct Events {
    /// When the step began.
    pub time: f64,
    pub touches: Vec<Touch>,
    pub lost_a_body: bool,
}

impl Simulation {
    /// Empty, at `time`. Gravity pulls along -Y.
    pub fn new(gravity: f32, time: f64) -> Self {
        Self { cloths: Vec::new(), walker: None, bodies: Bodies::new(gravity), gravity, step: step_after(time) }
    }

    /// A dynamic body starts where `path` is now. It comes back with its track, and the scale that that leaves out.
    pub fn add_body(&mut self, rigid: &Rigid, path: Path) -> Result<Option<(Arc<Track>, Affine3A)>, String> {
        self.bodies.add(rigid, path, self.step)
    }

    /// Puts the body that was added with that index somewhere else at once. Unless it is dynamic it follows `path` now.
    pub fn shift_body(&mut self, index: usize, step: Vec3, path: Path) {
        self.bodies.shift(index, step, path);
    }

    /// Returns its index.
    pub fn add_cloth(&mut self, weave: &Arc<Weave>, path: Path) -> Result<usize, String> {
        self.cloths.push(Cloth::new(weave.clone(), path, time_of(self.step), self.gravity)?);
        Ok(self.cloths.len() - 1)
    }

    /// Takes one step, unless `time` can be shown already.
    pub fn step_towards(&mut self, time: f64) -> Option<Events> {
        let goal = step_after(time);
        if !self.bodies.has_dynamic() && self.cloths.is_empty() && self.walker.is_none() {
            self.step = self.step.max(goal);
        }
        if self.step >= goal {
            return None;
        }
        self.step += 1;
        let lost_a_body = self.bodies.step(self.step);
        self.cloths.iter_mut().for_each(|cloth| cloth.step(time_of(self.step), &self.bodies, self.gravity));
        let touches =
            self.walker.as_mut().map(|walker| walker.step(time_of(self.step), &mut self.bodies, self.gravity));
        Some(Events { time: time_of(self.step - 1), touches: touches.unwrap_or_default(), lost_a_body })
    }

    /// Where `time` lies between the last two states, from 0 to 1.
    pub fn blend(&self, time: f64) -> f32 {
        (1.0 - (self.step as f64 - time * STEPS_PER_SECOND)).clamp(0.0, 1.0) as f32
    }
}
