//! Draws what casts shadows, as a light sees it.

use ash::vk;

use super::views::MapView;
use crate::asset::Aabb;
use crate::graph::{Graph, Image, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::{GpuScene, Phase, RunKey};
use crate::render::passes::geometry;

/// Covers the texels that one bilinear comparison reads. Negative, since depth is reversed.
const SLOPE_BIAS: i8 = -1;

/// Chooses among those that block all light. `None` takes both kinds.
#[derive(Clone, Copy, PartialEq)]
pub struct Casters {
    /// A baked light has the shadows of what stands still in its lightmaps, and needs only the others at run time.
    moving: Option<bool>,
    /// A stencil volume cannot have holes, so those casters need a map.
    holed: Option<bool>,
}

impl Casters {
    pub const ALL: Self = Self { moving: None, holed: None };
    pub const STILL: Self = Self { moving: Some(false), ..Self::ALL };
    pub const MOVING: Self = Self { moving: Some(true), ..Self::ALL };

    pub fn holed(self, holed: bool) -> Self {
        Self { holed: Some(holed), ..self }
    }

    pub fn bounds(self, frame: &Frame) -> Aabb {
        let extents = frame.scene.now.extents;
        match self.moving {
            None => extents.still_casters.union(extents.moving_casters),
            Some(false) => extents.still_casters,
            Some(true) => extents.moving_casters,
        }
    }

    pub fn include(self, scene: &GpuScene, key: &RunKey) -> bool {
        key.casts_shadow
            && (key.phase.is_opaque() || key.phase == Phase::Level)
            && key.is_triangles()
            && self.moving.is_none_or(|moving| key.changes() == moving)
            && self.holed.is_none_or(|holed| scene.has_holes(key) == holed)
    }

    pub fn draw_depth(
        self,
        graph: &mut Graph,
        frame: &Frame,
        name: &str,
        view: &MapView,
        target: &Image,
    ) -> Result<()> {
        let (scene, mut pass) = (frame.scene, RasterPass::new(name).depth(target, Load::Clear));
        if !view.touches(self.bounds(frame)) {
            return graph.raster(pass);
        }
        let projection =
            view.projection(graph, frame.scene.now.time)?.tolerating(frame.view.lod_pixels, target.size().y);
        let visible = geometry::cull(graph, frame, name, &projection)?;
        for (key, geometry, call) in visible.runs(scene, |key| self.include(scene, key)) {
            let material = scene.caster_material(key);
            // Both sides cast, so open meshes work. But a sun is outside every mesh, and sees no back of a closed one.
            let has_holes = scene.has_holes(key) || key.deformer.is_some();
            let hides_back = !key.open && !has_holes && !view.is_perspective;
            let cull_mode = if hides_back { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE };
            let state = RasterState { cull_mode, depth_bias_slope: SLOPE_BIAS, ..scene.state(key) };
            geometry::draw_depth(&mut pass, scene, &projection, key, material, state, (geometry, call));
        }
        graph.raster(pass)
    }
}
