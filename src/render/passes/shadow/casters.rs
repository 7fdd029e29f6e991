//! Draws what casts shadows, as a light sees it.

use ash::vk;

use super::views::MapView;
use crate::asset::Aabb;
use crate::graph::{Call, Geometry, Graph, RasterPass, RasterState, Result, Work};
use crate::render::context::Frame;
use crate::render::gpu_scene::{GpuScene, Phase, RunKey};
use crate::render::passes::geometry::{self, Backs};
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
    /// The light is outside every closed mesh in it, as a sun always is.
    pub is_outside: bool,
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
}

/// A map whose casters are to be found.
#[derive(Clone, Copy)]
pub struct Sought {
    pub casters: Casters,
    pub view: MapView,
    /// In texels.
    pub side: u32,
}

/// Culls on the GPU, as many maps in a dispatch as fit, and lets `draw` have each one's number and list.
pub fn cull_maps(
    graph: &mut Graph,
    frame: &Frame,
    name: &str,
    maps: &[Sought],
    mut draw: impl FnMut(&mut Graph, usize, DrawList) -> Result<()>,
) -> Result<()> {
    let (scene, mut numbers) = (frame.scene, 0..);
    let holds_any = |map: &Sought| map.view.touching()(map.casters.bounds(frame));
    for maps in maps.chunks(geometry::views_at_once(scene)) {
        let projections: Vec<_> =
            maps.iter().map(|it| it.view.projection(graph, frame, it.side)).collect::<Result<_>>()?;
        let backs = |map: &Sought| if map.view.is_perspective { Backs::None } else { Backs::OfSolids };
        let views = maps.iter().zip(&projections).filter(|(map, _)| holds_any(map));
        let views = Vec::from_iter(views.map(|(map, projection)| (projection, backs(map))));
        let mut found = geometry::cull_views(graph, frame, name, &views)?.into_iter();
        for ((map @ &Sought { casters, view, .. }, projection), number) in
            maps.iter().zip(projections).zip(&mut numbers)
        {
            let visible = holds_any(map).then(|| found.next()).flatten();
            let runs = visible.iter().flat_map(|visible| visible.runs(scene, |key| casters.includes(scene, key)));
            let draws = runs.map(|(key, geometry, call)| (*key, geometry, call)).collect();
            graph.expect(if visible.is_some() { scene.batches.triangles } else { 0 }, Work::Triangle);
            draw(graph, number, DrawList { casters, view, projection, is_outside: !view.is_perspective, draws })?;
        }
    }
    Ok(())
}

impl DrawList {
    pub fn draw_depth(&self, pass: &mut RasterPass, scene: &GpuScene) {
        for (key, geometry, call) in self.draws.iter().filter(|(key, ..)| self.casters.blocks(scene, key)) {
            // Both sides cast, so open meshes work. But from outside, a closed one shows no back.
            let has_holes = scene.has_holes(key) || key.deformer.is_some();
            let hides_back = !key.open && !has_holes && self.is_outside;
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
