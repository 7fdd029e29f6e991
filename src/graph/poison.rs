//! For the stand-in `poison`: spoils what a pass may not count on, and a software driver happens to keep.

use ash::vk;

use super::{Access, Barriers, Buffer, Graph, Image, Result};

impl Graph {
    pub(super) fn poisoned_buffer(&mut self, buffer: Buffer) -> Result<Buffer> {
        if self.device.stand_ins().poison {
            self.fill("poison", &buffer.whole(), u32::MAX)?;
        }
        Ok(buffer)
    }

    pub(super) fn poisoned_image(&mut self, image: Image) -> Result<Image> {
        if self.device.stand_ins().poison {
            let mut barriers = Barriers::default();
            barriers.image(&image, Access::COPY_TO);
            self.record("poison", barriers, |commands| commands.clear_image(&image.state.raw, poison_for(&image)))?;
        }
        Ok(image)
    }
}

pub(super) fn poison_for(image: &Image) -> vk::ClearValue {
    let format = format!("{:?}", image.desc().format);
    if image.desc().aspects() != vk::ImageAspectFlags::COLOR {
        vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 0.75, stencil: 0x55 } }
    } else if format.ends_with("NORM") || format.ends_with("SRGB") {
        // NaN would be stored as 0.
        vk::ClearValue { color: vk::ClearColorValue { float32: [0.75; 4] } }
    } else {
        vk::ClearValue { color: vk::ClearColorValue { uint32: [u32::MAX; 4] } }
    }
}
