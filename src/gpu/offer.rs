//! What a device says of itself.

use std::ops::RangeInclusive;

use ash::vk;
use shader_compiler::STAGE_RESOURCES;

/// A device that allows only a shorter table binds textures for each draw. No layout asks for a longer one.
const TABLE_LENGTHS: RangeInclusive<u32> = 4096..=1 << 18;

#[derive(Default)]
pub struct Offer {
    pub properties: vk::PhysicalDeviceProperties,
    pub features: vk::PhysicalDeviceFeatures,
    pub vulkan12: vk::PhysicalDeviceVulkan12Features<'static>,
    indexing: vk::PhysicalDeviceDescriptorIndexingProperties<'static>,
    pub driver: vk::PhysicalDeviceDriverProperties<'static>,
    pub has_ray_queries: bool,
    pub may_filter_floats: bool,
}

impl Offer {
    pub fn of(instance: &ash::Instance, raw: vk::PhysicalDevice, has_ray_query_extensions: bool) -> Self {
        // SAFETY: `raw` comes from this instance.
        let (properties, features) =
            unsafe { (instance.get_physical_device_properties(raw), instance.get_physical_device_features(raw)) };
        let mut offer = Self { properties, features, may_filter_floats: true, ..Self::default() };
        if properties.api_version >= vk::API_VERSION_1_2 {
            let mut features = vk::PhysicalDeviceFeatures2::default().push_next(&mut offer.vulkan12);
            let mut properties =
                vk::PhysicalDeviceProperties2::default().push_next(&mut offer.driver).push_next(&mut offer.indexing);
            // SAFETY: Vulkan 1.2 knows the chained structs.
            unsafe {
                instance.get_physical_device_features2(raw, &mut features);
                instance.get_physical_device_properties2(raw, &mut properties);
            }
            offer.has_ray_queries = has_ray_query_extensions && has_ray_query_features(instance, raw);
        }
        offer
    }

    /// How long a table of textures may be, and whether that takes pools for updates after binding.
    pub fn table(&self) -> Option<(u32, bool)> {
        let (limits, indexing) = (&self.properties.limits, &self.indexing);
        let needed = [
            self.features.shader_sampled_image_array_dynamic_indexing,
            self.vulkan12.shader_sampled_image_array_non_uniform_indexing,
            self.vulkan12.descriptor_binding_variable_descriptor_count,
            self.vulkan12.runtime_descriptor_array,
        ];
        let plain = (limits.max_per_stage_descriptor_sampled_images)
            .min(limits.max_descriptor_set_sampled_images)
            .min(limits.max_per_stage_resources);
        let pooled = (indexing.max_per_stage_descriptor_update_after_bind_sampled_images)
            .min(indexing.max_descriptor_set_update_after_bind_sampled_images)
            .min(indexing.max_per_stage_update_after_bind_resources);
        let lengths = [plain, pooled].map(|most| most.saturating_sub(STAGE_RESOURCES).min(*TABLE_LENGTHS.end()));
        let long_enough = lengths.into_iter().zip([false, true]).find(|(length, _)| TABLE_LENGTHS.contains(length));
        long_enough.filter(|_| needed == [vk::TRUE; 4])
    }
}

/// Only for a device that has their extensions.
fn has_ray_query_features(instance: &ash::Instance, raw: vk::PhysicalDevice) -> bool {
    let mut vulkan12 = vk::PhysicalDeviceVulkan12Features::default();
    let mut structures = vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default();
    let mut queries = vk::PhysicalDeviceRayQueryFeaturesKHR::default();
    let mut chain = vk::PhysicalDeviceFeatures2::default()
        .push_next(&mut vulkan12)
        .push_next(&mut structures)
        .push_next(&mut queries);
    // SAFETY: the device knows the chained structs.
    unsafe { instance.get_physical_device_features2(raw, &mut chain) };
    [vulkan12.buffer_device_address, structures.acceleration_structure, queries.ray_query] == [vk::TRUE; 3]
}
