//! Coloured shadows: translucent casters tint a point or spot light through a small cube of its own.

use ash::vk;
use glam::UVec2;

use super::views::MapView;
use crate::graph::{Blend, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::Placed;
use crate::render::gpu_scene::{Phase, RunKey};
use crate::render::passes::{HDR_FORMAT, geometry};
use crate::render::shaders;

pub fn applies_to(frame: &Frame, light: &Placed) -> bool {
    !light.is_directional() && frame.scene.batches.runs.iter().any(|run| tints(&run.key))
}

pub fn render(graph: &mut Graph, frame: &Frame, cubes: &[[MapView; 6]]) -> Result<Option<Image>> {
    if cubes.is_empty() {
        return Ok(None);
    }
    let (scene, size) = (frame.scene, UVec2::splat(frame.settings.shadows_tint_size));
    let image = graph.image("shadow.tints", ImageDesc::target(size, HDR_FORMAT).cube_array(cubes.len() as u32))?;
    for (layer, view) in (0..).zip(cubes.as_flattened()) {
        let projection = view.projection(graph, frame.scene.now.time)?;
        let visible = geometry::cull(graph, frame, "shadow.tints", &projection)?;
        let mut pass = RasterPass::new("shadow.tints").color(&image.layer(layer), Load::Clear);
        for (key, geometry, call) in visible.runs(scene, tints) {
            let shader = shaders::ShadowTint {
                view: projection.uniform.clone(),
                instances: scene.instances(),
                is_blended: key.phase == Phase::Blended,
                material: scene.caster_material(key),
                deform: scene.deform(key),
            };
            // Every surface that a ray crosses tints it, in whatever order.
            let blend = Some(Blend {
                destination: vk::BlendFactor::ONE_MINUS_SRC_COLOR,
                alpha_op: vk::BlendOp::MAX,
                ..Blend::ADD
            });
            let state = RasterState { vertex_streams: scene.state(key).vertex_streams, blend, ..RasterState::PLAIN };
            pass.draw(shader, state, geometry, call);
        }
        graph.raster(pass)?;
    }
    Ok(Some(image))
}

fn tints(key: &RunKey) -> bool {
    key.casts_shadow && key.is_triangles() && key.phase.is_transparent()
}
