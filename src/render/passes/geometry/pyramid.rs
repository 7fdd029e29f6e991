//! Occlusion culling by a depth pyramid, in two phases (Haar and Aaltonen, "GPU-Driven Rendering Pipelines", 2015).
//! What the last frame's pyramid does not hide is drawn first. The rest is then tested against a pyramid of that depth.

use ash::vk::Format;
use glam::{Mat4, UVec2, Vec3};

use super::cull::{Selection, cull_selected};
use super::gbuffer::{draw_surfaces, gbuffer};
use super::{GBuffer, Visible};
use crate::graph::{Graph, Image, ImageDesc, Load, Result};
use crate::render::context::Frame;
use crate::render::passes::level::VisibleSurfaces;
use crate::render::shaders;
use crate::render::shaders::cull_view_glsl::PYRAMID_BASE;

pub struct Pyramids {
    /// The last frame's, and room for this one's.
    images: [Image; 2],
    view_size: UVec2,
    /// Of the last frame.
    eye: Vec3,
    clip_from_relative: Mat4,
}

impl Pyramids {
    pub fn draw_gbuffer(
        kept: &mut Option<Self>,
        graph: &mut Graph,
        frame: &Frame,
        levels: &VisibleSurfaces,
    ) -> Result<(GBuffer, Visible)> {
        let (view, projection) = (frame.view, &frame.view.for_culling());
        let last = kept.take().filter(|last| last.view_size == view.size);
        // The phase decides which of two surfaces at one depth shows, so a written frame starts afresh.
        let usable = last.as_ref().filter(|_| frame.history.is_live || view.sub_frame > 0);
        let earlier =
            usable.map(|it| (&it.images[0], it.clip_from_relative * Mat4::from_translation(view.camera.eye - it.eye)));
        let early = cull_selected(graph, frame, "camera", projection, Selection::Pyramids { earlier, now: None })?;
        let gbuffer = gbuffer(graph, frame, &early, levels)?;
        if frame.scene.now.frozen_view.is_some() && earlier.is_some() {
            *kept = last;
            return Ok((gbuffer, early));
        }

        let desc = ImageDesc::storage(
            view.size.map(|side| side.div_ceil(PYRAMID_BASE).next_power_of_two()),
            Format::R32_SFLOAT,
        );
        let new = |name| graph.persistent_image(name, desc.with_all_mips());
        let [before, now] = match &last {
            Some(last) => last.images.clone(),
            None => [new("pyramid.even")?, new("pyramid.odd")?],
        };
        reduce(graph, &gbuffer.depth, &now)?;
        let late =
            cull_selected(graph, frame, "camera.late", projection, Selection::Pyramids { earlier, now: Some(&now) })?;
        draw_surfaces(graph, frame, &gbuffer, &late, Load::Keep)?;
        let (eye, clip_from_relative) = (view.camera.eye, view.projection.clip_from_world);
        *kept = Some(Self { images: [now, before], view_size: view.size, eye, clip_from_relative });
        Ok((gbuffer, early.and(late)))
    }
}

fn reduce(graph: &mut Graph, depth: &Image, pyramid: &Image) -> Result<()> {
    let (mut finer, mut used) = (depth.clone(), depth.size());
    for level in 0..pyramid.desc().mips {
        let (coarser, reduction) = (pyramid.mip(level), if level == 0 { PYRAMID_BASE } else { 2 });
        let shader = shaders::DepthPyramid { finer: finer.nearest(), coarser: coarser.clone(), used, reduction };
        (finer, used) = (coarser, used.map(|side| side.div_ceil(reduction)));
        graph.compute("pyramid", shader, [used.x, used.y, 1])?;
    }
    Ok(())
}
