//! Draws a line around the selected object, over the finished image.

use ash::vk::Format;
use glam::{Vec2, Vec4};

use crate::graph::{Blend, Call, Geometry, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::{Entry, Phase, Single};
use crate::render::shaders;

/// As a share of the image's height, and its limits in pixels.
const WIDTH: f32 = 1.0 / 240.0;
const WIDTHS: [f32; 2] = [2.0, 12.0];

pub fn outline(graph: &mut Graph, frame: &Frame, image: &Image) -> Result<()> {
    if frame.scene.selection.is_empty() {
        return Ok(());
    }
    let mask = silhouette(graph, frame)?;
    let (width, pixel) = ((image.size().y as f32 * WIDTH).clamp(WIDTHS[0], WIDTHS[1]), image.size().as_vec2().recip());
    // With the rim, and a pixel over which that fades.
    let reach = width.ceil() as i32 + 2;
    let (low, high) = rectangle(frame, 2.0 * pixel * (reach + 1) as f32);

    let rows = graph.image("outline.rows", ImageDesc::target(image.size(), Format::R8_UNORM))?;
    let mut pass = RasterPass::new("outline").color(&rows, Load::Clear);
    let shader = shaders::OutlineRows { mask: mask.bilinear(), low, high, pixel, width, reach };
    pass.draw(shader, RasterState::PLAIN, Geometry::default(), Call::Vertices(6));
    graph.raster(pass)?;

    let mut pass = RasterPass::new("outline").color(image, Load::Keep);
    let shader = shaders::Outline { rows: rows.nearest(), low, high, pixel, width, reach };
    let blended = RasterState { blend: Some(Blend::PREMULTIPLIED), ..RasterState::PLAIN };
    pass.draw(shader, blended, Geometry::default(), Call::Vertices(6));
    graph.raster(pass)
}

/// All of the selection, hidden or not, with a draw for each of its meshes.
fn silhouette(graph: &mut Graph, frame: &Frame) -> Result<Image> {
    let Frame { scene, view, .. } = frame;
    let mut entries: Vec<_> = scene.selection.iter().map(|single| single.entry).collect();
    entries.retain(|entry| entry.key.phase != Phase::Decal);
    entries.sort_unstable_by_key(Entry::batch);
    let slots = graph.stream(&entries.iter().map(|entry| entry.slot).collect::<Vec<_>>())?;
    let mask = graph.image("outline.mask", ImageDesc::target(view.size, Format::R8_UNORM))?;
    let (mut pass, mut first) = (RasterPass::new("outline").color(&mask, Load::Clear), 0);
    for batch in entries.chunk_by(|a, b| a.batch() == b.batch()) {
        let (key, count) = (&batch[0].key, batch.len() as u32);
        let (view, instances, deform) = (view.uniform(), scene.instances(), scene.deform(key));
        let shader = shaders::SolidColor { view, instances, deform, color: Vec4::ONE };
        let state = RasterState { depth_test: None, depth_write: false, ..scene.state(key) };
        pass.draw(shader, state, scene.geometry(key, &slots), batch[0].call_for(first..first + count));
        first += count;
    }
    graph.raster(pass).map(|()| mask)
}

/// The corners, in clip space, of a rectangle that holds the selection with a margin.
fn rectangle(frame: &Frame, margin: Vec2) -> (Vec2, Vec2) {
    let (view, mut low, mut high) = (frame.view, Vec2::ONE, Vec2::NEG_ONE);
    for Single { bounds, transform, .. } in &frame.scene.selection {
        for corner in bounds.corners().map(|corner| transform.transform_point3(corner)) {
            let clip = view.projection.clip_from_world * (corner - view.camera.eye).extend(1.0);
            if clip.w <= 0.0 {
                return (Vec2::NEG_ONE, Vec2::ONE);
            }
            let point = Vec2::new(clip.x, clip.y) / clip.w;
            (low, high) = (low.min(point - margin), high.max(point + margin));
        }
    }
    (low.max(Vec2::NEG_ONE), high.min(Vec2::ONE))
}
