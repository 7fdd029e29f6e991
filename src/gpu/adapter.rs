//! Lists physical devices and chooses one.

use std::ffi::CStr;
use std::ops::RangeInclusive;

use ash::{ext, khr, vk};

use super::{GpuError, Instance, Result, Surface};

/// Both are part of Vulkan 1.3, but RenderDoc reports 1.2, and 1.3 drivers still offer them by name.
pub const REQUIRED_EXTENSIONS: [&CStr; 2] = [khr::dynamic_rendering::NAME, khr::synchronization2::NAME];

pub const RAY_QUERY_EXTENSIONS: [&CStr; 3] =
    [khr::acceleration_structure::NAME, khr::deferred_host_operations::NAME, khr::ray_query::NAME];

type Feature = fn(&mut vk::PhysicalDeviceFeatures) -> &mut vk::Bool32;

const REQUIRED_FEATURES: [(&str, Feature); 8] = [
    ("depthClamp", |features| &mut features.depth_clamp),
    ("drawIndirectFirstInstance", |features| &mut features.draw_indirect_first_instance),
    ("fillModeNonSolid", |features| &mut features.fill_mode_non_solid),
    ("fragmentStoresAndAtomics", |features| &mut features.fragment_stores_and_atomics),
    ("fullDrawIndexUint32", |features| &mut features.full_draw_index_uint32),
    ("largePoints", |features| &mut features.large_points),
    ("multiDrawIndirect", |features| &mut features.multi_draw_indirect),
    ("occlusionQueryPrecise", |features| &mut features.occlusion_query_precise),
];

/// What a stage binds beside its table of textures, at most.
const OTHER_RESOURCES: u32 = 96;

/// A device that allows only a shorter table binds textures for each draw. No layout asks for a longer one.
const TABLE_LENGTHS: RangeInclusive<u32> = 4096..=1 << 18;

pub struct Adapter {
    pub(super) raw: vk::PhysicalDevice,
    pub name: String,
    pub driver: String,
    pub properties: vk::PhysicalDeviceProperties,
    /// Those that are required, and the optional ones that it has.
    pub(super) features: vk::PhysicalDeviceFeatures,
    /// How many textures a shader can pick among by number. `None` without descriptor indexing.
    pub(super) indexed_textures: Option<u32>,
    pub(super) has_ray_queries: bool,
    pub(super) has_indirect_count: bool,
    pub(super) queue_family: u32,
    pub(super) timestamp_bits: u32,
    pub(super) is_portability_subset: bool,
    pub(super) has_memory_budget: bool,
    /// By RenderDoc, or another tool that records frames.
    pub(super) is_debugged: bool,
    pub(super) is_lavapipe: bool,
    pub(super) is_old_lavapipe: bool,
    missing: Vec<String>,
}

/// One line for each device, in the order that `--device` counts them.
pub fn describe_devices(instance: &Instance) -> Result<Vec<String>> {
    Ok(Adapter::all(instance, None)?.iter().enumerate().map(Adapter::describe).collect())
}

impl Adapter {
    /// The device with that index or with that in its name; otherwise the most capable one.
    pub(super) fn choose(instance: &Instance, wanted: Option<&str>, surface: Option<&Surface>) -> Result<Self> {
        let all = Self::all(instance, surface)?;
        let listing: String = all.iter().enumerate().map(|entry| format!("\n  {}", Self::describe(entry))).collect();
        let is_wanted = |index: usize, adapter: &Self| match wanted.map(|text| (text, text.parse::<usize>())) {
            Some((_, Ok(number))) => number == index,
            Some((text, _)) => adapter.name.to_lowercase().contains(&text.to_lowercase()),
            None => true,
        };
        all.into_iter()
            .enumerate()
            .filter(|(index, adapter)| is_wanted(*index, adapter) && adapter.missing.is_empty())
            .map(|(_, adapter)| adapter)
            .min_by_key(Self::rank)
            .ok_or_else(|| {
                let matching = wanted.map(|text| format!(" matches `{text}`")).unwrap_or_default();
                GpuError::Unsupported(format!("no usable Vulkan device{matching}{listing}"))
            })
    }

    fn all(instance: &Instance, surface: Option<&Surface>) -> Result<Vec<Self>> {
        // SAFETY: the instance is alive.
        let devices = unsafe { instance.raw.enumerate_physical_devices() }?;
        devices.into_iter().map(|raw| Self::inspect(instance, raw, surface)).collect()
    }

    fn inspect(own: &Instance, raw: vk::PhysicalDevice, surface: Option<&Surface>) -> Result<Self> {
        let instance = &own.raw;
        // SAFETY: `raw` comes from this instance.
        let (properties, mut offered, extensions, families) = unsafe {
            (
                instance.get_physical_device_properties(raw),
                instance.get_physical_device_features(raw),
                instance.enumerate_device_extension_properties(raw)?,
                instance.get_physical_device_queue_family_properties(raw),
            )
        };
        let offers = |name| extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
        let text = |name: &CStr| name.to_string_lossy().into_owned();
        let mut missing: Vec<_> = REQUIRED_EXTENSIONS.into_iter().filter(|name| !offers(name)).map(text).collect();

        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        if properties.api_version >= vk::API_VERSION_1_2 {
            let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
            // SAFETY: Vulkan 1.2 knows the chained struct.
            unsafe { instance.get_physical_device_properties2(raw, &mut chain) };
        } else {
            missing.push("Vulkan 1.2".into());
        }
        let is_old_lavapipe = is_old_lavapipe(&driver);
        let mut features = vk::PhysicalDeviceFeatures {
            // That driver's filter ignores a shader's own gradients, which leaves stray pixels in reliefs and decals.
            sampler_anisotropy: if is_old_lavapipe { vk::FALSE } else { offered.sampler_anisotropy },
            texture_compression_bc: offered.texture_compression_bc,
            shader_sampled_image_array_dynamic_indexing: offered.shader_sampled_image_array_dynamic_indexing,
            ..Default::default()
        };
        for (name, feature) in REQUIRED_FEATURES {
            *feature(&mut features) = vk::TRUE;
            missing.extend((*feature(&mut offered) == vk::FALSE).then(|| name.to_owned()));
        }
        let queue = (0..).zip(&families).find(|(index, family)| {
            family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
                && family.timestamp_valid_bits > 0
                && surface.is_none_or(|surface| surface.is_served_by(raw, *index))
        });
        missing.extend(queue.is_none().then(|| "a queue that draws, computes, times and presents".to_owned()));
        let vulkan12 = vulkan12_features(instance, raw, &properties);
        let indexed_textures = indexed_textures(&properties, &offered, &vulkan12);
        let may_query = indexed_textures.is_some() && RAY_QUERY_EXTENSIONS.into_iter().all(offers);
        Ok(Self {
            raw,
            name: text(properties.device_name_as_c_str().unwrap_or_default()),
            driver: [driver.driver_name_as_c_str(), driver.driver_info_as_c_str()]
                .map(|part| text(part.unwrap_or_default()))
                .join(" "),
            properties,
            features,
            indexed_textures,
            has_ray_queries: may_query && has_ray_query_features(instance, raw),
            has_indirect_count: vulkan12.draw_indirect_count == vk::TRUE,
            queue_family: queue.map_or(0, |(index, _)| index),
            timestamp_bits: queue.map_or(0, |(_, family)| family.timestamp_valid_bits),
            is_portability_subset: offers(khr::portability_subset::NAME),
            has_memory_budget: offers(ext::memory_budget::NAME),
            is_debugged: offers(ext::tooling_info::NAME) && has_tracing_tool(own, raw)?,
            is_lavapipe: driver.driver_id == vk::DriverId::MESA_LLVMPIPE,
            is_old_lavapipe,
            missing,
        })
    }

    fn rank(&self) -> u32 {
        match self.properties.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => 0,
            vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
            vk::PhysicalDeviceType::CPU => 3,
            _ => 2,
        }
    }

    fn describe((index, adapter): (usize, &Self)) -> String {
        let lacks = if adapter.missing.is_empty() { "" } else { "; unusable without " };
        format!("{index}: {} ({}){lacks}{}", adapter.name, adapter.driver, adapter.missing.join(", "))
    }
}

fn vulkan12_features(
    instance: &ash::Instance,
    raw: vk::PhysicalDevice,
    properties: &vk::PhysicalDeviceProperties,
) -> vk::PhysicalDeviceVulkan12Features<'static> {
    let mut offered = vk::PhysicalDeviceVulkan12Features::default();
    if properties.api_version >= vk::API_VERSION_1_2 {
        let mut chain = vk::PhysicalDeviceFeatures2::default().push_next(&mut offered);
        // SAFETY: Vulkan 1.2 knows the chained struct.
        unsafe { instance.get_physical_device_features2(raw, &mut chain) };
    }
    offered
}

fn indexed_textures(
    properties: &vk::PhysicalDeviceProperties,
    features: &vk::PhysicalDeviceFeatures,
    offered: &vk::PhysicalDeviceVulkan12Features,
) -> Option<u32> {
    let needed = [
        features.shader_sampled_image_array_dynamic_indexing,
        offered.shader_sampled_image_array_non_uniform_indexing,
        offered.descriptor_binding_variable_descriptor_count,
        offered.runtime_descriptor_array,
    ];
    let limits = &properties.limits;
    let most = (limits.max_per_stage_descriptor_sampled_images)
        .min(limits.max_descriptor_set_sampled_images)
        .min(limits.max_per_stage_resources);
    let length = most.saturating_sub(OTHER_RESOURCES).min(*TABLE_LENGTHS.end());
    (needed == [vk::TRUE; 4] && TABLE_LENGTHS.contains(&length)).then_some(length)
}

/// Only for a device that has `RAY_QUERY_EXTENSIONS`.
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

/// Only for a device that has `VK_EXT_tooling_info`, which such a tool adds.
fn has_tracing_tool(instance: &Instance, raw: vk::PhysicalDevice) -> Result<bool> {
    let tooling = ext::tooling_info::Instance::new(&instance.entry, &instance.raw);
    // SAFETY: `raw` comes from this instance, and offers the extension.
    let tools = unsafe { tooling.get_physical_device_tool_properties(raw) }?;
    Ok(tools.iter().any(|tool| tool.purposes.contains(vk::ToolPurposeFlags::TRACING)))
}

/// Debian 12's, from Mesa 22.3, has faults that are gone in Mesa 25.
fn is_old_lavapipe(driver: &vk::PhysicalDeviceDriverProperties) -> bool {
    let major =
        || driver.driver_info_as_c_str().ok()?.to_str().ok()?.strip_prefix("Mesa ")?.split('.').next()?.parse().ok();
    driver.driver_id == vk::DriverId::MESA_LLVMPIPE && major().is_some_and(|major: u32| major < 25)
}
