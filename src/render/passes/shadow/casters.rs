//! Draws what casts shadows, as a light sees it.

use ash::vk;

use super::views::MapView;
use crate::asset::Aabb;
use crate::graph::{Graph, Image, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::passes::geometry;
use crate::render::store::RunKey;

/// Covers the texels that one bilinear comparison reads. Negative, since depth is reversed.
const SLOPE_BIAS: i8 = -1;

/// A baked light has the shadows of what stands still in its lightmaps, and needs only the others at run time.
#[derive(Clone, Copy, PartialEq)]
pub enum Casters {
    All,
    Still,
    Moving,
}

impl Casters {
    pub fn bounds(self, frame: &Frame) -> Aabb {
        let extents = frame.scene.stage().extents;
        match self {
            Self::All => extents.still_casters.union(extents.moving_casters),
            Self::Still => extents.still_casters,
            Self::Moving => extents.moving_casters,
        }
    }

    /// Those that block all light.
    pub fn include(self, key: &RunKey) -> bool {
        key.casts_shadow
            && key.phase.is_opaque()
            && key.is_triangles()
            && (self == Self::All || key.changes() == (self == Self::Moving))
    }

    pub fn draw_depth(
        self,
        graph: &mut Graph,
        frame: &Frame,
        name: &str,
        view: &MapView,
        target: &Image,
    ) -> Result<()> {
        let (store, mut pass) = (frame.store, RasterPass::new(name).depth(target, Load::Clear));
        if !view.touches(self.bounds(frame)) {
            return graph.raster(pass);
        }
        let projection =
            view.projection(graph, frame.scene.stage().time)?.tolerating(frame.view.lod_pixels, target.size().y);
        let visible = geometry::cull(graph, frame, name, &projection)?;
        for (key, geometry, call) in visible.runs(store, |key| self.include(key)) {
            let material = store.caster_material(key);
            // Both sides cast, so open meshes work. But a sun is outside every mesh, and sees no back of a closed one.
            let has_holes = material.is_cut_out || material.is_dithered || key.deformer.is_some();
            let hides_back = !key.open && !has_holes && !view.is_perspective;
            let cull_mode = if hides_back { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE };
            let state = RasterState { cull_mode, depth_bias_slope: SLOPE_BIAS, ..store.state(key) };
            geometry::draw_depth(&mut pass, store, &projection, key, material, state, (geometry, call));
        }
        graph.raster(pass)
    }
}
