//! The views that show how geometry is drawn.

use ash::vk;
use glam::Vec4;

use super::{Visible, depth_target};
use crate::graph::{Blend, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::Phase;
use crate::render::passes::HDR_FORMAT;
use crate::render::passes::level::VisibleSurfaces;
use crate::render::shaders;
use crate::settings::ViewMode;

pub fn diagnose(graph: &mut Graph, frame: &Frame, seen: (&Visible, &VisibleSurfaces)) -> Result<Image> {
    match frame.settings.view {
        ViewMode::Wireframe => wireframe(graph, frame, seen),
        ViewMode::Detail => detail(graph, frame, seen),
        _ => overdraw(graph, frame, seen),
    }
}

/// Each level of detail in its colour. What has none is grey.
fn detail(graph: &mut Graph, frame: &Frame, (visible, levels): (&Visible, &VisibleSurfaces)) -> Result<Image> {
    let (Frame { scene, view, .. }, depth) = (frame, depth_target(graph, frame)?);
    let hdr = graph.image("hdr", ImageDesc::target(view.size, HDR_FORMAT))?;
    let mut pass = RasterPass::new("detail").color(&hdr, Load::Clear).depth(&depth, Load::Clear);
    for (key, geometry, call) in visible.runs(scene, |key| key.phase < Phase::Decal) {
        let (view, labels) = (view.uniform(), visible.lists[0].labels.clone());
        let shader = shaders::Detail {
            view,
            labels,
            has_levels: key.has_levels.into(),
            instances: scene.instances(),
            deform: scene.deform(key),
        };
        pass.draw(shader, scene.state(key), geometry, call);
    }
    levels.paint(&mut pass, frame, 0.1, |state| state);
    graph.raster(pass).map(|()| hdr)
}

/// The edges of the triangles that are not hidden.
fn wireframe(graph: &mut Graph, frame: &Frame, seen: (&Visible, &VisibleSurfaces)) -> Result<Image> {
    let hdr = graph.image("hdr", ImageDesc::target(frame.view.size, HDR_FORMAT))?;
    let depth = depth_target(graph, frame)?;
    let mut pass = RasterPass::new("wireframe").color(&hdr, Load::Clear).depth(&depth, Load::Clear);
    paint(&mut pass, frame, seen, 0.02, |state| RasterState { depth_bias_slope: -2, ..state });
    paint(&mut pass, frame, seen, 1.0, |state| RasterState { polygon_mode: vk::PolygonMode::LINE, ..state });
    graph.raster(pass).map(|()| hdr)
}

/// How many fragments each pixel gets, hidden or not. The buffer `overdraw.samples` has each draw's total.
fn overdraw(graph: &mut Graph, frame: &Frame, seen: (&Visible, &VisibleSurfaces)) -> Result<Image> {
    let layers = graph.image("overdraw.layers", ImageDesc::target(frame.view.size, vk::Format::R16_SFLOAT))?;
    let draws = seen.0.runs(frame.scene, |_| true).count();
    let samples = graph.buffer::<u32>("overdraw.samples", draws + seen.1.draw_count())?;
    let mut pass = RasterPass::new("overdraw").color(&layers, Load::Clear).count_samples(&samples);
    paint(&mut pass, frame, seen, 1.0, |state| RasterState {
        depth_test: None,
        depth_write: false,
        blend: Some(Blend::ADD),
        ..state
    });
    graph.raster(pass)?;
    let hdr = graph.image("hdr", ImageDesc::target(frame.view.size, HDR_FORMAT))?;
    graph.fullscreen("overdraw.heat", shaders::OverdrawHeat { layers: layers.nearest() }, &hdr).map(|()| hdr)
}

fn paint(
    pass: &mut RasterPass,
    frame: &Frame,
    (visible, levels): (&Visible, &VisibleSurfaces),
    grey: f32,
    adjust: impl Fn(RasterState) -> RasterState,
) {
    let Frame { scene, view, .. } = frame;
    for (key, geometry, call) in visible.runs(scene, |key| key.phase != Phase::Level) {
        let shader = shaders::SolidColor {
            view: view.uniform(),
            instances: scene.instances(),
            deform: scene.deform(key),
            color: Vec4::splat(grey),
        };
        pass.draw(shader, adjust(scene.state(key)), geometry, call);
    }
    levels.paint(pass, frame, grey, adjust);
}
