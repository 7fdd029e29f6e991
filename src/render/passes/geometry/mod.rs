//! Finds what a view sees, and draws it into the G-buffer.

mod cull;
mod diagnostic;
mod gbuffer;

pub use cull::{Visible, cull};
pub use diagnostic::{overdraw, wireframe};
pub use gbuffer::{GBuffer, gbuffer};
