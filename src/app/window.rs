//! The window and its event loop.

use std::path::PathBuf;
use std::rc::Rc;

use glam::UVec2;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use super::overlay::Overlay;
use super::reload::ShaderFolder;
use super::viewer::Viewer;
use super::{Job, captured, check_validation, headless, output};
use crate::error::{Error, Result};
use crate::render::{Capture, WindowRenderer};

/// Where there is no display, this writes a picture instead and prints its name.
pub fn run_windowed(mut job: Job) -> Result<()> {
    let (scene, files) = job.scene.load_watched()?;
    let Ok(event_loop) = EventLoop::new() else {
        let path = job.output.insert(output::unused_path(scene.name(), "png")).clone();
        crate::log::say("There is no display, so the picture goes to a file.");
        headless::render(&job, scene)?;
        return output::print(&format!("{}\n", path.display()));
    };
    job.check_replacing(0..0)?;
    let (viewer, capture) = (Viewer::new(scene, files, &job), job.reports.connect_capture()?);
    let (overlay, title) = (Overlay::new(job.overlay), String::new());
    let mut app =
        App { job, viewer, overlay, capture, shaders: None, display: None, frames: 0, title, outcome: Ok(()) };
    event_loop.run_app(&mut app).map_err(Error::failure)?;
    app.outcome
}

struct App {
    job: Job,
    viewer: Viewer,
    overlay: Overlay,
    capture: Option<(Capture, PathBuf)>,
    shaders: Option<ShaderFolder>,
    display: Option<(WindowRenderer, Rc<Window>)>,
    /// Those shown so far, with the warm-up.
    frames: u64,
    title: String,
    outcome: Result<()>,
}

impl App {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let attributes = Window::default_attributes()
            .with_title("Ashlight")
            .with_inner_size(PhysicalSize::<u32>::from(self.job.size));
        let window = Rc::new(event_loop.create_window(attributes).map_err(Error::failure)?);
        let mut renderer = WindowRenderer::new(&self.job.renderer, window.clone())?;
        renderer.renderer.started_at(self.job.started);
        self.shaders = self
            .job
            .shaders
            .clone()
            .map(|path| ShaderFolder::open(path, &self.job.scene.files_read, &mut renderer.renderer))
            .transpose()?;
        window.request_redraw();
        self.display = Some((renderer, window));
        Ok(())
    }

    fn redraw(&mut self) -> Result<()> {
        let (Some((renderer, window)), viewer) = (&mut self.display, &mut self.viewer) else { return Ok(()) };
        let size = UVec2::from(<[u32; 2]>::from(window.inner_size()));
        // The event that brings the window back asks for the next frame.
        if size.min_element() == 0 || window.is_minimized() == Some(true) {
            return Ok(());
        }
        viewer.size = size.as_vec2();
        viewer.reload(self.shaders.as_mut(), &mut renderer.renderer);
        let warmup = u64::from(self.job.warmup);
        let is_last = self.job.frames.is_some_and(|frames| self.frames + 1 == warmup + u64::from(frames));
        let drawing = self.overlay.draw(window, viewer, renderer);
        let mut show = |viewer: &mut Viewer| renderer.show(&mut viewer.scene, viewer.time, size, drawing.as_ref());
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
                viewer.tick(self.job.frames.map(|_| self.job.fps.recip()));
                viewer.run_next_command(&mut renderer.renderer);
            }
            Err(failure) => viewer.recover(failure)?,
        }
        viewer.path_samples = renderer.renderer.path_samples();
        if std::mem::replace(&mut self.title, viewer.title()) != self.title {
            window.set_title(&self.title);
        }
        window.request_redraw();
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        let Some((mut renderer, _)) = self.display.take() else { return Ok(()) };
        if self.frames > 0 {
            self.job.reports.write(&self.job.guard, &mut renderer.renderer)?;
        }
        let validation_errors = renderer.renderer.validation_errors();
        drop(renderer);
        check_validation(&validation_errors)
    }

    fn conclude(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() || (self.viewer.wants_to_close && !event_loop.exiting()) {
            self.outcome = outcome.and_then(|()| self.close());
            self.display = None;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.display.is_none() {
            let outcome = self.open(event_loop);
            self.conclude(event_loop, outcome);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((renderer, window)) = &mut self.display else { return };
        let outcome = match event {
            WindowEvent::RedrawRequested => self.redraw(),
            event => {
                if !self.overlay.takes(window, &event, &mut self.viewer.commands) {
                    self.viewer.handle(event, &mut renderer.renderer);
                }
                window.request_redraw();
                Ok(())
            }
        };
        self.conclude(event_loop, outcome);
    }
}
