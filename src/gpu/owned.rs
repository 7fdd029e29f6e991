//! Vulkan handles that have a name and destroy themselves.

use std::rc::Rc;

use ash::vk;

use super::Device;

pub struct Owned<H: Destroy> {
    pub raw: H,
    /// Never reused, unlike the handle.
    pub id: u64,
    pub device: Rc<Device>,
}

impl<H: Destroy> Owned<H> {
    /// Takes over a handle that was just created on `device`.
    pub fn new(device: &Rc<Device>, name: &str, raw: H) -> Self {
        device.objects_alive.update(|count| count + 1);
        Self { raw, id: device.register(raw, name), device: device.clone() }
    }
}

impl<H: Destroy> Drop for Owned<H> {
    fn drop(&mut self) {
        self.device.objects_alive.update(|count| count - 1);
        // SAFETY: this is the only owner, and commands that use it keep it alive.
        unsafe { self.raw.destroy(&self.device) }
    }
}

pub trait Destroy: vk::Handle + Copy {
    /// # Safety
    /// The handle is `device`'s and is not in use.
    unsafe fn destroy(self, device: &Device);
}

macro_rules! destroyed_by {
    ($($handle:ident => $function:ident,)*) => {$(
        impl Destroy for vk::$handle {
            unsafe fn destroy(self, device: &Device) {
                // SAFETY: the caller promises it.
                unsafe { device.raw.$function(self, None) }
            }
        }
    )*};
}

destroyed_by! {
    Buffer => destroy_buffer,
    CommandPool => destroy_command_pool,
    DescriptorPool => destroy_descriptor_pool,
    DescriptorSetLayout => destroy_descriptor_set_layout,
    Fence => destroy_fence,
    Image => destroy_image,
    ImageView => destroy_image_view,
    Pipeline => destroy_pipeline,
    PipelineCache => destroy_pipeline_cache,
    PipelineLayout => destroy_pipeline_layout,
    QueryPool => destroy_query_pool,
    Sampler => destroy_sampler,
    Semaphore => destroy_semaphore,
    ShaderModule => destroy_shader_module,
}

impl Destroy for vk::AccelerationStructureKHR {
    unsafe fn destroy(self, device: &Device) {
        // SAFETY: the caller promises it.
        unsafe { device.structures.destroy_acceleration_structure(self, None) }
    }
}
