//! Two values of a setting side by side, each with its time and its FLIP. Each has a renderer's whole state of its own.

use std::time::{Duration, Instant};

use ash::vk::Format;
use glam::UVec2;

use super::frame::{Finished, Persistent};
use super::passes::post;
use super::{Pace, Renderer, shaders};
use crate::error::Result;
use crate::graph::{Image, ImageDesc, Transients};
use crate::scene::{Address, Camera, Scene};
use crate::settings::{Assignment, Settings};

/// After a change, a live picture has come to rest by then.
const FRAMES_TO_REST: u32 = 48;
/// The least and the most in one frame.
const TRACING_TIME: [Duration; 2] = [Duration::from_millis(30), Duration::from_millis(400)];
/// After working the errors out, other things get this many times as long.
const PAUSE_FACTOR: u32 = 8;
/// Any more was spent compiling.
const LONGEST_MEASURING: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, PartialEq)]
pub enum Contender {
    Value(Assignment),
    PathTracer,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WipeRequest {
    pub contenders: [Contender; 2],
    /// Otherwise the left side is the reference, unless the right is the path tracer.
    pub against_truth: bool,
    /// As a share of the width.
    pub split: f32,
    pub shows_error: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Score {
    /// Of a live frame on the GPU. The path tracer's is for one path a pixel.
    pub gpu_ms: Option<f64>,
    pub flip: Option<f64>,
}

#[derive(Clone, Copy, Default)]
pub struct Standings {
    pub scores: [Score; 2],
    /// For each pixel of the reference, if that is path-traced.
    pub paths: Option<u32>,
    /// The figures are final.
    pub is_at_rest: bool,
}

impl WipeRequest {
    /// Whether its values give different scenes, and so have no truth in common.
    pub fn changes_scene(&self) -> bool {
        self.values().any(Assignment::changes_scene)
    }

    pub fn has_truth(&self) -> bool {
        (self.against_truth && !self.changes_scene()) || self.contenders.contains(&Contender::PathTracer)
    }

    fn values(&self) -> impl Iterator<Item = &Assignment> {
        self.contenders.iter().filter_map(|it| if let Contender::Value(value) = it { Some(value) } else { None })
    }
}

/// All that the pictures follow.
#[derive(PartialEq)]
struct Circumstances {
    camera: Camera,
    time: f64,
    size: UVec2,
    settings: Settings,
    revisions: [u64; 2],
    selected: Option<Address>,
}

/// The frames of one contender, or of the reference.
#[derive(Default)]
struct Run {
    settings: Vec<Assignment>,
    twin: Option<Scene>,
    persistent: Persistent,
    transients: Transients,
    last: Option<Finished>,
    /// Since the last change.
    frames: u32,
    /// The GPU's, of the latest frames.
    milliseconds: Vec<f64>,
    /// Its map, and its mean.
    error: Option<(Image, f64)>,
}

pub struct Wipe {
    request: WipeRequest,
    scene: u64,
    /// `None` is the path tracer.
    sides: [Option<Run>; 2],
    truth: Option<Run>,
    seen: Option<Circumstances>,
    /// `None` is as soon as the pictures stand still.
    next_measuring: Option<Instant>,
    is_at_rest: bool,
}

impl Wipe {
    /// It takes over those runs of `earlier` that it can.
    pub fn following(earlier: Option<Self>, request: &WipeRequest, scene: &Scene) -> Result<Self> {
        let earlier = earlier.filter(|it| it.scene == scene.assets().id);
        let (seen, mut runs) = match earlier {
            Some(it)
                if (&it.request.contenders, it.request.has_truth()) == (&request.contenders, request.has_truth()) =>
            {
                return Ok(Self { request: request.clone(), ..it });
            }
            Some(it) => (it.seen, Vec::from_iter(it.sides.into_iter().chain([it.truth]).flatten())),
            None => (None, Vec::new()),
        };
        let mut run = |settings: Vec<Assignment>| -> Result<Run> {
            let twin = || if settings.iter().any(Assignment::changes_scene) { scene.twin() } else { Ok(None) };
            match runs.iter().position(|run| run.settings == settings) {
                Some(index) => Ok(Run { error: None, ..runs.swap_remove(index) }),
                None => Ok(Run { twin: twin()?, settings, ..Run::default() }),
            }
        };
        let [left, right] = request.contenders.each_ref().map(|contender| match contender {
            // A map that is drawn once would seem to cost nothing.
            Contender::Value(value) => run(vec![setting("shadows.cache", "false"), value.clone()]).map(Some),
            Contender::PathTracer => Ok(None),
        });
        let truth = request.has_truth().then(|| run(vec![setting("renderer", "path"), setting("view", "final")]));
        let (request, sides, truth) = (request.clone(), [left?, right?], truth.transpose()?);
        Ok(Self { request, scene: scene.assets().id, sides, truth, seen, next_measuring: None, is_at_rest: false })
    }

    pub fn standings(&self) -> Standings {
        let paths = self.truth.as_ref().map(Run::paths);
        let score = |side: &Option<Run>| match (side, &self.truth) {
            (Some(run), _) => Score { gpu_ms: median(&run.milliseconds), flip: run.error.as_ref().map(|it| it.1) },
            (None, truth) => {
                let total = truth.iter().flat_map(|it| &it.milliseconds).sum::<f64>();
                Score { gpu_ms: paths.filter(|&it| it > 0).map(|paths| total / f64::from(paths)), flip: None }
            }
        };
        Standings { scores: self.sides.each_ref().map(score), paths, is_at_rest: self.is_at_rest }
    }

    /// Renders what is not at rest in frames of its own, and begins the window's frame with the wipe.
    pub fn record(&mut self, renderer: &mut Renderer, scene: &mut Scene, (time, size): (f64, UVec2)) -> Result<Image> {
        // Its tables would only take up memory meanwhile.
        renderer.persistent = Persistent::default();
        let has_changed = self.notice_changes(scene, time, size)?;
        let (most_paths, mut has_advanced) = (scene.settings().path_samples, false);
        for run in self.sides.iter_mut().flatten().filter(|run| run.frames < FRAMES_TO_REST) {
            run.render(renderer, scene, Pace::Live, (time, size))?;
            run.milliseconds.drain(..run.milliseconds.len().saturating_sub(FRAMES_TO_REST as usize));
            has_advanced = true;
        }
        // Paths are of no use while the view changes, unless they are shown.
        let is_wanted = !has_changed || self.sides.iter().any(Option::is_none);
        // They get as long as the sides take.
        let seconds = self.sides.iter().flatten().filter_map(|run| median(&run.milliseconds)).sum::<f64>() / 1e3;
        let pace = Pace::Within(Duration::from_secs_f64(seconds).clamp(TRACING_TIME[0], TRACING_TIME[1]));
        if let Some(truth) = self.truth.as_mut().filter(|it| is_wanted && it.paths() < most_paths) {
            truth.render(renderer, scene, pace, (time, size))?;
            has_advanced = true;
        }
        scene.seek(time)?;
        renderer.graph.begin_frame()?;
        let is_due = self.next_measuring.is_none_or(|then| Instant::now() > then) && !has_changed;
        if (has_advanced && is_due) || (!has_advanced && !self.is_at_rest) {
            self.measure(renderer)?;
        }
        self.is_at_rest = !has_advanced;
        self.draw(renderer, size)
    }

    fn notice_changes(&mut self, scene: &mut Scene, time: f64, size: UVec2) -> Result<bool> {
        super::seek(scene, time)?;
        let (camera, settings) = (scene.camera(size.x as f32 / size.y as f32), scene.settings().clone());
        let (revisions, selected) = ([scene.work_id(), scene.world().revisions.structure], scene.selected());
        let now = Some(Circumstances { camera, time, size, settings, revisions, selected });
        let has_changed = std::mem::replace(&mut self.seen, now) != self.seen;
        if has_changed {
            self.next_measuring = None;
            self.truth.iter_mut().for_each(|truth| truth.milliseconds.clear());
            self.sides
                .iter_mut()
                .chain([&mut self.truth])
                .flatten()
                .for_each(|run| (run.frames, run.error) = (0, None));
        }
        Ok(has_changed)
    }

    fn measure(&mut self, renderer: &mut Renderer) -> Result<()> {
        let reference = match &self.truth {
            Some(truth) => Some(truth).filter(|it| it.paths() > 0),
            None => self.sides[0].as_ref(),
        };
        let Some(reference) = reference.and_then(Run::image) else { return Ok(()) };
        let (graph, started) = (&mut renderer.graph, Instant::now());
        for (run, scope) in self.sides.iter_mut().zip(["left", "right"]) {
            let Some((image, run)) = run.as_mut().and_then(|run| Some((run.image()?, run))) else { continue };
            let error = graph.scoped("error", |graph| post::flip(graph, &reference, &image))?;
            let kept = graph.persistent_image(&format!("wipe.{scope}"), error.desc())?;
            graph.blit("error", &error, &kept)?;
            let (_, texels) = graph.read_colors(&error)?;
            run.error = Some((kept, texels.iter().map(|it| f64::from(it[3])).sum::<f64>() / texels.len() as f64));
        }
        self.next_measuring = Some(Instant::now() + PAUSE_FACTOR * started.elapsed().min(LONGEST_MEASURING));
        Ok(())
    }

    fn draw(&self, renderer: &mut Renderer, size: UVec2) -> Result<Image> {
        let runs =
            self.sides.each_ref().map(|side| side.as_ref().or(self.truth.as_ref()).expect("a side or the truth"));
        let shown = runs.map(|run| match run.error.as_ref().filter(|_| self.request.shows_error) {
            Some((map, _)) => (map.nearest(), true),
            None => (run.image().expect("it has been rendered").nearest(), false),
        });
        let [(left, left_is_linear), (right, right_is_linear)] = shown;
        let image = renderer.graph.image("wipe", ImageDesc::target(size, Format::R8G8B8A8_UNORM))?;
        let shader = shaders::Wipe { left, right, left_is_linear, right_is_linear, split: self.request.split };
        renderer.graph.fullscreen("wipe", shader, &image)?;
        renderer.last = runs[0].last.clone().map(|last| Finished { image: image.clone(), alpha: None, ..last });
        Ok(image)
    }
}

impl Run {
    fn image(&self) -> Option<Image> {
        self.last.as_ref().map(|last| last.image.clone())
    }

    fn paths(&self) -> u32 {
        self.last.as_ref().filter(|_| self.frames > 0).map_or(0, |last| last.path_samples)
    }

    fn render(
        &mut self,
        renderer: &mut Renderer,
        scene: &mut Scene,
        pace: Pace,
        (time, size): (f64, UVec2),
    ) -> Result<()> {
        renderer.wait()?;
        if let Some(twin) = &mut self.twin {
            twin.take_over_from(scene, size.x as f32 / size.y as f32);
        }
        let own_pace = std::mem::replace(&mut renderer.pace, pace);
        self.trade_state(renderer);
        let scene = self.twin.as_mut().unwrap_or(scene);
        let outcome = scene.with_settings(&self.settings, |scene| renderer.render(scene, time, size.into()));
        self.trade_state(renderer);
        (renderer.pace, self.last) = (own_pace, renderer.last.take());
        outcome?;
        renderer.graph.finish()?;
        let finished = renderer.graph.take_finished();
        self.milliseconds.push(finished.iter().flat_map(|frame| &frame.passes).map(|(_, time)| time).sum());
        self.frames += 1;
        renderer.timings.add(finished);
        Ok(())
    }

    fn trade_state(&mut self, renderer: &mut Renderer) {
        std::mem::swap(&mut self.persistent, &mut renderer.persistent);
        renderer.graph.swap_transients(&mut self.transients);
    }
}

fn setting(key: &str, value: &str) -> Assignment {
    Assignment::new(key, value).expect("a valid setting")
}

/// Which the frames that waited for a compiler do not sway.
fn median(values: &[f64]) -> Option<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get(sorted.len().checked_sub(1)? / 2).copied()
}
