//! Coloured shadows: translucent casters tint a point or spot light through a small cube of its own.

use ash::vk;
use glam::UVec2;

use super::views::MapView;
use crate::graph::{Blend, Graph, ImageDesc, Load, RasterPass, RasterState, Result, Sampled};
use crate::render::context::Frame;
use crate::render::passes::lights::Placed;
use crate::render::passes::{HDR_FORMAT, geometry};
use crate::render::shaders;
use crate::render::store::{Phase, RunKey};

pub fn applies_to(frame: &Frame, light: &Placed) -> bool {
    !light.is_directional() && frame.store.batches.runs.iter().any(|run| tints(&run.key))
}

pub fn render(graph: &mut Graph, frame: &Frame, cubes: &[[MapView; 6]]) -> Result<Option<Sampled>> {
    if cubes.is_empty() {
        return Ok(None);
    }
    let (store, size) = (frame.store, UVec2::splat(frame.settings.shadows_tint_size));
    let image = graph.image("shadow.tints", ImageDesc::target(size, HDR_FORMAT).cube_array(cubes.len() as u32))?;
    for (layer, view) in (0..).zip(cubes.as_flattened()) {
        let projection = view.projection(graph, frame.scene.world().time)?;
        let visible = geometry::cull(graph, frame, "shadow.tints", &projection)?;
        let mut pass = RasterPass::new("shadow.tints").color(&image.layer(layer), Load::Clear);
        for (key, geometry, call) in visible.runs(store, tints) {
            let shader = shaders::ShadowTint {
                view: projection.uniform.clone(),
                instances: store.instances(),
                is_blended: key.phase == Phase::Blended,
                material: store.caster_material(key),
                deform: store.deform(key),
            };
            // Every surface that a ray crosses tints it, in whatever order.
            let blend = Some(Blend {
                destination: vk::BlendFactor::ONE_MINUS_SRC_COLOR,
                alpha_op: vk::BlendOp::MAX,
                ..Blend::ADD
            });
            let state = RasterState { vertex_streams: store.state(key).vertex_streams, blend, ..RasterState::PLAIN };
            pass.draw(shader, state, geometry, call);
        }
        graph.raster(pass)?;
    }
    Ok(Some(image.bilinear()))
}

fn tints(key: &RunKey) -> bool {
    key.casts_shadow && key.is_triangles() && key.phase.is_transparent()
}
