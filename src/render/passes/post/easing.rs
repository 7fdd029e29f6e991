//! A value on the GPU that follows its target at the same pace whatever the frame rate.

use crate::graph::{Buffer, Graph, Result};
use crate::render::context::Frame;

#[derive(Default)]
pub struct Eased {
    /// With the world and the time of its last step.
    state: Option<(Buffer, u64, f64)>,
}

impl Eased {
    /// The buffer with the value, and the share of its way that is still to go after this frame. That is 0, which
    /// settles it, unless the scene has moved on from the last frame.
    pub fn step<T>(&mut self, graph: &Graph, frame: &Frame, name: &str, seconds: f32) -> Result<(Buffer, f32)> {
        let (world, time) = (frame.scene.now.revisions.start, frame.scene.now.time);
        let (buffer, elapsed) = match self.state.take() {
            Some((buffer, then_world, then)) => (buffer, if then_world == world { time - then } else { 0.0 }),
            None => (graph.persistent_buffer::<T>(name, 1)?, 0.0),
        };
        self.state = Some((buffer.clone(), world, time));
        Ok((buffer, if elapsed > 0.0 { (-elapsed / f64::from(seconds)).exp() as f32 } else { 0.0 }))
    }

    pub fn forget(&mut self) {
        self.state = None;
    }
}
