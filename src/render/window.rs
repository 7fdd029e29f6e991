//! A renderer whose frames go to a window.

use std::rc::Rc;
use std::time::Instant;

use glam::UVec2;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::{Renderer, RendererOptions, passes};
use crate::error::{Error, Result};
use crate::gpu::{Device, Instance, Surface, Swapchain};
use crate::graph::{FRAMES_IN_FLIGHT, Image};
use crate::scene::Scene;

pub struct WindowRenderer {
    /// It holds views of the swapchain's images, so it is dropped first.
    pub renderer: Renderer,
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
        Ok(Self { renderer: Renderer::on(&device, &instance, started)?, swapchain })
    }

    /// Renders a frame, and returns whether the window could show it.
    pub fn show(&mut self, scene: &mut Scene, time: f64, window_size: UVec2) -> Result<bool> {
        self.renderer.graph.begin_frame()?;
        let picture = self.renderer.record(scene, time, window_size)?;
        let graph = &mut self.renderer.graph;
        // As late as possible, so that a frame that fails holds no swapchain image.
        let Some((target, sync)) = self.swapchain.acquire(window_size, scene.settings().vsync)? else {
            graph.end_frame(None)?;
            return Ok(false);
        };
        let target = Image::acquired(target);
        passes::post::present(graph, &picture, &target)?;
        graph.end_frame(Some((&target, sync)))?;
        self.swapchain.present(sync)?;
        Ok(true)
    }
}
