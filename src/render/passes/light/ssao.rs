//! Screen-space ambient occlusion.

use ash::vk::Format;

use crate::graph::{Graph, Image, ImageDesc, Load, Result};
use crate::render::context::Frame;
use crate::render::passes::blur::bilateral_blur;
use crate::render::passes::geometry::{GBuffer, WHERE_DRAWN};
use crate::render::shaders;

/// Of the camera's distance from its subject.
const DEFAULT_RADIUS: f32 = 0.1;

/// How much of the environment each pixel sees, in one 8-bit channel.
pub fn ssao(graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer) -> Result<Option<Image>> {
    let Frame { settings, view, .. } = frame;
    if !settings.ssao_enabled {
        return Ok(None);
    }
    let openness = graph.image("ssao", ImageDesc::target(view.size, Format::R8_UNORM))?;
    let shader = shaders::Ssao {
        view: view.uniform(),
        depths: gbuffer.depth.nearest(),
        materials: gbuffer.material.nearest(),
        samples: settings.ssao_samples,
        radius: if settings.ssao_radius > 0.0 { settings.ssao_radius } else { DEFAULT_RADIUS * view.camera.distance },
        strength: settings.ssao_strength,
    };
    let mut pass = gbuffer.pass_onto("ssao", &openness, Load::Clear);
    pass.draw_fullscreen(shader, WHERE_DRAWN);
    graph.raster(pass)?;
    bilateral_blur(graph, "ssao.blur", &openness, &gbuffer.depth)?;
    Ok(Some(openness))
}
