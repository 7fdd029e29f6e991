//! Live motion blur, from the vectors. A settled frame needs none: its sub-frames lie across the shutter.

use ash::vk::Format;

use crate::graph::{Graph, Image, ImageDesc, Result};
use crate::render::context::Frame;
use crate::render::history::Continuity;
use crate::render::passes::HDR_FORMAT;
use crate::render::shaders::{self, blur_reach_frag::REACH_IN_TILES};

/// Along the image's height. With `REACH_IN_TILES`, it sets the longest streak.
const TILES: u32 = 54;

/// Returns `hdr` if it is off.
pub fn motion_blur(graph: &mut Graph, frame: &Frame, hdr: Image, motion: &Image) -> Result<Image> {
    let Frame { settings, history, .. } = *frame;
    if !settings.has_shutter() || (history.continuity < Continuity::Motion && !frame.view.sees_everything) {
        return Ok(hdr);
    }
    let side = motion.size().y.div_ceil(TILES).max(2);
    let desc = ImageDesc::target(motion.size().map(|it| it.div_ceil(side)), Format::R16G16_SFLOAT);
    let (fastest, reaching) = (graph.image("motion_blur.tiles", desc)?, graph.image("motion_blur.reaching", desc)?);
    let pixels_per_tile = hdr.size().as_vec2() / motion.size().as_vec2() * side as f32;
    let (shutter, longest) =
        (settings.motion_blur_shutter * settings.supersample as f32, REACH_IN_TILES as f32 * pixels_per_tile.y);
    let streaks = graph.image("motion_blur.streaks", motion.desc())?;
    let shader = shaders::BlurStreaks { motion: motion.nearest(), dilates: settings.jitters(), shutter, longest };
    graph.fullscreen("motion_blur", shader, &streaks)?;
    graph.fullscreen("motion_blur", shaders::BlurTiles { streaks: streaks.nearest(), side: side as i32 }, &fastest)?;
    graph.fullscreen("motion_blur", shaders::BlurReach { fastest: fastest.nearest(), pixels_per_tile }, &reaching)?;
    let blurred = graph.image("motion_blur", ImageDesc::target(hdr.size(), HDR_FORMAT))?;
    let (streaks, reaching) = (streaks.nearest(), reaching.nearest());
    let shader = shaders::MotionBlur { hdr: hdr.bilinear(), streaks, reaching, pixels_per_tile };
    graph.fullscreen("motion_blur", shader, &blurred).map(|()| blurred)
}
