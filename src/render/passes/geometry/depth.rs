//! Draws meshes into depth alone.

use super::{GBuffer, Visible};
use crate::graph::{Call, Geometry, Graph, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::{GpuScene, Phase, RunKey};
use crate::render::shaders::{self, MaterialInputs};
use crate::render::view::Projection;

/// The material is read only if it has holes.
pub fn draw_depth(
    pass: &mut RasterPass,
    scene: &GpuScene,
    projection: &Projection,
    key: &RunKey,
    material: MaterialInputs,
    state: RasterState,
    (geometry, call): (Geometry, Call),
) {
    let (view, instances, deform) = (projection.uniform.clone(), scene.instances(), scene.deform(key));
    if scene.has_holes(key) || material.fades_near_camera {
        pass.draw(shaders::ShadowCutOut { view, instances, material, deform }, state, geometry, call);
    } else {
        pass.draw(shaders::ShadowSolid { view, instances, deform }, state, geometry, call);
    }
}

/// A relief lies in the shadow of its own polygon, so shadows are looked up at the depth of the polygons.
pub fn polygon_depth(graph: &mut Graph, frame: &Frame, gbuffer: &mut GBuffer, visible: &Visible) -> Result<()> {
    let Frame { scene, view, .. } = frame;
    if !scene.batches.runs.iter().any(|run| scene.is_relief(&run.key)) {
        return Ok(());
    }
    let depth = gbuffer.polygon_depth.insert(graph.image("gbuffer.polygon_depth", gbuffer.depth.desc())?);
    let mut pass = RasterPass::new("gbuffer.polygons").depth(depth, Load::Clear);
    for (key, geometry, call) in
        visible.runs(scene, |key| frame.is_in_gbuffer(key) || (key.phase == Phase::Level && key.casts_shadow))
    {
        draw_depth(&mut pass, scene, &view.projection, key, frame.material(key), scene.state(key), (geometry, call));
    }
    graph.raster(pass)
}
