//! Draws opaque surfaces' properties, so that each pixel is lit only once. `lib/gbuffer.glsl` has the layout.

use ash::vk::{CompareOp, Format};

use super::{Visible, cull};
use crate::graph::{Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::passes::HDR_FORMAT;
use crate::render::shaders;
use crate::render::store::Phase;
use crate::scene::Water;
use crate::settings::{ShadowTechnique, ViewMode};

/// Keeps a full-screen pass off the background.
pub const WHERE_DRAWN: RasterState = RasterState { depth_test: Some(CompareOp::LESS), ..RasterState::PLAIN };

#[derive(Clone)]
pub struct GBuffer {
    pub depth: Image,
    /// Without reliefs, if there are any.
    pub polygon_depth: Option<Image>,
    pub albedo: Image,
    pub normal: Image,
    pub material: Image,
    pub hdr: Image,
    /// Whether `hdr` has started with that. Otherwise the G-buffer pass has saved itself the target.
    pub has_emission: bool,
}

impl GBuffer {
    /// For `lib/gbuffer_read.glsl`.
    pub fn inputs(&self) -> shaders::GbufferInputs {
        shaders::GbufferInputs {
            depths: self.depth.nearest(),
            albedos: self.albedo.nearest(),
            normals: self.normal.nearest(),
            materials: self.material.nearest(),
            polygon_depths: self.without_relief().depth.nearest(),
            has_relief: self.polygon_depth.is_some(),
        }
    }

    /// As shadows see it.
    pub fn without_relief(&self) -> Self {
        Self { depth: self.polygon_depth.as_ref().unwrap_or(&self.depth).clone(), ..self.clone() }
    }

    /// A pass that draws onto `target` where the depth test lets it, and that can sample depth meanwhile.
    pub fn pass_onto(&self, name: &str, target: &Image, load: Load) -> RasterPass {
        RasterPass::new(name).color(target, load).depth(&self.depth, Load::ReadOnly)
    }
}

/// Reversed depth needs floats. Only shadow volumes need stencil.
pub fn depth_target(graph: &mut Graph, frame: &Frame) -> Result<Image> {
    let settings = frame.settings;
    let has_stencil = settings.shadows_technique == ShadowTechnique::Volume || settings.view == ViewMode::Volumes;
    let format = if has_stencil { Format::D32_SFLOAT_S8_UINT } else { Format::D32_SFLOAT };
    graph.image("gbuffer.depth", ImageDesc::target(frame.view.size, format))
}

fn light_target(graph: &mut Graph, frame: &Frame) -> Result<Image> {
    let size = frame.view.size;
    graph.image(
        "hdr",
        if frame.settings.hdr { ImageDesc::target(size, HDR_FORMAT) } else { ImageDesc::encoded_target(size) },
    )
}

pub fn gbuffer_in_frustum(graph: &mut Graph, frame: &Frame) -> Result<(GBuffer, Visible)> {
    let visible = cull(graph, frame, "camera", &frame.view.for_culling())?;
    Ok((gbuffer(graph, frame, &visible)?, visible))
}

pub(super) fn gbuffer(graph: &mut Graph, frame: &Frame, visible: &Visible) -> Result<GBuffer> {
    let (depth, hdr) = (depth_target(graph, frame)?, light_target(graph, frame)?);
    let mut target = |name, format| graph.image(name, ImageDesc::target(frame.view.size, format));
    let gbuffer = GBuffer {
        depth,
        polygon_depth: None,
        albedo: target("gbuffer.albedo", Format::R8G8B8A8_SRGB)?,
        normal: target("gbuffer.normal", Format::R16G16_UNORM)?,
        material: target("gbuffer.material", Format::R8G8B8A8_UNORM)?,
        hdr,
        has_emission: frame.store.batches.runs.iter().any(|run| {
            (run.key.phase == Phase::Deferred && frame.store.emits(&run.key)) || frame.store.is_relief(&run.key)
        }),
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
    let Frame { store, view, .. } = frame;
    let mut pass = RasterPass::new("gbuffer").depth(&gbuffer.depth, load);
    if store.batches.runs.is_empty() && store.maps.is_empty() {
        return graph.raster(pass);
    }
    pass = pass.color(&gbuffer.albedo, load).color(&gbuffer.normal, load).color(&gbuffer.material, load);
    if gbuffer.has_emission {
        pass = pass.color(&gbuffer.hdr, load);
    }

    let stores_geometric_normal = needs_geometric_normals(frame);
    for (key, geometry, call) in visible.runs(store, |key| frame.is_in_gbuffer(key)) {
        let (view, instances, material, state) =
            (view.uniform(), store.instances(), store.material(key), store.state(key));
        let (deform, is_shaded_forward) = (store.deform(key), key.phase != Phase::Deferred);
        if store.is_relief(key) {
            let shader = shaders::GbufferRelief {
                view,
                instances,
                material,
                deform,
                is_shaded_forward,
                stores_geometric_normal,
            };
            pass.draw(shader, state, geometry, call);
        } else if gbuffer.has_emission {
            let shader = shaders::GbufferEmissive {
                view,
                instances,
                material,
                deform,
                is_shaded_forward,
                stores_geometric_normal,
            };
            pass.draw(shader, state, geometry, call);
        } else {
            let shader =
                shaders::Gbuffer { view, instances, material, deform, is_shaded_forward, stores_geometric_normal };
            pass.draw(shader, state, geometry, call);
        }
    }
    graph.raster(pass)
}

/// Whether any pass will read the triangles' own normals.
fn needs_geometric_normals(frame: &Frame) -> bool {
    let settings = frame.settings;
    settings.shadows_technique != ShadowTechnique::Off
        || settings.ssao_enabled
        || settings.view != ViewMode::Final
        || frame.store.has(Phase::Decal)
        || frame.scene.world().ecs.query::<&Water>().iter().len() > 0
}
