//! `renderer=path`: the light of a view by path tracing, with raster's materials and lights.

mod sources;
mod stopwatch;
mod waves;

use std::time::Instant;

use super::level::VisibleSurfaces;
use super::light::Environment;
use super::post::{Mean, ThinLens, shake};
use super::rays::{Rays, unseen};
use crate::graph::{GpuError, Graph, Image, Result};
use crate::progress::Progress;
use crate::render::context::Frame;
use crate::render::history::{Continuity, Kept};
use crate::render::pace::{Pace, Slice};
use crate::render::shaders::intersect_bvh_glsl::MOST_RAY_STEPS;
use crate::render::shaders::wave_glsl::PHASES;
pub use sources::Sources;
use stopwatch::Stopwatch;
use waves::{Setup, Waves};

/// A window stops here, where sums of 32-bit floats would start to lose what is added.
const MOST_SUB_FRAMES: u32 = 1 << 16;

#[derive(Default)]
pub struct PathTracer {
    picture: Kept<Picture>,
    stopwatch: Stopwatch,
    /// It gives the share of the background that shows, in place of light.
    is_matte: bool,
}

/// One that is being added up.
struct Picture {
    scene: u64,
    seed: u32,
    mean: Mean,
    phases_done: u32,
    progress: Progress,
    sources: Sources,
    backdrop: Option<Image>,
}

impl PathTracer {
    pub fn of_matte() -> Self {
        Self { is_matte: true, ..Self::default() }
    }

    /// Whether `trace` would add to the picture that it has.
    pub fn goes_on(&self, frame: &Frame, slice: Slice) -> bool {
        let is_unchanged = self.picture.continuity(frame.history) >= Continuity::Surfaces;
        !slice.is_first() || (!slice.pace.is_settled() && is_unchanged)
    }

    /// Whole paths for each pixel so far.
    pub fn samples(&self) -> u32 {
        self.picture.get().map_or(0, |it| it.phases_done / PHASES)
    }

    /// Returns the light so far.
    pub fn trace(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        (rays, environment): (&Rays, &Environment),
        lens: Option<&ThinLens>,
        slice: Slice,
    ) -> Result<Image> {
        let (pace, goes_on) = (slice.pace, self.goes_on(frame, slice));
        let picture = match self.picture.take() {
            Some(earlier) if !slice.is_first() => earlier.at_later_moment(graph, frame, environment)?,
            Some(earlier) if goes_on => earlier,
            earlier => Picture::start(graph, frame, (rays, environment), pace, earlier)?,
        };
        let picture = self.picture.keep(frame.history, picture);
        let sub_frames = match pace {
            Pace::Settled | Pace::Unseen => slice.share_of(frame.settings.path_samples).len() as u32,
            Pace::Live => 1,
            Pace::Interactive | Pace::Within(_) | Pace::Sketch => MOST_SUB_FRAMES,
        };
        let setup = Setup {
            rays: rays.inputs(),
            ambient: environment.ambient(graph, frame)?,
            sources: &picture.sources,
            backdrop: picture.backdrop.as_ref(),
            lens,
            cameras: &shake::cameras(frame),
            sums: picture.mean.sums(),
            seed: picture.seed,
            is_matte: self.is_matte,
        };
        let waves = Waves::new(graph, frame, setup, sub_frames.max(1))?;
        let end = (picture.phases_done + sub_frames * PHASES).min(MOST_SUB_FRAMES * PHASES);
        let deadline = match pace {
            Pace::Within(time) => Some(Instant::now() + time),
            _ => (pace == Pace::Interactive).then(|| self.stopwatch.deadline()),
        };
        // A wave is timed by itself, and has a submission to itself.
        graph.flush()?;
        while picture.phases_done < end {
            let wanted = (self.stopwatch.next_paths(deadline) / waves.blocks).clamp(1, waves.most_phases);
            let count = wanted.min(end - picture.phases_done);
            waves.record(graph, picture.phases_done, count)?;
            graph.make_pipelines()?;
            let started = Instant::now();
            if waves.run(graph)? {
                frame.warnings.once(format!(
                    "some rays took over {MOST_RAY_STEPS} steps among triangles that overlap, and count as blocked"
                ));
            }
            if count == wanted {
                self.stopwatch.note(count * waves.blocks, started);
            }
            picture.phases_done += count;
            picture.progress.reach(picture.phases_done / PHASES);
            // Another wave would be mostly overhead.
            if deadline.is_some_and(|deadline| Instant::now() + started.elapsed() / 2 > deadline) {
                break;
            }
        }
        picture.mean.image(graph, frame)
    }
}

impl Picture {
    fn start(
        graph: &mut Graph,
        frame: &Frame,
        (rays, environment): (&Rays, &Environment),
        pace: Pace,
        earlier: Option<Self>,
    ) -> Result<Self> {
        if graph.device().indexed_textures().is_none() && rays.inputs().material.present_maps != 0 {
            return Err(GpuError::Unsupported(format!(
                "the path tracer reads textures through descriptor indexing, which `{}` lacks; \
                 lavapipe has it from Mesa 25 on, which Debian 12 offers in bookworm-backports",
                graph.device().adapter.driver
            )));
        }
        warn_of_the_unseen(frame);
        let (mean, sources) = earlier.filter(|it| it.scene == frame.scene.id()).map(|it| (it.mean, it.sources)).unzip();
        let time = frame.scene.now.time.to_bits();
        Ok(Self {
            seed: frame.settings.path_seed.wrapping_mul(0x9e37_79b9) ^ (time ^ time >> 32) as u32,
            mean: Mean::start(graph, "sub_frames", frame.view.size, mean)?,
            phases_done: 0,
            progress: Progress::new("sample", if pace.is_settled() { frame.settings.path_samples } else { 0 }),
            sources: Sources::new(graph, frame, environment.panorama(frame), None, sources)?,
            backdrop: backdrop(graph, frame, environment)?,
            scene: frame.scene.id(),
        })
    }

    /// While the shutter is open.
    fn at_later_moment(self, graph: &mut Graph, frame: &Frame, environment: &Environment) -> Result<Self> {
        let sources = Sources::new(graph, frame, environment.panorama(frame), None, Some(self.sources))?;
        Ok(Self { sources, backdrop: backdrop(graph, frame, environment)?, ..self })
    }
}

/// What the camera's rays see where they hit nothing, if that is not just the panorama.
fn backdrop(graph: &mut Graph, frame: &Frame, environment: &Environment) -> Result<Option<Image>> {
    let has_levels = !frame.scene.levels.is_empty();
    let backdrop = environment.backdrop(graph, frame, has_levels)?;
    if let Some(image) = backdrop.as_ref().filter(|_| has_levels) {
        VisibleSurfaces::of(graph, frame)?.draw_skies(graph, frame, image)?;
    }
    Ok(backdrop)
}

fn warn_of_the_unseen(frame: &Frame) {
    let names = unseen(frame);
    if !names.is_empty() {
        frame.warnings.once(format!("the path tracer leaves out what rays cannot see: {}", names.join(", ")));
    }
}
