//! Motion vectors, settled and live frames, and all that is built on them.

mod blur;
mod films;
mod quality;
mod taa;
mod trails;
mod vectors;

use std::ops::Range;

use ashlight::Scene;

use crate::support::{FRAME, Image, Lab};

/// Renders those frames, and returns the last picture.
fn play(lab: &mut Lab, scene: &mut Scene, frames: Range<u32>) -> Image {
    frames.for_each(|frame| drop(lab.render_at(scene, f64::from(frame) * FRAME)));
    lab.picture()
}

/// The mean over all channels.
fn error(image: &Image, truth: &Image) -> f64 {
    image.map(|pixel, color| (color - truth.at(pixel)).abs()).mean().element_sum() / 3.0
}
