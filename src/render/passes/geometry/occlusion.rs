//! Occlusion culling that is never a frame late, and for which the CPU never waits. The groups that showed in the last
//! frame are drawn first. Queries then test every group's box against that depth, and compute turns their counts into
//! draws for the groups that have come into sight.

use ash::vk;
use glam::Vec3;

use super::cull::{Selection, cull_selected};
use super::gbuffer::{draw_surfaces, gbuffer, gbuffer_in_frustum};
use super::pyramid::Pyramids;
use super::{GBuffer, Visible};
use crate::asset::Aabb;
use crate::graph::{Buffer, Call, Geometry, Graph, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::passes::level::VisibleSurfaces;
use crate::render::shaders;
use crate::render::view::View;
use crate::settings::Culling;

/// A box grows by this share of its distance, so that rounding cannot hide it behind its own content.
const MARGIN: f32 = 1e-3;

/// With fewer triangles in the scene, a pyramid seldom saves what it costs.
const WORTH_A_PYRAMID: u64 = 1_000_000;

#[derive(Default)]
pub struct Occlusion {
    /// Each group's samples in the last frame, and room for this frame's.
    samples: Option<[Buffer; 2]>,
    pyramids: Option<Pyramids>,
}

impl Occlusion {
    /// By queries if there are groups, or else as the setting says.
    pub fn draw_gbuffer(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        levels: &VisibleSurfaces,
    ) -> Result<(GBuffer, Visible)> {
        let (groups, projection) = (&frame.scene.batches.group_bounds, &frame.view.for_culling());
        if groups.is_empty() {
            self.samples = None;
            let (culling, is_heavy) = (frame.settings.culling, frame.scene.batches.triangles >= WORTH_A_PYRAMID);
            if culling == Culling::Pyramid || (culling == Culling::Auto && is_heavy) {
                return Pyramids::draw_gbuffer(&mut self.pyramids, graph, frame, levels);
            }
            self.pyramids = None;
            return gbuffer_in_frustum(graph, frame, levels);
        }
        self.pyramids = None;
        // Any first guess gives the same image, so counts for other groups of the same number can stay.
        let [before, now] = match self.samples.take().filter(|[before, _]| before.capacity::<u32>() == groups.len()) {
            Some(samples) => samples,
            None => [
                graph.buffer_with("occlusion.even", &vec![1u32; groups.len()])?,
                graph.buffer_with("occlusion.odd", &vec![1u32; groups.len()])?,
            ],
        };
        let seen_before =
            cull_selected(graph, frame, "camera", projection, Selection::Queries { before: &before, now: None })?;
        let gbuffer = gbuffer(graph, frame, &seen_before, levels)?;
        if frame.scene.now.frozen_view.is_some() {
            self.samples = Some([before, now]);
            return Ok((gbuffer, seen_before));
        }

        let mut queries =
            RasterPass::new("occlusion.queries").depth(&gbuffer.depth, Load::ReadOnly).count_samples(&now);
        let state = RasterState {
            topology: vk::PrimitiveTopology::TRIANGLE_STRIP,
            cull_mode: vk::CullModeFlags::BACK,
            depth_test: Some(vk::CompareOp::GREATER_OR_EQUAL),
            ..RasterState::PLAIN
        };
        for &bounds in groups {
            queries.draw(query(frame.view, bounds), state, Geometry::default(), Call::Vertices(14));
        }
        graph.raster(queries)?;

        let selection = Selection::Queries { before: &before, now: Some(&now) };
        let newly_seen = cull_selected(graph, frame, "camera.late", projection, selection)?;
        draw_surfaces(graph, frame, &gbuffer, &newly_seen, Load::Keep)?;
        self.samples = Some([now, before]);
        Ok((gbuffer, seen_before.and(newly_seen)))
    }
}

fn query(view: &View, bounds: Aabb) -> shaders::OcclusionQuery {
    let margin = MARGIN * (bounds.center().distance(view.camera.eye) + bounds.half_size().length());
    let relative = Aabb { min: bounds.min - view.camera.eye - margin, max: bounds.max - view.camera.eye + margin };
    // A box that the near plane cuts has lost the faces that would stand for its content.
    let near_plane = view.projection.frustum.planes[4];
    let is_cut = relative.corners().iter().any(|corner| near_plane.dot(corner.extend(1.0)) <= 0.0);
    let always_passes = bounds.is_empty() || (is_cut && view.sees(bounds, &Default::default()));
    let (low, high) = if always_passes { (Vec3::ZERO, Vec3::ZERO) } else { (relative.min, relative.max) };
    let pixel = 2.0 / view.size.min_element() as f32;
    shaders::OcclusionQuery { view: view.uniform(), low, high, always_passes: always_passes.into(), pixel }
}
