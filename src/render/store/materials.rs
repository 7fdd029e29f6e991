//! Each material's factors and textures, ready to be bound.

use std::collections::HashMap;
use std::sync::Arc;

use ash::vk::{self, Format};
use glam::{Vec3, Vec4};

use super::Placeholders;
use crate::asset::{AlphaMode, Filter, Map, Material, Picture, Pixels, Sampling, Texture, Wrap};
use crate::graph::{Graph, Image, ImageDesc, Result, SamplerDesc};
use crate::render::shaders::{MaterialFactors, MaterialInputs, UvMapping};
use crate::scene::{Assets, MaterialId};

/// The most that a device asks of a uniform buffer's offset.
const UNIFORM_ALIGNMENT: usize = 256;

/// Which pass shades a material, in the order that they run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Deferred,
    /// Opaque, so it is in the G-buffer, but with layers that the G-buffer cannot hold.
    Layered,
    Transmissive,
    Blended,
}

impl Phase {
    pub fn is_opaque(self) -> bool {
        self <= Self::Layered
    }

    fn of(material: &Material) -> Self {
        let plain = Material::default();
        let has_own_specular = (material.ior, material.specular, material.specular_color)
            != (plain.ior, plain.specular, plain.specular_color)
            || [Map::Specular, Map::SpecularColor].iter().any(|&map| material.maps[map as usize].is_some());
        match material {
            Material { alpha_mode: AlphaMode::Blend, .. } => Self::Blended,
            Material { unlit: true, .. } => Self::Deferred,
            _ if material.transmission > 0.0 => Self::Transmissive,
            _ if material.clearcoat > 0.0 || material.sheen_color != Vec3::ZERO || has_own_specular => Self::Layered,
            _ => Self::Deferred,
        }
    }
}

pub struct Stored {
    pub inputs: MaterialInputs,
    pub phase: Phase,
    pub double_sided: bool,
    pub emits: bool,
}

pub struct Materials(Vec<Stored>);

impl Materials {
    pub fn upload(graph: &mut Graph, assets: &Assets, placeholders: &Placeholders) -> Result<Self> {
        const SIZE: usize = size_of::<MaterialFactors>();
        const STRIDE: usize = SIZE.next_multiple_of(UNIFORM_ALIGNMENT);
        let mut bytes = vec![0; STRIDE * assets.materials.len()];
        for (material, place) in assets.materials.iter().zip(bytes.chunks_mut(STRIDE)) {
            place[..SIZE].copy_from_slice(bytemuck::bytes_of(&factors(material)));
        }
        let buffer = graph.buffer_with("materials", &bytes)?;

        let (mut images, mut stored) = (HashMap::new(), Vec::new());
        for (index, material) in assets.materials.iter().enumerate() {
            let occlusion_is_packed = occlusion_is_packed(material);
            let (mut maps, mut present_maps) = (std::array::from_fn(|_| placeholders.texture.clone()), 0);
            for (map, texture) in material.maps.iter().enumerate() {
                let Some(Texture { picture, sampling, .. }) = texture else { continue };
                // One picture can serve as both colour and data.
                let key = (Arc::as_ptr(picture), Map::COLORS.iter().any(|&color| color as usize == map));
                if !images.contains_key(&key) {
                    let name = format!("texture.{} {}", images.len(), picture.name);
                    images.insert(key, upload_picture(graph, &name, picture, key.1)?);
                }
                maps[map] = images[&key].sampled(sampler(sampling));
                present_maps |= 1 << map;
            }
            let inputs = MaterialInputs {
                factors: buffer.slice::<u8>(index * STRIDE..index * STRIDE + SIZE),
                maps,
                present_maps,
                occlusion_is_packed,
                is_cut_out: matches!(material.alpha_mode, AlphaMode::Mask(_)),
                is_unlit: material.unlit,
                is_flat: false,
                has_clearcoat: material.clearcoat > 0.0,
                has_sheen: material.sheen_color != Vec3::ZERO,
                has_transmission: material.transmission > 0.0 && !material.unlit,
            };
            let emits = material.emissive != Vec3::ZERO;
            stored.push(Stored { inputs, emits, phase: Phase::of(material), double_sided: material.double_sided });
        }
        Ok(Self(stored))
    }

    pub fn get(&self, material: MaterialId) -> &Stored {
        &self.0[material.0 as usize]
    }
}

/// Whether one read of the metallic-roughness map gives occlusion too.
fn occlusion_is_packed(material: &Material) -> bool {
    let lookup = |map: Map| {
        let texture = material.maps[map as usize].as_ref()?;
        Some((Arc::as_ptr(&texture.picture), texture.sampling, texture.uv_set, texture.uv_transform))
    };
    lookup(Map::Occlusion).is_some() && lookup(Map::Occlusion) == lookup(Map::MetallicRoughness)
}

fn factors(material: &Material) -> MaterialFactors {
    MaterialFactors {
        base_color: material.base_color,
        emissive: if material.unlit { Vec3::ZERO } else { material.emissive },
        alpha_cutoff: if let AlphaMode::Mask(cutoff) = material.alpha_mode { cutoff } else { 0.0 },
        specular_color: material.specular_color,
        specular: material.specular,
        sheen_color: material.sheen_color,
        sheen_roughness: material.sheen_roughness,
        absorption: material
            .attenuation_color
            .map(|kept| -kept.max(1e-6).ln() / material.attenuation_distance.max(1e-9)),
        thickness: material.thickness,
        metallic: material.metallic,
        roughness: material.roughness,
        normal_scale: material.normal_scale,
        occlusion_strength: material.occlusion_strength,
        clearcoat: material.clearcoat,
        clearcoat_roughness: material.clearcoat_roughness,
        clearcoat_normal_scale: material.clearcoat_normal_scale,
        transmission: material.transmission,
        ior: material.ior,
        mappings: material.maps.each_ref().map(|texture| texture.as_ref().map(uv_mapping).unwrap_or_default()),
        ..MaterialFactors::default()
    }
}

fn uv_mapping(texture: &Texture) -> UvMapping {
    let [u, v] = [0, 1].map(|row| match texture.uv_transform.matrix2.row(row) {
        weights if texture.uv_set == 0 => Vec4::new(weights.x, weights.y, 0.0, 0.0),
        weights => Vec4::new(0.0, 0.0, weights.x, weights.y),
    });
    UvMapping { u, v, offset: texture.uv_transform.translation, ..UvMapping::default() }
}

pub fn upload_picture(graph: &mut Graph, name: &str, picture: &Picture, is_srgb: bool) -> Result<Image> {
    match &picture.pixels {
        Pixels::Rgba8(bytes) => {
            let format = if is_srgb { Format::R8G8B8A8_SRGB } else { Format::R8G8B8A8_UNORM };
            let image = graph.persistent_image(name, ImageDesc::texture(picture.size, format).with_all_mips())?;
            graph.upload_image(&image, bytes)?;
            graph.fill_mips("upload", &image).map(|()| image)
        }
        Pixels::Bc7(levels) => {
            let format = if is_srgb { Format::BC7_SRGB_BLOCK } else { Format::BC7_UNORM_BLOCK };
            let desc = ImageDesc { mips: levels.len() as u32, ..ImageDesc::texture(picture.size, format) };
            let image = graph.persistent_image(name, desc)?;
            (0..)
                .zip(levels)
                .try_for_each(|(level, blocks)| graph.upload_image(&image.mip(level), blocks))
                .map(|()| image)
        }
    }
}

fn sampler(sampling: &Sampling) -> SamplerDesc {
    let filter = |filter| if filter == Filter::Linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
    SamplerDesc {
        magnify: filter(sampling.magnify),
        minify: filter(sampling.minify),
        mipmap: sampling.mipmap.map(|filter| match filter {
            Filter::Linear => vk::SamplerMipmapMode::LINEAR,
            Filter::Nearest => vk::SamplerMipmapMode::NEAREST,
        }),
        address: sampling.wrap.map(|wrap| match wrap {
            Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
            Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
            Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        }),
        // Anisotropy would blur a texture that asks for hard texels.
        anisotropic: [sampling.magnify, sampling.minify] == [Filter::Linear; 2] && sampling.mipmap.is_some(),
        compare: None,
    }
}
