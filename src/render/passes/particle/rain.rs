//! The cell that rain repeats around the camera, and the depth map that stops it. `rain.glsl` reads both.

use ash::vk::{CullModeFlags, Format};
use glam::{Mat4, Quat, UVec2, Vec3, Vec4};

use crate::graph::{Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::Phase;
use crate::render::passes::geometry;
use crate::render::shaders::RainCell;
use crate::render::shaders::material_glsl::OPAQUE_PART;
use crate::render::shaders::rain_glsl::SPLASH_SECONDS;
use crate::render::view::Projection;
use crate::scene::emitter::Rain;

const MAP_SIZE: u32 = 1024;

/// In radii. The margin is for snapping to texels.
const MAP_SIDE: f32 = 2.05;

/// It is longer along the fall, by the way that a drop goes on while it stands for its splash.
pub fn cell_size(rain: &Rain) -> Vec3 {
    Vec3::splat(2.0 * rain.radius.0) + Vec3::Z * rain.velocity.0.length() * SPLASH_SECONDS
}

pub fn cell(rain: &Rain, eye: Vec3) -> RainCell {
    let (rotation, size) = (Quat::from_rotation_arc(Vec3::Z, rain.velocity.0.normalize()), cell_size(rain));
    let (eye, map_side) = (rotation.as_dquat().inverse() * eye.as_dvec3(), MAP_SIDE * rain.radius.0);
    // The map's texels stay with the world, so the edge of a shelter does not crawl.
    let texel = f64::from(map_side) / f64::from(MAP_SIZE);
    RainCell {
        world_from_cell: Mat4::from_quat(rotation),
        size,
        radius: rain.radius.0,
        eye: eye.rem_euclid(size.as_dvec3()).as_vec3(),
        splash: rain.splash.0,
        map_center: ((eye / texel).round() * texel - eye).as_vec3().truncate(),
        map_side,
        ..RainCell::default()
    }
}

/// Every surface stops rain, whether or not it is in view, casts shadows or lets light through.
pub fn shelter(graph: &mut Graph, frame: &Frame, seed: u32, cell: &RainCell) -> Result<Image> {
    let clip_from_world = Mat4::from_translation(0.5 * Vec3::Z)
        * Mat4::from_scale(Vec3::new(2.0, 2.0, -1.0) / cell.map_side)
        * Mat4::from_translation(-cell.map_center.extend(0.0))
        * cell.world_from_cell.transpose();
    let mut projection = Projection::for_depth(graph, frame.view.camera.eye, clip_from_world, frame.scene)?;
    // A roof counts however high it is: nothing is culled by the near plane, and depth is clamped to it.
    projection.frustum.planes[4] = Vec4::ZERO;
    let (scene, visible) = (frame.scene, geometry::cull(graph, frame, "rain", &projection)?);
    let desc = ImageDesc::target(UVec2::splat(MAP_SIZE), Format::D32_SFLOAT);
    let map = graph.image(&format!("rain.shelter.{seed}"), desc)?;
    let mut pass = RasterPass::new("rain.shelter").depth(&map, Load::Clear);
    for (key, geometry, call) in visible.runs(scene, |key| key.is_triangles() && key.phase != Phase::Decal) {
        let state = RasterState { cull_mode: CullModeFlags::NONE, depth_clamp: true, ..scene.state(key) };
        let mut material = scene.caster_material(key);
        material.features &= !OPAQUE_PART;
        geometry::draw_depth(&mut pass, scene, &projection, key, material, state, (geometry, call));
    }
    graph.raster(pass).map(|()| map)
}
