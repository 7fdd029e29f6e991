//! Draws what casts shadows, as a light sees it.

use ash::vk;

use super::views::MapView;
use crate::asset::Aabb;
use crate::graph::{Call, Geometry, Graph, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::gpu_scene::{GpuScene, Phase, RunKey};
use crate::render::passes::geometry;
use crate::render::view::Projection;

/// Covers the texels that one bilinear comparison reads. Negative, since depth is reversed.
const SLOPE_BIAS: i8 = -1;

/// Chooses among those that block all light. `None` takes both kinds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Casters {
    /// A baked light has the shadows of what stands still in its lightmaps, and needs only the others at run time.
    moving: Option<bool>,
    /// A stencil volume cannot have holes, so those casters need a map.
    holed: Option<bool>,
    /// All that tints the light is drawn too.
    tints: bool,
}

/// The draws of one map.
pub struct DrawList {
    pub casters: Casters,
    pub view: MapView,
    pub projection: Projection,
    pub draws: Vec<(RunKey, Geometry, Call)>,
}

impl Casters {
    pub const ALL: Self = Self { moving: None, holed: None, tints: false };
    pub const STILL: Self = Self { moving: Some(false), ..Self::ALL };
    pub const MOVING: Self = Self { moving: Some(true), ..Self::ALL };

    pub fn holed(self, holed: bool) -> Self {
        Self { holed: Some(holed), ..self }
    }

    pub fn tinting(self, tints: bool) -> Self {
        Self { tints, ..self }
    }

    pub fn bounds(self, frame: &Frame) -> Aabb {
        let extents = frame.scene.now.extents;
        match self.moving {
            None => extents.still_casters.union(extents.moving_casters),
            Some(false) => extents.still_casters,
            Some(true) => extents.moving_casters,
        }
    }

    pub fn blocks(self, scene: &GpuScene, key: &RunKey) -> bool {
        key.casts_shadow
            && (key.phase.is_opaque() || key.phase == Phase::Level || scene.has_opaque_part(key))
            && key.is_triangles()
            && self.moving.is_none_or(|moving| key.changes() == moving)
            && self.holed.is_none_or(|holed| scene.has_holes(key) == holed)
    }

    pub fn has_tints(self) -> bool {
        self.tints
    }

    pub fn tints(self, key: &RunKey) -> bool {
        self.tints && key.casts_shadow && key.is_triangles() && key.phase.is_transparent()
    }

    pub fn includes(self, scene: &GpuScene, key: &RunKey) -> bool {
        self.blocks(scene, key) || self.tints(key)
    }

    /// On the GPU, for a map of `side` texels.
    pub fn cull(self, graph: &mut Graph, frame: &Frame, name: &str, view: MapView, side: u32) -> Result<DrawList> {
        let (scene, projection, mut draws) = (frame.scene, view.projection(graph, frame, side)?, Vec::new());
        if view.touching()(self.bounds(frame)) {
            let visible = geometry::cull(graph, frame, name, &projection)?;
            let runs = visible.runs(scene, |key| self.includes(scene, key));
            draws.extend(runs.map(|(key, geometry, call)| (*key, geometry, call)));
        }
        Ok(DrawList { casters: self, view, projection, draws })
    }
}

impl DrawList {
    pub fn draw_depth(&self, pass: &mut RasterPass, scene: &GpuScene) {
        for (key, geometry, call) in self.draws.iter().filter(|(key, ..)| self.casters.blocks(scene, key)) {
            // Both sides cast, so open meshes work. But a sun is outside every mesh, and sees no back of a closed one.
            let has_holes = scene.has_holes(key) || key.deformer.is_some();
            let hides_back = !key.open && !has_holes && !self.view.is_perspective;
            let cull_mode = if hides_back { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE };
            let state = RasterState { cull_mode, depth_bias_slope: SLOPE_BIAS, ..scene.state(key) };
            let (material, draw) = (scene.caster_material(key), (geometry.clone(), call.clone()));
            geometry::draw_depth(pass, scene, &self.projection, key, material, state, draw);
        }
    }

    pub fn has_tints(&self) -> bool {
        self.draws.iter().any(|(key, ..)| self.casters.tints(key))
    }
}
