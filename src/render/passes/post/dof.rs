//! Depth of field: a thin lens, whose circles of confusion are gathered at a reduced size, in two layers.

use ash::vk::Format;

use super::easing::Eased;
use crate::asset::Lens;
use crate::graph::{Buffer, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result, Shader};
use crate::render::context::Frame;
use crate::render::passes::HDR_FORMAT;
use crate::render::passes::rendered::Rendered;
use crate::render::shaders;

/// About so many texels high, and at most half the image.
const REDUCED_HEIGHT: f32 = 270.0;

/// The largest circle's radius, as a share of the image's height. The cost grows with its square.
const WIDEST: f32 = 0.025;

/// The lens's diameter, as a share of the camera's distance from its subject.
const APERTURE: f32 = 0.03;

#[derive(Default)]
pub struct DepthOfField(Eased);

pub struct Defocused {
    /// A `Lens`, as in `post/lens.glsl`.
    pub lens: Buffer,
    pub behind: Image,
    pub in_front: Image,
}

pub struct ThinLens {
    /// A `Lens`, as in `post/lens.glsl`.
    pub buffer: Buffer,
    /// Its diameter in metres.
    pub aperture: f32,
    /// Those of the far plane, from which its focus counts.
    pub far_dioptres: f32,
}

impl DepthOfField {
    /// Eases towards what `depth` has in its middle, in about `seconds`. `None` if there is no depth of field.
    pub fn focus(&mut self, graph: &mut Graph, frame: &Frame, depth: &Image, seconds: f32) -> Result<Option<ThinLens>> {
        let (Frame { view, settings, .. }, camera) = (frame, &frame.view.camera);
        let (true, Lens::Perspective { near, far, .. }) = (settings.dof_enabled, camera.lens) else {
            if settings.dof_enabled {
                frame.warnings.once("an orthographic camera has no depth of field".into());
            }
            return Ok(None);
        };
        let (reduction, height) = reduced(view.size.y);
        let aperture = if settings.dof_aperture > 0.0 { settings.dof_aperture } else { APERTURE * camera.distance };
        let (lens, kept) = self.0.step::<shaders::Lens>(graph, frame, "dof.lens", seconds)?;
        // Depth counts dioptres from the far plane.
        let beyond = far.map_or(0.0, f32::recip);
        let focus = shaders::Focus {
            depths: depth.nearest(),
            lens: lens.clone(),
            kept,
            near: (near.recip() - beyond).recip(),
            distance: if settings.dof_focus > 0.0 {
                (settings.dof_focus.recip() - beyond).max(1e-9).recip()
            } else {
                0.0
            },
            radius_by_dioptre: 0.5 * aperture * height / (2.0 * camera.half_extent(1.0, 1.0).y),
            widest: WIDEST * height,
            reduction: reduction as f32,
        };
        graph.compute("dof.focus", focus, [1, 1, 1])?;
        Ok(Some(ThinLens { buffer: lens, aperture, far_dioptres: beyond }))
    }
}

impl ThinLens {
    pub fn blur(&self, graph: &mut Graph, frame: &Frame, rendered: &Rendered) -> Result<Defocused> {
        let (lens, view, (reduction, height)) = (self.buffer.clone(), frame.view, reduced(frame.view.size.y));
        let desc = ImageDesc::target(view.size.map(|side| side.div_ceil(reduction)), HDR_FORMAT);
        let split =
            shaders::DofSplit { hdr: rendered.hdr.nearest(), depths: rendered.depth.nearest(), lens: lens.clone() };
        let [far, near] = two_layers(graph, "dof.split", desc, split)?;
        let tile = (WIDEST * height + 0.5).ceil() as u32;
        let tiles = ImageDesc::target(desc.size.map(|side| side.div_ceil(tile)), Format::R16_SFLOAT);
        let (reaches, side) = (graph.image("dof.reaches", tiles)?, tile as i32);
        graph.fullscreen("dof.gather", shaders::DofReach { near: near.nearest(), side }, &reaches)?;
        let gather = shaders::DofGather { far: far.nearest(), near: near.nearest(), reaches: reaches.nearest(), side };
        let [behind, in_front] = two_layers(graph, "dof.gather", desc, gather)?;
        Ok(Defocused { lens, behind, in_front })
    }
}

/// The samples along a side of a texel of the reduced images, and their height.
fn reduced(height: u32) -> (u32, f32) {
    let reduction = ((height as f32 / REDUCED_HEIGHT).round() as u32).max(2);
    (reduction, height as f32 / reduction as f32)
}

fn two_layers(graph: &mut Graph, name: &str, desc: ImageDesc, shader: impl Shader) -> Result<[Image; 2]> {
    let (far, near) = (graph.image(&format!("{name}.far"), desc)?, graph.image(&format!("{name}.near"), desc)?);
    let mut pass = RasterPass::new(name).color(&far, Load::DontCare).color(&near, Load::DontCare);
    pass.draw_fullscreen(shader, RasterState::PLAIN);
    graph.raster(pass).map(|()| [far, near])
}
