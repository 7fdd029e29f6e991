//! Shades what the G-buffer cannot hold, with the same depth, lights and shadows.

use std::cmp::Ordering;

use ash::vk;

use super::Lighting;
use super::mips::copy_with_mips;
use crate::graph::{Blend, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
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
        // A relief's polygon lies in front of its depth, so its shader makes the test.
        let compare = if frame.store.is_relief(key) { vk::CompareOp::GREATER_OR_EQUAL } else { vk::CompareOp::EQUAL };
        let state = RasterState { depth_test: Some(compare), depth_write: false, ..frame.store.state(key) };
        let shader = shaders::Forward {
            depths: gbuffer.depth.nearest(),
            albedos: gbuffer.albedo.nearest(),
            normals: gbuffer.normal.nearest(),
            materials: gbuffer.material.nearest(),
            takes_decals: frame.store.has(Phase::Decal),
            ..shader(frame, lighting, key)
        };
        pass.draw(shader, state, geometry, call);
    }
    graph.raster_unless_empty(pass)
}

/// Transmissive and blended materials, one instance at a time.
pub fn forward_transparent(
    graph: &mut Graph,
    frame: &Frame,
    gbuffer: &GBuffer,
    lighting: &Lighting,
    probe: Option<&Image>,
) -> Result<()> {
    let (store, entries) = (frame.store, back_to_front(frame));
    if entries.is_empty() {
        return Ok(());
    }
    let mut backdrop = frame.placeholders.texture.clone();
    if entries.iter().any(|entry| store.material(&entry.key).has_transmission) {
        let copy = graph.image("backdrop", ImageDesc::target(frame.view.size, HDR_FORMAT).with_all_mips())?;
        copy_with_mips(graph, "forward.backdrop", &gbuffer.hdr, &copy)?;
        backdrop = copy.trilinear();
    }
    let slots = graph.stream(&entries.iter().map(|entry| entry.slot).collect::<Vec<_>>())?;
    let mut pass =
        RasterPass::new("forward.see_through").color(&gbuffer.hdr, Load::Keep).depth(&gbuffer.depth, Load::Keep);
    for (index, entry @ Entry { key, .. }) in (0..).zip(entries) {
        for state in sides(key, store.state(key)) {
            let shader = shaders::Forward {
                backdrop: backdrop.clone(),
                has_probe: probe.is_some(),
                probe: probe.map_or_else(|| frame.placeholders.cube.clone(), Image::trilinear),
                ..shader(frame, lighting, key)
            };
            pass.draw(shader, state, store.geometry(key, &slots), entry.call(index));
        }
    }
    graph.raster(pass)
}

/// What lives in screen space describes the opaque surface at a pixel, and so serves only that.
fn shader(frame: &Frame, lighting: &Lighting, key: &RunKey) -> shaders::Forward {
    let (is_opaque, shadows) = (key.phase.is_opaque(), &lighting.shadows);
    let unused = || frame.placeholders.texture.clone();
    shaders::Forward {
        view: frame.view.uniform(),
        instances: frame.store.instances(),
        backdrop: unused(),
        depths: unused(),
        albedos: unused(),
        normals: unused(),
        materials: unused(),
        takes_decals: false,
        probe: frame.placeholders.cube.clone(),
        has_probe: false,
        deform: frame.store.deform(key),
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
    let mut drawables = scene.world().ecs.view::<(&Drawable, &WorldTransform)>();
    let mut found = Vec::new();
    for entry in &store.batches.transparent {
        let Some((drawable, transform)) = drawables.get_mut(entry.entity) else { continue };
        if settings.culling == Culling::Off || view.keeps(drawable.bounds, &transform.0) {
            let center = transform.0.transform_point3(drawable.bounds.center());
            found.push((entry, [(center - view.camera.eye).dot(view.camera.forward()), center.x, center.y, center.z]));
        }
    }
    // Places break ties in depth, so that the order of spawning does not show.
    found.sort_by(|(a, a_place), (b, b_place)| {
        let by_place = b_place.iter().zip(a_place).map(|(b, a)| b.total_cmp(a));
        by_place.fold(a.key.phase.cmp(&b.key.phase), Ordering::then)
    });
    found.into_iter().map(|(entry, _)| entry).collect()
}
