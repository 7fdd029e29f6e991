//! Draws meshes into depth alone.

use super::{GBuffer, Visible};
use crate::graph::{Call, Geometry, Graph, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::shaders::{self, MaterialInputs};
use crate::render::store::{RunKey, Store};
use crate::render::view::Projection;

/// The material is read only if it has holes.
pub fn draw_depth(
    pass: &mut RasterPass,
    store: &Store,
    projection: &Projection,
    key: &RunKey,
    material: MaterialInputs,
    state: RasterState,
    (geometry, call): (Geometry, Call),
) {
    let (view, instances, deform) = (projection.uniform.clone(), store.instances(), store.deform(key));
    if material.is_cut_out || material.is_dithered || material.fades_near_camera {
        pass.draw(shaders::ShadowCutOut { view, instances, material, deform }, state, geometry, call);
    } else {
        pass.draw(shaders::ShadowSolid { view, instances, deform }, state, geometry, call);
    }
}

/// A relief lies in the shadow of its own polygon, so shadows are looked up at the depth of the polygons.
pub fn polygon_depth(graph: &mut Graph, frame: &Frame, gbuffer: &mut GBuffer, visible: &Visible) -> Result<()> {
    let Frame { store, view, .. } = frame;
    if !store.batches.runs.iter().any(|run| store.is_relief(&run.key)) {
        return Ok(());
    }
    let depth = gbuffer.polygon_depth.insert(graph.image("gbuffer.polygon_depth", gbuffer.depth.desc())?);
    let mut pass = RasterPass::new("gbuffer.polygons").depth(depth, Load::Clear);
    for (key, geometry, call) in visible.runs(store, |key| frame.is_in_gbuffer(key)) {
        draw_depth(&mut pass, store, &view.projection, key, store.material(key), store.state(key), (geometry, call));
    }
    graph.raster(pass)
}
