//! Passes that copy: uploads through staging memory, fills and blits.

use ash::vk;
use bytemuck::Pod;

use super::{Access, Barriers, Buffer, Graph, Image, Result};

/// Loading a scene stops for the GPU whenever this much is staged, which bounds the memory that it takes.
const MOST_STAGED_BYTES: u64 = 64 << 20;

/// Large uploads go in pieces of this size.
const PIECE_BYTES: usize = 16 << 20;

const LEAST_LIST_BYTES: usize = 16 << 10;

impl Graph {
    /// A persistent buffer that holds `data`.
    pub fn buffer_with<T: Pod>(&mut self, name: &str, data: &[T]) -> Result<Buffer> {
        let buffer = self.persistent_buffer::<T>(name, data.len())?;
        self.upload(&buffer, data.iter().copied())?;
        Ok(buffer)
    }

    /// A buffer for this frame only that starts with `data`. Its size changes seldom, and so says nothing.
    pub fn transient_with<T: Pod>(&mut self, name: &str, data: &[T]) -> Result<Buffer> {
        if self.is_rehearsing {
            return self.buffer::<T>(name, data.len());
        }
        // A short list would otherwise outgrow its buffer whenever it gains a few elements.
        let buffer = self.buffer::<T>(name, data.len().max(LEAST_LIST_BYTES / size_of::<T>()))?.whole();
        self.upload(&buffer, data.iter().copied())?;
        Ok(buffer)
    }

    /// Writes `elements` from the start of `buffer`, without ever holding all of them.
    pub fn upload<T: Pod>(&mut self, buffer: &Buffer, elements: impl IntoIterator<Item = T>) -> Result<()> {
        self.scatter(buffer, elements.into_iter().enumerate())
    }

    /// Writes each element at its index. Neighbours that come in order share a copy.
    pub fn scatter<T: Pod>(&mut self, buffer: &Buffer, elements: impl IntoIterator<Item = (usize, T)>) -> Result<()> {
        let size = size_of::<T>() as u64;
        let (mut piece, mut regions) = (Vec::new(), Vec::<vk::BufferCopy>::new());
        for (index, element) in elements {
            assert!(index < buffer.capacity::<T>(), "`{}` is too small", buffer.state.name);
            let dst_offset = buffer.offset + index as u64 * size;
            match regions.last_mut() {
                Some(last) if last.dst_offset + last.size == dst_offset => last.size += size,
                _ => regions.push(vk::BufferCopy { src_offset: piece.len() as u64 * size, dst_offset, size }),
            }
            piece.push(element);
            if size_of_val(piece.as_slice()) >= PIECE_BYTES {
                self.copy_piece(bytemuck::cast_slice(&piece), buffer, std::mem::take(&mut regions))?;
                piece.clear();
            }
        }
        self.copy_piece(bytemuck::cast_slice(&piece), buffer, regions)
    }

    /// Fills the largest mip of `image` from tightly packed rows.
    pub fn upload_image(&mut self, image: &Image, bytes: &[u8]) -> Result<()> {
        let (staged, level) = (self.stage(bytes)?, image.mip(0));
        let mut barriers = Barriers::default();
        barriers.image(&level, Access::COPY_TO);
        self.record("upload", barriers, |commands| {
            commands.copy_buffer_to_image(&staged.state.raw, &level.state.raw, whole_level(&level, staged.offset));
        })
    }

    pub fn fill(&mut self, name: &str, buffer: &Buffer, word: u32) -> Result<()> {
        let mut barriers = Barriers::default();
        barriers.buffer(buffer, Access::COPY_TO);
        self.record(name, barriers, |commands| {
            commands.fill_buffer(&buffer.state.raw, buffer.offset, buffer.size, word)
        })
    }

    /// All of `from`.
    pub fn copy(&mut self, name: &str, from: &Buffer, to: &Buffer) -> Result<()> {
        let mut barriers = Barriers::default();
        barriers.buffer(from, Access::COPY_FROM);
        barriers.buffer(to, Access::COPY_TO);
        let region = vk::BufferCopy { src_offset: from.offset, dst_offset: to.offset, size: from.size };
        self.record(name, barriers, |commands| commands.copy_buffer(&from.state.raw, &to.state.raw, &[region]))
    }

    /// Copies the largest mip, converting its format, and filtering it if the sizes differ.
    pub fn blit(&mut self, name: &str, from: &Image, to: &Image) -> Result<()> {
        let (from, to, mut barriers) = (from.mip(0), to.mip(0), Barriers::default());
        barriers.image(&from, Access::COPY_FROM);
        barriers.image(&to, Access::COPY_TO);
        let corners = |image: &Image| {
            let size = image.size().as_ivec2();
            [vk::Offset3D::default(), vk::Offset3D { x: size.x, y: size.y, z: image.desc().slices as i32 }]
        };
        let region = vk::ImageBlit {
            src_subresource: from.part.first_level(),
            src_offsets: corners(&from),
            dst_subresource: to.part.first_level(),
            dst_offsets: corners(&to),
        };
        let filter = if from.size() == to.size() { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
        self.record(name, barriers, |commands| commands.blit(&from.state.raw, &to.state.raw, region, filter))
    }

    /// Derives each mip from the one above it.
    pub fn fill_mips(&mut self, name: &str, image: &Image) -> Result<()> {
        (1..image.part.mips).try_for_each(|level| self.blit(name, &image.mip(level - 1), &image.mip(level)))
    }

    fn copy_piece(&mut self, bytes: &[u8], to: &Buffer, mut regions: Vec<vk::BufferCopy>) -> Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        let (staged, mut barriers) = (self.stage(bytes)?, Barriers::default());
        regions.iter_mut().for_each(|region| region.src_offset += staged.offset);
        barriers.buffer(to, Access::COPY_TO);
        self.record("upload", barriers, |commands| commands.copy_buffer(&staged.state.raw, &to.state.raw, &regions))
    }

    fn stage(&mut self, bytes: &[u8]) -> Result<Buffer> {
        if let Some(stand_in) = self.stand_in_buffer(bytes.len() as u64) {
            return stand_in;
        }
        if self.frames[0].staging.taken() >= MOST_STAGED_BYTES {
            self.flush()?;
            self.frames[0].staging.rewind();
        }
        self.counts.upload_bytes += bytes.len() as u64;
        self.frames[0].staging.push(&self.device, bytes)
    }
}

/// A copy between the largest mip of `image` and tightly packed rows at `buffer_offset`.
pub(super) fn whole_level(image: &Image, buffer_offset: u64) -> vk::BufferImageCopy {
    let image_extent = vk::Extent3D { width: image.size().x, height: image.size().y, depth: image.desc().slices };
    vk::BufferImageCopy {
        buffer_offset,
        image_subresource: image.part.first_level(),
        image_extent,
        ..Default::default()
    }
}
