//! Draws opaque surfaces' properties, so that each pixel is lit only once.

use ash::vk::Format;

use super::cull::cull;
use super::targets::{GBuffer, depth_target};
use super::visible::Visible;
use crate::graph::{Graph, Image, ImageDesc, Load, RasterPass, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::Phase;
use crate::render::passes::HDR_FORMAT;
use crate::render::passes::level::{self, VisibleSurfaces};
use crate::render::shaders;
use crate::settings::{Reflections, Settings, ShadowTechnique, ViewMode};

fn light_target(graph: &mut Graph, frame: &Frame) -> Result<Image> {
    let size = frame.view.size;
    graph.image(
        "hdr",
        if frame.settings.hdr { ImageDesc::target(size, HDR_FORMAT) } else { ImageDesc::encoded_target(size) },
    )
}

pub fn gbuffer_in_frustum(graph: &mut Graph, frame: &Frame, levels: &VisibleSurfaces) -> Result<(GBuffer, Visible)> {
    let visible = cull(graph, frame, "camera", &frame.view.for_culling())?;
    Ok((gbuffer(graph, frame, &visible, levels)?, visible))
}

pub(super) fn gbuffer(
    graph: &mut Graph,
    frame: &Frame,
    visible: &Visible,
    levels: &VisibleSurfaces,
) -> Result<GBuffer> {
    let (depth, hdr) = (depth_target(graph, frame)?, light_target(graph, frame)?);
    let mut target = |name, format| graph.image(name, ImageDesc::target(frame.view.size, format));
    let gbuffer = GBuffer {
        depth,
        polygon_depth: None,
        albedo: target("gbuffer.albedo", Format::R8G8B8A8_SRGB)?,
        normal: target("gbuffer.normal", Format::R16G16_UNORM)?,
        material: target("gbuffer.material", Format::R8G8B8A8_UNORM)?,
        hdr,
        has_own_specular: frame.scene.has_own_specular(),
        has_emission: level::is_in_gbuffer(frame)
            || frame.scene.batches.runs.iter().any(|run| {
                (run.key.phase == Phase::Deferred && frame.scene.emits(&run.key)) || frame.scene.is_relief(&run.key)
            }),
    };
    draw_surfaces(graph, frame, &gbuffer, visible, Load::Clear)?;
    levels.draw_into_gbuffer(graph, frame, &gbuffer).map(|()| gbuffer)
}

pub(super) fn draw_surfaces(
    graph: &mut Graph,
    frame: &Frame,
    gbuffer: &GBuffer,
    visible: &Visible,
    load: Load,
) -> Result<()> {
    let Frame { scene, view, .. } = frame;
    let mut pass = RasterPass::new("gbuffer").depth(&gbuffer.depth, load);
    if scene.batches.runs.is_empty() && !level::is_in_gbuffer(frame) {
        return graph.raster(pass);
    }
    pass = pass.color(&gbuffer.albedo, load).color(&gbuffer.normal, load).color(&gbuffer.material, load);
    if gbuffer.has_emission {
        pass = pass.color(&gbuffer.hdr, load);
    }

    let stores_geometric_normal = needs_geometric_normals(frame);
    let stores_lobe = finds_surroundings(frame.settings);
    for (key, geometry, call) in visible.runs(scene, |key| frame.is_in_gbuffer(key)) {
        let (view, instances, material, state) =
            (view.uniform(), scene.instances(), frame.material(key), scene.state(key));
        let (deform, is_shaded_forward) = (scene.deform(key), key.phase != Phase::Deferred);
        if scene.is_relief(key) {
            let shader = shaders::GbufferRelief {
                view,
                instances,
                material,
                deform,
                is_shaded_forward,
                stores_geometric_normal,
                stores_lobe,
            };
            pass.draw(shader, state, geometry, call);
        } else if gbuffer.has_emission {
            let shader = shaders::GbufferEmissive {
                view,
                instances,
                material,
                deform,
                is_shaded_forward,
                stores_geometric_normal,
                stores_lobe,
            };
            pass.draw(shader, state, geometry, call);
        } else {
            let shader = shaders::Gbuffer {
                view,
                instances,
                material,
                deform,
                is_shaded_forward,
                stores_geometric_normal,
                stores_lobe,
            };
            pass.draw(shader, state, geometry, call);
        }
    }
    graph.raster(pass)
}

fn finds_surroundings(settings: &Settings) -> bool {
    let reflects = settings.reflections != Reflections::Environment || settings.view == ViewMode::Indirect;
    settings.has_probes() || (reflects && settings.shows_indirect())
}

/// Whether any pass will read the triangles' own normals.
fn needs_geometric_normals(frame: &Frame) -> bool {
    let settings = frame.settings;
    settings.shadows_technique != ShadowTechnique::Off
        || settings.ssao_enabled
        || finds_surroundings(settings)
        || settings.view != ViewMode::Final
        || frame.scene.has(Phase::Decal)
        || !frame.scene.now.waters.is_empty()
}
