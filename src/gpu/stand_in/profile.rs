//! The limits and abilities of other devices. A device that takes on a profile only ever loses by it.

use shader_compiler::LIMITS;

use crate::gpu::limits;
use crate::gpu::offer::Offer;

pub struct Profile {
    pub name: &'static str,
    limits: &'static [(&'static str, u32)],
    has_indirect_count: bool,
    /// Without it, there is only what Ashlight requires.
    is_desktop: bool,
}

pub static ALL: [Profile; 3] = [
    // An M1, under MoltenVK.
    Profile {
        name: "apple",
        limits: &[
            ("maxImageArrayLayers", 2048),
            ("maxImageDimension2D", 16384),
            ("maxImageDimension3D", 2048),
            ("maxPerStageDescriptorSampledImages", 128),
            ("maxPerStageDescriptorSamplers", 16),
            ("maxPerStageDescriptorStorageBuffers", 31),
            ("maxPerStageDescriptorStorageImages", 8),
            ("maxPerStageResources", 159),
        ],
        has_indirect_count: false,
        is_desktop: true,
    },
    // An Iris Xe, under Intel's driver for Windows.
    Profile {
        name: "intel",
        limits: &[
            ("maxImageArrayLayers", 2048),
            ("maxImageDimension2D", 16384),
            ("maxImageDimension3D", 2048),
            ("maxPerStageDescriptorSampledImages", 200),
            ("maxPerStageDescriptorSamplers", 64),
            ("maxPerStageDescriptorStorageImages", 16),
            ("maxPerStageResources", 200),
        ],
        has_indirect_count: true,
        is_desktop: true,
    },
    // Vulkan's minimums, beside what the shaders need.
    Profile {
        name: "minimal",
        limits: &[
            ("maxDrawIndirectCount", 65_535),
            ("maxImageArrayLayers", 256),
            ("maxImageDimension2D", 4096),
            ("maxImageDimension3D", 256),
            ("maxStorageBufferRange", 128 << 20),
            ("maxUniformBufferRange", 16 << 10),
        ],
        has_indirect_count: false,
        is_desktop: false,
    },
];

impl Profile {
    pub fn impose_on(&self, offer: &mut Offer) {
        let needed = LIMITS.iter().filter(|_| !self.is_desktop).map(|limit| (limit.name, limit.least));
        for (name, most) in self.limits.iter().copied().chain(needed) {
            let named = limits::by_name(&mut offer.properties.limits).into_iter().find(|it| it.0 == name);
            let (_, value) = named.expect("every limit is listed");
            *value = most.min(*value);
        }
        offer.has_ray_queries = false;
        offer.vulkan12.draw_indirect_count &= u32::from(self.has_indirect_count);
        if !self.is_desktop {
            (offer.features.sampler_anisotropy, offer.features.texture_compression_bc) = Default::default();
            (offer.vulkan12.runtime_descriptor_array, offer.may_filter_floats) = Default::default();
        }
    }
}
