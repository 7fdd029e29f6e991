//! Copies of a view's light, with mips for blurred lookups.

use crate::graph::{Graph, Image, Result};
use crate::render::shaders;

/// By drawing, since lavapipe 22 crashes in a filtering blit once a shader has bound over 32 images, as forward does.
pub fn copy_with_mips(graph: &mut Graph, name: &str, from: &Image, to: &Image) -> Result<()> {
    graph.fullscreen(name, shaders::Resample { source: from.nearest() }, &to.mip(0))?;
    draw_mips(graph, name, to)
}

pub fn draw_mips(graph: &mut Graph, name: &str, image: &Image) -> Result<()> {
    (1..image.desc().mips).try_for_each(|level| {
        graph.fullscreen(name, shaders::Resample { source: image.mip(level - 1).bilinear() }, &image.mip(level))
    })
}
