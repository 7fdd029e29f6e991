//! A device's limits, under Vulkan's names.

use ash::vk;
use shader_compiler::LIMITS;

/// Those that Ashlight needs or asks for.
pub fn by_name(limits: &mut vk::PhysicalDeviceLimits) -> [(&'static str, &mut u32); 22] {
    [
        ("maxBoundDescriptorSets", &mut limits.max_bound_descriptor_sets),
        ("maxComputeSharedMemorySize", &mut limits.max_compute_shared_memory_size),
        ("maxComputeWorkGroupInvocations", &mut limits.max_compute_work_group_invocations),
        ("maxDescriptorSetSampledImages", &mut limits.max_descriptor_set_sampled_images),
        ("maxDescriptorSetStorageBuffers", &mut limits.max_descriptor_set_storage_buffers),
        ("maxDescriptorSetUniformBuffersDynamic", &mut limits.max_descriptor_set_uniform_buffers_dynamic),
        ("maxDrawIndirectCount", &mut limits.max_draw_indirect_count),
        ("maxFragmentOutputAttachments", &mut limits.max_fragment_output_attachments),
        ("maxImageArrayLayers", &mut limits.max_image_array_layers),
        ("maxImageDimension2D", &mut limits.max_image_dimension2_d),
        ("maxImageDimension3D", &mut limits.max_image_dimension3_d),
        ("maxPerStageDescriptorSampledImages", &mut limits.max_per_stage_descriptor_sampled_images),
        ("maxPerStageDescriptorSamplers", &mut limits.max_per_stage_descriptor_samplers),
        ("maxPerStageDescriptorStorageBuffers", &mut limits.max_per_stage_descriptor_storage_buffers),
        ("maxPerStageDescriptorStorageImages", &mut limits.max_per_stage_descriptor_storage_images),
        ("maxPerStageResources", &mut limits.max_per_stage_resources),
        ("maxPushConstantsSize", &mut limits.max_push_constants_size),
        ("maxStorageBufferRange", &mut limits.max_storage_buffer_range),
        ("maxUniformBufferRange", &mut limits.max_uniform_buffer_range),
        ("maxVertexOutputComponents", &mut limits.max_vertex_output_components),
        ("subPixelPrecisionBits", &mut limits.sub_pixel_precision_bits),
        ("subTexelPrecisionBits", &mut limits.sub_texel_precision_bits),
    ]
}

/// Those that are too low for the shaders.
pub fn lacking(mut limits: vk::PhysicalDeviceLimits) -> Vec<String> {
    let offered = by_name(&mut limits);
    let value = |name| *offered.iter().find(|it| it.0 == name).expect("every limit is listed").1;
    let low = LIMITS.iter().filter(|limit| value(limit.name) < limit.least);
    low.map(|limit| format!("{} of {} (it has {})", limit.name, limit.least, value(limit.name))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_that_is_too_low_is_named_with_both_numbers() {
        let mut limits = vk::PhysicalDeviceLimits::default();
        by_name(&mut limits).into_iter().for_each(|(_, value)| *value = u32::MAX);
        limits.max_per_stage_descriptor_samplers = 16;
        assert_eq!(lacking(limits), [""; 0]);
        limits.max_per_stage_descriptor_storage_buffers = 8;
        assert_eq!(lacking(limits), ["maxPerStageDescriptorStorageBuffers of 30 (it has 8)"]);
    }
}
