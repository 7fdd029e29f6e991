//! The images that a window shows.

use std::rc::Rc;

use ash::{khr, vk};
use glam::UVec2;

use super::owned::Owned;
use super::{Device, Image, ImageDesc, PresentSync, Result, Surface};

/// A compositor may keep the images of a hidden window for as long as it likes.
const PATIENCE_NANOSECONDS: u64 = 1_000_000_000;

pub struct Swapchain {
    raw: vk::SwapchainKHR,
    loader: khr::swapchain::Device,
    /// Each image has its own semaphore for presenting, since only acquiring it again shows that one to be free.
    images: Vec<(Rc<Image>, Owned<vk::Semaphore>)>,
    /// Used in turn. There is one more than frames in flight, so the oldest is always free.
    acquire_semaphores: Vec<Owned<vk::Semaphore>>,
    /// The window size and vsync that the images were made for; `None` once they are out of date.
    made_for: Option<(UVec2, bool)>,
    current: u32,
    device: Rc<Device>,
    surface: Surface,
}

impl Swapchain {
    pub fn new(device: &Rc<Device>, surface: Surface, frames_in_flight: usize) -> Result<Self> {
        Ok(Self {
            raw: vk::SwapchainKHR::null(),
            loader: khr::swapchain::Device::new(&device.instance.raw, &device.raw),
            images: Vec::new(),
            acquire_semaphores: (0..=frames_in_flight).map(|_| semaphore(device, "acquired")).collect::<Result<_>>()?,
            made_for: None,
            current: 0,
            device: device.clone(),
            surface,
        })
    }

    /// The next image to draw, which must then be presented; `None` while the window cannot show one.
    pub fn acquire(&mut self, window_size: UVec2, vsync: bool) -> Result<Option<(Rc<Image>, PresentSync)>> {
        if self.made_for != Some((window_size, vsync)) && !self.recreate(window_size, vsync)? {
            return Ok(None);
        }
        let acquired = self.acquire_semaphores[0].raw;
        // SAFETY: the semaphore's last wait belongs to a finished frame.
        match unsafe { self.loader.acquire_next_image(self.raw, PATIENCE_NANOSECONDS, acquired, vk::Fence::null()) } {
            Ok((index, _)) => {
                self.acquire_semaphores.rotate_left(1);
                self.current = index;
                let (image, drawn) = &self.images[index as usize];
                Ok(Some((image.clone(), PresentSync { acquired, drawn: drawn.raw })))
            }
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => {
                self.made_for = None;
                Ok(None)
            }
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    pub fn present(&mut self, sync: PresentSync) -> Result<()> {
        let (wait, swapchains, indices) = ([sync.drawn], [self.raw], [self.current]);
        let info = vk::PresentInfoKHR::default().wait_semaphores(&wait).swapchains(&swapchains).image_indices(&indices);
        // SAFETY: the image was acquired, and the commands that signal the semaphore are submitted.
        match unsafe { self.loader.queue_present(self.device.queue, &info) } {
            Ok(false) => {}
            Ok(true) | Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.made_for = None,
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    /// False while the surface has no area.
    fn recreate(&mut self, window_size: UVec2, vsync: bool) -> Result<bool> {
        let (Surface { loader, raw: surface, .. }, adapter) = (&self.surface, self.device.adapter.raw);
        // SAFETY: the adapter was chosen for this surface.
        let (limits, formats, modes) = unsafe {
            (
                loader.get_physical_device_surface_capabilities(adapter, *surface)?,
                loader.get_physical_device_surface_formats(adapter, *surface)?,
                loader.get_physical_device_surface_present_modes(adapter, *surface)?,
            )
        };
        let Some(size) = image_size(&limits, window_size) else { return Ok(false) };
        let format = best_format(&formats);
        // On Wayland, FIFO blocks while the window is hidden. Nothing tears there, and frame callbacks set the pace.
        let preferred =
            [(vk::PresentModeKHR::MAILBOX, self.surface.is_wayland), (vk::PresentModeKHR::IMMEDIATE, false)];
        let mode = preferred.into_iter().find(|(mode, always)| (*always || !vsync) && modes.contains(mode));
        let most_images = if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
        // The lowest bit is OPAQUE wherever that is offered.
        let alpha =
            vk::CompositeAlphaFlagsKHR::from_raw(1 << limits.supported_composite_alpha.as_raw().trailing_zeros());
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(*surface)
            .min_image_count((limits.min_image_count + 1).min(most_images))
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(vk::Extent2D { width: size.x, height: size.y })
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(limits.current_transform)
            .composite_alpha(alpha)
            .present_mode(mode.map_or(vk::PresentModeKHR::FIFO, |(mode, _)| mode))
            .clipped(true)
            .old_swapchain(self.raw);
        // SAFETY: every choice is among those that the surface offers.
        let raw = unsafe { self.loader.create_swapchain(&info, None) }?;
        self.destroy();
        self.raw = raw;
        self.device.register(raw, "swapchain");
        // SAFETY: the swapchain was just made.
        for (index, image) in unsafe { self.loader.get_swapchain_images(raw) }?.into_iter().enumerate() {
            let desc = ImageDesc { usage: info.image_usage, ..ImageDesc::target(size, format.format) };
            let image = Image::borrowed(&self.device, format!("swapchain {index}"), desc, image);
            self.images.push((Rc::new(image), semaphore(&self.device, "drawn")?));
        }
        self.made_for = Some((window_size, vsync));
        Ok(true)
    }

    fn destroy(&mut self) {
        self.device.wait_idle();
        self.images.clear();
        // SAFETY: the device is idle, and a null handle is allowed.
        unsafe { self.loader.destroy_swapchain(self.raw, None) }
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.destroy();
    }
}

fn semaphore(device: &Rc<Device>, name: &str) -> Result<Owned<vk::Semaphore>> {
    // SAFETY: the call has no preconditions.
    Ok(Owned::new(device, name, unsafe { device.raw.create_semaphore(&Default::default(), None) }?))
}

/// `None` for a minimised window. Wayland leaves the size to us.
fn image_size(limits: &vk::SurfaceCapabilitiesKHR, window_size: UVec2) -> Option<UVec2> {
    let size = |extent: vk::Extent2D| UVec2::new(extent.width, extent.height);
    let chosen = match size(limits.current_extent) {
        UVec2::MAX => window_size.max(size(limits.min_image_extent)).min(size(limits.max_image_extent)),
        fixed => fixed,
    };
    (chosen.min(window_size).min_element() > 0).then_some(chosen)
}

/// The finished picture is already encoded, so a format that stores it unchanged comes first.
fn best_format(offered: &[vk::SurfaceFormatKHR]) -> vk::SurfaceFormatKHR {
    let rank = |offer: &&vk::SurfaceFormatKHR| match (offer.color_space, offer.format) {
        (vk::ColorSpaceKHR::SRGB_NONLINEAR, vk::Format::B8G8R8A8_UNORM | vk::Format::R8G8B8A8_UNORM) => 0,
        (vk::ColorSpaceKHR::SRGB_NONLINEAR, vk::Format::B8G8R8A8_SRGB | vk::Format::R8G8B8A8_SRGB) => 1,
        _ => 2,
    };
    *offered.iter().min_by_key(rank).expect("a surface offers at least one format")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_cover_minimised_and_undefined_extents() {
        let square = |side| vk::Extent2D { width: side, height: side };
        let limits = |current| vk::SurfaceCapabilitiesKHR {
            current_extent: square(current),
            min_image_extent: square(1),
            max_image_extent: square(4096),
            ..Default::default()
        };
        assert_eq!(image_size(&limits(300), UVec2::splat(200)), Some(UVec2::splat(300)));
        assert_eq!(image_size(&limits(0), UVec2::splat(200)), None);
        assert_eq!(image_size(&limits(u32::MAX), UVec2::new(200, 5000)), Some(UVec2::new(200, 4096)));
        assert_eq!(image_size(&limits(u32::MAX), UVec2::ZERO), None);
    }
}
