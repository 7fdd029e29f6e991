//! `renderer=path`: the light of a view by path tracing, with raster's materials and lights.

mod pace;
mod sources;
mod waves;

use std::time::Instant;

use glam::UVec2;

use super::light::Environment;
use super::post::{Mean, ThinLens, shake};
use super::rays::Rays;
use crate::graph::{GpuError, Graph, Image, Result};
use crate::progress::Progress;
use crate::render::context::Frame;
use crate::render::gpu_scene::{Phase, Traced};
use crate::render::shaders::Light;
use crate::render::shaders::intersect_bvh_glsl::MOST_RAY_STEPS;
use crate::render::shaders::wave_glsl::PHASES;
use crate::scene::Camera;
use crate::settings::{EnvironmentSource, Settings};
pub use pace::Pace;
use pace::Stopwatch;
use sources::Sources;
use waves::{Setup, Waves};

/// A window stops here, where sums of 32-bit floats would start to lose what is added.
const MOST_SUB_FRAMES: u32 = 1 << 16;

#[derive(Default)]
pub struct PathTracer {
    picture: Option<Picture>,
    stopwatch: Stopwatch,
}

/// One that is being added up.
struct Picture {
    subject: Subject,
    seed: u32,
    mean: Mean,
    phases_done: u32,
    sources: Sources,
    backdrop: Option<Image>,
}

/// All that a picture depends on.
struct Subject {
    traced: Traced,
    rest: (u64, Vec<Camera>, UVec2, Settings, Vec<Light>),
    /// If anything follows it that `traced` does not show.
    time: Option<f64>,
}

impl Subject {
    fn of(frame: &Frame, rays: &Rays) -> Self {
        let Frame { scene, settings, view, .. } = *frame;
        let traced = scene.traced.clone().expect("the settings ask for rays");
        let follows_time = traced.moving.iter().any(|it| it.is_deformed)
            || rays.inputs().material.surface_snippets != 0
            || (settings.environment == EnvironmentSource::Clouds && settings.clouds_wind > 0.0);
        let rest = (scene.id(), shake::cameras(frame), view.size, settings.clone(), scene.lights.rows.clone());
        Self { traced, rest, time: follows_time.then_some(scene.now.time) }
    }

    fn is_same_as(&self, other: &Self) -> bool {
        self.traced.is_same_as(&other.traced) && (&self.rest, self.time) == (&other.rest, other.time)
    }
}

impl PathTracer {
    /// Whether `trace` would add to the picture of the last frame.
    pub fn goes_on(&self, frame: &Frame, rays: &Rays, pace: Pace) -> bool {
        !pace.is_settled() && self.picture.as_ref().is_some_and(|it| it.subject.is_same_as(&Subject::of(frame, rays)))
    }

    /// Whole paths for each pixel so far.
    pub fn samples(&self) -> u32 {
        self.picture.as_ref().map_or(0, |it| it.phases_done / PHASES)
    }

    /// Returns the light.
    pub fn trace(
        &mut self,
        graph: &mut Graph,
        frame: &Frame,
        (rays, environment): (&Rays, &Environment),
        lens: Option<&ThinLens>,
        pace: Pace,
    ) -> Result<Image> {
        let (goes_on, earlier) = (self.goes_on(frame, rays, pace), self.picture.take());
        let picture = self.picture.insert(match earlier {
            Some(earlier) if goes_on => earlier,
            earlier => Picture::start(graph, frame, (rays, environment), earlier)?,
        });
        let sub_frames = match pace {
            Pace::Settled | Pace::Watched => frame.settings.path_samples,
            Pace::Live => 1,
            Pace::Interactive => MOST_SUB_FRAMES,
        };
        let setup = Setup {
            rays: rays.inputs(),
            ambient: environment.ambient(graph, frame)?,
            sources: &picture.sources,
            backdrop: picture.backdrop.as_ref(),
            lens,
            cameras: &picture.subject.rest.1,
            sums: picture.mean.sums(),
            seed: picture.seed,
        };
        let waves = Waves::new(graph, frame, setup, sub_frames)?;
        let end = (picture.phases_done + sub_frames * PHASES).min(MOST_SUB_FRAMES * PHASES);
        let deadline = (pace == Pace::Interactive).then(|| self.stopwatch.deadline());
        let mut progress = (pace == Pace::Watched).then(|| Progress::new("sample", sub_frames));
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
            progress.iter_mut().for_each(|it| it.reach(picture.phases_done / PHASES));
            // Another wave would be mostly overhead.
            if deadline.is_some_and(|deadline| Instant::now() + started.elapsed() / 2 > deadline) {
                break;
            }
        }
        picture.mean.image(graph)
    }
}

impl Picture {
    fn start(
        graph: &mut Graph,
        frame: &Frame,
        (rays, environment): (&Rays, &Environment),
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
        let subject = Subject::of(frame, rays);
        let (mean, sources) =
            earlier.filter(|it| it.subject.rest.0 == frame.scene.id()).map(|it| (it.mean, it.sources)).unzip();
        let time = frame.scene.now.time.to_bits();
        Ok(Self {
            seed: frame.settings.path_seed.wrapping_mul(0x9e37_79b9) ^ (time ^ time >> 32) as u32,
            mean: Mean::start(graph, "sub_frames", frame.view.size, mean)?,
            phases_done: 0,
            sources: Sources::new(graph, frame, &subject.traced, environment.panorama(frame), sources)?,
            backdrop: environment.backdrop(graph, frame)?,
            subject,
        })
    }
}

fn warn_of_the_unseen(frame: &Frame) {
    let Frame { scene, settings, .. } = frame;
    let unseen = [
        ("particles", !scene.now.emitters.is_empty()),
        ("arcs", !scene.now.arcs.is_empty()),
        ("flares", scene.now.lamps.iter().any(|it| it.lamp.flare.is_some())),
        ("decals", scene.has(Phase::Decal)),
        ("lines and points", scene.batches.runs.iter().any(|run| !run.key.is_triangles())),
        ("fog", settings.fog_density > 0.0),
        ("glow", settings.glow_density > 0.0),
        ("boxes of water", !scene.now.waters.is_empty()),
        ("a Quake level's sky and moving stages", !scene.levels.is_empty()),
    ];
    let names = Vec::from_iter(unseen.into_iter().filter(|(_, is_there)| *is_there).map(|(name, _)| name));
    if !names.is_empty() {
        frame.warnings.once(format!("the path tracer leaves out what rays cannot see: {}", names.join(", ")));
    }
}
