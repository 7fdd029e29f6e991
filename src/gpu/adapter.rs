//! Lists physical devices and chooses one.

use std::ffi::CStr;

use ash::{ext, khr, vk};

use super::offer::Offer;
use super::{GpuError, Instance, Result, Surface, limits};

/// Both are part of Vulkan 1.3, but RenderDoc reports 1.2, and 1.3 drivers still offer them by name.
pub const REQUIRED_EXTENSIONS: [&CStr; 2] = [khr::dynamic_rendering::NAME, khr::synchronization2::NAME];

pub const RAY_QUERY_EXTENSIONS: [&CStr; 3] =
    [khr::acceleration_structure::NAME, khr::deferred_host_operations::NAME, khr::ray_query::NAME];

/// How the name of RADV's null device starts.
pub const RADV_NULL: &str = "Null hardware";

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

pub struct Adapter {
    pub(super) raw: vk::PhysicalDevice,
    pub name: String,
    pub driver: String,
    pub properties: vk::PhysicalDeviceProperties,
    /// Those that are required, and the optional ones that it has.
    pub(super) features: vk::PhysicalDeviceFeatures,
    /// How many textures a shader can pick among by number. `None` without descriptor indexing.
    pub(super) indexed_textures: Option<u32>,
    /// Apple's and Intel's drivers allow a long table only to sets from such pools, even if none is updated.
    pub(super) needs_update_after_bind_pools: bool,
    pub(super) may_filter_floats: bool,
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
    /// It compiles for an AMD GPU that is not there, and runs nothing.
    pub(super) is_radv_null: bool,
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
        let (extensions, families) = unsafe {
            (
                instance.enumerate_device_extension_properties(raw)?,
                instance.get_physical_device_queue_family_properties(raw),
            )
        };
        let offers = |name| extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
        let mut offer = Offer::of(instance, raw, RAY_QUERY_EXTENSIONS.into_iter().all(offers));
        own.stand_ins.profile.inspect(|profile| profile.impose_on(&mut offer));
        let Offer { properties, features: mut offered, driver, .. } = offer;

        let text = |name: &CStr| name.to_string_lossy().into_owned();
        let mut missing: Vec<_> = REQUIRED_EXTENSIONS.into_iter().filter(|name| !offers(name)).map(text).collect();
        missing.extend((properties.api_version < vk::API_VERSION_1_2).then(|| "Vulkan 1.2".into()));
        missing.extend(limits::lacking(properties.limits));
        let is_old_lavapipe = is_old_lavapipe(&driver);
        let mut features = vk::PhysicalDeviceFeatures {
            // That driver's filter ignores a shader's own gradients, which leaves stray pixels in reliefs and decals.
            sampler_anisotropy: if is_old_lavapipe { vk::FALSE } else { offered.sampler_anisotropy },
            texture_compression_bc: offered.texture_compression_bc,
            shader_sampled_image_array_dynamic_indexing: offered.shader_sampled_image_array_dynamic_indexing,
            vertex_pipeline_stores_and_atomics: own.stand_ins.bounds.into(),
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
        let (name, table) = (text(properties.device_name_as_c_str().unwrap_or_default()), offer.table());
        Ok(Self {
            raw,
            is_radv_null: name.starts_with(RADV_NULL),
            name,
            driver: [driver.driver_name_as_c_str(), driver.driver_info_as_c_str()]
                .map(|part| text(part.unwrap_or_default()))
                .join(" "),
            properties,
            features,
            indexed_textures: table.map(|(length, _)| length),
            needs_update_after_bind_pools: table.is_some_and(|(_, is_pooled)| is_pooled),
            may_filter_floats: offer.may_filter_floats,
            has_ray_queries: table.is_some() && offer.has_ray_queries,
            has_indirect_count: offer.vulkan12.draw_indirect_count == vk::TRUE,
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
            _ if self.is_radv_null => 4,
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
