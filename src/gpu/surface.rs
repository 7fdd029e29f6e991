//! A window, as Vulkan knows it.

use std::rc::Rc;

use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawWindowHandle};

use super::{GpuError, Instance, Result};

pub struct Surface {
    pub(super) raw: vk::SurfaceKHR,
    pub(super) loader: khr::surface::Instance,
    pub(super) is_wayland: bool,
    _parents: (Rc<Instance>, Rc<dyn HasWindowHandle>),
}

impl Surface {
    pub fn new(instance: &Rc<Instance>, window: Rc<impl HasWindowHandle + HasDisplayHandle + 'static>) -> Result<Self> {
        let unusable = |error| GpuError::Unsupported(format!("cannot draw to this window: {error}"));
        let display = window.display_handle().map_err(unusable)?.as_raw();
        let handle = window.window_handle().map_err(unusable)?.as_raw();
        // SAFETY: the surface keeps the window and the instance alive.
        let raw = unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None) }?;
        let loader = khr::surface::Instance::new(&instance.entry, &instance.raw);
        Ok(Self {
            raw,
            loader,
            is_wayland: matches!(handle, RawWindowHandle::Wayland(_)),
            _parents: (instance.clone(), window),
        })
    }

    pub(super) fn is_served_by(&self, adapter: vk::PhysicalDevice, queue_family: u32) -> bool {
        // SAFETY: the adapter is of the same instance and has that family.
        unsafe { self.loader.get_physical_device_surface_support(adapter, queue_family, self.raw) == Ok(true) }
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: the swapchain owns the surface, and has been destroyed.
        unsafe { self.loader.destroy_surface(self.raw, None) }
    }
}
