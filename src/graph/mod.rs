//! Runs passes in the order they are called. From what each binds it derives barriers and layouts, and it gives each
//! a debug label and timestamps.

mod access;
mod arguments;
mod barriers;
mod budget;
mod building;
mod compute;
mod frame;
mod poison;
mod raster;
mod readback;
mod rehearsal;
mod resource;
mod structures;
mod table;
mod transfer;
mod transient;

use std::borrow::Cow;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;

use crate::glsl::Snippet;
use crate::gpu::{self, Commands, DescriptorSets, Device, MemoryLocation, Pipelines, PresentSync, Samplers};
pub use crate::gpu::{Blend, GpuError, ImageDesc, RasterState, Result, SamplerDesc, Stencil, VertexStream};
use access::Access;
pub use arguments::{Arguments, Inputs, Shader};
use barriers::Barriers;
pub use budget::Work;
pub use frame::Awaited;
pub use frame::FinishedFrame;
use frame::Frame;
pub use raster::{Call, Geometry, Load, MAX_INDIRECT_DRAWS, RasterPass, Rect};
pub use resource::{Buffer, Image, Sampled};
pub use structures::{Shapes, Structures};
pub use table::TextureTable;
pub use transient::Transients;

pub const FRAMES_IN_FLIGHT: usize = 2;

const MAILBOX_BYTES: u64 = 4096;

/// What the current frame has asked of the GPU.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub draw_calls: u64,
    pub upload_bytes: u64,
    /// Before its last.
    pub early_submissions: u64,
}

pub struct Graph {
    pub counts: Counts,
    /// The one being recorded comes first.
    frames: Vec<Frame>,
    finished: Vec<FinishedFrame>,
    transients: Transients,
    /// See `scoped`.
    scope: Option<&'static str>,
    /// See `rehearse`.
    is_rehearsing: bool,
    /// Small results come back through this, so that a frame that reads some allocates nothing.
    mailbox: Buffer,
    /// Each holds its index. See `Device::keeps_indirect_counts`: once one draw has had a count, all get one from here.
    numbers: Option<Buffer>,
    descriptor_sets: DescriptorSets,
    pipelines: Pipelines,
    samplers: Samplers,
    tables_made: u64,
    device: Rc<Device>,
}

impl Graph {
    pub fn new(device: &Rc<Device>) -> Result<Self> {
        Self::with(device, Pipelines::new(device, true)?)
    }

    /// For a few passes while this one is in the middle of a frame. It leaves the cache on disk alone.
    pub fn beside(&self) -> Result<Self> {
        Self::with(&self.device, Pipelines::new(&self.device, false)?)
    }

    fn with(device: &Rc<Device>, pipelines: Pipelines) -> Result<Self> {
        Ok(Self {
            counts: Counts::default(),
            frames: (0..FRAMES_IN_FLIGHT).map(|index| Frame::new(device, index)).collect::<Result<_>>()?,
            finished: Vec::new(),
            transients: Transients::default(),
            scope: None,
            is_rehearsing: false,
            mailbox: Buffer::new(device, "mailbox", MAILBOX_BYTES, MemoryLocation::GpuToCpu)?,
            numbers: None,
            descriptor_sets: DescriptorSets::new(device),
            pipelines,
            samplers: Samplers::default(),
            tables_made: 0,
            device: device.clone(),
        })
    }

    /// For the specialization constant `SURFACE_SNIPPETS` or `DEFORM_SNIPPET`.
    pub fn snippets_number(&mut self, snippets: &[Arc<Snippet>]) -> u32 {
        self.pipelines.variants.number(snippets)
    }

    /// Uses the folder's GLSL from the next frame on. After an error, the shaders are as they were.
    pub fn read_shaders(&mut self, folder: &Path) -> Result<()> {
        self.finish()?;
        self.pipelines.read_shaders(folder)
    }

    pub fn pipeline_count(&self) -> usize {
        self.pipelines.count()
    }

    pub fn device(&self) -> &Rc<Device> {
        &self.device
    }

    /// Waits for the oldest frame in flight and takes over what it held.
    pub fn begin_frame(&mut self) -> Result<()> {
        // A frame that ended in an error has still moved its resources to new states, so its commands have to run.
        self.frames[0].send(None)?;
        self.frames.rotate_left(1);
        self.finished.extend(self.frames[0].finish()?);
        self.pipelines.report_faults();
        self.frames[0].restart()?;
        self.transients.begin_frame();
        self.counts = Counts::default();
        self.descriptor_sets.begin_frame()
    }

    /// Makes the pipelines that the passes so far are the first to use. Submitting does that too.
    pub fn make_pipelines(&mut self) -> Result<()> {
        self.frames[0].batch.record()?.catch_up()
    }

    /// What the next pass does beyond its threads or pixels, at most. The graph cuts a frame into submissions by it.
    pub fn expect(&mut self, count: impl Into<u64>, work: Work) {
        if !self.is_rehearsing {
            self.frames[0].budget.expect(count.into(), work);
        }
    }

    /// A swapchain image that has just been acquired, for the rest of the frame.
    pub fn acquired(&mut self, raw: Rc<gpu::Image>) -> Image {
        self.frames[0].is_presenting = true;
        Image::acquired(raw)
    }

    /// Submits the frame. `present` is the swapchain image that it drew, if any.
    pub fn end_frame(&mut self, present: Option<(&Image, PresentSync)>) -> Result<()> {
        if let Some((image, _)) = present {
            let mut barriers = Barriers::default();
            barriers.image(image, Access::PRESENT);
            self.frames[0].synchronize(barriers)?;
        }
        self.frames[0].submit(present.map(|(_, sync)| sync))
    }

    /// Waits for every frame in flight.
    pub fn finish(&mut self) -> Result<()> {
        let (newest, older) = self.frames.split_at_mut(1);
        for frame in older.iter_mut().chain(newest) {
            self.finished.extend(frame.finish()?);
        }
        self.pipelines.report_faults();
        Ok(())
    }

    /// The frames that have finished since the last call, oldest first.
    pub fn take_finished(&mut self) -> Vec<FinishedFrame> {
        std::mem::take(&mut self.finished)
    }

    /// The next frame gets new images and buffers.
    pub fn forget_transients(&mut self) {
        self.transients = Transients::default();
    }

    /// For frames of another kind, which take turns with the usual ones and keep their own images and buffers.
    pub fn swap_transients(&mut self, others: &mut Transients) {
        std::mem::swap(&mut self.transients, others);
    }

    /// For a second view: its resources have `scope` before their names, and its passes are timed as one.
    pub fn scoped<T>(&mut self, scope: &'static str, passes: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.replace(scope);
        let result = passes(self);
        self.scope = outer;
        result
    }

    /// An image for this frame only, with undefined content. The same name gives the same memory in every frame.
    pub fn image(&mut self, name: &str, desc: ImageDesc) -> Result<Image> {
        self.stand_in_image(desc).unwrap_or_else(|| {
            let image = self.transients.image(&self.device, &in_scope(self.scope, name), desc)?;
            self.poisoned_image(image)
        })
    }

    /// A buffer for this frame only, with undefined content.
    pub fn buffer<T>(&mut self, name: &str, count: usize) -> Result<Buffer> {
        let size = byte_size::<T>(count);
        self.stand_in_buffer(size).unwrap_or_else(|| {
            let buffer = self.transients.buffer(&self.device, &in_scope(self.scope, name), size)?;
            self.poisoned_buffer(buffer)
        })
    }

    /// An image that keeps its content for as long as its handle lives.
    pub fn persistent_image(&self, name: &str, desc: ImageDesc) -> Result<Image> {
        let new = || Ok(Image::new(Rc::new(gpu::Image::new(&self.device, &in_scope(self.scope, name), desc)?)));
        self.stand_in_image(desc).unwrap_or_else(new)
    }

    /// A buffer that keeps its content for as long as its handle lives.
    pub fn persistent_buffer<T>(&self, name: &str, count: usize) -> Result<Buffer> {
        let size = byte_size::<T>(count);
        self.stand_in_buffer(size).unwrap_or_else(|| Buffer::new(&self.device, name, size, MemoryLocation::GpuOnly))
    }

    /// The images are made ready here, once. Without descriptor indexing there are as many as the shader declares.
    pub fn texture_table(&mut self, images: Vec<Image>) -> Result<TextureTable> {
        let mut barriers = Barriers::default();
        images.iter().for_each(|image| barriers.image(image, table::RESIDENT));
        self.frames[0].synchronize(barriers)?;
        self.tables_made += 1;
        TextureTable::new(self.tables_made, images)
    }

    /// Data that the GPU reads straight from host memory in this frame: right for uniforms, wrong for anything large.
    pub fn stream<T: Pod>(&mut self, data: &[T]) -> Result<Buffer> {
        self.stand_in_buffer(byte_size::<T>(data.len())).unwrap_or_else(|| {
            self.counts.upload_bytes += size_of_val(data) as u64;
            self.frames[0].streamed.push(&self.device, bytemuck::cast_slice(data))
        })
    }

    /// Every kind of pass comes through here. Its barrier counts towards its time.
    fn record(&mut self, name: &str, barriers: Barriers, work: impl FnOnce(&Commands)) -> Result<()> {
        if self.is_rehearsing {
            return Ok(());
        }
        let frame = &mut self.frames[0];
        self.counts.early_submissions += u64::from(frame.make_room()?);
        let commands = frame.batch.record()?;
        frame.time_as(&commands, self.scope.unwrap_or(name));
        commands.begin_label(name);
        let restoring = barriers.restoring_residents();
        frame.synchronize(barriers)?;
        work(&commands);
        restoring.map_or(Ok(()), |barriers| frame.synchronize(barriers))?;
        commands.end_label();
        Ok(())
    }

    /// Runs what has been recorded and waits for it, without ending the frame.
    pub fn flush(&mut self) -> Result<()> {
        if self.is_rehearsing {
            return Ok(());
        }
        let frame = &mut self.frames[0];
        self.counts.early_submissions += 1;
        frame.send(None)?;
        frame.batch.wait()
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        self.device.wait_idle();
    }
}

fn in_scope<'a>(scope: Option<&str>, name: &'a str) -> Cow<'a, str> {
    scope.map_or(name.into(), |scope| format!("{scope}.{name}").into())
}

/// Vulkan has no empty buffers, and a shader's array has at least one element.
fn byte_size<T>(count: usize) -> vk::DeviceSize {
    (size_of::<T>() * count.max(1)) as u64
}
