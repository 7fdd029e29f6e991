//! How much of the background shows in each pixel, for `background`. The view's own light is then over black.
//!
//! Whatever is not opaque is drawn once more, over a bright background, and the matte is the difference. So it holds
//! for fog, refraction and particles, with no code in their shaders.

use ash::vk::CompareOp;
use glam::Vec3;

use super::lighting::Lighting;
use crate::graph::{Graph, Image, ImageDesc, Load, RasterState, Result};
use crate::render::context::Frame;
use crate::render::passes::HDR_FORMAT;
use crate::render::passes::geometry::{GBuffer, Visible};
use crate::render::shaders::{self, view_glsl::BRIGHT_BACKGROUND};

/// Of the opaque scene, once that is lit. It takes the ground's own light away.
pub fn of_opaque(
    graph: &mut Graph,
    frame: &Frame,
    (gbuffer, visible): (&GBuffer, &Visible),
    lighting: &Lighting,
) -> Result<Image> {
    let (scene, unused) = (frame.scene, &frame.placeholders.texture);
    let matte = graph.image("matte.opaque", ImageDesc::target(frame.view.size, HDR_FORMAT))?;
    let mut pass = gbuffer.pass_onto("matte", &matte, Load::Clear);
    let at_depth = RasterState { depth_test: Some(CompareOp::EQUAL), ..RasterState::PLAIN };
    pass.draw_fullscreen(sum([unused; 2], Vec3::Z), at_depth);
    graph.raster(pass)?;

    let mut pass = gbuffer.pass_onto("matte.ground", &gbuffer.hdr, Load::Keep).color(&matte, Load::Keep);
    for (key, geometry, call) in visible.runs(scene, |key| scene.is_catcher(key)) {
        let shader = shaders::Catcher {
            view: frame.view.uniform(),
            instances: scene.instances(),
            deform: scene.deform(key),
            gbuffer: gbuffer.inputs(),
            lights: scene.lights.inputs.clone(),
            shadows: lighting.on_opaque.shadows.clone(),
            screen: lighting.on_opaque.screen.clone(),
            clusters: lighting.clusters.clone(),
            ambient: lighting.ambient.clone(),
            indirect: lighting.indirect_on_opaque.clone(),
        };
        let state = RasterState { depth_test: at_depth.depth_test, depth_write: false, ..scene.state(key) };
        pass.draw(shader, state, geometry, call);
    }
    graph.raster_unless_empty(pass).map(|()| matte)
}

/// The opaque scene over the bright background, and what lights the rest there. `None` if there is no rest.
pub fn over_bright(
    graph: &mut Graph,
    frame: &Frame,
    gbuffer: &GBuffer,
    lighting: &Lighting,
    matte: &Image,
) -> Result<Option<(GBuffer, Lighting)>> {
    let (scene, has_fog) = (frame.scene, frame.settings.fog_density > 0.0);
    if scene.transparent.is_empty() && scene.now.emitters.is_empty() && scene.levels.is_empty() && !has_fog {
        return Ok(None);
    }
    let hdr = graph.image("matte.bright", gbuffer.hdr.desc())?;
    graph.fullscreen("matte", sum([&gbuffer.hdr, matte], Vec3::new(1.0, BRIGHT_BACKGROUND, 0.0)), &hdr)?;
    let mut lighting = lighting.clone();
    lighting.indirect_anywhere.glass_light = lighting.indirect_anywhere.glass_light.last_layer();
    Ok(Some((GBuffer { hdr, ..gbuffer.clone() }, lighting)))
}

pub fn difference(graph: &mut Graph, [over_bright, over_black]: [&Image; 2]) -> Result<Image> {
    let matte = graph.image("matte", ImageDesc::target(over_black.size(), HDR_FORMAT))?;
    let weights = Vec3::new(1.0, -1.0, 0.0) / BRIGHT_BACKGROUND;
    graph.fullscreen("matte", sum([over_bright, over_black], weights), &matte).map(|()| matte)
}

fn sum([first, second]: [&Image; 2], weights: Vec3) -> shaders::WeightedSum {
    shaders::WeightedSum { first: first.nearest(), second: second.nearest(), weights }
}
