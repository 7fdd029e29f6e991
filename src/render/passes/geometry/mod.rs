//! Finds what a view sees, and draws it into the G-buffer.

mod cull;
mod decals;
mod depth;
mod diagnostic;
mod gbuffer;
mod hits;
mod occlusion;
mod pyramid;
mod targets;
mod visible;

pub use cull::{Backs, cull, cull_views, views_at_once};
pub use decals::decals;
pub use depth::{draw_depth, polygon_depth};
pub use diagnostic::diagnose;
pub use gbuffer::gbuffer_in_frustum;
pub use hits::hits;
pub use occlusion::Occlusion;
pub use targets::{GBuffer, WHERE_DRAWN, depth_target};
pub use visible::Visible;
