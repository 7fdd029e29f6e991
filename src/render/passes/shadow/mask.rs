//! The shadows of techniques that work on the screen.

use ash::vk::ColorComponentFlags;

use crate::graph::Image;
use crate::render::passes::geometry::GBuffer;

/// Where a technique that works on the screen puts one light's shadow: 1 is shadowed.
pub struct MaskChannel<'a> {
    pub gbuffer: &'a GBuffer,
    pub mask: &'a Image,
    pub channel: u32,
}

impl MaskChannel<'_> {
    pub fn color_mask(&self) -> ColorComponentFlags {
        ColorComponentFlags::from_raw(1 << self.channel)
    }
}
