//! Screen-space ambient occlusion.

use ash::vk::Format;

use crate::graph::{Graph, Image, ImageDesc, Load, Result};
use crate::render::context::Frame;
use crate::render::passes::blur::bilateral_blur;
use crate::render::passes::geometry::{GBuffer, WHERE_DRAWN};
use crate::render::shaders;
use crate::settings::GlobalIllumination;

/// Of the camera's distance from its subject.
const DEFAULT_RADIUS: f32 = 0.1;

/// How much of the environment each pixel sees, in one 8-bit channel. Probes know of what is farther than their
/// spacing, and rays of everything, so that is left to them.
pub fn ssao(graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer, probe_spacing: Option<f32>) -> Result<Option<Image>> {
    let Frame { settings, view, .. } = frame;
    if !settings.ssao_enabled || (settings.has_probes() && settings.gi == GlobalIllumination::Rays) {
        return Ok(None);
    }
    let radius = if settings.ssao_radius > 0.0 { settings.ssao_radius } else { DEFAULT_RADIUS * view.camera.distance };
    let openness = graph.image("ssao", ImageDesc::target(view.size, Format::R8_UNORM))?;
    let shader = shaders::Ssao {
        view: view.uniform(),
        depths: gbuffer.depth.nearest(),
        materials: gbuffer.material.nearest(),
        samples: settings.ssao_samples,
        radius: probe_spacing.map_or(radius, |spacing| radius.min(0.5 * spacing)),
        strength: settings.ssao_strength,
    };
    let mut pass = gbuffer.pass_onto("ssao", &openness, Load::Clear);
    pass.draw_fullscreen(shader, WHERE_DRAWN);
    graph.raster(pass)?;
    bilateral_blur(graph, "ssao.blur", &openness, &gbuffer.depth)?;
    Ok(Some(openness))
}
