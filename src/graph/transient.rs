//! Keeps the images and buffers that passes ask for by name, for as long as they keep asking.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Buffer, Image, ImageDesc, Result};
use crate::gpu::{self, Device, MemoryLocation};

/// Long enough to ride out a pass that is skipped now and then.
const KEPT_FOR_FRAMES: u64 = 8;

#[derive(Default)]
pub struct Transients {
    /// Each with the last frame that asked for it.
    images: HashMap<String, (Image, u64)>,
    buffers: HashMap<String, (Buffer, u64)>,
    frame: u64,
}

impl Transients {
    pub fn begin_frame(&mut self) {
        self.frame += 1;
        self.images.retain(|_, (_, frame)| *frame + KEPT_FOR_FRAMES >= self.frame);
        self.buffers.retain(|_, (_, frame)| *frame + KEPT_FOR_FRAMES >= self.frame);
    }

    pub fn image(&mut self, device: &Rc<Device>, name: &str, desc: ImageDesc) -> Result<Image> {
        let image = match self.images.remove(name).filter(|(image, _)| image.desc() == desc) {
            Some((image, _)) => image,
            None => Image::new(Rc::new(gpu::Image::new(device, name, desc)?)),
        };
        for (cell, _) in image.cells() {
            let mut history = cell.history.get();
            history.discard();
            cell.history.set(history);
        }
        self.images.insert(name.into(), (image.clone(), self.frame));
        Ok(image)
    }

    pub fn buffer(&mut self, device: &Rc<Device>, name: &str, size: u64) -> Result<Buffer> {
        let buffer = match self.buffers.remove(name).filter(|(buffer, _)| buffer.whole().size >= size) {
            Some((buffer, _)) => buffer,
            // With room to spare, since lists that follow the view grow a little now and then.
            None => Buffer::new(device, name, size.next_power_of_two(), MemoryLocation::GpuOnly)?,
        };
        let buffer = Buffer { size, ..buffer };
        self.buffers.insert(name.into(), (buffer.clone(), self.frame));
        Ok(buffer)
    }

    /// Without the room to spare, which nothing has written.
    pub fn as_asked_for(&self, name: &str) -> Option<Buffer> {
        self.buffers.get(name).map(|(buffer, _)| buffer.clone())
    }
}
