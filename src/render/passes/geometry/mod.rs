//! Finds what a view sees, and draws it into the G-buffer.

mod cull;
mod decals;
mod depth;
mod diagnostic;
mod gbuffer;
mod occlusion;

pub use cull::{Visible, cull};
pub use decals::decals;
pub use depth::{draw_depth, polygon_depth};
pub use diagnostic::diagnose;
pub use gbuffer::{GBuffer, WHERE_DRAWN, depth_target, gbuffer_in_frustum};
pub use occlusion::Occlusion;
