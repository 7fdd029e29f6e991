//! Shades what the G-buffer cannot hold, with the same depth, lights and shadows.

use ash::vk;

use super::Lighting;
use crate::graph::{Blend, Graph, ImageDesc, Load, RasterPass, RasterState, Result, Sampled};
use crate::render::frame::Frame;
use crate::render::passes::HDR_FORMAT;
use crate::render::passes::geometry::{GBuffer, Visible};
use crate::render::shaders::{self, AmbientInputs};
use crate::render::store::{Entry, Phase, RunKey};
use crate::scene::{Drawable, WorldTransform};
use crate::settings::Culling;

/// Opaque materials with layers. They are in the depth buffer already, so each pixel is shaded once.
pub fn forward_layered(
    graph: &mut Graph,
    frame: &Frame,
    gbuffer: &GBuffer,
    lighting: &Lighting,
    visible: &Visible,
) -> Result<()> {
    let mut pass = gbuffer.pass_onto("forward.layered", &gbuffer.hdr, Load::Keep);
    for (key, geometry, call) in visible.runs(frame.store, |key| key.phase == Phase::Layered) {
        let state =
            RasterState { depth_test: Some(vk::CompareOp::EQUAL), depth_write: false, ..frame.store.state(key) };
        pass.draw(shader(frame, lighting, key, &frame.placeholders.texture), state, geometry, call);
    }
    graph.raster_unless_empty(pass)
}

/// Transmissive and blended materials, one instance at a time.
pub fn forward_see_through(graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer, lighting: &Lighting) -> Result<()> {
    let (store, entries) = (frame.store, back_to_front(frame));
    if entries.is_empty() {
        return Ok(());
    }
    let mut backdrop = frame.placeholders.texture.clone();
    if entries.iter().any(|entry| store.material(&entry.key).has_transmission) {
        let copy = graph.image("backdrop", ImageDesc::texture(frame.view.size, HDR_FORMAT).with_all_mips())?;
        graph.blit("forward.backdrop", &gbuffer.hdr, &copy)?;
        graph.fill_mips("forward.backdrop", &copy)?;
        backdrop = copy.trilinear();
    }
    let slots = graph.stream(&entries.iter().map(|entry| entry.slot).collect::<Vec<_>>())?;
    let mut pass =
        RasterPass::new("forward.see_through").color(&gbuffer.hdr, Load::Keep).depth(&gbuffer.depth, Load::Keep);
    for (index, entry @ Entry { key, .. }) in (0..).zip(entries) {
        for state in sides(key, store.state(key)) {
            pass.draw(shader(frame, lighting, key, &backdrop), state, store.geometry(key, &slots), entry.call(index));
        }
    }
    graph.raster(pass)
}

/// What lives in screen space describes the opaque surface at a pixel, and so serves only that.
fn shader(frame: &Frame, lighting: &Lighting, key: &RunKey, backdrop: &Sampled) -> shaders::Forward {
    let (is_opaque, shadows) = (key.phase.is_opaque(), &lighting.shadows);
    shaders::Forward {
        view: frame.view.uniform(),
        instances: frame.store.instances(),
        backdrop: backdrop.clone(),
        is_blended: key.phase == Phase::Blended,
        adds_medium: !is_opaque,
        lights: lighting.lights.clone(),
        shadows: if is_opaque { &shadows.on_opaque } else { &shadows.anywhere }.clone(),
        ambient: AmbientInputs { has_ssao: is_opaque && lighting.ambient.has_ssao, ..lighting.ambient.clone() },
        medium: lighting.medium.clone(),
        material: frame.store.material(key),
    }
}

/// A transmissive surface replaces what is behind it. A blended one with two sides draws its far side first.
fn sides(key: &RunKey, state: RasterState) -> Vec<RasterState> {
    let blended = RasterState { depth_write: false, blend: Some(Blend::PREMULTIPLIED), ..state };
    match key.phase {
        Phase::Blended if key.double_sided && key.is_triangles() => [vk::CullModeFlags::FRONT, vk::CullModeFlags::BACK]
            .map(|cull_mode| RasterState { cull_mode, ..blended })
            .into(),
        Phase::Blended => vec![blended],
        _ => vec![state],
    }
}

/// The transmissive instances in view, then the blended ones.
fn back_to_front<'a>(frame: &Frame<'a>) -> Vec<&'a Entry> {
    let Frame { view, scene, store, settings, .. } = *frame;
    let mut drawables = scene.stage().world.view::<(&Drawable, &WorldTransform)>();
    let mut found = Vec::new();
    for entry in &store.batches.see_through {
        let Some((drawable, transform)) = drawables.get_mut(entry.entity) else { continue };
        if settings.culling == Culling::Off || view.sees(drawable.bounds, &transform.0) {
            let center = transform.0.transform_point3(drawable.bounds.center());
            found.push((entry, (center - view.camera.eye).dot(view.camera.forward())));
        }
    }
    found.sort_by(|(a, a_depth), (b, b_depth)| a.key.phase.cmp(&b.key.phase).then(b_depth.total_cmp(a_depth)));
    found.into_iter().map(|(entry, _)| entry).collect()
}
