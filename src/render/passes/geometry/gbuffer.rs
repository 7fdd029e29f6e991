//! Draws opaque surfaces' properties, so that each pixel is lit only once. `lib/gbuffer.glsl` has the layout.

use ash::vk::Format;

use super::Visible;
use crate::graph::{Graph, Image, ImageDesc, Load, RasterPass, Result};
use crate::render::frame::Frame;
use crate::render::passes::HDR_FORMAT;
use crate::render::shaders;
use crate::render::store::Phase;
use crate::settings::ViewMode;

/// Reversed depth needs floats, and this is the one such format with stencil.
pub(super) const DEPTH_FORMAT: Format = Format::D32_SFLOAT_S8_UINT;

pub struct GBuffer {
    pub depth: Image,
    pub albedo: Image,
    pub normal: Image,
    pub material: Image,
    /// Starts with emission; the light passes add to it.
    pub hdr: Image,
}

pub fn gbuffer(graph: &mut Graph, frame: &Frame, visible: &Visible) -> Result<GBuffer> {
    let Frame { store, view, settings, .. } = frame;
    let mut target = |name, format| graph.image(name, ImageDesc::target(view.size, format));
    let gbuffer = GBuffer {
        depth: target("gbuffer.depth", DEPTH_FORMAT)?,
        albedo: target("gbuffer.albedo", Format::R8G8B8A8_SRGB)?,
        normal: target("gbuffer.normal", Format::R16G16_UNORM)?,
        material: target("gbuffer.material", Format::R8G8B8A8_UNORM)?,
        hdr: target("hdr", HDR_FORMAT)?,
    };
    let mut pass = RasterPass::new("gbuffer")
        .color(&gbuffer.albedo, Load::Clear)
        .color(&gbuffer.normal, Load::Clear)
        .color(&gbuffer.material, Load::Clear)
        .color(&gbuffer.hdr, Load::Clear)
        .depth(&gbuffer.depth, Load::Clear);
    // The views other than `final` show see-through surfaces too.
    for (key, geometry, call) in visible.runs(store, |key| key.phase.is_opaque() || settings.view != ViewMode::Final) {
        let shader = shaders::Gbuffer {
            view: view.uniform(),
            instances: store.instances(),
            is_shaded_forward: key.phase != Phase::Deferred,
            material: store.material(key),
        };
        pass.draw(shader, store.state(key), geometry, call);
    }
    graph.raster(pass)?;
    Ok(gbuffer)
}
