//! The one mechanism that averages sub-frames, in 32-bit floats.

use ash::vk::{Format, ImageUsageFlags};
use glam::UVec2;

use crate::graph::{Buffer, Graph, Image, ImageDesc, Load, RasterPass, Result};
use crate::render::context::Frame;
use crate::render::passes::HDR_FORMAT;
use crate::render::shaders;

/// Of the sub-frames so far. It may last over many frames.
pub struct Mean {
    /// Of its passes.
    name: &'static str,
    sums: Image,
    /// One float, if highlights are compressed.
    exposure: Option<Buffer>,
}

impl Mean {
    /// Of none yet. It takes over the memory of `earlier`, if that fits.
    pub fn start(graph: &mut Graph, name: &'static str, size: UVec2, earlier: Option<Self>) -> Result<Self> {
        let mut desc = ImageDesc::target(size, Format::R32G32B32A32_SFLOAT);
        desc.usage |= ImageUsageFlags::STORAGE;
        let fitting = earlier.map(|it| it.sums).filter(|sums| sums.desc() == desc);
        let sums = fitting.map_or_else(|| graph.persistent_image(&format!("{name}.sums"), desc), Ok)?;
        graph.raster(RasterPass::new(name).color(&sums, Load::Clear)).map(|()| Self { name, sums, exposure: None })
    }

    /// Of light as a display shows it; see `post/highlights.glsl`.
    pub fn compressing(self, exposure: Buffer) -> Self {
        Self { exposure: Some(exposure), ..self }
    }

    /// `hdr` is of the frame's view, and may be smaller. Its samples then count for the pixels that they fall in.
    pub fn add(&self, graph: &mut Graph, frame: &Frame, hdr: &Image) -> Result<()> {
        let shader = shaders::SubFrameAdd {
            hdr: hdr.nearest(),
            sums: self.sums.clone(),
            display: self.exposure.as_ref().unwrap_or(&frame.placeholders.buffer).clone(),
            compresses: self.exposure.is_some(),
            jitter: frame.view.jitter,
            scale: hdr.size().as_vec2() / self.sums.size().as_vec2(),
        };
        graph.compute(self.name, shader, self.sums.size().extend(1).into())
    }

    /// For a pass that adds its own, through `lib/sub_frames.glsl`.
    pub fn sums(&self) -> &Image {
        &self.sums
    }

    pub fn image(&self, graph: &mut Graph, frame: &Frame) -> Result<Image> {
        let mean = graph.image(&format!("{}.mean", self.name), ImageDesc::target(self.sums.size(), HDR_FORMAT))?;
        let shader = shaders::SubFrameMean {
            sums: self.sums.nearest(),
            display: self.exposure.as_ref().unwrap_or(&frame.placeholders.buffer).clone(),
            is_compressed: self.exposure.is_some(),
        };
        graph.fullscreen(self.name, shader, &mean).map(|()| mean)
    }
}
