//! What Ashlight asks of a device's limits. The build holds every program to them, and a device with less is unusable.

use spirq::ty::DescriptorType as Kind;

use crate::Result;
use crate::reflect::Interface;

pub struct Limit {
    /// As in `VkPhysicalDeviceLimits`.
    pub name: &'static str,
    pub least: u32,
    used_by: fn(&Interface) -> u32,
}

/// What a stage binds beside its table of textures, at most.
pub const STAGE_RESOURCES: u32 = 96;

/// Only the sampled images and storage buffers are above Vulkan's minimum. The samplers are at Apple's limit.
pub const LIMITS: [Limit; 14] = [
    limit("maxBoundDescriptorSets", 4, |it| it.descriptors.keys().last().map_or(0, |(set, _)| set + 1)),
    limit("maxComputeSharedMemorySize", 16 << 10, |it| it.shared_bytes),
    limit("maxComputeWorkGroupInvocations", 128, |it| it.group_size.iter().product()),
    limit("maxDescriptorSetSampledImages", 64, |it| in_all_stages(it, is_sampled_image)),
    limit("maxDescriptorSetStorageBuffers", 30, |it| in_all_stages(it, is_storage_buffer)),
    limit("maxDescriptorSetUniformBuffersDynamic", 8, |it| in_all_stages(it, |it| *it == Kind::UniformBuffer())),
    limit("maxFragmentOutputAttachments", 4, |it| it.color_outputs),
    limit("maxPerStageDescriptorSampledImages", 64, |it| in_one_stage(it, is_sampled_image)),
    limit("maxPerStageDescriptorSamplers", 16, |it| in_one_stage(it, is_sampler)),
    limit("maxPerStageDescriptorStorageBuffers", 30, |it| in_one_stage(it, is_storage_buffer)),
    limit("maxPerStageDescriptorStorageImages", 4, |it| in_one_stage(it, |it| matches!(it, Kind::StorageImage(_)))),
    limit("maxPerStageResources", STAGE_RESOURCES, |it| {
        in_one_stage(it, |it| *it != Kind::Sampler()) + it.color_outputs
    }),
    limit("maxPushConstantsSize", 128, Interface::push_bytes),
    limit("maxVertexOutputComponents", 64, |it| 4 * it.varying_locations),
];

const fn limit(name: &'static str, least: u32, used_by: fn(&Interface) -> u32) -> Limit {
    Limit { name, least, used_by }
}

pub(crate) fn check(program: &Interface) -> Result<()> {
    let excess = |Limit { name, least, used_by }: &Limit| {
        let used = used_by(program);
        (used > *least).then(|| format!("it needs {name} of {used}; a device may have only {least}"))
    };
    LIMITS.iter().find_map(excess).map_or(Ok(()), |cause| Err(cause.into()))
}

fn in_one_stage(program: &Interface, counts: fn(&Kind) -> bool) -> u32 {
    let counted = || program.descriptors.values().filter(|it| counts(&it.kind));
    let in_stage = |stage| counted().filter(|it| it.stages.contains(stage)).map(|it| it.count).sum();
    program.stages.iter().map(in_stage).max().unwrap_or(0)
}

fn in_all_stages(program: &Interface, counts: fn(&Kind) -> bool) -> u32 {
    program.descriptors.values().filter(|it| counts(&it.kind)).map(|it| it.count).sum()
}

fn is_sampled_image(kind: &Kind) -> bool {
    matches!(kind, Kind::SampledImage() | Kind::CombinedImageSampler())
}

fn is_sampler(kind: &Kind) -> bool {
    matches!(kind, Kind::Sampler() | Kind::CombinedImageSampler())
}

fn is_storage_buffer(kind: &Kind) -> bool {
    matches!(kind, Kind::StorageBuffer(_))
}
