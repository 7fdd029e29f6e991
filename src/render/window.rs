//! A renderer whose frames go to a window.

use std::rc::Rc;
use std::time::Instant;

use glam::UVec2;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::monitor::{Monitor, Readings};
use super::passes::overlay::{self, Drawing, ImageInfo, Painter};
use super::{Pace, Renderer, RendererOptions, passes};
use crate::error::{Error, Result};
use crate::gpu::{Device, Instance, Surface, Swapchain};
use crate::graph::{FRAMES_IN_FLIGHT, Image};
use crate::scene::Scene;

pub struct WindowRenderer {
    /// It holds views of the swapchain's images, so it is dropped first.
    pub renderer: Renderer,
    /// Only while frames have an overlay.
    overlay: Option<(Painter, Monitor)>,
    swapchain: Swapchain,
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
        let swapchain = Swapchain::new(&device, surface, FRAMES_IN_FLIGHT)?;
        let renderer = Renderer { pace: Pace::Interactive, ..Renderer::on(&device, &instance, started)? };
        Ok(Self { renderer, overlay: None, swapchain })
    }

    /// Never waits for the GPU.
    pub fn readings(&self) -> Readings {
        Readings::new(&self.renderer, self.overlay.as_ref().map(|(_, monitor)| monitor))
    }

    /// Those of the last frame that the overlay can show.
    pub fn images(&self) -> Vec<ImageInfo> {
        overlay::images(&self.renderer.graph)
    }

    /// Renders a frame, and returns whether the window could show it.
    pub fn show(
        &mut self,
        scene: &mut Scene,
        time: f64,
        window_size: UVec2,
        drawing: Option<&Drawing>,
    ) -> Result<bool> {
        self.renderer.graph.begin_frame()?;
        let image = self.renderer.record(scene, time, window_size)?;
        let Renderer { graph, last, timings, .. } = &mut self.renderer;
        let start = Instant::now();
        let overlay_draws = match drawing.zip(last.as_ref()) {
            Some((drawing, frame)) => {
                let (painter, monitor) = self.overlay.get_or_insert_default();
                monitor.follow(graph, frame)?;
                Some((painter.prepare(graph, drawing)?, drawing.cpu_time + start.elapsed()))
            }
            None => {
                self.overlay = None;
                None
            }
        };
        // As late as possible, so that a frame that fails holds no swapchain image.
        let Some((target, sync)) = self.swapchain.acquire(window_size, scene.settings().vsync)? else {
            graph.end_frame(None)?;
            return Ok(false);
        };
        let target = Image::acquired(target);
        passes::post::present(graph, &image, &target)?;
        if let Some((draws, cpu_time)) = overlay_draws {
            let start = Instant::now();
            draws.onto(graph, &target)?;
            timings.add_overlay_cpu(cpu_time + start.elapsed());
        }
        graph.end_frame(Some((&target, sync)))?;
        self.swapchain.present(sync)?;
        Ok(true)
    }
}
