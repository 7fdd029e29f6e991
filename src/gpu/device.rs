//! The logical device, its one queue and its memory.

use std::cell::{Cell, RefCell};
use std::ffi::CString;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use ash::{ext, khr, vk};
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc};
use gpu_allocator::{AllocationSizes, MemoryLocation};

use super::adapter::{Adapter, RAY_QUERY_EXTENSIONS, REQUIRED_EXTENSIONS};
use super::stand_in::StandIns;
use super::{Instance, Result, Surface};

const DEVICE_BLOCK_BYTES: u64 = 64 << 20;
const HOST_BLOCK_BYTES: u64 = 32 << 20;

pub struct Device {
    pub adapter: Adapter,
    pub(super) raw: ash::Device,
    pub(super) queue: vk::Queue,
    pub(super) debug_utils: ext::debug_utils::Device,
    pub(super) rendering: khr::dynamic_rendering::Device,
    pub(super) synchronization: khr::synchronization2::Device,
    /// Only with ray queries may its functions be called.
    pub(super) structures: khr::acceleration_structure::Device,
    allocator: ManuallyDrop<RefCell<Allocator>>,
    memory_in_use: Cell<u64>,
    objects_created: Cell<u64>,
    pub(super) objects_alive: Cell<u64>,
    /// Allocations fail once this has counted down to 0.
    #[cfg(test)]
    pub allocations_left: Cell<u64>,
    pub(super) instance: Rc<Instance>,
}

impl Device {
    /// `wanted` is an index or part of a name. With a `surface`, the device can present to it.
    pub fn new(instance: &Rc<Instance>, wanted: Option<&str>, surface: Option<&Surface>) -> Result<Rc<Self>> {
        let adapter = Adapter::choose(instance, wanted, surface)?;
        let extensions: Vec<_> = (REQUIRED_EXTENSIONS.into_iter())
            .chain(surface.map(|_| khr::swapchain::NAME))
            .chain(adapter.is_portability_subset.then_some(khr::portability_subset::NAME))
            .chain(adapter.has_memory_budget.then_some(ext::memory_budget::NAME))
            .chain(adapter.is_radv_null.then_some(khr::pipeline_executable_properties::NAME))
            .chain(RAY_QUERY_EXTENSIONS.into_iter().filter(|_| adapter.has_ray_queries))
            .map(|name| name.as_ptr())
            .collect();
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(adapter.queue_family).queue_priorities(&[1.0])];
        // Vulkan 1.2 and the two extensions guarantee these.
        let vulkan12 = vk::PhysicalDeviceVulkan12Features::default().separate_depth_stencil_layouts(true);
        let mut rendering = vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
        let mut synchronization = vk::PhysicalDeviceSynchronization2Features::default().synchronization2(true);
        let has_indexing = adapter.indexed_textures.is_some();
        let mut vulkan12 = vulkan12
            .shader_sampled_image_array_non_uniform_indexing(has_indexing)
            .descriptor_binding_variable_descriptor_count(has_indexing)
            .runtime_descriptor_array(has_indexing)
            .draw_indirect_count(adapter.has_indirect_count)
            .buffer_device_address(adapter.has_ray_queries);
        let mut structures = vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default().acceleration_structure(true);
        let mut queries = vk::PhysicalDeviceRayQueryFeaturesKHR::default().ray_query(true);
        let mut portability =
            vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default().mutable_comparison_samplers(true);
        let mut statistics =
            vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default().pipeline_executable_info(true);
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&adapter.features)
            .push_next(&mut vulkan12)
            .push_next(&mut rendering)
            .push_next(&mut synchronization);
        if adapter.is_portability_subset {
            info = info.push_next(&mut portability);
        }
        if adapter.is_radv_null {
            info = info.push_next(&mut statistics);
        }
        if adapter.has_ray_queries {
            info = info.push_next(&mut structures).push_next(&mut queries);
        }
        // SAFETY: the adapter was checked for what is enabled here.
        let raw = unsafe { instance.raw.create_device(adapter.raw, &info, None) }?;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: raw.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: adapter.has_ray_queries,
            allocation_sizes: AllocationSizes::new(DEVICE_BLOCK_BYTES, HOST_BLOCK_BYTES),
        })?;
        let device = Self {
            // SAFETY: this queue was asked for above.
            queue: unsafe { raw.get_device_queue(adapter.queue_family, 0) },
            debug_utils: ext::debug_utils::Device::new(&instance.raw, &raw),
            rendering: khr::dynamic_rendering::Device::new(&instance.raw, &raw),
            synchronization: khr::synchronization2::Device::new(&instance.raw, &raw),
            structures: khr::acceleration_structure::Device::new(&instance.raw, &raw),
            allocator: ManuallyDrop::new(RefCell::new(allocator)),
            memory_in_use: Cell::new(0),
            objects_created: Cell::new(0),
            objects_alive: Cell::new(0),
            #[cfg(test)]
            allocations_left: Cell::new(u64::MAX),
            instance: instance.clone(),
            adapter,
            raw,
        };
        device.register(device.queue, "queue");
        Ok(Rc::new(device))
    }

    pub fn limits(&self) -> &vk::PhysicalDeviceLimits {
        &self.adapter.properties.limits
    }

    /// How many textures a shader can pick among by number. `None` without descriptor indexing.
    pub fn indexed_textures(&self) -> Option<u32> {
        self.adapter.indexed_textures
    }

    pub fn stand_ins(&self) -> StandIns {
        self.instance.stand_ins
    }

    pub fn has_bc_textures(&self) -> bool {
        self.adapter.features.texture_compression_bc == vk::TRUE
    }

    pub fn has_ray_queries(&self) -> bool {
        self.adapter.has_ray_queries
    }

    /// Whether a buffer can say how many draws there are.
    pub fn has_indirect_count(&self) -> bool {
        self.adapter.has_indirect_count
    }

    /// Lavapipe goes on applying a draw's count to later indirect draws that have none.
    pub fn keeps_indirect_counts(&self) -> bool {
        self.adapter.is_lavapipe
    }

    pub fn is_software(&self) -> bool {
        self.adapter.properties.device_type == vk::PhysicalDeviceType::CPU
    }

    /// Old lavapipe gives them zeros, which spoils the derivative of whatever follows from such a buffer.
    pub fn helper_fragments_read_storage_buffers(&self) -> bool {
        !self.adapter.is_old_lavapipe
    }

    /// For 32-bit floats, whose filtering is optional.
    pub fn can_filter(&self, format: vk::Format) -> bool {
        // SAFETY: the adapter is the instance's.
        let support = unsafe { self.instance.raw.get_physical_device_format_properties(self.adapter.raw, format) };
        self.adapter.may_filter_floats
            && support.optimal_tiling_features.contains(vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR)
    }

    /// Bytes held by buffers and images.
    pub fn memory_in_use(&self) -> u64 {
        self.memory_in_use.get()
    }

    /// The bytes that buffers and images may hold in the largest heap of the device's own memory, with those in use.
    pub fn memory_budget(&self) -> u64 {
        let mut budgets = vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default();
        let mut properties = vk::PhysicalDeviceMemoryProperties2::default();
        if self.adapter.has_memory_budget {
            properties = properties.push_next(&mut budgets);
        }
        // SAFETY: the adapter is the instance's, and knows the chained struct.
        unsafe { self.instance.raw.get_physical_device_memory_properties2(self.adapter.raw, &mut properties) };
        let memory = properties.memory_properties;
        let heaps = memory.memory_heaps_as_slice().iter().enumerate();
        let own = heaps.filter(|(_, heap)| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
        let (index, heap) = own.max_by_key(|(_, heap)| heap.size).expect("every device has one");
        if !self.adapter.has_memory_budget {
            return heap.size;
        }
        // Other renderers in the process count as usage, and under lavapipe all programs do.
        budgets.heap_budget[index].saturating_sub(budgets.heap_usage[index].saturating_sub(self.memory_in_use()))
    }

    /// Vulkan objects and allocations made so far. A steady frame adds none.
    pub fn objects_created(&self) -> u64 {
        self.objects_created.get()
    }

    pub fn objects_alive(&self) -> u64 {
        self.objects_alive.get()
    }

    /// For shutting down and for replacing a swapchain. A lost device is idle too, so there is no error to return.
    pub fn wait_idle(&self) {
        // SAFETY: only this thread uses the queue.
        let _ = unsafe { self.raw.device_wait_idle() };
    }

    /// Names a new object for validation and RenderDoc. Returns a number that, unlike a handle, is never reused.
    pub(super) fn register(&self, handle: impl vk::Handle, name: &str) -> u64 {
        let name = CString::new(name).unwrap_or_default();
        let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle).object_name(&name);
        // SAFETY: the handle is this device's. An object works as well without its name, so failure is ignored.
        let _ = unsafe { self.debug_utils.set_debug_utils_object_name(&info) };
        self.objects_created.replace(self.objects_created.get() + 1)
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: every object holds the device, so none is left; the allocator is not used again.
        unsafe {
            ManuallyDrop::drop(&mut self.allocator);
            self.raw.destroy_device(None);
        }
    }
}

/// Device memory that returns itself.
pub(super) struct Memory {
    pub allocation: Allocation,
    device: Rc<Device>,
}

impl Memory {
    pub fn new(
        device: &Rc<Device>,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Self> {
        #[cfg(test)]
        device.allocations_left.set(device.allocations_left.get().checked_sub(1).ok_or(super::GpuError::OutOfMemory)?);
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let desc = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let mut allocation = device.allocator.borrow_mut().allocate(&desc)?;
        // All of a software driver's memory is mapped.
        if let Some(bytes) = allocation.mapped_slice_mut().filter(|_| device.stand_ins().poison) {
            bytes.fill(u8::MAX);
        }
        device.memory_in_use.update(|bytes| bytes + allocation.size());
        Ok(Self { allocation, device: device.clone() })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.device.memory_in_use.update(|bytes| bytes - self.allocation.size());
        if let Err(error) = self.device.allocator.borrow_mut().free(std::mem::take(&mut self.allocation)) {
            tracing::error!("cannot free device memory: {error}");
        }
    }
}
