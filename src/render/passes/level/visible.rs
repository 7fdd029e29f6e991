//! Finds what a view sees of each level: the surfaces in the eye's visibility set that touch the frustum.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use glam::{Affine3A, Mat4, Vec3, Vec4};

use super::inputs::{self, fog_mode};
use crate::asset::Aabb;
use crate::asset::quake3::shader::{Shader, Shows, sort};
use crate::asset::quake3::{self, Map};
use crate::graph::{Call, Geometry, Graph, RasterState, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::Level;
use crate::render::passes::light::Halo;
use crate::render::shaders::stages_glsl::FOG_COVERS;
use crate::render::shaders::{LevelInputs, LevelPlace};
use crate::settings::Culling;

/// In the level's units: a halo's radius, and half the side of the square whose covering fades it.
const HALO_RADIUS: f32 = 40.0;
const HALO_SOURCE: f32 = 3.0;

#[derive(Default)]
pub struct VisibleSurfaces {
    pub(super) draws: Vec<Draw>,
    pub halos: Vec<Halo>,
}

/// The surfaces of one batch that may show.
pub(super) struct Draw {
    map: Arc<Map>,
    shader: usize,
    indices: Range<u32>,
    pub inputs: LevelInputs,
    pub geometry: Geometry,
    /// Tests and writes depth.
    pub state: RasterState,
}

impl VisibleSurfaces {
    pub fn of(graph: &mut Graph, frame: &Frame) -> Result<Self> {
        let mut visible = Self::default();
        for (level, world_from_level) in frame.scene.levels.placed() {
            visible.add(graph, frame, level, world_from_level)?;
        }
        Ok(visible)
    }

    pub fn triangles(&self) -> u64 {
        self.draws.iter().map(|draw| draw.indices.len() as u64 / 3).sum()
    }

    pub fn draw_count(&self) -> usize {
        self.draws.len()
    }

    fn add(&mut self, graph: &mut Graph, frame: &Frame, level: &Level, world_from_level: &Affine3A) -> Result<()> {
        let map = &level.source;
        let (settings, place) = (frame.settings, place(frame, map, world_from_level));
        let is_culled = settings.culling != Culling::Off && !frame.view.sees_everything;
        let set = (is_culled && settings.quake3_visibility).then(|| map.visibility.faces_from(place.eye)).flatten();
        let is_in_set = |face: usize| set.as_ref().is_none_or(|set| set[face]);
        let planes = frame.view.projection.frustum.planes.map(|plane| place.world_from_level.transpose() * plane);
        let is_in_view = |bounds: Aabb| {
            let (center, reach) = ((bounds.center() - place.eye).extend(1.0), bounds.half_size().extend(0.0));
            !is_culled || planes.iter().all(|plane: &Vec4| plane.dot(center) + plane.abs().dot(reach) >= 0.0)
        };

        let (mut indices, mut ranges) = (Vec::new(), Vec::new());
        for batch in &map.batches {
            let shader = &map.shaders[batch.shader];
            if shader.stages.is_empty() && fog_mode(shader, batch) != FOG_COVERS {
                continue;
            }
            // Near ones first, so that the depth test spares shading what they hide. Blending keeps the level's order.
            let is_sorted = shader.is_opaque() && shader.sort == sort::OPAQUE;
            let distance =
                |Aabb { min, max }| if is_sorted { place.eye.clamp(min, max).distance(place.eye) } else { f32::MAX };
            let mut surfaces: Vec<_> = (map.surfaces[batch.surfaces.clone()].iter())
                .filter(|surface| is_in_set(surface.face) && is_in_view(surface.bounds))
                .map(|surface| (distance(surface.bounds), surface))
                .collect();
            surfaces.sort_by(|a, b| a.0.total_cmp(&b.0));
            let first = indices.len() as u32;
            surfaces.iter().for_each(|(_, surface)| indices.extend_from_slice(&map.indices[surface.indices.clone()]));
            ranges.extend(surfaces.first().map(|&(nearest, _)| (nearest, batch, first..indices.len() as u32)));
        }
        ranges.sort_by(|a, b| a.0.total_cmp(&b.0));
        if settings.quake3_flares {
            let flares = map.flares.iter().filter(|flare| is_in_set(flare.face));
            let eye = |flare: &quake3::Flare| {
                if frame.view.sees_everything { flare.position + flare.normal } else { place.eye }
            };
            self.halos.extend(flares.filter_map(|flare| halo(flare, eye(flare), world_from_level)));
        }
        if ranges.is_empty() {
            return Ok(());
        }
        let geometry = Geometry { vertices: vec![level.vertices.clone()], indices: Some(graph.stream(&indices)?) };
        let (place, is_mirrored) = (graph.stream(&[place])?, world_from_level.matrix3.determinant() < 0.0);
        for (_, batch, indices) in ranges {
            let inputs = inputs::of(graph, frame, level, batch, &place)?;
            let (shader, state) = (batch.shader, state(&map.shaders[batch.shader], is_mirrored));
            self.draws.push(Draw { map: map.clone(), shader, indices, inputs, geometry: geometry.clone(), state });
        }
        Ok(())
    }
}

impl Draw {
    pub fn shader(&self) -> &Shader {
        &self.map.shaders[self.shader]
    }

    pub fn is_sky(&self) -> bool {
        self.inputs.is_sky
    }

    pub fn is_covered_by_fog(&self) -> bool {
        self.inputs.fog == FOG_COVERS
    }

    pub fn call(&self) -> Call {
        Call::Indexed(vk::DrawIndexedIndirectCommand {
            index_count: self.indices.len() as u32,
            instance_count: 1,
            first_index: self.indices.start,
            ..Default::default()
        })
    }
}

/// The camera as the level sees it.
fn place(frame: &Frame, map: &Map, world_from_level: &Affine3A) -> LevelPlace {
    let (camera, level_from_world) = (frame.view.camera, world_from_level.inverse());
    let axis = |axis: Vec3| level_from_world.transform_vector3(camera.rotation * axis).normalize_or_zero();
    LevelPlace {
        world_from_level: Mat4::from_mat3a(world_from_level.matrix3),
        eye: level_from_world.transform_point3(camera.eye),
        forward: axis(Vec3::NEG_Z),
        right: axis(Vec3::X),
        down: axis(Vec3::NEG_Y),
        page_size: map.atlas.pages.as_vec2().recip(),
        ..Default::default()
    }
}

fn state(shader: &Shader, is_mirrored: bool) -> RasterState {
    RasterState {
        vertex_streams: Level::STREAMS,
        cull_mode: match shader.shows {
            Shows::Front if shader.sprite.is_none() => vk::CullModeFlags::BACK,
            Shows::Back if shader.sprite.is_none() => vk::CullModeFlags::FRONT,
            _ => vk::CullModeFlags::NONE,
        },
        front_face: if is_mirrored { vk::FrontFace::COUNTER_CLOCKWISE } else { vk::FrontFace::CLOCKWISE },
        depth_test: Some(vk::CompareOp::GREATER_OR_EQUAL),
        depth_write: true,
        depth_bias_slope: shader.is_offset.into(),
        ..RasterState::PLAIN
    }
}

/// It dims as the eye moves round to its side.
fn halo(flare: &quake3::Flare, eye: Vec3, world_from_level: &Affine3A) -> Option<Halo> {
    let to_eye = (eye - flare.position).normalize_or_zero();
    let facing = if flare.normal == Vec3::ZERO { 1.0 } else { flare.normal.dot(to_eye) };
    let scale = world_from_level.matrix3.determinant().abs().cbrt();
    (facing > 0.0).then(|| Halo {
        position: world_from_level.transform_point3(flare.position),
        source: HALO_SOURCE * scale,
        size: HALO_RADIUS * scale,
        radiance: flare.color * flare.color * facing,
    })
}
