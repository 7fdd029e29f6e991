//! What a device is and what it can do, for a person to read.

use std::collections::BTreeMap;

use ash::vk;
use serde::Serialize;

use super::{Device, limits};

type Query = fn(&Device) -> bool;

/// What Ashlight uses where it is there, and does without elsewhere.
const ABILITIES: &[(&str, Query)] = &[
    ("anisotropic filtering", |device| device.adapter.features.sampler_anisotropy == vk::TRUE),
    ("BC textures", Device::has_bc_textures),
    ("descriptor indexing", |device| device.indexed_textures().is_some()),
    ("filtering of 32-bit floats", |device| device.can_filter(vk::Format::R32G32B32A32_SFLOAT)),
    ("indirect count", Device::has_indirect_count),
    ("ray queries", Device::has_ray_queries),
];

#[derive(Serialize)]
pub struct DeviceInfo {
    pub name: String,
    pub kind: &'static str,
    pub driver: String,
    pub vulkan: String,
    pub abilities: BTreeMap<&'static str, bool>,
    /// Under Vulkan's names.
    pub limits: BTreeMap<&'static str, u64>,
}

impl DeviceInfo {
    pub fn of(device: &Device) -> Self {
        let (adapter, mut limits) = (&device.adapter, *device.limits());
        let alignment = ("minUniformBufferOffsetAlignment", limits.min_uniform_buffer_offset_alignment);
        let named = limits::by_name(&mut limits).into_iter().map(|(name, value)| (name, u64::from(*value)));
        let version = [vk::api_version_major, vk::api_version_minor, vk::api_version_patch]
            .map(|part| part(adapter.properties.api_version).to_string());
        Self {
            name: adapter.name.clone(),
            kind: match adapter.properties.device_type {
                vk::PhysicalDeviceType::DISCRETE_GPU => "discrete",
                vk::PhysicalDeviceType::INTEGRATED_GPU => "integrated",
                vk::PhysicalDeviceType::VIRTUAL_GPU => "virtual",
                vk::PhysicalDeviceType::CPU => "software",
                _ => "other",
            },
            driver: adapter.driver.clone(),
            vulkan: version.join("."),
            abilities: ABILITIES.iter().map(|(name, has)| (*name, has(device))).collect(),
            limits: named.chain([alignment]).collect(),
        }
    }

    pub fn is_software(&self) -> bool {
        self.kind == "software"
    }
}
