//! Projects decals into the G-buffer, before it is lit. All that share a material are one draw.

use ash::vk::{BlendFactor, ColorComponentFlags as Channels, CompareOp, CullModeFlags};

use super::{GBuffer, Visible};
use crate::graph::{Blend, Graph, Load, RasterPass, RasterState, Result, SamplerDesc};
use crate::render::context::Frame;
use crate::render::gpu_scene::Phase;
use crate::render::shaders::{self, MaterialInputs};

pub fn decals(graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer, visible: &Visible) -> Result<()> {
    let Frame { scene, view, .. } = frame;
    if !scene.has(Phase::Decal) {
        return Ok(());
    }
    let materials = graph.image("decals.materials", gbuffer.material.desc())?;
    let normals = graph.image("decals.normals", gbuffer.normal.desc())?;
    graph.blit("decals", &gbuffer.material, &materials)?;
    graph.blit("decals", &gbuffer.normal, &normals)?;
    let mut pass = RasterPass::new("decals")
        .color(&gbuffer.albedo, Load::Keep)
        .color(&gbuffer.normal, Load::Keep)
        .color(&gbuffer.material, Load::Keep)
        .depth(&gbuffer.depth, Load::ReadOnly);
    for (key, geometry, call) in visible.runs(scene, |key| key.phase == Phase::Decal) {
        let material = frame.material(key);
        let shader = shaders::Decal {
            view: view.uniform(),
            instances: scene.instances(),
            depths: gbuffer.depth.nearest(),
            materials: materials.nearest(),
            normals: normals.nearest(),
            // A filter must not reach round to the opposite edge.
            material: MaterialInputs { samplers: material.samplers.map(SamplerDesc::clamped), ..material },
            deform: scene.deform(key),
        };
        // A box's far faces, where they lie behind a surface: that holds with the camera inside it too.
        let state = RasterState {
            cull_mode: CullModeFlags::FRONT,
            depth_test: Some(CompareOp::LESS_OR_EQUAL),
            depth_write: false,
            depth_clamp: true,
            blend: Some(Blend { source: BlendFactor::SRC_ALPHA, ..Blend::PREMULTIPLIED }),
            color_mask: Channels::R | Channels::G | Channels::B,
            ..scene.state(key)
        };
        pass.draw(shader, state, geometry, call);
    }
    graph.raster(pass)
}
