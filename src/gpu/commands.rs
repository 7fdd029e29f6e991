//! The commands that the graph records, one method for each.

use std::ffi::CString;
use std::rc::Rc;

use ash::vk;

use super::{Buffer, Device, Image, Pipeline, QueryPool};

const SOURCE: vk::ImageLayout = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
const DESTINATION: vk::ImageLayout = vk::ImageLayout::TRANSFER_DST_OPTIMAL;

/// A command buffer that is recording.
pub struct Commands {
    pub(super) raw: vk::CommandBuffer,
    pub(super) device: Rc<Device>,
}

/// Records one command through one of the device's function tables.
macro_rules! record {
    ($commands:ident.$table:ident.$function:ident($($argument:expr),*)) => {
        // SAFETY: the buffer is recording; the graph keeps the arguments alive, in range and in the stated layouts.
        unsafe { $commands.device.$table.$function($commands.raw, $($argument),*) }
    };
}

impl Commands {
    pub fn begin_label(&self, name: &str) {
        let name = CString::new(name).unwrap_or_default();
        let label = vk::DebugUtilsLabelEXT::default().label_name(&name);
        record!(self.debug_utils.cmd_begin_debug_utils_label(&label));
    }

    pub fn end_label(&self) {
        record!(self.debug_utils.cmd_end_debug_utils_label());
    }

    pub fn barrier(&self, memory: Option<vk::MemoryBarrier2>, images: &[vk::ImageMemoryBarrier2]) {
        let info = vk::DependencyInfo::default().memory_barriers(memory.as_slice()).image_memory_barriers(images);
        record!(self.synchronization.cmd_pipeline_barrier2(&info));
    }

    pub fn reset_queries(&self, pool: &QueryPool) {
        record!(self.raw.cmd_reset_query_pool(pool.handle.raw, 0, pool.count));
    }

    pub fn timestamp(&self, pool: &QueryPool, index: u32) {
        record!(self.synchronization.cmd_write_timestamp2(
            vk::PipelineStageFlags2::ALL_COMMANDS,
            pool.handle.raw,
            index
        ));
    }

    pub fn begin_precise_query(&self, pool: &QueryPool, index: u32) {
        record!(self.raw.cmd_begin_query(pool.handle.raw, index, vk::QueryControlFlags::PRECISE));
    }

    pub fn end_query(&self, pool: &QueryPool, index: u32) {
        record!(self.raw.cmd_end_query(pool.handle.raw, index));
    }

    /// As 32-bit counts. The GPU waits for them; the CPU does not.
    pub fn copy_query_results(&self, pool: &QueryPool, count: u32, to: &Buffer, offset: u64) {
        let wait = vk::QueryResultFlags::WAIT;
        record!(self.raw.cmd_copy_query_pool_results(pool.handle.raw, 0, count, to.handle.raw, offset, 4, wait));
    }

    pub fn bind_pipeline(&self, pipeline: &Pipeline) {
        record!(self.raw.cmd_bind_pipeline(pipeline.bind_point, pipeline.handle.raw));
    }

    pub fn bind_set(&self, pipeline: &Pipeline, index: u32, set: vk::DescriptorSet, offsets: &[u32]) {
        record!(self.raw.cmd_bind_descriptor_sets(
            pipeline.bind_point,
            pipeline.program.layout.raw,
            index,
            &[set],
            offsets
        ));
    }

    pub fn push_constants(&self, pipeline: &Pipeline, bytes: &[u8]) {
        record!(self.raw.cmd_push_constants(pipeline.program.layout.raw, pipeline.program.stages, 0, bytes));
    }

    pub fn dispatch(&self, [x, y, z]: [u32; 3]) {
        record!(self.raw.cmd_dispatch(x, y, z));
    }

    /// Also sets the viewport and scissor to the render area.
    pub fn begin_rendering(&self, info: &vk::RenderingInfo) {
        let vk::Extent2D { width, height } = info.render_area.extent;
        let viewport =
            vk::Viewport { width: width as f32, height: height as f32, max_depth: 1.0, ..Default::default() };
        record!(self.rendering.cmd_begin_rendering(info));
        record!(self.raw.cmd_set_viewport(0, &[viewport]));
        record!(self.raw.cmd_set_scissor(0, &[info.render_area]));
    }

    pub fn end_rendering(&self) {
        record!(self.rendering.cmd_end_rendering());
    }

    pub fn bind_vertex_buffer(&self, binding: u32, buffer: &Buffer, offset: u64) {
        record!(self.raw.cmd_bind_vertex_buffers(binding, &[buffer.handle.raw], &[offset]));
    }

    pub fn bind_index_buffer(&self, buffer: &Buffer, offset: u64) {
        record!(self.raw.cmd_bind_index_buffer(buffer.handle.raw, offset, vk::IndexType::UINT32));
    }

    pub fn draw(&self, vertices: u32) {
        record!(self.raw.cmd_draw(vertices, 1, 0, 0));
    }

    pub fn draw_indexed(&self, draw: &vk::DrawIndexedIndirectCommand) {
        let vk::DrawIndexedIndirectCommand { index_count, instance_count, first_index, vertex_offset, first_instance } =
            *draw;
        record!(self.raw.cmd_draw_indexed(index_count, instance_count, first_index, vertex_offset, first_instance));
    }

    pub fn draw_indirect(&self, buffer: &Buffer, offset: u64, count: u32) {
        let stride = size_of::<vk::DrawIndirectCommand>() as u32;
        record!(self.raw.cmd_draw_indirect(buffer.handle.raw, offset, count, stride));
    }

    pub fn draw_indexed_indirect(&self, buffer: &Buffer, offset: u64, count: u32) {
        let stride = size_of::<vk::DrawIndexedIndirectCommand>() as u32;
        record!(self.raw.cmd_draw_indexed_indirect(buffer.handle.raw, offset, count, stride));
    }

    pub fn fill_buffer(&self, buffer: &Buffer, offset: u64, size: u64, word: u32) {
        record!(self.raw.cmd_fill_buffer(buffer.handle.raw, offset, size, word));
    }

    pub fn copy_buffer(&self, from: &Buffer, to: &Buffer, regions: &[vk::BufferCopy]) {
        record!(self.raw.cmd_copy_buffer(from.handle.raw, to.handle.raw, regions));
    }

    pub fn copy_buffer_to_image(&self, from: &Buffer, to: &Image, region: vk::BufferImageCopy) {
        record!(self.raw.cmd_copy_buffer_to_image(from.handle.raw, to.raw, DESTINATION, &[region]));
    }

    pub fn copy_image_to_buffer(&self, from: &Image, to: &Buffer, region: vk::BufferImageCopy) {
        record!(self.raw.cmd_copy_image_to_buffer(from.raw, SOURCE, to.handle.raw, &[region]));
    }

    pub fn blit(&self, from: &Image, to: &Image, region: vk::ImageBlit, filter: vk::Filter) {
        record!(self.raw.cmd_blit_image(from.raw, SOURCE, to.raw, DESTINATION, &[region], filter));
    }
}
