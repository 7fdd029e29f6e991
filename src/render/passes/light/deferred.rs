//! Full-screen passes over the G-buffer. A depth test keeps them off the background.

use ash::vk::CompareOp;

use crate::graph::{Blend, Graph, Load, RasterPass, RasterState, Result};
use crate::render::frame::Frame;
use crate::render::passes::geometry::GBuffer;
use crate::render::shaders::{self, LightingInputs};

const WHERE_DRAWN: RasterState = RasterState { depth_test: Some(CompareOp::LESS), ..RasterState::PLAIN };

/// Adds each opaque pixel's light to the HDR target.
pub fn deferred(graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer, lighting: &LightingInputs) -> Result<()> {
    let shader = shaders::Deferred {
        view: frame.view.uniform(),
        depths: gbuffer.depth.nearest(),
        albedos: gbuffer.albedo.nearest(),
        normals: gbuffer.normal.nearest(),
        materials: gbuffer.material.nearest(),
        lighting: lighting.clone(),
    };
    let mut pass = RasterPass::new("lighting").color(&gbuffer.hdr, Load::Keep).depth(&gbuffer.depth, Load::ReadOnly);
    pass.draw_fullscreen(shader, RasterState { blend: Some(Blend::ADD), ..WHERE_DRAWN });
    graph.raster(pass)
}

/// Fills the HDR target with what the `view` setting asks for.
pub fn inspect(graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer, lighting: &LightingInputs) -> Result<()> {
    let shader = shaders::Inspect {
        view: frame.view.uniform(),
        depths: gbuffer.depth.nearest(),
        albedos: gbuffer.albedo.nearest(),
        normals: gbuffer.normal.nearest(),
        materials: gbuffer.material.nearest(),
        lighting: lighting.clone(),
        mode: frame.settings.view as u32,
        half_grey_depth: frame.view.camera.distance,
    };
    let mut pass = RasterPass::new("inspect").color(&gbuffer.hdr, Load::Clear).depth(&gbuffer.depth, Load::ReadOnly);
    pass.draw_fullscreen(shader, WHERE_DRAWN);
    graph.raster(pass)
}
