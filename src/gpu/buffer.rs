use std::cell::{Ref, RefCell};
use std::rc::Rc;

use ash::vk;
pub use gpu_allocator::MemoryLocation;

use super::device::Memory;
use super::owned::Owned;
use super::{Device, Result};

pub struct Buffer {
    pub(super) handle: Owned<vk::Buffer>,
    memory: RefCell<Memory>,
}

impl Buffer {
    /// Buffers allow every use: unlike with images, that costs nothing.
    pub fn new(device: &Rc<Device>, name: &str, size: u64, location: MemoryLocation) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let shader_uses = Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER;
        let draw_uses = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER | Usage::INDIRECT_BUFFER;
        let usage = shader_uses | draw_uses | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        // SAFETY: the memory is allocated to the new buffer's own requirements.
        unsafe {
            let handle = Owned::new(device, name, device.raw.create_buffer(&info, None)?);
            let memory =
                Memory::new(device, name, device.raw.get_buffer_memory_requirements(handle.raw), location, true)?;
            device.raw.bind_buffer_memory(handle.raw, memory.allocation.memory(), memory.allocation.offset())?;
            Ok(Self { handle, memory: RefCell::new(memory) })
        }
    }

    /// Fills part of a `CpuToGpu` buffer. gpu-allocator maps only coherent memory, so nothing needs flushing.
    pub fn write(&self, offset: u64, bytes: &[u8]) {
        let mut memory = self.memory.borrow_mut();
        let mapped = memory.allocation.mapped_slice_mut().expect("a host-visible buffer");
        mapped[offset as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    /// The content of a `GpuToCpu` buffer, and any padding after it.
    pub fn read(&self) -> Ref<'_, [u8]> {
        Ref::map(self.memory.borrow(), |memory| memory.allocation.mapped_slice().expect("a host-visible buffer"))
    }
}
