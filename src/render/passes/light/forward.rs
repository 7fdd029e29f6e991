//! Shades what the G-buffer cannot hold, with the same depth, lights and shadows.

use std::cmp::Ordering;

use ash::vk;

use super::Lighting;
use super::mips::copy_with_mips;
use crate::graph::{Blend, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::{Entry, Phase, RunKey};
use crate::render::passes::HDR_FORMAT;
use crate::render::passes::geometry::{GBuffer, Visible};
use crate::render::shaders;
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
    for (key, geometry, call) in visible.runs(frame.scene, |key| key.phase == Phase::Layered) {
        // A relief's polygon lies in front of its depth, so its shader makes the test.
        let compare = if frame.scene.is_relief(key) { vk::CompareOp::GREATER_OR_EQUAL } else { vk::CompareOp::EQUAL };
        let state = RasterState { depth_test: Some(compare), depth_write: false, ..frame.scene.state(key) };
        let shader = shaders::Forward {
            depths: gbuffer.depth.clone(),
            albedos: gbuffer.albedo.clone(),
            normals: gbuffer.normal.clone(),
            materials: gbuffer.material.clone(),
            takes_decals: frame.scene.has(Phase::Decal),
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
    let (scene, entries) = (frame.scene, back_to_front(frame));
    if entries.is_empty() {
        return Ok(());
    }
    let mut backdrop = frame.placeholders.texture.clone();
    if entries.iter().any(|entry| scene.transmits(&entry.key)) {
        let copy = graph.image("backdrop", ImageDesc::target(frame.view.size, HDR_FORMAT).with_all_mips())?;
        copy_with_mips(graph, "forward.backdrop", &gbuffer.hdr, &copy)?;
        backdrop = copy;
    }
    let slots = graph.stream(&entries.iter().map(|entry| entry.slot).collect::<Vec<_>>())?;
    let mut pass =
        RasterPass::new("forward.see_through").color(&gbuffer.hdr, Load::Keep).depth(&gbuffer.depth, Load::Keep);
    for (index, entry @ Entry { key, .. }) in (0..).zip(entries) {
        for state in sides(key, scene.state(key)) {
            let shader = shaders::Forward {
                backdrop: backdrop.clone(),
                has_probe: probe.is_some(),
                probe: probe.unwrap_or(&frame.placeholders.cube).clone(),
                ..shader(frame, lighting, key)
            };
            pass.draw(shader, state, scene.geometry(key, &slots), entry.call(index));
        }
    }
    graph.raster(pass)
}

fn shader(frame: &Frame, lighting: &Lighting, key: &RunKey) -> shaders::Forward {
    let is_opaque = key.phase.is_opaque();
    let shading = if is_opaque { &lighting.on_opaque } else { &lighting.anywhere };
    let unused = || frame.placeholders.texture.clone();
    shaders::Forward {
        view: frame.view.uniform(),
        instances: frame.scene.instances(),
        backdrop: unused(),
        depths: unused(),
        albedos: unused(),
        normals: unused(),
        materials: unused(),
        takes_decals: false,
        probe: frame.placeholders.cube.clone(),
        has_probe: false,
        deform: frame.scene.deform(key),
        is_blended: key.phase == Phase::Blended,
        adds_medium: !is_opaque,
        lights: frame.scene.lights.inputs.clone(),
        shadows: shading.shadows.clone(),
        screen: shading.screen.clone(),
        ambient: lighting.ambient.clone(),
        medium: lighting.medium.clone(),
        material: frame.material(key),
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
pub fn back_to_front<'a>(frame: &Frame<'a>) -> Vec<&'a Entry> {
    let (Frame { view, scene, settings, .. }, mut found) = (*frame, Vec::new());
    for single in &scene.transparent {
        if settings.culling == Culling::Off || view.keeps(single.bounds, &single.transform) {
            let (center, camera) = (single.center(), &view.camera);
            found.push((&single.entry, [(center - camera.eye).dot(camera.forward()), center.x, center.y, center.z]));
        }
    }
    // Places break ties in depth, so that the order of spawning does not show.
    found.sort_by(|(a, a_place), (b, b_place)| {
        let by_place = b_place.iter().zip(a_place).map(|(b, a)| b.total_cmp(a));
        by_place.fold(a.key.phase.cmp(&b.key.phase), Ordering::then)
    });
    found.into_iter().map(|(entry, _)| entry).collect()
}
