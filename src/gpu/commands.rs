//! The commands that the graph records, one method for each.
//!
//! From the first pipeline that has not been made yet, commands are held back. That way all of a frame's new pipelines
//! are known before any is needed, and can be made in parallel.

use std::cell::RefCell;
use std::ffi::CString;
use std::rc::Rc;

use ash::vk;

use super::{Buffer, Build, Device, Image, Pipeline, QueryPool, Result};

const SOURCE: vk::ImageLayout = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
const DESTINATION: vk::ImageLayout = vk::ImageLayout::TRANSFER_DST_OPTIMAL;

type Command = Box<dyn FnOnce(&Device, vk::CommandBuffer)>;
type Attachment = vk::RenderingAttachmentInfo<'static>;

/// A command buffer that is recording.
pub struct Commands {
    pub(super) raw: vk::CommandBuffer,
    device: Rc<Device>,
    unmade: RefCell<Vec<Rc<Pipeline>>>,
    held_back: RefCell<Vec<Command>>,
    /// The pipeline that `prevent_inlining` has yet to see.
    just_bound: RefCell<Option<Rc<Pipeline>>>,
}

/// Records one command through one of the device's function tables. It takes over the variables in its arguments.
macro_rules! record {
    ($commands:ident.$table:ident.$function:ident($($argument:expr),*)) => {
        // SAFETY: the buffer is recording; the graph keeps the arguments alive, in range and in the stated layouts.
        $commands.record(move |device, buffer| unsafe { device.$table.$function(buffer, $($argument),*) })
    };
}

impl Commands {
    pub(super) fn new(device: &Rc<Device>, raw: vk::CommandBuffer) -> Self {
        Self {
            raw,
            device: device.clone(),
            unmade: RefCell::default(),
            held_back: RefCell::default(),
            just_bound: RefCell::default(),
        }
    }

    fn record(&self, command: impl FnOnce(&Device, vk::CommandBuffer) + 'static) {
        if self.unmade.borrow().is_empty() {
            command(&self.device, self.raw);
        } else {
            self.held_back.borrow_mut().push(Box::new(command));
        }
    }

    /// Makes the new pipelines, and records what has waited for them.
    pub fn catch_up(&self) -> Result<()> {
        Pipeline::make_all(&self.unmade.borrow())?;
        self.unmade.take();
        self.held_back.take().into_iter().for_each(|command| command(&self.device, self.raw));
        Ok(())
    }

    pub fn begin_label(&self, name: &str) {
        let name = CString::new(name).unwrap_or_default();
        record!(self.debug_utils.cmd_begin_debug_utils_label(&vk::DebugUtilsLabelEXT::default().label_name(&name)));
    }

    pub fn end_label(&self) {
        record!(self.debug_utils.cmd_end_debug_utils_label());
    }

    pub fn barrier(&self, memory: Option<vk::MemoryBarrier2<'static>>, images: Vec<vk::ImageMemoryBarrier2<'static>>) {
        record!(self.synchronization.cmd_pipeline_barrier2(
            &vk::DependencyInfo::default().memory_barriers(memory.as_slice()).image_memory_barriers(&images)
        ));
    }

    pub fn reset_queries(&self, pool: &QueryPool) {
        let (pool, count) = (pool.handle.raw, pool.count);
        record!(self.raw.cmd_reset_query_pool(pool, 0, count));
    }

    pub fn timestamp(&self, pool: &QueryPool, index: u32) {
        let pool = pool.handle.raw;
        record!(self.synchronization.cmd_write_timestamp2(vk::PipelineStageFlags2::ALL_COMMANDS, pool, index));
    }

    pub fn begin_precise_query(&self, pool: &QueryPool, index: u32) {
        let pool = pool.handle.raw;
        record!(self.raw.cmd_begin_query(pool, index, vk::QueryControlFlags::PRECISE));
    }

    pub fn end_query(&self, pool: &QueryPool, index: u32) {
        let pool = pool.handle.raw;
        record!(self.raw.cmd_end_query(pool, index));
    }

    /// As 32-bit counts. The GPU waits for them; the CPU does not.
    pub fn copy_query_results(&self, pool: &QueryPool, count: u32, to: &Buffer, offset: u64) {
        let (pool, to) = (pool.handle.raw, to.handle.raw);
        record!(self.raw.cmd_copy_query_pool_results(pool, 0, count, to, offset, 4, vk::QueryResultFlags::WAIT));
    }

    /// Has it made with those that are bound.
    pub fn expect_pipeline(&self, pipeline: &Rc<Pipeline>) {
        if !pipeline.is_made() && !self.unmade.borrow().iter().any(|other| Rc::ptr_eq(other, pipeline)) {
            self.unmade.borrow_mut().push(pipeline.clone());
        }
    }

    pub fn bind_pipeline(&self, pipeline: Rc<Pipeline>) {
        self.expect_pipeline(&pipeline);
        self.just_bound.replace(self.device.adapter.is_old_lavapipe.then(|| pipeline.clone()));
        record!(self.raw.cmd_bind_pipeline(pipeline.bind_point(), pipeline.raw()));
    }

    /// If a shader branches on a uniform, Mesa 22.3's lavapipe compiles a copy with the value in it for every draw, and
    /// frees none. It gives that up for good once a bind has brought no new uniforms, as the second one here does.
    fn prevent_inlining(&self) {
        let Some(pipeline) = self.just_bound.take() else { return };
        match pipeline.bind_point() {
            vk::PipelineBindPoint::COMPUTE => record!(self.raw.cmd_dispatch(0, 0, 0)),
            _ => record!(self.raw.cmd_draw(0, 1, 0, 0)),
        }
        record!(self.raw.cmd_bind_pipeline(pipeline.bind_point(), pipeline.raw()));
    }

    pub fn bind_set(&self, pipeline: &Pipeline, index: u32, set: vk::DescriptorSet, offsets: &[u32]) {
        let (bind_point, layout, offsets) = (pipeline.bind_point(), pipeline.program.layout.raw, offsets.to_vec());
        record!(self.raw.cmd_bind_descriptor_sets(bind_point, layout, index, &[set], &offsets));
    }

    pub fn push_constants(&self, pipeline: &Pipeline, bytes: &[u8]) {
        let (layout, stages, bytes) = (pipeline.program.layout.raw, pipeline.program.stages, bytes.to_vec());
        record!(self.raw.cmd_push_constants(layout, stages, 0, &bytes));
    }

    pub fn dispatch(&self, [x, y, z]: [u32; 3]) {
        self.prevent_inlining();
        record!(self.raw.cmd_dispatch(x, y, z));
    }

    pub fn dispatch_indirect(&self, buffer: &Buffer, offset: u64) {
        let buffer = buffer.handle.raw;
        self.prevent_inlining();
        record!(self.raw.cmd_dispatch_indirect(buffer, offset));
    }

    pub fn build_structures(&self, builds: Vec<Build>) {
        self.record(move |device, buffer| {
            let geometries = Vec::from_iter(builds.iter().map(|build| [build.primitives.geometry()]));
            let infos = Vec::from_iter(builds.iter().zip(&geometries).map(|(build, geometry)| build.info(geometry)));
            let ranges = Vec::from_iter(builds.iter().map(|build| [build.primitives.range()]));
            let ranges = Vec::from_iter(ranges.iter().map(|range| &range[..]));
            // SAFETY: as in `record!`. Each structure was sized for its primitives, and has scratch memory of its own.
            unsafe { device.structures.cmd_build_acceleration_structures(buffer, &infos, &ranges) }
        });
    }

    pub fn begin_rendering(
        &self,
        area: vk::Rect2D,
        colors: Vec<Attachment>,
        [depth, stencil]: [Option<Attachment>; 2],
    ) {
        record!(self.rendering.cmd_begin_rendering(&{
            let info = vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&colors);
            let info = depth.as_ref().map_or(info, |depth| info.depth_attachment(depth));
            stencil.as_ref().map_or(info, |stencil| info.stencil_attachment(stencil))
        }));
    }

    pub fn set_viewport(&self, vk::Rect2D { offset, extent }: vk::Rect2D, scissor: vk::Rect2D) {
        let [x, y, width, height] = [offset.x as f32, offset.y as f32, extent.width as f32, extent.height as f32];
        record!(self.raw.cmd_set_viewport(0, &[vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 }]));
        record!(self.raw.cmd_set_scissor(0, &[scissor]));
    }

    /// To 0. Of the colour attachments, it takes the first.
    pub fn clear(&self, aspect_mask: vk::ImageAspectFlags, rects: impl Iterator<Item = vk::Rect2D>) {
        let rects = Vec::from_iter(rects.map(|rect| vk::ClearRect { rect, base_array_layer: 0, layer_count: 1 }));
        record!(self.raw.cmd_clear_attachments(&[vk::ClearAttachment { aspect_mask, ..Default::default() }], &rects));
    }

    pub fn end_rendering(&self) {
        record!(self.rendering.cmd_end_rendering());
    }

    pub fn bind_vertex_buffer(&self, binding: u32, buffer: &Buffer, offset: u64) {
        let buffer = buffer.handle.raw;
        record!(self.raw.cmd_bind_vertex_buffers(binding, &[buffer], &[offset]));
    }

    pub fn bind_index_buffer(&self, buffer: &Buffer, offset: u64) {
        let buffer = buffer.handle.raw;
        record!(self.raw.cmd_bind_index_buffer(buffer, offset, vk::IndexType::UINT32));
    }

    pub fn draw(&self, vertices: u32) {
        self.prevent_inlining();
        record!(self.raw.cmd_draw(vertices, 1, 0, 0));
    }

    pub fn draw_indexed(&self, draw: &vk::DrawIndexedIndirectCommand) {
        let vk::DrawIndexedIndirectCommand { index_count, instance_count, first_index, vertex_offset, first_instance } =
            *draw;
        self.prevent_inlining();
        record!(self.raw.cmd_draw_indexed(index_count, instance_count, first_index, vertex_offset, first_instance));
    }

    pub fn draw_indirect(&self, buffer: &Buffer, offset: u64, count: u32) {
        let (buffer, stride) = (buffer.handle.raw, size_of::<vk::DrawIndirectCommand>() as u32);
        self.prevent_inlining();
        record!(self.raw.cmd_draw_indirect(buffer, offset, count, stride));
    }

    pub fn draw_indexed_indirect(&self, buffer: &Buffer, offset: u64, count: u32) {
        let (buffer, stride) = (buffer.handle.raw, size_of::<vk::DrawIndexedIndirectCommand>() as u32);
        self.prevent_inlining();
        record!(self.raw.cmd_draw_indexed_indirect(buffer, offset, count, stride));
    }

    /// Each buffer comes with an offset.
    pub fn draw_indirect_count(&self, draws: (&Buffer, u64), count: (&Buffer, u64), most: u32, is_indexed: bool) {
        let [(draws, offset), (count, at)] = [draws, count].map(|(buffer, offset)| (buffer.handle.raw, offset));
        self.prevent_inlining();
        if is_indexed {
            let stride = size_of::<vk::DrawIndexedIndirectCommand>() as u32;
            record!(self.raw.cmd_draw_indexed_indirect_count(draws, offset, count, at, most, stride));
        } else {
            let stride = size_of::<vk::DrawIndirectCommand>() as u32;
            record!(self.raw.cmd_draw_indirect_count(draws, offset, count, at, most, stride));
        }
    }

    pub fn fill_buffer(&self, buffer: &Buffer, offset: u64, size: u64, word: u32) {
        let buffer = buffer.handle.raw;
        record!(self.raw.cmd_fill_buffer(buffer, offset, size, word));
    }

    /// All of it.
    pub fn clear_image(&self, image: &Image, value: vk::ClearValue) {
        let (image, range) = (image.raw, image.desc.whole().range());
        if range.aspect_mask == vk::ImageAspectFlags::COLOR {
            record!(self.raw.cmd_clear_color_image(image, DESTINATION, &value.color, &[range]));
        } else {
            record!(self.raw.cmd_clear_depth_stencil_image(image, DESTINATION, &value.depth_stencil, &[range]));
        }
    }

    pub fn copy_buffer(&self, from: &Buffer, to: &Buffer, regions: &[vk::BufferCopy]) {
        let (from, to, regions) = (from.handle.raw, to.handle.raw, regions.to_vec());
        record!(self.raw.cmd_copy_buffer(from, to, &regions));
    }

    pub fn copy_buffer_to_image(&self, from: &Buffer, to: &Image, region: vk::BufferImageCopy) {
        let (from, to) = (from.handle.raw, to.raw);
        record!(self.raw.cmd_copy_buffer_to_image(from, to, DESTINATION, &[region]));
    }

    pub fn copy_image_to_buffer(&self, from: &Image, to: &Buffer, region: vk::BufferImageCopy) {
        let (from, to) = (from.raw, to.handle.raw);
        record!(self.raw.cmd_copy_image_to_buffer(from, SOURCE, to, &[region]));
    }

    pub fn blit(&self, from: &Image, to: &Image, region: vk::ImageBlit, filter: vk::Filter) {
        let (from, to) = (from.raw, to.raw);
        record!(self.raw.cmd_blit_image(from, SOURCE, to, DESTINATION, &[region], filter));
    }
}
