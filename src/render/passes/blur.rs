//! Smooths the pattern out of an image whose pixels took different samples.

use glam::Vec2;

use crate::graph::{Graph, Image, ImageDesc, Result};
use crate::render::shaders;

/// Across, then down, in place. It does not blur over edges in `depth`.
pub fn bilateral_blur(graph: &mut Graph, name: &str, image: &Image, depth: &Image) -> Result<()> {
    let across = graph.image(&format!("{name}.across"), ImageDesc::target(image.size(), image.desc().format))?;
    for (source, target, axis) in [(image, &across, Vec2::X), (&across, image, Vec2::Y)] {
        let stride = axis / image.size().as_vec2();
        graph.fullscreen(
            name,
            shaders::BilateralBlur { source: source.nearest(), depths: depth.nearest(), stride },
            target,
        )?;
    }
    Ok(())
}
