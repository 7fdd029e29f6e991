//! Full-screen passes over the G-buffer. A depth test keeps them off the background.

use super::Lighting;
use crate::graph::{Blend, Graph, Load, RasterState, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::Phase;
use crate::render::passes::geometry::{GBuffer, WHERE_DRAWN};
use crate::render::shaders;

/// Adds each opaque pixel's light to the HDR target.
pub fn deferred(graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer, lighting: &Lighting) -> Result<()> {
    let shader = shaders::Deferred {
        view: frame.view.uniform(),
        gbuffer: gbuffer.inputs(),
        lights: frame.scene.lights.inputs.clone(),
        shadows: lighting.on_opaque.shadows.clone(),
        screen: lighting.on_opaque.screen.clone(),
        clusters: lighting.clusters.clone(),
        ambient: lighting.ambient.clone(),
    };
    let (load, blend) = if gbuffer.has_emission { (Load::Keep, Some(Blend::ADD)) } else { (Load::Clear, None) };
    let mut pass = gbuffer.pass_onto("lighting", &gbuffer.hdr, load);
    if frame.scene.has(Phase::Deferred) || frame.scene.has(Phase::Level) {
        pass.draw_fullscreen(shader, RasterState { blend, ..WHERE_DRAWN });
    }
    graph.raster(pass)
}

/// Fills the HDR target with what the `view` setting asks for.
pub fn inspect(graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer, lighting: &Lighting) -> Result<()> {
    let shader = shaders::Inspect {
        view: frame.view.uniform(),
        gbuffer: gbuffer.inputs(),
        lights: frame.scene.lights.inputs.clone(),
        shadows: lighting.on_opaque.shadows.clone(),
        screen: lighting.on_opaque.screen.clone(),
        clusters: lighting.clusters.clone(),
        ambient: lighting.ambient.clone(),
        mode: frame.settings.view as u32,
        half_grey_depth: frame.view.camera.distance,
    };
    let mut pass = gbuffer.pass_onto("inspect", &gbuffer.hdr, Load::Clear);
    pass.draw_fullscreen(shader, WHERE_DRAWN);
    graph.raster(pass)
}
