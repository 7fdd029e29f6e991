//! One frame, step by step. `frame/` has each renderer's part, and `views.rs` what a view draws.

mod affordable;
mod optics;
mod paths;
mod raster;
mod rehearsal;

use glam::UVec2;

use super::context::Frame;
use super::gpu_scene::{GpuScene, Wanted};
use super::history::History;
use super::layers;
use super::pace::{Pace, Slice};
use super::passes::data_layers;
use super::passes::geometry::Visible;
use super::passes::post::{self, Compositor};
use super::passes::rays::RayInputs;
use super::passes::rendered::Rendered;
use super::placeholders::Placeholders;
use super::shaders::AmbientInputs;
use super::view::{View, White};
use super::views::{self, Shared};
use super::warnings::Warnings;
use crate::error;
use crate::graph::{Buffer, Graph, Image, Result};
use crate::scene::Scene;
use crate::settings::{RendererKind, Settings, ViewMode};
use optics::Shown;
use paths::Paths;
use raster::Raster;
use rehearsal::Rehearsal;

/// A caller's own rays see textures as finely as those of a picture of this size.
const CASTING_SIZE: UVec2 = UVec2::new(1280, 720);

/// In frames: times that are nearer than this differ by rounding.
const SAME_TIME: f64 = 1e-7;

/// What lives from one frame to the next. It changes only a settled frame's cost, but for exposure and focus.
#[derive(Default)]
pub struct Persistent {
    placeholders: Option<Placeholders>,
    scene: Option<GpuScene>,
    history: History,
    warnings: Warnings,
    passes: Passes,
}

#[derive(Default)]
struct Passes {
    shared: Shared,
    raster: Raster,
    paths: Paths,
    rehearsal: Rehearsal,
}

/// A frame that is asked for.
#[derive(Clone, Copy)]
pub struct Request {
    pub time: f64,
    pub size: UVec2,
    pub pace: Pace,
    pub frames_per_second: f64,
    pub wants_layers: bool,
}

/// What can be read back after a frame.
#[derive(Clone)]
pub struct Finished {
    pub scene: String,
    pub image: Image,
    /// Without a background, `image` is premultiplied by this.
    pub alpha: Option<Image>,
    pub layers: Option<layers::Drawn>,
    pub compositor: Compositor,
    pub visible: Visible,
    pub particle_counters: Vec<Buffer>,
    pub shadow_tiles: u32,
    pub level_triangles: u64,
    /// For each pixel.
    pub path_samples: u32,
}

/// `source` is at the request's time, and is left where the shutter last saw it.
pub fn render(
    graph: &mut Graph,
    persistent: &mut Persistent,
    source: &mut Scene,
    request: Request,
) -> error::Result<Finished> {
    let Request { time, size, frames_per_second, wants_layers, .. } = request;
    let settings = &affordable::settings(graph.device(), source, request.pace, size, &persistent.warnings);
    let mut slice = Slice::first(settings, request.pace.under(settings));
    let has_history = settings.is_temporal() || settings.gathers_rays();
    let is_carried = !slice.pace.is_settled() && has_history && !settings.shows_paths();
    let shows_motion = settings.view == ViewMode::Motion || source.effects().any(|it| it.mentions("scene_motion"));
    let wanted = Wanted {
        aspect: size.x as f32 / size.y as f32,
        motion_vectors: is_carried || wants_layers || shows_motion,
        data_layers: wants_layers,
        is_impatient: matches!(request.pace, Pace::Interactive | Pace::Sketch),
    };
    if wanted.motion_vectors && slice.pace.is_settled() {
        persistent.visit_frame_before(graph, source, settings, wanted, request)?;
    }
    let (mut strongest_lux, mut layers) = (None, None);
    let Shown { rendered, compositor, image, alpha } = loop {
        // The shutter opens at the frame's time, since a simulation cannot step back.
        if !slice.is_first() {
            source
                .seek(time + slice.place_in_shutter() * f64::from(settings.motion_blur_shutter) / frames_per_second)?;
        }
        let scene = persistent.update(graph, source, settings, wanted)?;
        // All sub-frames have to store their light at one scale.
        scene.now.strongest_lux = *strongest_lux.get_or_insert(scene.now.strongest_lux);
        if let Some(scene) = persistent.scene.as_ref().filter(|_| slice.is_first()) {
            persistent.history.advance(scene, settings, size, frames_per_second.recip());
            persistent.history.is_live = !slice.pace.is_settled();
        }
        let show = |graph: &mut Graph, frame: &Frame, passes: &mut Passes| {
            if wants_layers && slice.is_first() && request.pace == Pace::Settled {
                layers = Some(draw_layers(graph, frame, source)?);
            }
            let shown = passes.show(graph, frame, slice)?;
            passes.rehearsal.follow(graph, frame, (&passes.raster, &mut passes.shared), slice).map(|()| shown)
        };
        match persistent.with_frame(graph, settings, size, show)? {
            Some(shown) => break shown,
            None => slice = slice.next(),
        }
    };
    let Rendered { visible, shadow_tiles, level_triangles, .. } = rendered;
    Ok(Finished {
        scene: source.name().into(),
        image,
        alpha,
        layers,
        compositor,
        visible,
        particle_counters: persistent.passes.shared.particles.counters(),
        shadow_tiles,
        level_triangles,
        path_samples: persistent.passes.paths.tracer.samples(),
    })
}

fn draw_layers(graph: &mut Graph, frame: &Frame, source: &Scene) -> Result<layers::Drawn> {
    let (camera, size) = (frame.view.camera, frame.view.size / frame.settings.supersample);
    let settings = &Settings { supersample: 1, lod_error: 0.0, ..frame.settings.clone() };
    let view = &View::new(graph, frame.scene, settings, camera, size, White::Fixed)?;
    let images = graph.scoped("data", |graph| data_layers::draw(graph, &Frame { settings, view, ..*frame }))?;
    Ok(layers::Drawn { images, camera, names: source.names().into() })
}

/// Brings the structures of rays up to date, whatever the settings, and then lets `cast` use them.
pub fn with_rays<T>(
    graph: &mut Graph,
    persistent: &mut Persistent,
    source: &Scene,
    cast: impl FnOnce(&mut Graph, &Frame, (RayInputs, AmbientInputs)) -> Result<T>,
) -> Result<T> {
    let (settings, aspect) = (&source.settings().for_paths(), CASTING_SIZE.x as f32 / CASTING_SIZE.y as f32);
    persistent.update(
        graph,
        source,
        settings,
        Wanted { aspect, motion_vectors: false, data_layers: false, is_impatient: false },
    )?;
    persistent.with_frame(graph, settings, CASTING_SIZE, |graph, frame, passes| {
        let ambient = passes.shared.environment.ambient(graph, frame)?;
        cast(graph, frame, (passes.shared.rays.inputs(), ambient))
    })
}

impl Persistent {
    pub fn forget_history(&mut self) {
        self.passes = Passes::default();
    }

    /// Extracts, uploads, poses and simulates, while another thread sorts new instances into batches.
    fn update(
        &mut self,
        graph: &mut Graph,
        source: &Scene,
        settings: &Settings,
        wanted: Wanted,
    ) -> Result<&mut GpuScene> {
        let Self { placeholders, scene, passes: Passes { shared, .. }, .. } = self;
        let placeholders = Placeholders::get(placeholders, graph)?;
        let updating = GpuScene::update(scene.take(), graph, (source, settings), wanted, placeholders)?;
        match settings.shows_paths() {
            true => shared.particles = Default::default(),
            false => shared.particles.simulate(graph, &updating.scene, settings)?,
        }
        shared.environment.update(graph, &updating.scene, settings)?;
        Ok(scene.insert(updating.finish(graph, source.world())?))
    }

    /// A written frame's motion vectors lead to one frame before it, whatever was rendered last.
    fn visit_frame_before(
        &mut self,
        graph: &mut Graph,
        source: &mut Scene,
        settings: &Settings,
        wanted: Wanted,
        Request { time, frames_per_second, .. }: Request,
    ) -> error::Result<()> {
        // On a whole frame, it is the very time that a longer run would have had.
        let number = time * frames_per_second;
        let number = if (number - number.round()).abs() < SAME_TIME { number.round() } else { number };
        let before = ((number - 1.0) / frames_per_second).max(0.0);
        let is_there = |scene: &GpuScene| {
            let is_then = (scene.now.time - before).abs() * frames_per_second < SAME_TIME;
            is_then && scene.last.is_some() && scene.now.revisions.start == source.world().revisions.start
        };
        if !self.scene.as_ref().is_some_and(is_there) {
            source.seek(before)?;
            self.update(graph, source, settings, wanted)?;
            source.seek(time)?;
        }
        Ok(())
    }

    /// After `update`.
    fn with_frame<T>(
        &mut self,
        graph: &mut Graph,
        settings: &Settings,
        size: UVec2,
        views: impl FnOnce(&mut Graph, &Frame, &mut Passes) -> Result<T>,
    ) -> Result<T> {
        let Self { placeholders: Some(placeholders), scene: Some(scene), history, warnings, passes } = self else {
            unreachable!("`update` makes them");
        };
        let size = size * settings.supersample;
        let view = &View::new(graph, scene, settings, scene.now.camera, size, White::Fixed)?.with_frozen_culling(scene);
        let frame = &Frame { scene, settings, placeholders, view, history, warnings };
        passes.shared.rays.update(graph, frame)?;
        if !settings.traces_paths() {
            passes.paths = Paths::default();
        }
        views(graph, frame, passes)
    }
}

impl Passes {
    /// `None` until the last slice.
    fn show(&mut self, graph: &mut Graph, frame: &Frame, slice: Slice) -> Result<Option<Shown>> {
        match frame.settings.view {
            ViewMode::Final if frame.settings.shows_paths() => self.paths.render(graph, frame, &mut self.shared, slice),
            ViewMode::Final => self.raster.render(graph, frame, &mut self.shared, slice),
            ViewMode::Error => self.error(graph, frame, slice),
            _ => {
                self.shared.prepare(graph, frame, slice, &mut self.raster.camera)?;
                let rendered = views::inspect(graph, frame, &self.shared, &mut self.raster.camera)?;
                Shown::new(graph, frame, Compositor::plain(frame, &rendered.hdr), rendered).map(Some)
            }
        }
    }

    /// Raster's picture against the path tracer's, both under the frame's settings.
    fn error(&mut self, graph: &mut Graph, frame: &Frame, slice: Slice) -> Result<Option<Shown>> {
        let (Frame { scene, settings, view, .. }, size) = (*frame, frame.view.size / frame.settings.supersample);
        let raster = &Settings { renderer: RendererKind::Raster, view: ViewMode::Final, ..settings.clone() };
        let view = &View::new(graph, scene, raster, view.camera, view.size, White::Fixed)?.with_frozen_culling(scene);
        let drawn = self.raster.render(graph, &Frame { settings: raster, view, ..*frame }, &mut self.shared, slice)?;

        let truth = &settings.for_paths();
        let view = &View::new(graph, scene, truth, view.camera, size, White::Fixed)?;
        let traced = &Frame { settings: truth, view, ..*frame };
        let traced = graph.scoped("truth", |graph| self.paths.render(graph, traced, &mut self.shared, slice))?;
        let Some((drawn, traced)) = drawn.zip(traced) else { return Ok(None) };
        let error = post::flip(graph, &traced.image, &drawn.image)?;
        let frame = &Frame { settings: &Settings { supersample: 1, ..settings.clone() }, view, ..*frame };
        graph
            .scoped("error", |graph| Shown::new(graph, frame, Compositor::plain(frame, &error), drawn.rendered))
            .map(Some)
    }
}

#[cfg(test)]
mod tests;
