//! The window's loop.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::mpsc;

use glam::UVec2;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::window::Window;

use super::desk::{self, Desk, PATIENCE};
use super::overlay::Overlay;
use super::reload::ShaderFolder;
use super::viewer::Viewer;
use super::{Job, Strictness, captured, check_validation, headless, output};
use crate::error::{Error, Result};
use crate::render::{Capture, Shot, WindowRenderer};
use crate::waiting;

/// Where there is no display, this writes a picture instead and prints its name.
pub fn run_windowed(mut job: Job) -> Result<()> {
    let Some(event_loop) = desk::event_loop() else {
        let scene = job.scene.load()?;
        let path = job.output.insert(output::unused_path(scene.name(), "png")).clone();
        crate::log::say("There is no display, so the picture goes to a file.");
        headless::render(&job, scene)?;
        return output::print(&format!("{}\n", path.display()));
    };
    let (request, (sender, loading)) = (job.scene.clone(), mpsc::channel());
    let load = move || drop(sender.send(request.load_watched(Strictness::Refusing)));
    waiting::new_thread().spawn(load).map_err(Error::failure)?;
    // Most mistakes are found before a window would flash up.
    let loaded = loading.recv_timeout(PATIENCE).ok().transpose()?;

    let capture = job.reports.connect_capture()?;
    let (pixels, points) = (PhysicalSize::<u32>::from(job.size), LogicalSize::<u32>::from(job.size));
    let size = if job.is_size_given { pixels.into() } else { points.into() };
    let desk = Rc::new(RefCell::new(Desk::open(event_loop, size)?));
    let window = desk.borrow().window.clone();
    let mut renderer = WindowRenderer::new(&job.renderer, window.clone())?;
    renderer.renderer.started_at(job.started);
    waiting::watch(Some(Desk::watcher(&desk, &renderer.screen)));
    let run = || {
        let loaded = loaded.map_or_else(|| waiting::receive(&loading, &job.scene.loading_notice(), || None), Ok);
        let (scene, files) = loaded?;
        job.check_replacing(0..0)?;
        let open = |path| ShaderFolder::open(path, &job.scene.files_read, &mut renderer.renderer);
        let shaders = job.shaders.clone().map(open).transpose()?;
        let (viewer, overlay) = (Viewer::new(scene, files, &job), Overlay::new(job.overlay));
        App { job: &job, window: &window, renderer: &mut renderer, viewer, overlay, capture, shaders, frames: 0 }
            .run(&desk)
    };
    let outcome = run();
    waiting::watch(None);
    let validation_errors = renderer.renderer.validation_errors();
    drop(renderer);
    outcome.and_then(|()| check_validation(&validation_errors))
}

struct App<'a> {
    job: &'a Job,
    window: &'a Window,
    renderer: &'a mut WindowRenderer,
    viewer: Viewer,
    overlay: Overlay,
    capture: Option<(Capture, PathBuf)>,
    shaders: Option<ShaderFolder>,
    /// Those shown so far, with the warm-up.
    frames: u64,
}

impl App<'_> {
    fn run(mut self, desk: &RefCell<Desk>) -> Result<()> {
        while !self.viewer.wants_to_close {
            let events = desk.borrow_mut().begin_frame();
            for event in events {
                if !self.overlay.takes(self.window, &event, &mut self.viewer) {
                    self.viewer.handle(event, &mut self.renderer.renderer);
                }
            }
            self.viewer.wants_to_close |= desk.borrow().is_cut_off;
            desk.borrow_mut().has_nothing_to_lose = !self.viewer.has_unsaved_edits()
                && self.viewer.commands.is_empty()
                && self.job.targets().next().is_none();
            let size = desk.borrow().size_if_due();
            if let Some(size) = size.filter(|_| !self.viewer.wants_to_close) {
                let (shown_before, is_paced) = (self.frames, self.viewer.scene.settings().vsync);
                if is_paced {
                    self.window.pre_present_notify();
                }
                self.redraw(size)?;
                if is_paced && self.frames > shown_before {
                    desk.borrow_mut().await_redraw();
                }
                desk.borrow_mut().set_title(self.viewer.title());
            }
        }
        if self.frames > 0 {
            self.job.reports.write(&self.job.guard, &mut self.renderer.renderer)?;
        }
        Ok(())
    }

    fn redraw(&mut self, size: UVec2) -> Result<()> {
        let (renderer, viewer) = (&mut *self.renderer, &mut self.viewer);
        viewer.size = size.as_vec2();
        viewer.reload(self.shaders.as_mut(), &mut renderer.renderer);
        let warmup = u64::from(self.job.warmup);
        let is_last = self.job.frames.is_some_and(|frames| self.frames + 1 == warmup + u64::from(frames));
        let drawing = self.overlay.draw(self.window, viewer, renderer);
        // A run of so many frames shows just those.
        if self.frames == 0 && self.job.frames.is_none() {
            let shot = Shot { time: viewer.time, size, wipe: None, drawing: drawing.as_ref() };
            renderer.sketch(&mut viewer.scene, shot).or_else(|failure| viewer.recover(failure))?;
        }
        let mut show = |viewer: &mut Viewer| {
            let shot = Shot { time: viewer.time, size, wipe: viewer.wipe.as_ref(), drawing: drawing.as_ref() };
            renderer.show(&mut viewer.scene, shot)
        };
        let shown = match self.capture.take_if(|_| is_last) {
            None => viewer.capture_if_asked(show),
            capture => captured(capture, || show(viewer)),
        };
        match shown {
            Ok(false) => {}
            Ok(true) if self.frames < warmup => {
                self.frames += 1;
                renderer.renderer.reset_timings()?;
            }
            Ok(true) => {
                self.frames += 1;
                viewer.wants_to_close |= is_last;
                self.overlay.probe(viewer, renderer)?;
                viewer.note_standings(renderer.standings());
                viewer.tick(self.job.frames.map(|_| self.job.fps.recip()));
                viewer.run_next_command(renderer);
            }
            Err(failure) => viewer.recover(failure)?,
        }
        viewer.path_samples = if viewer.wipe.is_some() { 0 } else { renderer.renderer.path_samples() };
        Ok(())
    }
}
