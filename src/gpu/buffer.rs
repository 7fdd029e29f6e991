use std::cell::{Ref, RefCell};
use std::rc::Rc;

use ash::vk;
pub use gpu_allocator::MemoryLocation;

use super::device::Memory;
use super::owned::Owned;
use super::{Device, Result};

/// The most that a device asks of an acceleration structure, or of the memory that it is built in.
pub const STRUCTURE_ALIGNMENT: u64 = 256;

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
        let mut usage = shader_uses | draw_uses | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        if device.has_ray_queries() {
            usage |= Usage::SHADER_DEVICE_ADDRESS
                | Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR
                | Usage::ACCELERATION_STRUCTURE_STORAGE_KHR;
        }
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        // SAFETY: the memory is allocated to the new buffer's own requirements.
        unsafe {
            let handle = Owned::new(device, name, device.raw.create_buffer(&info, None)?);
            let mut requirements = device.raw.get_buffer_memory_requirements(handle.raw);
            requirements.alignment = requirements.alignment.max(STRUCTURE_ALIGNMENT);
            let memory = Memory::new(device, name, requirements, location, true)?;
            device.raw.bind_buffer_memory(handle.raw, memory.allocation.memory(), memory.allocation.offset())?;
            Ok(Self { handle, memory: RefCell::new(memory) })
        }
    }

    /// Only with ray queries.
    pub fn address(&self) -> u64 {
        let (device, info) = (&self.handle.device, vk::BufferDeviceAddressInfo::default().buffer(self.handle.raw));
        assert!(device.has_ray_queries());
        // SAFETY: on such a device every buffer has the usage, and is bound.
        unsafe { device.raw.get_buffer_device_address(&info) }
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
