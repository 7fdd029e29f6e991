//! What a view's passes leave for the effects.

use super::geometry::Visible;
use crate::graph::Image;

/// A view's light, before the effects.
pub struct Rendered {
    pub hdr: Image,
    pub depth: Image,
    /// If the scene keeps its last frame; see `lib/motion.glsl`.
    pub motion: Option<Image>,
    pub visible: Visible,
    pub shadow_tiles: u32,
    pub level_triangles: u64,
}
