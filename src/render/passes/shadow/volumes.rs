//! Stencil shadow volumes, by depth-fail (Everitt and Kilgard, "Practical and Robust Stenciled Shadow Volumes", 2002).
//! Compute finds the silhouettes; `shadow/volume.glsl` says how. Cut-outs are left to a map.

use std::collections::HashMap;

use ash::vk::{ColorComponentFlags, CompareOp, StencilOp};
use glam::Vec4;

use super::casters::Casters;
use super::mask::MaskChannel;
use crate::asset::{Adjacency, Lens};
use crate::graph::{Blend, Buffer, Call, Geometry, Graph, Image, Load, RasterPass, RasterState, Result, Stencil};
use crate::render::context::Frame;
use crate::render::gpu_scene::Placed;
use crate::render::gpu_scene::RunKey;
use crate::render::passes::geometry::GBuffer;
use crate::render::shaders::volume_vert::{FAR_CAPS, NEAR_CAPS, SIDES};
use crate::render::shaders::{self, Cap, DrawCommand, HalfEdge, VolumeJob};
use crate::scene::MeshId;

/// Their caps fit the smallest storage buffer that Vulkan allows.
const MAX_TRIANGLES: u64 = 3_000_000;

/// An orthographic view cannot show infinity, and gets volumes of this many times the casters' distance.
const ORTHOGRAPHIC_LENGTH: f32 = 100.0;

/// Counts the faces behind each pixel's surface. They cancel unless it lies inside a volume.
const COUNT_FACES: RasterState = RasterState {
    depth_test: Some(CompareOp::GREATER),
    depth_clamp: true,
    stencil: Some(Stencil {
        compare: CompareOp::ALWAYS,
        front_depth_fail: StencilOp::DECREMENT_AND_WRAP,
        back_depth_fail: StencilOp::INCREMENT_AND_WRAP,
    }),
    color_mask: ColorComponentFlags::empty(),
    ..RasterState::PLAIN
};

const INSIDE: Stencil =
    Stencil { compare: CompareOp::NOT_EQUAL, front_depth_fail: StencilOp::KEEP, back_depth_fail: StencilOp::KEEP };

/// Warns if they do not.
pub fn fit_the_limit(frame: &Frame) -> bool {
    let count = |(_, _, draw): (_, _, DrawCommand)| u64::from(draw.index_count / 3) * u64::from(draw.instance_count);
    let triangles: u64 = batches(frame, Casters::ALL).map(count).sum();
    if triangles > MAX_TRIANGLES {
        frame.warnings.once(format!(
            "{triangles} triangles cast shadows; volumes take at most {MAX_TRIANGLES}, so `pcf` is used"
        ));
    }
    triangles <= MAX_TRIANGLES
}

fn receiver_depth(graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer) -> Result<Image> {
    let (view, tolerance) = (frame.view.uniform(), frame.view.projection.tolerance);
    if tolerance == 0.0 || !frame.scene.batches.has_levels {
        return Ok(gbuffer.depth.clone());
    }
    let moved = graph.image("volumes.receivers", gbuffer.depth.desc())?;
    let mut pass = RasterPass::new("volumes.receivers").depth(&moved, Load::Clear);
    let shader = shaders::VolumeReceivers {
        view,
        depths: gbuffer.depth.nearest(),
        materials: gbuffer.material.nearest(),
        tolerance,
    };
    pass.draw_fullscreen(
        shader,
        RasterState { depth_test: Some(CompareOp::ALWAYS), depth_write: true, ..RasterState::PLAIN },
    );
    graph.raster(pass).map(|()| moved)
}

/// The meshes that cast.
#[derive(Clone)]
struct Welded {
    scene: u64,
    indices: Buffer,
    half_edges: Buffer,
    /// Each mesh's first triangle, and how many it has.
    ranges: HashMap<MeshId, (u32, u32)>,
}

#[derive(Clone, Default)]
pub struct Volumes {
    welded: Option<Welded>,
}

impl Volumes {
    pub(super) fn render(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        light: &Placed,
        casters: Casters,
        target: &MaskChannel,
    ) -> Result<()> {
        let Some(faces) = self.extrude(graph, frame, light, casters)? else { return Ok(()) };
        let receivers = receiver_depth(graph, frame, target.gbuffer)?;
        let pass = RasterPass::new("volumes.stencil").color(target.mask, Load::Keep);
        let mut pass = pass.depth(&receivers, Load::ReadOnly).stencil(Load::Clear);
        // A directional light's far caps shrink to one point at infinity.
        let has_far_caps = !light.is_directional() || faces.shader.inverse_length > 0.0 || frame.view.sees_everything;
        for part in [NEAR_CAPS, SIDES].into_iter().chain(has_far_caps.then_some(FAR_CAPS)) {
            faces.draw(&mut pass, part, COUNT_FACES);
        }
        pass.draw_fullscreen(
            shaders::Fill {},
            RasterState { stencil: Some(INSIDE), color_mask: target.color_mask(), ..RasterState::PLAIN },
        );
        graph.raster(pass)
    }

    /// Adds the sides to the image, as a faint colour.
    pub(super) fn show(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        light: &Placed,
        casters: Casters,
        gbuffer: &GBuffer,
    ) -> Result<()> {
        let Some(faces) = self.extrude(graph, frame, light, casters)? else { return Ok(()) };
        let mut pass = gbuffer.pass_onto("volumes.show", &gbuffer.hdr, Load::Keep);
        faces.draw(
            &mut pass,
            SIDES,
            RasterState {
                stencil: None,
                color_mask: ColorComponentFlags::RGBA,
                blend: Some(Blend::PREMULTIPLIED),
                ..COUNT_FACES
            },
        );
        graph.raster(pass)
    }

    fn extrude(&mut self, graph: &mut Graph, frame: &Frame, light: &Placed, casters: Casters) -> Result<Option<Faces>> {
        let (Frame { scene, view, .. }, welded) = (frame, self.weld(graph, frame)?);
        let (mut job_list, mut spans, mut cap_count) = (Vec::new(), Vec::new(), 0);
        for (key, mesh, draw) in batches(frame, casters).filter(|(_, mesh, _)| welded.ranges[mesh].1 > 0) {
            let ((first_triangle, triangle_count), first_vertex) = (welded.ranges[&mesh], draw.vertex_offset as u32);
            let (first_instance, is_posed) = (draw.first_instance, key.posed.into());
            job_list.push(VolumeJob {
                first_cap: cap_count,
                triangle_count,
                first_triangle,
                first_vertex,
                first_instance,
                is_posed,
            });
            let first_cap = cap_count;
            cap_count += triangle_count * draw.instance_count;
            spans.push((key, first_cap, cap_count));
        }
        if cap_count == 0 {
            return Ok(None);
        }
        let jobs = graph.buffer::<VolumeJob>("volumes.jobs", job_list.len())?;
        let caps = graph.buffer::<Cap>("volumes.caps", cap_count as usize)?;
        let sides = graph.buffer::<[u32; 2]>("volumes.sides", 3 * cap_count as usize)?;
        let side_draw = graph.buffer::<[u32; 4]>("volumes.draw", 1)?;
        let light = if light.is_directional() {
            -light.direction().extend(0.0)
        } else {
            (light.position() - view.camera.eye).extend(1.0)
        };

        graph.upload(&jobs, job_list)?;
        graph.fill("volumes.silhouettes", &side_draw, 0)?;
        let [still, posed] = scene.vertices();
        for same in spans.chunk_by(|(a, ..), (b, ..)| a.deforms_like(b)) {
            let ((key, first_cap, _), (.., cap_end)) = (same[0], same[same.len() - 1]);
            let place = shaders::VolumeCaps {
                view: view.uniform(),
                instances: scene.instances(),
                jobs: jobs.clone(),
                order: scene.batches.order.clone(),
                welded_indices: welded.indices.clone(),
                positions: still.positions.clone(),
                posed_positions: posed.positions.clone(),
                frames: still.frames.clone(),
                posed_frames: posed.frames.clone(),
                caps: caps.clone(),
                deform: scene.deform(key),
                light,
                first_cap,
                cap_end,
            };
            graph.compute("volumes.silhouettes", place, [cap_end - first_cap, 1, 1])?;
        }
        let (half_edges, draw) = (welded.half_edges.clone(), side_draw.clone());
        let count =
            shaders::VolumeSides { jobs, half_edges, caps: caps.clone(), sides: sides.clone(), draw, cap_count };
        graph.compute("volumes.silhouettes", count, [cap_count, 1, 1])?;

        let inverse_length = match view.camera.lens {
            Lens::Perspective { .. } => 0.0,
            Lens::Orthographic { .. } => {
                (ORTHOGRAPHIC_LENGTH * casters.bounds(frame).farthest_from(view.camera.eye)).recip()
            }
        };
        let color = Vec4::new(1.0, 0.55, 0.1, 1.0) * 0.025;
        let shader =
            shaders::VolumeFace { view: view.uniform(), caps, sides, part: SIDES, light, color, inverse_length };
        Ok(Some(Faces { shader, cap_count, side_draw }))
    }

    /// Welds again only when a new mesh starts to cast.
    fn weld(&mut self, graph: &mut Graph, frame: &Frame) -> Result<&Welded> {
        let (scene, meshes) = (frame.scene, || batches(frame, Casters::ALL).map(|(_, mesh, _)| mesh));
        let is_complete = |old: &Welded| old.scene == scene.id() && meshes().all(|mesh| old.ranges.contains_key(&mesh));
        if let Some(welded) = self.welded.take().filter(is_complete) {
            return Ok(self.welded.insert(welded));
        }
        let (mut triangles, mut half_edges, mut ranges) = (Vec::new(), Vec::new(), HashMap::new());
        for mesh in meshes() {
            ranges.entry(mesh).or_insert_with(|| {
                let (adjacency, first) = (Adjacency::of(scene.mesh(mesh)), triangles.len() as u32);
                triangles.extend(adjacency.triangles);
                half_edges.extend(adjacency.half_edges.iter().map(|half| HalfEdge {
                    corner_and_direction: 2 * half.corner + u32::from(half.is_reversed),
                    count: half.count,
                }));
                (first, triangles.len() as u32 - first)
            });
        }
        let (indices, half_edges) =
            (graph.buffer_with("volumes.indices", &triangles)?, graph.buffer_with("volumes.edges", &half_edges)?);
        Ok(self.welded.insert(Welded { scene: scene.id(), indices, half_edges, ranges }))
    }
}

/// One light's volumes.
struct Faces {
    shader: shaders::VolumeFace,
    cap_count: u32,
    side_draw: Buffer,
}

impl Faces {
    fn draw(&self, pass: &mut RasterPass, part: u32, state: RasterState) {
        let call =
            if part == SIDES { Call::Indirect(self.side_draw.clone()) } else { Call::Vertices(3 * self.cap_count) };
        pass.draw(shaders::VolumeFace { part, ..self.shader.clone() }, state, Geometry::default(), call);
    }
}

fn batches<'a>(frame: &Frame<'a>, casters: Casters) -> impl Iterator<Item = (&'a RunKey, MeshId, DrawCommand)> {
    let (scene, batches) = (frame.scene, &frame.scene.batches);
    let runs = batches.runs.iter().filter(move |run| casters.holed(false).blocks(scene, &run.key));
    runs.flat_map(|run| batches.listed[run.batches.clone()].iter().map(|&(mesh, draw)| (&run.key, mesh, draw)))
}
