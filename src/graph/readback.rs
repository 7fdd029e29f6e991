//! Brings results to the CPU. All but `read_later` wait for the GPU, in the middle of a frame or after it.

use std::collections::BTreeMap;

use ash::vk;
use glam::UVec2;

use super::frame::Awaited;
use super::resource::Resource;
use super::transfer::whole_level;
use super::{Access, Barriers, Buffer, Graph, Image, ImageDesc, Result};
use crate::gpu::{Commands, MemoryLocation};

const SCRATCH: &str = "readback";

impl Graph {
    /// The images that the latest frame used, by name.
    pub fn images(&self) -> BTreeMap<String, Image> {
        let used = self.frames[0].used.values().filter_map(|resource| match resource {
            Resource::Image(image) => Some(image),
            Resource::Buffer(_) => None,
        });
        let images = used.chain(self.frames[0].tables.values().flat_map(|table| &table.0.images));
        let readable = images.filter(|image| image.desc().usage.contains(vk::ImageUsageFlags::TRANSFER_SRC));
        readable.map(|image| (image.state.raw.name.clone(), image.whole())).collect()
    }

    /// The buffers that the latest frame used, by name.
    pub fn buffers(&self) -> BTreeMap<String, Buffer> {
        let buffers = self.frames[0].used.values().filter_map(|resource| match resource {
            Resource::Buffer(buffer) if buffer.state.location == MemoryLocation::GpuOnly => {
                let name = resource.name();
                Some((name.to_owned(), self.transients.as_asked_for(name).unwrap_or_else(|| buffer.whole())))
            }
            _ => None,
        });
        buffers.collect()
    }

    pub fn read_buffer(&mut self, buffer: &Buffer) -> Result<Vec<u8>> {
        let mut barriers = Barriers::default();
        barriers.buffer(buffer, Access::COPY_FROM);
        let region = vk::BufferCopy { src_offset: buffer.offset, dst_offset: 0, size: buffer.size };
        self.read(buffer.size, barriers, |commands, to| {
            commands.copy_buffer(&buffer.state.raw, &to.state.raw, &[region])
        })
    }

    pub fn read_later(&mut self, name: &str, buffer: &Buffer) -> Result<Awaited> {
        let (host, mut barriers) = (self.frames[0].downloads.take(&self.device, buffer.size)?, Barriers::default());
        barriers.buffer(buffer, Access::COPY_FROM);
        barriers.buffer(&host, Access::COPY_TO);
        let region = vk::BufferCopy { src_offset: buffer.offset, dst_offset: host.offset, size: buffer.size };
        self.record(name, barriers, |commands| commands.copy_buffer(&buffer.state.raw, &host.state.raw, &[region]))?;
        let (awaited, mut barriers) = (Awaited::default(), Barriers::default());
        barriers.buffer(&host, Access::HOST_READ);
        self.frames[0].synchronize(barriers)?;
        self.frames[0].awaited.push((host, awaited.clone()));
        Ok(awaited)
    }

    /// The largest mip as it is stored, with its layers or slices one below the other.
    pub fn read_texels(&mut self, image: &Image, texel_bytes: u64) -> Result<Vec<u8>> {
        let (level, mut barriers) = (image.mip(0).without_stencil(), Barriers::default());
        barriers.image(&level, Access::COPY_FROM);
        let size = level.size().as_u64vec2().element_product()
            * u64::from(level.part.layers * level.desc().slices)
            * texel_bytes;
        let region = whole_level(&level, 0);
        self.read(size, barriers, |commands, to| commands.copy_image_to_buffer(&level.state.raw, &to.state.raw, region))
    }

    /// As `read_texels`, but as shaders would see them. Depth fills red, green and blue.
    pub fn read_colors(&mut self, image: &Image) -> Result<(UVec2, Vec<[f32; 4]>)> {
        let pixels = if image.part.aspects == vk::ImageAspectFlags::COLOR {
            let desc = ImageDesc::texture(image.size(), vk::Format::R32G32B32A32_SFLOAT);
            let desc = match image.desc().slices {
                1 => desc.array(image.part.layers),
                slices => desc.volume(slices),
            };
            let floats = self.persistent_image(SCRATCH, desc)?;
            self.blit(SCRATCH, image, &floats)?;
            bytemuck::pod_collect_to_vec(&self.read_texels(&floats, 16)?)
        } else {
            let depths: Vec<f32> = bytemuck::pod_collect_to_vec(&self.read_texels(image, 4)?);
            depths.into_iter().map(|depth| [depth, depth, depth, 1.0]).collect()
        };
        Ok((image.size() * UVec2::new(1, image.part.layers * image.desc().slices), pixels))
    }

    fn read(&mut self, size: u64, mut barriers: Barriers, copy: impl FnOnce(&Commands, &Buffer)) -> Result<Vec<u8>> {
        if self.is_rehearsing {
            return Ok(vec![0; size as usize]);
        }
        let fitting = (size <= self.mailbox.size).then(|| self.mailbox.clone());
        let host = fitting.map_or_else(|| Buffer::new(&self.device, SCRATCH, size, MemoryLocation::GpuToCpu), Ok)?;
        barriers.buffer(&host, Access::COPY_TO);
        self.record(SCRATCH, barriers, |commands| copy(commands, &host))?;
        let mut barriers = Barriers::default();
        barriers.buffer(&host, Access::HOST_READ);
        self.frames[0].synchronize(barriers)?;
        self.flush()?;
        self.frames[0].used.retain(|_, resource| resource.name() != SCRATCH);
        Ok(host.state.raw.read()[..size as usize].to_vec())
    }
}
