//! Finds what a view sees, and draws it into the G-buffer.

mod cull;
mod diagnostic;
mod gbuffer;
mod occlusion;

pub use cull::{Visible, cull};
pub use diagnostic::diagnose;
pub use gbuffer::{GBuffer, WHERE_DRAWN};
pub use occlusion::Occlusion;
