//! Shades what the G-buffer cannot hold, with the same depth, lights and shadows.

use std::cmp::Ordering;

use ash::vk;

use super::lighting::Lighting;
use super::mips::copy_with_mips;
use crate::graph::{Blend, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::{Entry, Phase, RunKey};
use crate::render::passes::HDR_FORMAT;
use crate::render::passes::geometry::{GBuffer, Visible};
use crate::render::shaders;
use crate::settings::Culling;

/// Opaque materials with layers, and the opaque parts of blended ones.
/// They are in the depth buffer already, so each pixel is shaded once.
pub fn forward_layered(
    graph: &mut Graph,
    frame: &Frame,
    gbuffer: &GBuffer,
    lighting: &Lighting,
    visible: &Visible,
) -> Result<()> {
    let is_layered = |key: &RunKey| key.phase == Phase::Layered || frame.scene.has_opaque_part(key);
    let mut pass = gbuffer.pass_onto("forward.layered", &gbuffer.hdr, Load::Keep);
    for (key, geometry, call) in visible.runs(frame.scene, is_layered) {
        // A relief's polygon lies in front of its depth, so its shader makes the test.
        let compare = if frame.scene.is_relief(key) { vk::CompareOp::GREATER_OR_EQUAL } else { vk::CompareOp::EQUAL };
        let state = RasterState { depth_test: Some(compare), depth_write: false, ..frame.scene.state(key) };
        let shader = shaders::Forward {
            depths: gbuffer.depth.clone(),
            albedos: gbuffer.albedo.clone(),
            normals: gbuffer.normal.clone(),
            materials: gbuffer.material.clone(),
            takes_decals: frame.scene.has(Phase::Decal),
            is_opaque: true,
            is_blended: false,
            shadows: lighting.on_opaque.shadows.clone(),
            screen: lighting.on_opaque.screen.clone(),
            indirect: lighting.indirect_on_opaque.clone(),
            ..shader(frame, lighting, key, None, None)
        };
        pass.draw(shader, state, geometry, call);
    }
    graph.raster_unless_empty(pass)
}

/// Transmissive and blended materials, one instance at a time.
/// A face of the probe goes without those that look into it.
pub fn forward_sorted(
    graph: &mut Graph,
    frame: &Frame,
    gbuffer: &GBuffer,
    lighting: &Lighting,
    probe: Option<&Image>,
) -> Result<()> {
    let (scene, mut entries) = (frame.scene, back_to_front(frame));
    entries.retain(|entry| !(frame.view.is_cube_face && scene.is_mirror(&entry.key)));
    if entries.is_empty() {
        return Ok(());
    }
    let transmits = entries.iter().any(|entry| scene.transmits(&entry.key));
    let backdrop = transmits.then(|| backdrop(graph, gbuffer)).transpose()?;
    let slots = graph.stream(&entries.iter().map(|entry| entry.slot).collect::<Vec<_>>())?;
    let mut pass =
        RasterPass::new("forward.see_through").color(&gbuffer.hdr, Load::Keep).depth(&gbuffer.depth, Load::Keep);
    for (index, entry @ Entry { key, .. }) in (0..).zip(entries) {
        for state in sides(key, scene.state(key)) {
            let shader = shader(frame, lighting, key, backdrop.as_ref(), probe);
            pass.draw(shader, state, scene.geometry(key, &slots), entry.call(index));
        }
    }
    graph.raster(pass)
}

/// The opaque scene, with mips.
pub(super) fn backdrop(graph: &mut Graph, gbuffer: &GBuffer) -> Result<Image> {
    let copy = graph.image("backdrop", ImageDesc::target(gbuffer.hdr.size(), HDR_FORMAT).with_all_mips())?;
    copy_with_mips(graph, "forward.backdrop", &gbuffer.hdr, &copy).map(|()| copy)
}

/// For a transparent surface.
pub(super) fn shader(
    frame: &Frame,
    lighting: &Lighting,
    key: &RunKey,
    backdrop: Option<&Image>,
    probe: Option<&Image>,
) -> shaders::Forward {
    let unused = || frame.placeholders.texture.clone();
    shaders::Forward {
        view: frame.view.uniform(),
        instances: frame.scene.instances(),
        backdrop: backdrop.map_or_else(unused, Image::clone),
        depths: unused(),
        albedos: unused(),
        normals: unused(),
        materials: unused(),
        takes_decals: false,
        probe: probe.unwrap_or(&frame.placeholders.cube).clone(),
        // Without a probe, none that would look into it is in view.
        has_probe: frame.scene.is_mirror(key) && frame.settings.probe_size > 0,
        deform: frame.scene.deform(key),
        is_blended: key.phase == Phase::Blended,
        is_opaque: false,
        lights: frame.scene.lights.inputs.clone(),
        shadows: lighting.anywhere.shadows.clone(),
        screen: lighting.anywhere.screen.clone(),
        clusters: lighting.clusters.clone(),
        ambient: lighting.ambient.clone(),
        indirect: lighting.indirect_anywhere.clone(),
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
