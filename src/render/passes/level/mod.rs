//! Quake 3 levels, through their shaders' stages. They bring their own light, so they are drawn forward, unless
//! something reads them from the G-buffer.

mod inputs;
mod visible;

use ash::vk::{BlendFactor, ColorComponentFlags, Format};

use super::geometry::{GBuffer, depth_target};
use crate::asset::quake3::shader::{Factor, Shader, Stage, sort};
use crate::graph::{Blend, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::shaders;
use crate::render::shaders::level_surface_frag::{CUT_OUT, FILTER, OVER, PLAIN, SOLID};
use crate::settings::ViewMode;
use visible::Draw;
pub use visible::VisibleSurfaces;

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Linear,
    Encoded,
}

/// Whether the scene has nothing for the G-buffer, the lights, the air or a fixed exposure to do.
pub fn stands_alone(frame: &Frame) -> bool {
    let settings = frame.settings;
    let has_backdrop = settings.shows_environment() || settings.has_matte();
    let is_bare = !has_backdrop && settings.fog_density == 0.0 && frame.view.radiance_scale == 1.0;
    frame.scene.now.is_all_levels && is_bare && !is_in_gbuffer(frame)
}

pub fn is_in_gbuffer(frame: &Frame) -> bool {
    !frame.scene.levels.is_empty() && (frame.settings.quake3_lit || frame.settings.view != ViewMode::Final)
}

impl VisibleSurfaces {
    /// In one pass that blends 8-bit sRGB values, as the game does. Returns the light and the depth.
    pub fn draw_alone(&self, graph: &mut Graph, frame: &Frame) -> Result<(Image, Image)> {
        let (hdr, depth) =
            (graph.image("hdr", ImageDesc::encoded_target(frame.view.size))?, depth_target(graph, frame)?);
        let encoded = hdr.raw_view().expect("it was made with one");
        let mut pass = RasterPass::new("map").color(&encoded, Load::Clear).depth(&depth, Load::Clear);
        self.opaque().chain(self.blended()).for_each(|draw| draw.add_to(&mut pass, frame, Target::Encoded));
        graph.raster(pass).map(|()| (hdr, depth))
    }

    /// Those that the G-buffer has not got.
    pub fn draw_opaque(&self, graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer) -> Result<()> {
        let mut pass = RasterPass::new("map").color(&gbuffer.hdr, Load::Keep).depth(&gbuffer.depth, Load::Keep);
        let draws = self.opaque().filter(|draw| draw.is_sky() || !is_in_gbuffer(frame));
        draws.for_each(|draw| draw.add_to(&mut pass, frame, Target::Linear));
        graph.raster_unless_empty(pass)
    }

    /// For rays, which go through them.
    pub fn draw_skies(&self, graph: &mut Graph, frame: &Frame, backdrop: &Image) -> Result<()> {
        let depth = graph.image("backdrop.depth", ImageDesc::target(backdrop.size(), Format::D32_SFLOAT))?;
        let mut pass = RasterPass::new("map").color(backdrop, Load::Keep).depth(&depth, Load::Clear);
        self.draws.iter().filter(|draw| draw.is_sky()).for_each(|draw| draw.add_to(&mut pass, frame, Target::Linear));
        graph.raster_unless_empty(pass)
    }

    pub fn draw_blended(&self, graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer) -> Result<()> {
        let mut pass = RasterPass::new("map.blended").color(&gbuffer.hdr, Load::Keep).depth(&gbuffer.depth, Load::Keep);
        self.blended().for_each(|draw| draw.add_to(&mut pass, frame, Target::Linear));
        graph.raster_unless_empty(pass)
    }

    /// The views other than `final` show blended surfaces too.
    pub fn draw_into_gbuffer(&self, graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer) -> Result<()> {
        if !is_in_gbuffer(frame) {
            return Ok(());
        }
        let targets = [&gbuffer.albedo, &gbuffer.normal, &gbuffer.material, &gbuffer.hdr];
        let pass = targets.into_iter().fold(RasterPass::new("map.gbuffer"), |pass, it| pass.color(it, Load::Keep));
        let mut pass = pass.depth(&gbuffer.depth, Load::Keep);
        let is_shown = |draw: &&Draw| comes_first(draw.shader()) || frame.settings.view != ViewMode::Final;
        for draw in self.without_skies().filter(is_shown) {
            let shader = shaders::LevelGbuffer {
                view: frame.view.uniform(),
                level: draw.inputs.clone(),
                has_holes: draw.shader().is_opaque() && !draw.shader().stages.iter().any(Stage::covers),
                is_lit: frame.settings.quake3_lit,
            };
            pass.draw(shader, draw.state, draw.geometry.clone(), draw.call());
        }
        graph.raster_unless_empty(pass)
    }

    /// For the views that show how geometry is drawn.
    pub fn paint(&self, pass: &mut RasterPass, frame: &Frame, grey: f32, adjust: impl Fn(RasterState) -> RasterState) {
        for draw in self.without_skies() {
            let shader = shaders::LevelSurface { grey, ..draw.program(frame, PLAIN, Target::Linear) };
            pass.draw(shader, adjust(draw.state), draw.geometry.clone(), draw.call());
        }
    }

    /// Skies come last, so that only what shows of them is shaded.
    fn opaque(&self) -> impl Iterator<Item = &Draw> {
        let skies = self.draws.iter().filter(|draw| draw.is_sky());
        self.without_skies().filter(|draw| comes_first(draw.shader())).chain(skies)
    }

    fn blended(&self) -> impl Iterator<Item = &Draw> {
        self.without_skies().filter(|draw| !comes_first(draw.shader()))
    }

    fn without_skies(&self) -> impl Iterator<Item = &Draw> {
        self.draws.iter().filter(|draw| !draw.is_sky())
    }
}

fn comes_first(shader: &Shader) -> bool {
    shader.is_opaque() && shader.sort <= sort::SEE_THROUGH
}

impl Draw {
    fn add_to(&self, pass: &mut RasterPass, frame: &Frame, target: Target) {
        let stages = &self.shader().stages;
        let mut add =
            |part, state| pass.draw(self.program(frame, part, target), state, self.geometry.clone(), self.call());
        if self.shader().is_opaque() {
            let is_solid = self.is_sky() || stages.iter().any(Stage::covers);
            let state = RasterState { depth_write: !self.is_sky(), ..self.state };
            return add(if is_solid { SOLID } else { CUT_OUT }, state);
        }
        if stages.iter().any(|stage| stage.writes_depth) {
            add(CUT_OUT, RasterState { color_mask: ColorComponentFlags::empty(), ..self.state });
        }
        let blending = |source, destination| RasterState {
            blend: Some(Blend { source, destination, ..Blend::ADD }),
            depth_write: false,
            ..self.state
        };
        let is_by_color = |factor| matches!(factor, Factor::OtherColor | Factor::OneMinusOtherColor);
        if !stages.iter().any(|stage| is_by_color(stage.blend.0) || is_by_color(stage.blend.1)) {
            return add(OVER, blending(BlendFactor::ONE, BlendFactor::SRC_ALPHA));
        }
        // Without dual-source blending, which not every device has, a factor for each colour takes its own draw.
        // An 8-bit target clamps factors to 1, so there half of the factor is applied twice.
        let again = if target == Target::Encoded { BlendFactor::DST_COLOR } else { BlendFactor::ZERO };
        add(FILTER, blending(again, BlendFactor::SRC_COLOR));
        let has_own_light = stages.iter().any(|stage| !matches!(stage.blend.0, Factor::Zero | Factor::OtherColor));
        if has_own_light || self.is_covered_by_fog() {
            add(OVER, blending(BlendFactor::ONE, BlendFactor::ONE));
        }
    }

    fn program(&self, frame: &Frame, part: u32, target: Target) -> shaders::LevelSurface {
        let (view, level) = (frame.view.uniform(), self.inputs.clone());
        shaders::LevelSurface { view, level, part, is_encoded: target == Target::Encoded, grey: 0.0 }
    }
}
