//! A renderer whose frames go to a window.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Instant;

use glam::{UVec2, Vec2};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::monitor::{Monitor, Readings};
use super::passes::overlay::{self, Drawing, ImageInfo, Inspection, Painter, Texel};
use super::screen::Screen;
use super::wipe::{Standings, Wipe, WipeRequest};
use super::{Pace, Renderer, RendererOptions};
use crate::error::{Error, Result};
use crate::gpu::{Device, Instance, Surface};
use crate::scene::Scene;

pub struct WindowRenderer {
    /// It holds views of the swapchain's images, so it is dropped first.
    pub renderer: Renderer,
    /// Only while frames have an overlay.
    overlay: Option<(Painter, Monitor)>,
    wipe: Option<Wipe>,
    pub screen: Rc<RefCell<Screen>>,
}

/// What a frame of the window shows.
pub struct Shot<'a> {
    pub time: f64,
    pub size: UVec2,
    pub wipe: Option<&'a WipeRequest>,
    pub drawing: Option<&'a Drawing>,
}

impl WindowRenderer {
    pub fn new(
        options: &RendererOptions,
        window: Rc<impl HasWindowHandle + HasDisplayHandle + 'static>,
    ) -> Result<Self> {
        let started = Instant::now();
        let instance =
            Instance::new(options.validate, Some(window.display_handle().map_err(Error::failure)?.as_raw()))?;
        let surface = Surface::new(&instance, window)?;
        let device = Device::new(&instance, options.device.as_deref(), Some(&surface))?;
        let renderer = Renderer { pace: Pace::Interactive, ..Renderer::on(&device, &instance, started)? };
        let screen = Rc::new(Screen::new(&device, surface, &renderer.graph)?.into());
        Ok(Self { renderer, overlay: None, wipe: None, screen })
    }

    /// Never waits for the GPU.
    pub fn readings(&self) -> Readings {
        Readings::new(&self.renderer, self.overlay.as_ref().map(|(_, monitor)| monitor))
    }

    /// Those of the last frame that the overlay can show.
    pub fn images(&self) -> Vec<ImageInfo> {
        overlay::images(&self.renderer.graph)
    }

    /// Of those images that the last frame has.
    pub fn probe(&mut self, images: &[Inspection], uv: Vec2) -> Result<Vec<Texel>> {
        self.renderer.wait()?;
        Ok(overlay::probe(&mut self.renderer.graph, images, uv)?)
    }

    /// `None` unless the last frame had a wipe.
    pub fn standings(&self) -> Option<Standings> {
        self.wipe.as_ref().map(Wipe::standings)
    }

    /// Shows the scene without bounced light, if it has any, so that a first picture does not wait for the rays.
    pub fn sketch(&mut self, scene: &mut Scene, shot: Shot) -> Result<()> {
        let settings = scene.settings();
        if settings.traces_paths() || !(settings.has_probes() || settings.gathers_rays()) {
            return Ok(());
        }
        let usual = std::mem::replace(&mut self.renderer.pace, Pace::Sketch);
        let shown = self.show(scene, shot);
        self.renderer.pace = usual;
        shown.and_then(|_| self.renderer.reset_timings())
    }

    /// Renders a frame, and returns whether the window could show it.
    pub fn show(&mut self, scene: &mut Scene, Shot { time, size, wipe, drawing }: Shot) -> Result<bool> {
        let pipelines_before = self.renderer.graph.pipeline_count();
        // Without a last frame, as after new shaders, its pictures do not hold either.
        let earlier = self.wipe.take().filter(|_| self.renderer.last.is_some());
        let image = match wipe {
            Some(request) => {
                let mut wipe = Wipe::following(earlier, request, scene)?;
                let image = wipe.record(&mut self.renderer, scene, (time, size))?;
                self.wipe = Some(wipe);
                image
            }
            None => {
                drop(earlier);
                self.renderer.graph.begin_frame()?;
                self.renderer.record(scene, time, size)?
            }
        };
        let Renderer { graph, last, timings, .. } = &mut self.renderer;
        // A driver may compile at first use, and would hold presenting up for as long.
        if graph.pipeline_count() != pipelines_before {
            graph.flush()?;
        }
        let (start, mut draws) = (Instant::now(), None);
        match drawing.zip(last.as_ref()) {
            Some((drawing, frame)) => {
                let (painter, monitor) = self.overlay.get_or_insert_default();
                if wipe.is_none() {
                    monitor.follow(graph, frame)?;
                }
                draws = Some(painter.prepare(graph, drawing)?);
                timings.add_overlay_cpu(drawing.cpu_time + start.elapsed());
            }
            None => self.overlay = None,
        }
        Ok(self.screen.borrow_mut().show(graph, &image, draws, (size, scene.settings().vsync))?)
    }
}
