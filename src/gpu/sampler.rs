use std::collections::HashMap;
use std::rc::Rc;

use ash::vk;

use super::owned::Owned;
use super::{Device, Result};

const MAX_ANISOTROPY: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SamplerDesc {
    pub magnify: vk::Filter,
    pub minify: vk::Filter,
    /// `None` reads the largest level only.
    pub mipmap: Option<vk::SamplerMipmapMode>,
    pub address: [vk::SamplerAddressMode; 2],
    pub anisotropic: bool,
    pub compare: Option<vk::CompareOp>,
}

impl SamplerDesc {
    pub const NEAREST: Self = Self {
        magnify: vk::Filter::NEAREST,
        minify: vk::Filter::NEAREST,
        mipmap: Some(vk::SamplerMipmapMode::NEAREST),
        address: [vk::SamplerAddressMode::CLAMP_TO_EDGE; 2],
        anisotropic: false,
        compare: None,
    };
    pub const BILINEAR: Self = Self { magnify: vk::Filter::LINEAR, minify: vk::Filter::LINEAR, ..Self::NEAREST };
    pub const TRILINEAR: Self = Self { mipmap: Some(vk::SamplerMipmapMode::LINEAR), ..Self::BILINEAR };

    /// Beyond an image's edges it shows the nearest texel.
    pub fn clamped(self) -> Self {
        Self { address: Self::NEAREST.address, ..self }
    }

    /// A 3D image always repeats in its third direction.
    pub fn repeating(self) -> Self {
        Self { address: [vk::SamplerAddressMode::REPEAT; 2], ..self }
    }
}

/// Makes each kind of sampler once.
#[derive(Default)]
pub struct Samplers(HashMap<SamplerDesc, Owned<vk::Sampler>>);

impl Samplers {
    pub fn get(&mut self, device: &Rc<Device>, desc: SamplerDesc) -> Result<vk::Sampler> {
        if let Some(sampler) = self.0.get(&desc) {
            return Ok(sampler.raw);
        }
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(desc.magnify)
            .min_filter(desc.minify)
            .mipmap_mode(desc.mipmap.unwrap_or(vk::SamplerMipmapMode::NEAREST))
            // Above 0, so that minification is still told from magnification.
            .max_lod(if desc.mipmap.is_some() { vk::LOD_CLAMP_NONE } else { 0.25 })
            .address_mode_u(desc.address[0])
            .address_mode_v(desc.address[1])
            .address_mode_w(vk::SamplerAddressMode::REPEAT)
            .anisotropy_enable(desc.anisotropic && device.adapter.features.sampler_anisotropy == vk::TRUE)
            .max_anisotropy(MAX_ANISOTROPY.min(device.limits().max_sampler_anisotropy))
            .compare_enable(desc.compare.is_some())
            .compare_op(desc.compare.unwrap_or_default());
        // SAFETY: anisotropy is within what the device has enabled.
        let raw = unsafe { device.raw.create_sampler(&info, None) }?;
        self.0.insert(desc, Owned::new(device, &format!("{desc:?}"), raw));
        Ok(raw)
    }
}
