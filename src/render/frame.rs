//! One frame, step by step. What a view draws is in `views.rs`.

use glam::UVec2;

use super::context::Frame;
use super::gpu_scene::GpuScene;
use super::passes::geometry::Visible;
use super::passes::light::probe::Probe;
use super::passes::noise::NoiseVolumes;
use super::passes::path::{Pace, PathTracer};
use super::passes::post::{self, Compositor, Defocused, DepthOfField, Effects, Eye, Mean, Metered, ThinLens, shake};
use super::passes::rays::RayInputs;
use super::passes::rendered::Rendered;
use super::placeholders::Placeholders;
use super::shaders::AmbientInputs;
use super::view::{View, White};
use super::views::{self, Shared, ViewCaches};
use super::warnings::Warnings;
use crate::graph::{Buffer, Graph, Image, Result};
use crate::scene::Scene;
use crate::settings::{Exposure, RendererKind, Settings, ViewMode};

/// The meter reads a grid of 64 by 64.
const METERED_HEIGHT: u32 = 128;

/// Noise lowers a geometric mean, so paths go to fewer pixels.
const METERED_PATH_HEIGHT: u32 = 32;
const METERED_PATHS: u32 = 8;

/// A caller's own rays see textures as finely as those of a picture of this size.
const CASTING_SIZE: UVec2 = UVec2::new(1280, 720);

/// What lives from one frame to the next. It changes only a frame's cost, but for exposure, focus and live paths.
#[derive(Default)]
pub struct Persistent {
    placeholders: Option<Placeholders>,
    scene: Option<GpuScene>,
    warnings: Warnings,
    passes: Passes,
}

#[derive(Default)]
struct Passes {
    shared: Shared,
    camera: ViewCaches,
    probe: ViewCaches,
    shaken: Option<Mean>,
    optics: Optics,
    paths: Paths,
}

/// Each renderer has its own, since `view=error` runs both.
#[derive(Default)]
struct Optics {
    eye: Eye,
    depth_of_field: DepthOfField,
}

#[derive(Default)]
struct Paths {
    tracer: PathTracer,
    optics: Optics,
    /// These two stay as they are while a picture adds up.
    lens: Option<ThinLens>,
    metered: Option<Metered>,
    meter: PathTracer,
}

/// A view after all of its effects.
struct Shown {
    rendered: Rendered,
    compositor: Compositor,
    image: Image,
}

/// What can be read back after a frame.
#[derive(Clone)]
pub struct Finished {
    pub scene: String,
    pub image: Image,
    pub compositor: Compositor,
    pub visible: Visible,
    pub particle_counters: Vec<Buffer>,
    pub shadow_tiles: u32,
    pub level_triangles: u64,
    /// For each pixel.
    pub path_samples: u32,
}

pub fn render(
    graph: &mut Graph,
    persistent: &mut Persistent,
    source: &Scene,
    size: UVec2,
    pace: Pace,
) -> Result<Finished> {
    let settings = source.settings();
    let settings = &if settings.shows_paths() { settings.for_paths() } else { settings.clone() };
    persistent.with_frame(graph, source, settings, size, |graph, frame, passes| {
        let Shown { rendered, compositor, image } = match settings.view {
            ViewMode::Final if settings.shows_paths() => passes.traced(graph, frame, pace)?,
            ViewMode::Final => passes.rasterized(graph, frame)?,
            ViewMode::Error => passes.error(graph, frame, pace)?,
            _ => {
                passes.shared.lightmaps.bake(graph, frame)?;
                let rendered = views::inspect(graph, frame, &passes.shared, &mut passes.camera)?;
                Shown::new(graph, frame, Compositor::plain(frame, &rendered.hdr), rendered)?
            }
        };
        let Rendered { visible, shadow_tiles, level_triangles, .. } = rendered;
        Ok(Finished {
            scene: source.name().into(),
            image,
            compositor,
            visible,
            particle_counters: passes.shared.particles.counters(),
            shadow_tiles,
            level_triangles,
            path_samples: passes.paths.tracer.samples(),
        })
    })
}

/// Brings the structures of rays up to date, whatever the settings, and then lets `cast` use them.
pub fn with_rays<T>(
    graph: &mut Graph,
    persistent: &mut Persistent,
    source: &Scene,
    cast: impl FnOnce(&mut Graph, &Frame, (RayInputs, AmbientInputs)) -> Result<T>,
) -> Result<T> {
    persistent.with_frame(graph, source, &source.settings().for_paths(), CASTING_SIZE, |graph, frame, passes| {
        let ambient = passes.shared.environment.ambient(graph, frame)?;
        cast(graph, frame, (passes.shared.rays.inputs(), ambient))
    })
}

impl Persistent {
    pub fn forget_history(&mut self) {
        self.passes = Passes::default();
    }

    /// What a frame needs once, and then `views`.
    fn with_frame<T>(
        &mut self,
        graph: &mut Graph,
        source: &Scene,
        settings: &Settings,
        size: UVec2,
        views: impl FnOnce(&mut Graph, &Frame, &mut Passes) -> Result<T>,
    ) -> Result<T> {
        let Self { placeholders, scene, warnings, passes } = self;
        let (placeholders, aspect) = (Placeholders::get(placeholders, graph)?, size.x as f32 / size.y as f32);

        // Extract, upload, pose and simulate, while another thread sorts new instances into batches.
        let updating = GpuScene::update(scene.take(), graph, (source, settings), aspect, placeholders, warnings)?;
        match settings.shows_paths() {
            true => passes.shared.particles = Default::default(),
            false => passes.shared.particles.simulate(graph, &updating.scene, settings)?,
        }
        passes.shared.environment.update(graph, &updating.scene, settings)?;
        let scene = &*scene.insert(updating.finish(graph, source.world())?);
        let size = size * settings.supersample;
        let view = &View::new(graph, scene, settings, scene.now.camera, size, White::Fixed)?.with_frozen_culling(scene);
        let frame = &Frame { scene, settings, placeholders, view, warnings };
        passes.shared.rays.update(graph, frame)?;
        if !settings.traces_paths() {
            passes.paths = Paths::default();
        }
        views(graph, frame, passes)
    }
}

impl Shown {
    fn new(graph: &mut Graph, frame: &Frame, compositor: Compositor, rendered: Rendered) -> Result<Self> {
        let image = compositor.image(graph)?;
        post::outline(graph, frame, &image)?;
        let image = post::fxaa(graph, frame.settings, image)?;
        let image = post::vignette(graph, frame.settings, image)?;
        Ok(Self { rendered, compositor, image })
    }
}

impl Passes {
    fn rasterized(&mut self, graph: &mut Graph, frame: &Frame) -> Result<Shown> {
        self.shared.lightmaps.bake(graph, frame)?;
        let metered = self.meter_beforehand(graph, frame)?;
        let rendered = self.shown_views(graph, frame, metered.as_ref().map_or(White::Fixed, Metered::white))?;
        let defocused = self.optics.depth_of_field.blur(graph, frame, &rendered)?;
        self.optics.post_process(graph, frame, &mut self.shared.noise, rendered, defocused, metered)
    }

    fn traced(&mut self, graph: &mut Graph, frame: &Frame, pace: Pace) -> Result<Shown> {
        let (Paths { tracer, optics, lens, metered, meter }, Shared { rays, environment, noise, .. }) =
            (&mut self.paths, &mut self.shared);
        let Frame { scene, settings, view, .. } = *frame;
        let (depth, visible) = views::depth_alone(graph, frame)?;
        if !tracer.goes_on(frame, rays, pace) {
            // What went on easing would smear the sub-frames.
            let eased = |seconds: f32| if pace.is_settled() { seconds } else { 0.0 };
            *lens = optics.depth_of_field.focus(graph, frame, &depth, eased(settings.dof_seconds))?;
            *metered = None;
            if let Some(view) = &metering_view(graph, frame, METERED_PATH_HEIGHT)? {
                let exposure_seconds = eased(settings.exposure_seconds);
                let settings = &Settings { path_samples: METERED_PATHS, exposure_seconds, ..settings.clone() };
                let frame = &Frame { settings, view, ..*frame };
                let hdr = graph
                    .scoped("meter", |graph| meter.trace(graph, frame, (rays, environment), None, Pace::Settled))?;
                *metered = optics.eye.meter(graph, frame, &hdr)?;
            }
        }
        let white = metered.as_ref().map_or(White::Fixed, Metered::white);
        let frame = &Frame { view: &View::new(graph, scene, settings, view.camera, view.size, white)?, ..*frame };
        let hdr = graph.scoped("path", |graph| tracer.trace(graph, frame, (rays, environment), lens.as_ref(), pace))?;
        let rendered = Rendered { hdr, depth, visible, shadow_tiles: 0, level_triangles: 0 };
        optics.post_process(graph, frame, noise, rendered, None, metered.clone())
    }

    /// Raster's picture against the path tracer's, both under the frame's settings.
    fn error(&mut self, graph: &mut Graph, frame: &Frame, pace: Pace) -> Result<Shown> {
        let (Frame { scene, settings, view, .. }, size) = (*frame, frame.view.size / frame.settings.supersample);
        let raster = &Settings { renderer: RendererKind::Raster, view: ViewMode::Final, ..settings.clone() };
        let view = &View::new(graph, scene, raster, view.camera, view.size, White::Fixed)?.with_frozen_culling(scene);
        let Shown { rendered, image, .. } = self.rasterized(graph, &Frame { settings: raster, view, ..*frame })?;

        let truth = &settings.for_paths();
        let view = &View::new(graph, scene, truth, view.camera, size, White::Fixed)?;
        let truth =
            graph.scoped("truth", |graph| self.traced(graph, &Frame { settings: truth, view, ..*frame }, pace))?;
        let error = post::flip(graph, &truth.image, &image)?;
        let frame = &Frame { settings: &Settings { supersample: 1, ..settings.clone() }, view, ..*frame };
        graph.scoped("error", |graph| Shown::new(graph, frame, Compositor::plain(frame, &error), rendered))
    }

    fn meter_beforehand(&mut self, graph: &mut Graph, frame: &Frame) -> Result<Option<Metered>> {
        let Some(view) = &metering_view(graph, frame, METERED_HEIGHT)? else { return Ok(None) };
        let frame = &Frame { view, ..*frame };
        let probe = self.probe_faces(graph, frame, &view.white)?;
        let rendered = graph.scoped("meter", |graph| {
            views::whole(graph, frame, &mut self.shared, &mut self.camera.shadows, None, probe.as_ref())
        })?;
        self.optics.eye.meter(graph, frame, &rendered.hdr)
    }

    /// The camera's view, or the mean of those of a shaken one.
    fn shown_views(&mut self, graph: &mut Graph, frame: &Frame, white: White) -> Result<Rendered> {
        let (Frame { scene, settings, view, .. }, cameras) = (*frame, shake::cameras(frame));
        let (probe, earlier) = (self.probe_faces(graph, frame, &white)?, self.shaken.take());
        self.shaken = (cameras.len() > 1).then(|| Mean::start(graph, "shake", view.size, earlier)).transpose()?;
        let (ViewCaches { shadows, occlusion }, mut last) = (&mut self.camera, None);
        for camera in cameras {
            let view = &View::new(graph, scene, settings, camera, view.size, white.clone())?.with_frozen_culling(scene);
            let frame = &Frame { view, ..*frame };
            let rendered = views::whole(graph, frame, &mut self.shared, shadows, Some(occlusion), probe.as_ref())?;
            self.shaken.iter().try_for_each(|mean| mean.add(graph, &rendered.hdr))?;
            last = Some(rendered);
        }
        let last = last.expect("there is always a camera");
        Ok(Rendered { hdr: self.shaken.as_ref().map_or(Ok(last.hdr), |mean| mean.image(graph))?, ..last })
    }

    /// The cube map in which glass and films see the scene, if one of them is in view.
    fn probe_faces(&mut self, graph: &mut Graph, frame: &Frame, white: &White) -> Result<Option<Image>> {
        let Some(probe) = Probe::of(graph, frame)? else { return Ok(None) };
        for (face, camera) in (0..).zip(probe.cameras) {
            let view = &View::new(graph, frame.scene, &probe.settings, camera, probe.cube.size(), white.clone())?;
            let frame = &Frame { view, settings: &probe.settings, ..*frame };
            let light =
                graph.scoped("probe", |graph| views::opaque(graph, frame, &self.shared, &mut self.probe.shadows))?;
            probe.store(graph, face, &light)?;
        }
        Ok(Some(probe.cube))
    }
}

/// Unlit colours have to know the exposure, so if there are any, a small view without them is metered first.
fn metering_view(graph: &mut Graph, frame: &Frame, height: u32) -> Result<Option<View>> {
    let Frame { scene, settings, view, .. } = *frame;
    let size = (view.size * height.min(view.size.y) / view.size.y).max(UVec2::ONE);
    (settings.exposure == Exposure::Auto && scene.has_unlit())
        .then(|| View::new(graph, scene, settings, view.camera, size, White::WhileMetering))
        .transpose()
}

impl Optics {
    /// Prepares the effects, which the composite pass applies in this order too.
    fn post_process(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        noise: &mut NoiseVolumes,
        rendered: Rendered,
        defocused: Option<Defocused>,
        metered: Option<Metered>,
    ) -> Result<Shown> {
        let metered = if metered.is_some() { metered } else { self.eye.meter(graph, frame, &rendered.hdr)? };
        let adapted = metered.map(|metered| metered.adapt(graph, frame, &rendered.hdr)).transpose()?;
        let bloom = post::bloom(graph, frame, &rendered, adapted.as_ref())?;
        let screen = post::screen(graph, frame, noise)?;
        let effects = Effects { depth: &rendered.depth, defocused, adapted, bloom, screen };
        let compositor = Compositor::with_effects(graph, frame, &rendered.hdr, effects)?;
        Shown::new(graph, frame, compositor, rendered)
    }
}

#[cfg(test)]
mod tests;
