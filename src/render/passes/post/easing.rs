//! A value on the GPU that follows its target at the same pace whatever the frame rate.

use crate::graph::{Buffer, Graph, Result};
use crate::render::context::Frame;
use crate::render::history::{Continuity, Kept};

#[derive(Default)]
pub struct Eased(Kept<Buffer>);

impl Eased {
    pub fn latest(&self) -> Option<&Buffer> {
        self.0.get()
    }

    /// The buffer with the value, and the share of its way that is still to go after this frame. That is 0, which
    /// settles it, unless the scene has moved on from the last frame. An eye goes on adapting across a cut.
    pub fn step<T>(&mut self, graph: &Graph, frame: &Frame, name: &str, seconds: f32) -> Result<(Buffer, f32)> {
        let elapsed = if self.0.continuity(frame.history) >= Continuity::Time { frame.history.elapsed } else { 0.0 };
        let buffer = self.0.take().map_or_else(|| graph.persistent_buffer::<T>(name, 1), Ok)?;
        let kept = if elapsed > 0.0 { (-elapsed / f64::from(seconds)).exp() as f32 } else { 0.0 };
        Ok((self.0.keep(frame.history, buffer).clone(), kept))
    }
}
