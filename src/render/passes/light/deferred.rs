//! Full-screen passes over the G-buffer. A depth test keeps them off the background.

use super::Lighting;
use super::forward::backdrop;
use crate::graph::{Blend, Graph, Load, RasterState, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::Phase;
use crate::render::passes::geometry::{GBuffer, WHERE_DRAWN};
use crate::render::shaders;
use crate::settings::Reflections;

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
        indirect: lighting.indirect_on_opaque.clone(),
    };
    let (load, blend) = if gbuffer.has_emission { (Load::Keep, Some(Blend::ADD)) } else { (Load::Clear, None) };
    let mut pass = gbuffer.pass_onto("lighting", &gbuffer.hdr, load);
    if frame.scene.has(Phase::Deferred) || frame.scene.has(Phase::Level) {
        pass.draw_fullscreen(shader, RasterState { blend, ..WHERE_DRAWN });
    }
    graph.raster(pass)
}

/// Once the G-buffer is lit, and before anything else writes depth.
pub fn screen_reflections(graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer, lighting: &Lighting) -> Result<()> {
    if frame.settings.reflections != Reflections::Screen {
        return Ok(());
    }
    let shader = shaders::ScreenReflections {
        view: frame.view.uniform(),
        lit: backdrop(graph, gbuffer)?,
        gbuffer: gbuffer.inputs(),
        ambient: lighting.ambient.clone(),
        indirect: lighting.indirect_on_opaque.clone(),
    };
    let mut pass = gbuffer.pass_onto("reflections.screen", &gbuffer.hdr, Load::Keep);
    pass.draw_fullscreen(shader, WHERE_DRAWN);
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
        indirect: lighting.indirect_on_opaque.clone(),
        mode: frame.settings.view as u32,
        half_grey_depth: frame.view.camera.distance,
    };
    let mut pass = gbuffer.pass_onto("inspect", &gbuffer.hdr, Load::Clear);
    pass.draw_fullscreen(shader, WHERE_DRAWN);
    graph.raster(pass)
}
