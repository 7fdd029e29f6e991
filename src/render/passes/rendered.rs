//! What a view's passes leave for the effects.

use super::geometry::Visible;
use crate::graph::Image;

/// A view's light, before the effects.
#[derive(Clone)]
pub struct Rendered {
    pub hdr: Image,
    /// The share of the background that shows, if `hdr` goes without it.
    pub matte: Option<Image>,
    pub depth: Image,
    /// If the scene keeps its last frame; see `lib/motion.glsl`.
    pub motion: Option<Image>,
    pub visible: Visible,
    pub shadow_tiles: u32,
    pub level_triangles: u64,
}
