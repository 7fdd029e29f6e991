//! A wide blur that keeps energy: the image is downsampled again and again, and the levels are mixed as they are
//! upsampled.

use crate::graph::{Buffer, Graph, Image, ImageDesc, Result};
use crate::render::context::Frame;
use crate::render::passes::HDR_FORMAT;
use crate::render::shaders;

pub struct Pyramid<'a> {
    pub name: &'a str,
    /// Each octave between these has the same weight. They are shares of the image's height, so the result is the
    /// same at any size.
    pub radii: [f32; 2],
    pub threshold: f32,
    pub tames_fireflies: bool,
    /// If exposure is automatic.
    pub eye: Option<&'a Buffer>,
}

/// The result has half the size, rounded up.
pub fn blur(graph: &mut Graph, frame: &Frame, source: &Image, pyramid: &Pyramid) -> Result<Image> {
    let (name, height) = (pyramid.name, source.size().y as f32);
    // Level n has texels of 2^(n + 1) samples, and stands for the octave around that.
    let [finest, widest] = pyramid.radii.map(|radius| (radius * height).log2() - 0.5);
    let weight_from =
        |level: usize| if level == 0 { 1.0 } else { ((widest - level as f32) / (widest - finest)).clamp(0.0, 1.0) };
    let mut levels: Vec<Image> = Vec::new();
    while weight_from(levels.len()) > 0.0 {
        let (larger, is_first) = (levels.last().unwrap_or(source), levels.is_empty());
        let desc = ImageDesc::storage((larger.size() + 1) / 2, HDR_FORMAT);
        let halved = graph.image(&format!("{name}.down.{}", levels.len()), desc)?;
        let shader = shaders::Downsample {
            source: larger.bilinear(),
            eye: pyramid.eye.unwrap_or(&frame.placeholders.buffer).clone(),
            halved: halved.clone(),
            is_first,
            tames_fireflies: is_first && pyramid.tames_fireflies,
            has_threshold: is_first && pyramid.threshold > 0.0,
            is_metered: is_first && pyramid.eye.is_some(),
            threshold: pyramid.threshold,
        };
        let blocks = halved.size().map(|side| side.div_ceil(shaders::downsample_comp::BLOCK));
        graph.compute(&format!("{name}.down"), shader, [blocks.x, blocks.y, 1])?;
        levels.push(halved);
    }
    let mut blurred = levels.pop().expect("the first level always counts");
    for (level, fine) in levels.iter().enumerate().rev() {
        let mixed = graph.image(&format!("{name}.up.{level}"), ImageDesc::target(fine.size(), HDR_FORMAT))?;
        let fine_share = 1.0 - weight_from(level + 1) / weight_from(level);
        let shader = shaders::Upsample { coarse: blurred.bilinear(), fine: fine.nearest(), fine_share };
        graph.fullscreen(&format!("{name}.up"), shader, &mixed)?;
        blurred = mixed;
    }
    Ok(blurred)
}
