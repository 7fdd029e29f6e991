//! The G-buffer's images. `lib/gbuffer.glsl` has the layout.

use ash::vk::{CompareOp, Format};

use crate::graph::{Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::shaders;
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
    pub has_own_specular: bool,
}

impl GBuffer {
    /// For `lib/gbuffer_read.glsl`.
    pub fn inputs(&self) -> shaders::GbufferInputs {
        shaders::GbufferInputs {
            depths: self.depth.clone(),
            albedos: self.albedo.clone(),
            normals: self.normal.clone(),
            materials: self.material.clone(),
            polygon_depths: self.without_relief().depth.clone(),
            has_relief: self.polygon_depth.is_some(),
            has_own_specular: self.has_own_specular,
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
