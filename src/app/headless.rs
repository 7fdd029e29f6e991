//! Renders a fixed number of frames without a window.

use std::path::Path;

use super::output::Sequence;
use super::reload::read_shaders;
use super::{Job, captured, check_validation, hints, output};
use crate::asset::checked::as_written;
use crate::atomic::folder_of;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::render::{Pace, Pixels, Renderer, Stats};
use crate::scene::{LAST_SECOND, Scene};
use crate::settings::{Background, Settle};

/// In frames: how near to a whole frame the start of a numbered sequence has to be to count as that frame.
const SNAP: f64 = 0.01;

/// Enough for a live picture to be as it would be in a window that has been open for long.
const LIVE_LEAD_IN: u32 = 40;

/// What a run renders.
struct Plan {
    frames: u32,
    warm_up_pace: Pace,
    /// The fewest frames of lead-in.
    lead_in: u32,
    /// Each frame costs what a written one does.
    is_all_settled: bool,
}

struct Clock {
    start: f64,
    fps: f64,
    first_number: f64,
    /// A frame's time then follows from its number alone, and so is the same to the last bit in any range.
    is_on_frames: bool,
}

impl Clock {
    fn new(job: &Job, start: f64) -> Self {
        let (fps, first_number) = (job.fps, (start * job.fps).round());
        Self { start, fps, first_number, is_on_frames: job.is_sequence() && (start * fps - first_number).abs() < SNAP }
    }

    fn time_of(&self, frame: i64) -> f64 {
        if self.is_on_frames {
            (self.first_number + frame as f64) / self.fps
        } else {
            self.start + frame as f64 / self.fps
        }
    }
}

pub fn run_headless(job: &Job) -> Result<Stats> {
    render(job, job.scene.load()?)
}

/// With the picture of the first frame. `once_loaded` may call the run off.
pub fn run_for_picture(job: &Job, once_loaded: impl Fn() -> Result<()>) -> Result<(Stats, Pixels<[u8; 3]>)> {
    let (scene, mut picture) = (job.scene.load()?, None);
    once_loaded()?;
    // What is timed is what the picture takes, with all of its sub-frames.
    let (settings, frames) = (scene.settings(), job.frames.unwrap_or(1));
    let plan = Plan {
        frames: if settings.traces_paths() { 1 } else { frames.div_ceil(settings.sub_frames()) },
        warm_up_pace: if settings.traces_paths() { Pace::Live } else { Pace::Unseen },
        lead_in: if settings.settle == Settle::Live && settings.is_temporal() { LIVE_LEAD_IN } else { 0 },
        is_all_settled: true,
    };
    let stats = render_and(job, scene, plan, |renderer| renderer.picture().map(|it| picture = Some(it)))?;
    Ok((stats, picture.expect("there is always a first frame")))
}

pub(super) fn render(job: &Job, scene: Scene) -> Result<Stats> {
    let turn = (as_written(scene.settings().turntable) * job.fps).round() as u32;
    let frames = job.frames.unwrap_or(if job.is_sequence() { turn.max(1) } else { 1 });
    let plan = Plan { frames, warm_up_pace: Pace::Live, lead_in: 0, is_all_settled: job.is_sequence() };
    render_and(job, scene, plan, |_| Ok(()))
}

fn render_and(
    job: &Job,
    mut scene: Scene,
    Plan { frames, warm_up_pace, lead_in, is_all_settled }: Plan,
    mut after_first: impl FnMut(&mut Renderer) -> Result<()>,
) -> Result<Stats> {
    let clock = Clock::new(job, job.time.unwrap_or(scene.best_time()));
    if clock.time_of(i64::from(frames) - 1) > LAST_SECOND.into() {
        return Err(Error::usage(format!("`{frames}` frames run past the last scene time, {LAST_SECOND} seconds")));
    }
    let is_jpeg = |path: &Path| ["jpg", "jpeg"].iter().any(|extension| output::has_extension(path, extension));
    if scene.settings().background == Background::Transparent && job.output.as_deref().is_some_and(is_jpeg) {
        tracing::warn!("a JPEG has no alpha, so its background is black; write a .png or an .exr");
    }
    let first_number = clock.first_number as u64;
    job.check_replacing(first_number..first_number + u64::from(frames))?;
    let mut capture = job.reports.connect_capture()?;
    let mut renderer = Renderer::new(&job.renderer)?;
    renderer.started_at(job.started);
    job.shaders.iter().try_for_each(|folder| read_shaders(&mut renderer, folder, &job.scene.files_read))?;
    renderer.set_frame_rate(job.fps)?;
    renderer.draw_layers(!job.layers.is_empty());
    renderer.set_pace(warm_up_pace);
    let mut progress = Progress::new("warm-up", job.warmup);
    for _ in 0..job.warmup {
        renderer.render(&mut scene, clock.time_of(0), job.size)?;
        renderer.reset_timings()?;
        progress.advance();
    }
    render_lead_in(job, &mut renderer, &mut scene, &clock, lead_in)?;
    // A last frame that is settled alone may take longer than all the others, and shows its own progress.
    let mut progress = Progress::new("frame", frames - u32::from(!is_all_settled));
    for frame in 0..frames {
        let (time, is_last) = (clock.time_of(frame.into()), frame + 1 == frames);
        renderer.set_pace(if is_all_settled { Pace::Settled } else { pace(job, &scene, is_last) });
        captured(capture.take_if(|_| is_last), || renderer.render(&mut scene, time, job.size))?;
        if frame == 0 {
            // Waiting for this one alone keeps `startup_ms` exact.
            renderer.wait()?;
            after_first(&mut renderer)?;
            check_dumps(job, &renderer, clock.time_of(i64::from(frames) - 1).max(time), is_last)?;
            make_folders(job)?;
        }
        let numbered = |path: &Path| Some(Sequence::of(path)?.path(first_number + u64::from(frame)));
        if let Some(path) = job.output.as_ref().and_then(|it| numbered(it).or(is_last.then(|| it.clone()))) {
            output::write_frame(&job.guard, &path, &mut renderer, &job.layers)?;
            if is_last && !output::has_extension(&path, "exr") {
                hints::about_blank_picture(&scene, &renderer.picture()?);
            }
        }
        job.reports.write_dumps(&job.guard, &mut renderer, numbered)?;
        progress.advance();
    }
    let (stats, validation_errors) = (job.reports.write(&job.guard, &mut renderer)?, renderer.validation_errors());
    drop(renderer);
    check_validation(&validation_errors).map(|()| stats)
}

/// A frame is settled only if it is shown.
fn pace(job: &Job, scene: &Scene, is_last: bool) -> Pace {
    if is_last && (job.output.is_some() || !job.is_live) {
        Pace::Settled
    } else if !job.is_live && (scene.settings().adapts() || scene.has_timeline()) {
        Pace::Unseen
    } else {
        Pace::Live
    }
}

/// After the first frame. A name that it lacks may come later, so a second renderer then looks at the last frame.
fn check_dumps(job: &Job, renderer: &Renderer, last_time: f64, is_last: bool) -> Result<()> {
    job.reports.check_dumps(renderer).or_else(|refusal| {
        let mut scene = job.scene.load()?;
        if is_last || !scene.has_timeline() {
            return Err(refusal);
        }
        let mut probe = Renderer::new(&job.renderer)?;
        probe.set_pace(Pace::Live);
        probe.render(&mut scene, last_time, job.size).and_then(|()| job.reports.check_dumps(&probe))
    })
}

fn make_folders(job: &Job) -> Result<()> {
    let mut folders = job.per_frame_targets().filter(|path| Sequence::of(path).is_some()).map(folder_of);
    folders.try_for_each(|folder| std::fs::create_dir_all(folder).map_err(|error| Error::in_file(folder, error)))
}

/// The frames before the first that a longer run would have rendered. Time 0 stands for any before it.
fn render_lead_in(job: &Job, renderer: &mut Renderer, scene: &mut Scene, clock: &Clock, least: u32) -> Result<()> {
    // The slack keeps a whole number of frames from being rounded down.
    let frames = least.max((job.preroll.min(clock.time_of(0)) * job.fps + 1e-6) as u32);
    if frames == 0 {
        return Ok(());
    }
    renderer.set_pace(Pace::Unseen);
    let mut progress = Progress::new("lead-in", frames);
    for before in (1..=frames).rev() {
        renderer.render(scene, clock.time_of(-i64::from(before)).max(0.0), job.size)?;
        progress.advance();
    }
    renderer.reset_timings()
}
