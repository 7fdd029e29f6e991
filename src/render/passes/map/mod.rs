//! Quake 3 maps. They bring their own light, so they are drawn forward, onto the scene's light and into its depth.

mod inputs;
mod visible;

use ash::vk::{BlendFactor, ColorComponentFlags};

use super::geometry::{GBuffer, depth_target};
use crate::asset::quake3::shader::{Factor, Shader, Stage, sort};
use crate::graph::{Blend, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result};
use crate::render::context::Frame;
use crate::render::shaders;
use crate::scene::MapId;
use crate::settings::EnvironmentSource;
use visible::Draw;
pub use visible::VisibleSurfaces;

/// What one draw of a surface writes. `map_surface.frag` has the same order.
#[derive(Clone, Copy)]
enum Part {
    Solid,
    CutOut,
    /// Its own light, with a factor on the light behind it in alpha.
    Over,
    /// That factor alone, for each colour.
    Filter,
    Plain,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Linear,
    Encoded,
}

/// Whether the scene has nothing for the G-buffer, the lights, the air or a fixed exposure to do.
pub fn stands_alone(frame: &Frame) -> bool {
    let (ecs, settings) = (&frame.scene.world().ecs, frame.settings);
    let has_backdrop = settings.environment != EnvironmentSource::None && settings.environment_visible;
    let is_all_maps = !frame.store.maps.is_empty() && ecs.query::<&MapId>().iter().len() == ecs.len() as usize;
    is_all_maps && !has_backdrop && settings.fog_density == 0.0 && frame.view.radiance_scale == 1.0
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

    pub fn draw_opaque(&self, graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer) -> Result<()> {
        let mut pass = RasterPass::new("map").color(&gbuffer.hdr, Load::Keep).depth(&gbuffer.depth, Load::Keep);
        self.opaque().for_each(|draw| draw.add_to(&mut pass, frame, Target::Linear));
        graph.raster_unless_empty(pass)
    }

    pub fn draw_blended(&self, graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer) -> Result<()> {
        let mut pass = RasterPass::new("map.blended").color(&gbuffer.hdr, Load::Keep).depth(&gbuffer.depth, Load::Keep);
        self.blended().for_each(|draw| draw.add_to(&mut pass, frame, Target::Linear));
        graph.raster_unless_empty(pass)
    }

    /// For the views that show the G-buffer.
    pub fn draw_properties(&self, graph: &mut Graph, frame: &Frame, gbuffer: &GBuffer) -> Result<()> {
        let targets = [&gbuffer.albedo, &gbuffer.normal, &gbuffer.material];
        let pass = targets.into_iter().fold(RasterPass::new("map"), |pass, target| pass.color(target, Load::Keep));
        let mut pass = pass.depth(&gbuffer.depth, Load::Keep);
        for draw in self.without_skies() {
            let (view, map, is_opaque) = (frame.view.uniform(), draw.inputs.clone(), draw.shader().is_opaque());
            pass.draw(shaders::MapGbuffer { view, map, is_opaque }, draw.state, draw.geometry.clone(), draw.call());
        }
        graph.raster_unless_empty(pass)
    }

    /// For the views that show how geometry is drawn.
    pub fn paint(&self, pass: &mut RasterPass, frame: &Frame, grey: f32, adjust: impl Fn(RasterState) -> RasterState) {
        for draw in self.without_skies() {
            let shader = shaders::MapSurface { grey, ..draw.program(frame, Part::Plain, Target::Linear) };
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
            return add(if is_solid { Part::Solid } else { Part::CutOut }, state);
        }
        if stages.iter().any(|stage| stage.writes_depth) {
            add(Part::CutOut, RasterState { color_mask: ColorComponentFlags::empty(), ..self.state });
        }
        let blending = |source, destination| RasterState {
            blend: Some(Blend { source, destination, ..Blend::ADD }),
            depth_write: false,
            ..self.state
        };
        let is_by_color = |factor| matches!(factor, Factor::OtherColor | Factor::OneMinusOtherColor);
        if !stages.iter().any(|stage| is_by_color(stage.blend.0) || is_by_color(stage.blend.1)) {
            return add(Part::Over, blending(BlendFactor::ONE, BlendFactor::SRC_ALPHA));
        }
        // Without dual-source blending, which not every device has, a factor for each colour takes its own draw.
        // An 8-bit target clamps factors to 1, so there half of the factor is applied twice.
        let again = if target == Target::Encoded { BlendFactor::DST_COLOR } else { BlendFactor::ZERO };
        add(Part::Filter, blending(again, BlendFactor::SRC_COLOR));
        let has_own_light = stages.iter().any(|stage| !matches!(stage.blend.0, Factor::Zero | Factor::OtherColor));
        if has_own_light || self.is_covered_by_fog() {
            add(Part::Over, blending(BlendFactor::ONE, BlendFactor::ONE));
        }
    }

    fn program(&self, frame: &Frame, part: Part, target: Target) -> shaders::MapSurface {
        let (view, map) = (frame.view.uniform(), self.inputs.clone());
        shaders::MapSurface { view, map, part: part as u32, is_encoded: target == Target::Encoded, grey: 0.0 }
    }
}
