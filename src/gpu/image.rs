use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use ash::vk;
use glam::UVec2;

use super::device::Memory;
use super::owned::Owned;
use super::{Device, GpuError, MemoryLocation, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageDesc {
    pub size: UVec2,
    pub format: vk::Format,
    pub usage: vk::ImageUsageFlags,
    pub mips: u32,
    pub layers: u32,
    /// Of a 3D image; otherwise 1.
    pub slices: u32,
    /// How the whole image is seen by shaders.
    pub view_type: vk::ImageViewType,
    /// An `R8G8B8A8_SRGB` image that can also be seen without its encoding.
    pub has_raw_view: bool,
}

impl ImageDesc {
    /// An image that is copied into and sampled.
    pub fn texture(size: UVec2, format: vk::Format) -> Self {
        use vk::ImageUsageFlags as Usage;
        let usage = Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let view_type = vk::ImageViewType::TYPE_2D;
        Self { size, format, usage, mips: 1, layers: 1, slices: 1, view_type, has_raw_view: false }
    }

    /// An image that is also drawn to.
    pub fn target(size: UVec2, format: vk::Format) -> Self {
        let mut desc = Self::texture(size, format);
        desc.usage |= match desc.aspects() {
            vk::ImageAspectFlags::COLOR => vk::ImageUsageFlags::COLOR_ATTACHMENT,
            _ => vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT,
        };
        desc
    }

    /// An 8-bit sRGB target, whose stored values can be drawn and read too.
    pub fn encoded_target(size: UVec2) -> Self {
        Self { has_raw_view: true, ..Self::target(size, vk::Format::R8G8B8A8_SRGB) }
    }

    /// An image that compute shaders also write.
    pub fn storage(size: UVec2, format: vk::Format) -> Self {
        let desc = Self::texture(size, format);
        Self { usage: desc.usage | vk::ImageUsageFlags::STORAGE, ..desc }
    }

    pub fn with_all_mips(self) -> Self {
        Self { mips: self.size.max_element().ilog2() + 1, ..self }
    }

    pub fn array(self, layers: u32) -> Self {
        Self { layers, view_type: vk::ImageViewType::TYPE_2D_ARRAY, ..self }
    }

    /// A 3D image of one mip, for compute shaders to write.
    pub fn volume(self, slices: u32) -> Self {
        Self { slices, view_type: vk::ImageViewType::TYPE_3D, ..self }
    }

    pub fn cube(self) -> Self {
        Self { layers: 6, view_type: vk::ImageViewType::CUBE, ..self }
    }

    pub fn aspects(&self) -> vk::ImageAspectFlags {
        match self.format {
            vk::Format::D16_UNORM | vk::Format::D32_SFLOAT => vk::ImageAspectFlags::DEPTH,
            vk::Format::D32_SFLOAT_S8_UINT => vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL,
            _ => vk::ImageAspectFlags::COLOR,
        }
    }

    pub fn whole(&self) -> Subresources {
        let Self { format, mips, layers, view_type, .. } = *self;
        Subresources { format, aspects: self.aspects(), first_mip: 0, mips, first_layer: 0, layers, view_type }
    }

    fn kind(&self) -> vk::ImageType {
        if self.view_type == vk::ImageViewType::TYPE_3D { vk::ImageType::TYPE_3D } else { vk::ImageType::TYPE_2D }
    }

    fn flags(&self) -> vk::ImageCreateFlags {
        match self.view_type {
            vk::ImageViewType::CUBE => vk::ImageCreateFlags::CUBE_COMPATIBLE,
            _ if self.has_raw_view => vk::ImageCreateFlags::MUTABLE_FORMAT,
            _ => vk::ImageCreateFlags::empty(),
        }
    }
}

/// Part of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Subresources {
    pub format: vk::Format,
    pub aspects: vk::ImageAspectFlags,
    pub first_mip: u32,
    pub mips: u32,
    pub first_layer: u32,
    pub layers: u32,
    pub view_type: vk::ImageViewType,
}

impl Subresources {
    pub fn range(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange {
            aspect_mask: self.aspects,
            base_mip_level: self.first_mip,
            level_count: self.mips,
            base_array_layer: self.first_layer,
            layer_count: self.layers,
        }
    }

    pub fn first_level(&self) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers {
            aspect_mask: self.aspects,
            mip_level: self.first_mip,
            base_array_layer: self.first_layer,
            layer_count: self.layers,
        }
    }
}

pub struct Image {
    pub name: String,
    pub desc: ImageDesc,
    pub raw: vk::Image,
    pub(super) id: u64,
    views: RefCell<HashMap<Subresources, Owned<vk::ImageView>>>,
    /// A swapchain's images have none, nor do stand-ins.
    _storage: Option<(Owned<vk::Image>, Memory)>,
    device: Rc<Device>,
}

impl Image {
    pub fn new(device: &Rc<Device>, name: &str, desc: ImageDesc) -> Result<Self> {
        check_support(device, name, &desc)?;
        let for_poison = if device.stand_ins().poison { vk::ImageUsageFlags::TRANSFER_DST } else { desc.usage };
        let info = vk::ImageCreateInfo::default()
            .flags(desc.flags())
            .image_type(desc.kind())
            .format(desc.format)
            .extent(vk::Extent3D { width: desc.size.x, height: desc.size.y, depth: desc.slices })
            .mip_levels(desc.mips)
            .array_layers(desc.layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(desc.usage | for_poison);
        // SAFETY: the description is supported, and the memory is allocated to the new image's own requirements.
        let (handle, memory) = unsafe {
            let handle = Owned::new(device, name, device.raw.create_image(&info, None)?);
            let requirements = device.raw.get_image_memory_requirements(handle.raw);
            let memory = Memory::new(device, name, requirements, MemoryLocation::GpuOnly, false)?;
            device.raw.bind_image_memory(handle.raw, memory.allocation.memory(), memory.allocation.offset())?;
            (handle, memory)
        };
        let (raw, id, views) = (handle.raw, handle.id, RefCell::default());
        Ok(Self { name: name.into(), desc, raw, id, views, _storage: Some((handle, memory)), device: device.clone() })
    }

    pub(super) fn borrowed(device: &Rc<Device>, name: String, desc: ImageDesc, raw: vk::Image) -> Self {
        let id = device.register(raw, &name);
        Self { name, desc, raw, id, views: RefCell::default(), _storage: None, device: device.clone() }
    }

    /// A description without an image, which no command may use.
    pub fn stand_in(device: &Rc<Device>, desc: ImageDesc) -> Self {
        let (name, raw, id, views) = Default::default();
        Self { name, desc, raw, id, views, _storage: None, device: device.clone() }
    }

    /// A view that lives as long as the image.
    pub fn view(&self, part: Subresources) -> Result<vk::ImageView> {
        assert_ne!(self.raw, vk::Image::null(), "a stand-in has outlived its rehearsal");
        Ok(match self.views.borrow_mut().entry(part) {
            Entry::Occupied(entry) => entry.get().raw,
            Entry::Vacant(entry) => {
                let info = vk::ImageViewCreateInfo::default()
                    .image(self.raw)
                    .view_type(part.view_type)
                    .format(part.format)
                    .subresource_range(part.range());
                // SAFETY: the graph's handles select only parts that exist.
                let view = unsafe { self.device.raw.create_image_view(&info, None) }?;
                entry.insert(Owned::new(&self.device, &self.name, view)).raw
            }
        })
    }
}

fn check_support(device: &Device, name: &str, desc: &ImageDesc) -> Result<()> {
    let ImageDesc { size, format, usage, .. } = *desc;
    let (kind, tiling) = (desc.kind(), vk::ImageTiling::OPTIMAL);
    // SAFETY: the adapter is the instance's.
    let support = unsafe {
        let (instance, adapter) = (&device.instance.raw, device.adapter.raw);
        instance.get_physical_device_image_format_properties(adapter, format, kind, tiling, usage, desc.flags())
    };
    let limits = device.limits();
    let side =
        if kind == vk::ImageType::TYPE_3D { limits.max_image_dimension3_d } else { limits.max_image_dimension2_d };
    let cause = match support.map(|support| side.min(support.max_extent.width)) {
        Err(_) => format!("this device cannot use the format {format:?} as {usage:?}"),
        Ok(side) if size.max_element().max(desc.slices) > side => {
            format!("{}x{} is past this device's limit of {side} a side", size.x, size.y)
        }
        Ok(_) if desc.layers > limits.max_image_array_layers => {
            format!("{} layers are past this device's limit of {}", desc.layers, limits.max_image_array_layers)
        }
        Ok(_) => return Ok(()),
    };
    Err(GpuError::Unsupported(format!("image `{name}`: {cause}")))
}
