//! The instance and the validation layer.

use std::ffi::{CStr, c_void};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use ash::{ext, khr, vk};
use raw_window_handle::RawDisplayHandle;

use super::loader::{self, Advice};
use super::stand_in::StandIns;
use super::{GpuError, Result};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

pub struct Instance {
    pub(super) entry: ash::Entry,
    pub(super) raw: ash::Instance,
    pub(super) stand_ins: StandIns,
    debug_utils: ext::debug_utils::Instance,
    messenger: vk::DebugUtilsMessengerEXT,
    validation_errors: Arc<AtomicU32>,
}

impl Instance {
    /// With a `display`, the instance can make surfaces on it.
    pub fn new(validate: bool, display: Option<RawDisplayHandle>) -> Result<Rc<Self>> {
        let (stand_ins, entry) = (StandIns::from_environment()?, loader::load()?);
        let offers = |layer, name| {
            // SAFETY: the call has no preconditions.
            let extensions = unsafe { entry.enumerate_instance_extension_properties(layer) };
            extensions.is_ok_and(|all| all.iter().any(|offered| offered.extension_name_as_c_str() == Ok(name)))
        };
        let mut extensions = vec![ext::debug_utils::NAME.as_ptr()];
        if let Some(display) = display {
            extensions.extend(ash_window::enumerate_required_extensions(display)?);
        }
        let application = vk::ApplicationInfo::default().application_name(c"ashlight").api_version(vk::API_VERSION_1_2);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        if offers(None, khr::portability_enumeration::NAME) {
            extensions.push(khr::portability_enumeration::NAME.as_ptr());
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }

        let layers = [VALIDATION_LAYER.as_ptr()];
        let settings = [c"validate_sync", c"syncval_shader_accesses_heuristic"].map(enabled_setting);
        let mut by_settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
        let mut by_features = vk::ValidationFeaturesEXT::default()
            .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
        if validate {
            // Layers from before 1.3.272 know only the second way to ask for synchronization checks.
            info = if offers(Some(VALIDATION_LAYER), ext::layer_settings::NAME) {
                // The layer reads these even with the extension off, and older loaders refuse to turn it on.
                info.push_next(&mut by_settings)
            } else {
                extensions.push(ext::validation_features::NAME.as_ptr());
                info.push_next(&mut by_features)
            }
            .enabled_layer_names(&layers);
        }
        // SAFETY: everything that `info` points to lives until the call returns.
        let raw = unsafe { entry.create_instance(&info.enabled_extension_names(&extensions), None) };
        let raw = raw.map_err(explain_creation_failure)?;

        let debug_utils = ext::debug_utils::Instance::new(&entry, &raw);
        let messenger = vk::DebugUtilsMessengerEXT::null();
        let mut instance = Self { entry, raw, stand_ins, debug_utils, messenger, validation_errors: Arc::default() };
        if validate {
            instance.listen()?;
        }
        Ok(Rc::new(instance))
    }

    /// Counts the layer's errors and warnings. It outlives the instance, so that leaks found at the end count too.
    pub fn validation_errors(&self) -> Arc<AtomicU32> {
        self.validation_errors.clone()
    }

    fn listen(&mut self) -> Result<()> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind};
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::GENERAL | Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(report))
            .user_data(Arc::as_ptr(&self.validation_errors).cast_mut().cast());
        // SAFETY: the counter outlives the messenger, which `drop` destroys first.
        self.messenger = unsafe { self.debug_utils.create_debug_utils_messenger(&info, None) }?;
        Ok(())
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: devices and surfaces hold the instance, so none is left.
        unsafe {
            self.debug_utils.destroy_debug_utils_messenger(self.messenger, None);
            self.raw.destroy_instance(None);
        }
    }
}

fn enabled_setting(name: &'static CStr) -> vk::LayerSettingEXT<'static> {
    static ENABLED: vk::Bool32 = vk::TRUE;
    let setting = vk::LayerSettingEXT::default().layer_name(VALIDATION_LAYER).setting_name(name);
    // ash's own `values` setter counts bytes where Vulkan counts values.
    vk::LayerSettingEXT {
        ty: vk::LayerSettingTypeEXT::BOOL32,
        value_count: 1,
        p_values: (&raw const ENABLED).cast(),
        ..setting
    }
}

fn explain_creation_failure(result: vk::Result) -> GpuError {
    let Advice { driver, layer, .. } = loader::advice();
    GpuError::Unsupported(match result {
        vk::Result::ERROR_LAYER_NOT_PRESENT => {
            format!("the validation layer VK_LAYER_KHRONOS_validation is missing; {layer}")
        }
        vk::Result::ERROR_INCOMPATIBLE_DRIVER => format!("no Vulkan driver was found; {driver}"),
        vk::Result::ERROR_EXTENSION_NOT_PRESENT => {
            "no Vulkan driver can draw to this window system; `--output` needs no window".into()
        }
        other => return other.into(),
    })
}

unsafe extern "system" fn report(
    _severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    kind: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    counter: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan passes valid callback data, and the counter that `listen` registered.
    let (message, counter) = unsafe { ((*data).message_as_c_str(), &*counter.cast::<AtomicU32>()) };
    let message = message.unwrap_or_default().to_string_lossy();
    if kind.contains(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION) {
        counter.fetch_add(1, Ordering::Relaxed);
        tracing::error!("{message}");
    } else {
        tracing::info!("{message}");
    }
    vk::FALSE
}
