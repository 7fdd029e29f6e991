//! What area lights need besides their rows: the table of linearly transformed cosines, and their own bright faces.

use ash::vk::CompareOp;
use glam::UVec2;

use crate::graph::{Call, Geometry, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::passes::HDR_FORMAT;
use crate::render::passes::geometry::GBuffer;
use crate::render::shaders::{self, direct_light_glsl::LTC_TABLE_SIZE};

const SIDE: usize = LTC_TABLE_SIZE as usize;

/// Four half floats for each texel. `cargo run --release --example fit_ltc` writes it.
const TABLE: &[u8; 8 * SIDE * SIDE] = include_bytes!("../../../../assets/ltc.bin");

pub fn ltc_table(graph: &mut Graph) -> Result<Image> {
    let table = graph.persistent_image("ltc_table", ImageDesc::texture(UVec2::splat(SIDE as u32), HDR_FORMAT))?;
    graph.upload_image(&table, TABLE).map(|()| table)
}

/// They are opaque to the camera, so fog, focus and transparent surfaces find their depth.
pub fn light_faces(graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer) -> Result<()> {
    let lights = &frame.scene.lights;
    if lights.visible_areas == 0 {
        return Ok(());
    }
    let numbers = graph.transient_with("light_faces", &lights.areas[..lights.visible_areas])?;
    let shader = shaders::LightFace { view: frame.view.uniform(), numbers, lights: lights.inputs.clone() };
    let state = RasterState { depth_test: Some(CompareOp::GREATER_OR_EQUAL), depth_write: true, ..RasterState::PLAIN };
    let mut pass = RasterPass::new("light_faces").color(&gbuffer.hdr, Load::Keep).depth(&gbuffer.depth, Load::Keep);
    pass.draw(shader, state, Geometry::default(), Call::Vertices(6 * lights.visible_areas as u32));
    graph.raster(pass)
}
