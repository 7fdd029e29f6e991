//! Shades what the G-buffer cannot hold, with the same depth, lights and shadows.

use ash::vk;
use glam::Affine3A;

use crate::graph::{Blend, Call, Graph, ImageDesc, Load, RasterPass, RasterState, Result, Sampled};
use crate::render::frame::Frame;
use crate::render::passes::HDR_FORMAT;
use crate::render::passes::geometry::{GBuffer, Visible};
use crate::render::shaders::{self, DrawCommand, LightingInputs};
use crate::render::store::{Phase, RunKey};
use crate::scene::{Drawable, WorldTransform};
use crate::settings::Culling;

pub fn forward(
    graph: &mut Graph,
    frame: &Frame,
    gbuffer: &GBuffer,
    lighting: &LightingInputs,
    visible: &Visible,
) -> Result<()> {
    let store = frame.store;
    let shader = |key: &RunKey, backdrop: &Sampled| shaders::Forward {
        view: frame.view.uniform(),
        instances: store.instances(),
        backdrop: backdrop.clone(),
        is_blended: key.phase == Phase::Blended,
        lighting: lighting.clone(),
        material: store.material(key),
    };
    let onto_scene = |name, depth| RasterPass::new(name).color(&gbuffer.hdr, Load::Keep).depth(&gbuffer.depth, depth);

    // These are in the depth buffer already, so each pixel is shaded once.
    let mut layered = onto_scene("forward.layered", Load::ReadOnly);
    for (key, geometry, call) in visible.runs(store, |key| key.phase == Phase::Layered) {
        let state = RasterState { depth_test: Some(vk::CompareOp::EQUAL), depth_write: false, ..store.state(key) };
        layered.draw(shader(key, &frame.placeholders.texture), state, geometry, call);
    }
    graph.raster_unless_empty(layered)?;

    let see_through = back_to_front(frame);
    if see_through.is_empty() {
        return Ok(());
    }
    let mut backdrop = frame.placeholders.texture.clone();
    if see_through.iter().any(|(key, ..)| store.material(key).has_transmission) {
        let copy = graph.image("backdrop", ImageDesc::texture(frame.view.size, HDR_FORMAT).with_all_mips())?;
        graph.blit("forward.backdrop", &gbuffer.hdr, &copy)?;
        graph.fill_mips("forward.backdrop", &copy)?;
        backdrop = copy.trilinear();
    }
    let slots = graph.stream(&see_through.iter().map(|(.., slot)| *slot).collect::<Vec<_>>())?;
    let mut pass = onto_scene("forward.see_through", Load::Keep);
    for (first_instance, (key, draw, _)) in (0..).zip(&see_through) {
        let DrawCommand { index_count, first_index, vertex_offset, .. } = *draw;
        let command = vk::DrawIndexedIndirectCommand {
            index_count,
            instance_count: 1,
            first_index,
            vertex_offset,
            first_instance,
        };
        for state in sides(key, store.state(key)) {
            pass.draw(shader(key, &backdrop), state, store.geometry(key, &slots), Call::Indexed(command));
        }
    }
    graph.raster(pass)
}

/// A transmissive surface replaces what is behind it. A blended one with two sides draws its far side first.
fn sides(key: &RunKey, state: RasterState) -> Vec<RasterState> {
    let blended = RasterState { depth_write: false, blend: Some(Blend::PREMULTIPLIED), ..state };
    match key.phase {
        Phase::Blended if key.double_sided && key.topology == vk::PrimitiveTopology::TRIANGLE_LIST => {
            [vk::CullModeFlags::FRONT, vk::CullModeFlags::BACK]
                .map(|cull_mode| RasterState { cull_mode, ..blended })
                .into()
        }
        Phase::Blended => vec![blended],
        _ => vec![state],
    }
}

/// The transmissive instances in view, then the blended ones, each with its slot.
fn back_to_front(frame: &Frame) -> Vec<(RunKey, DrawCommand, u32)> {
    let (camera, world) = (&frame.view.camera, &frame.scene.stage().world);
    let mut drawables = world.view::<(&Drawable, &WorldTransform)>();
    let mut found = Vec::new();
    for entry in &frame.store.batches.see_through {
        let Some((drawable, transform)) = drawables.get_mut(entry.entity) else { continue };
        let relative = Affine3A::from_translation(-camera.eye) * transform.0;
        if frame.settings.culling == Culling::Off
            || frame.view.projection.frustum.touches_box(drawable.bounds, &relative)
        {
            found.push((entry, relative.transform_point3(drawable.bounds.center()).dot(camera.forward())));
        }
    }
    found.sort_by(|(a, a_depth), (b, b_depth)| a.key.phase.cmp(&b.key.phase).then(b_depth.total_cmp(a_depth)));
    found.into_iter().map(|(entry, _)| (entry.key, entry.draw, entry.slot)).collect()
}
