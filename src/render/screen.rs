//! The window's images. While a frame is held up, it shows the last picture with a word on why.

use std::rc::Rc;
use std::time::{Duration, Instant};

use glam::UVec2;

use super::passes::overlay::{Drawing, Draws, Painter};
use super::passes::post;
use crate::gpu::{Device, Surface, Swapchain};
use crate::graph::{FRAMES_IN_FLIGHT, Graph, Image, ImageDesc, Load, RasterPass, Result};

/// How often the picture is put by.
const KEEPING_INTERVAL: Duration = Duration::from_millis(250);

pub struct Screen {
    /// For the frames in between. It holds views of the swapchain's images, so it is dropped first.
    graph: Graph,
    painter: Painter,
    kept: Option<(Image, Instant)>,
    vsync: bool,
    swapchain: Swapchain,
}

impl Screen {
    pub(super) fn new(device: &Rc<Device>, surface: Surface, main: &Graph) -> Result<Self> {
        let swapchain = Swapchain::new(device, surface, FRAMES_IN_FLIGHT)?;
        Ok(Self { graph: main.beside()?, painter: Painter::default(), kept: None, vsync: true, swapchain })
    }

    /// Ends the graph's frame, and returns whether the window could show it.
    pub(super) fn show(
        &mut self,
        graph: &mut Graph,
        image: &Image,
        overlay: Option<Draws>,
        (size, vsync): (UVec2, bool),
    ) -> Result<bool> {
        if self.kept.as_ref().is_none_or(|(_, then)| then.elapsed() > KEEPING_INTERVAL) {
            let desc = ImageDesc::target(image.size(), image.desc().format);
            let fitting = self.kept.take().map(|(kept, _)| kept).filter(|kept| kept.desc() == desc);
            let kept = fitting.map_or_else(|| graph.persistent_image("overlay.kept", desc), Ok)?;
            graph.blit("present", image, &kept)?;
            self.kept = Some((kept, Instant::now()));
        }
        self.vsync = vsync;
        present(&mut self.swapchain, graph, Some(image), overlay, (size, vsync))
    }

    /// It may come in the middle of the renderer's frame, and waits for the GPU.
    pub fn show_meanwhile(&mut self, size: UVec2, drawing: &Drawing) -> Result<()> {
        let Self { graph, painter, kept, vsync, swapchain } = self;
        graph.begin_frame()?;
        let draws = painter.prepare(graph, drawing)?;
        present(swapchain, graph, kept.as_ref().map(|(image, _)| image), Some(draws), (size, *vsync))?;
        // The swapchain counts on its oldest semaphore being free.
        graph.finish()?;
        graph.take_finished();
        Ok(())
    }
}

fn present(
    swapchain: &mut Swapchain,
    graph: &mut Graph,
    image: Option<&Image>,
    overlay: Option<Draws>,
    (size, vsync): (UVec2, bool),
) -> Result<bool> {
    // As late as possible, so that a frame that fails holds no swapchain image.
    let Some((target, sync)) = swapchain.acquire(size, vsync)? else { return graph.end_frame(None).map(|()| false) };
    let target = graph.acquired(target);
    match image {
        Some(image) => post::present(graph, image, &target)?,
        None => graph.raster(RasterPass::new("present").color(&target, Load::Clear))?,
    }
    overlay.into_iter().try_for_each(|draws| draws.onto(graph, &target))?;
    graph.end_frame(Some((&target, sync)))?;
    swapchain.present(sync).map(|()| true)
}
