//! Turns depth maps into variance maps: the mean and mean square of depth over a box, blurred in two passes.

use std::ops::Range;

use ash::vk::{Format, ImageViewType};

use crate::graph::{Graph, Image, ImageDesc, Result, SamplerDesc};
use crate::render::context::Frame;
use crate::render::shaders;

const FORMAT: Format = Format::R32G32B32A32_SFLOAT;

/// Moments for the depth maps that `depths` describes.
pub fn like(depths: ImageDesc) -> ImageDesc {
    ImageDesc { layers: depths.layers, view_type: depths.view_type, ..ImageDesc::target(depths.size, FORMAT) }
}

pub fn sampler(graph: &Graph, frame: &Frame) -> SamplerDesc {
    if graph.device().can_filter(FORMAT) {
        return SamplerDesc::BILINEAR;
    }
    frame.warnings.once("this device cannot filter 32-bit floats, so variance shadows show their texels".into());
    SamplerDesc::NEAREST
}

/// `layers` are one flat map, or the faces of one cube.
pub fn blur(
    graph: &mut Graph,
    frame: &Frame,
    depths: &Image,
    moments: &Image,
    layers: Range<u32>,
    is_perspective: bool,
) -> Result<()> {
    let is_cube = moments.desc().view_type == ImageViewType::CUBE_ARRAY;
    let name = if is_cube { "variance.across.cube" } else { "variance.across" };
    let across = graph.image(name, ImageDesc { layers: layers.len() as u32, ..moments.desc() })?;
    let (kernel, is_perspective) = (frame.settings.odd_kernel(), u32::from(is_perspective));
    for (is_first, source, from, target, to) in
        [(true, depths, layers.start, &across, 0), (false, &across, 0, moments, layers.start)]
    {
        for face in 0..layers.len() as u32 {
            let (source, layer, target) = (source.nearest(), from + face, &target.layer(to + face));
            if is_cube {
                graph.fullscreen(
                    "variance",
                    shaders::CubeMoments { source, kernel, is_first, layer, is_perspective },
                    target,
                )?;
            } else {
                graph.fullscreen(
                    "variance",
                    shaders::FlatMoments { source, kernel, is_first, layer, is_perspective },
                    target,
                )?;
            }
        }
    }
    Ok(())
}
