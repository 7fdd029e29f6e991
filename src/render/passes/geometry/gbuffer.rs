//! Draws opaque surfaces' properties, so that each pixel is lit only once. `lib/gbuffer.glsl` has the layout.

use ash::vk::{CompareOp, Format};

use super::Visible;
use crate::graph::{Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::frame::Frame;
use crate::render::passes::HDR_FORMAT;
use crate::render::shaders;
use crate::render::store::Phase;
use crate::settings::ViewMode;

/// Reversed depth needs floats, and this is the one such format with stencil.
pub(super) const DEPTH_FORMAT: Format = Format::D32_SFLOAT_S8_UINT;

/// Keeps a full-screen pass off the background.
pub const WHERE_DRAWN: RasterState = RasterState { depth_test: Some(CompareOp::LESS), ..RasterState::PLAIN };

pub struct GBuffer {
    pub depth: Image,
    pub albedo: Image,
    pub normal: Image,
    pub material: Image,
    pub hdr: Image,
    /// Whether `hdr` has started with that. Otherwise the G-buffer pass has saved itself the target.
    pub has_emission: bool,
}

impl GBuffer {
    /// A pass that draws onto `target` where the depth test lets it, and that can sample depth meanwhile.
    pub fn pass_onto(&self, name: &str, target: &Image, load: Load) -> RasterPass {
        RasterPass::new(name).color(target, load).depth(&self.depth, Load::ReadOnly)
    }
}

pub fn gbuffer(graph: &mut Graph, frame: &Frame, visible: &Visible) -> Result<GBuffer> {
    let mut target = |name, format| graph.image(name, ImageDesc::target(frame.view.size, format));
    let gbuffer = GBuffer {
        depth: target("gbuffer.depth", DEPTH_FORMAT)?,
        albedo: target("gbuffer.albedo", Format::R8G8B8A8_SRGB)?,
        normal: target("gbuffer.normal", Format::R16G16_UNORM)?,
        material: target("gbuffer.material", Format::R8G8B8A8_UNORM)?,
        hdr: target("hdr", HDR_FORMAT)?,
        has_emission: frame
            .store
            .batches
            .runs
            .iter()
            .any(|run| run.key.phase == Phase::Deferred && frame.store.emits(&run.key)),
    };
    draw_surfaces(graph, frame, &gbuffer, visible, Load::Clear).map(|()| gbuffer)
}

pub(super) fn draw_surfaces(
    graph: &mut Graph,
    frame: &Frame,
    gbuffer: &GBuffer,
    visible: &Visible,
    load: Load,
) -> Result<()> {
    let Frame { store, view, settings, .. } = frame;
    let mut pass = RasterPass::new("gbuffer")
        .color(&gbuffer.albedo, load)
        .color(&gbuffer.normal, load)
        .color(&gbuffer.material, load)
        .depth(&gbuffer.depth, load);
    if gbuffer.has_emission {
        pass = pass.color(&gbuffer.hdr, load);
    }
    // The views other than `final` show see-through surfaces too.
    for (key, geometry, call) in visible.runs(store, |key| key.phase.is_opaque() || settings.view != ViewMode::Final) {
        let (view, instances, material, state) =
            (view.uniform(), store.instances(), store.material(key), store.state(key));
        let is_shaded_forward = key.phase != Phase::Deferred;
        if gbuffer.has_emission {
            pass.draw(shaders::GbufferEmissive { view, instances, material, is_shaded_forward }, state, geometry, call);
        } else {
            pass.draw(shaders::Gbuffer { view, instances, material, is_shaded_forward }, state, geometry, call);
        }
    }
    graph.raster(pass)
}
