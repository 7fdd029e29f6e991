//! Fits a material's ways of sampling into the slots of `lib/textures.glsl`.

use ash::vk;

use super::rows::flags;
use crate::asset::{Filter, Material, Sampling, Wrap};
use crate::graph::SamplerDesc;
use crate::render::shaders::material_glsl::{
    CLAMPS_U, CLAMPS_V, LACKS_MIPS, MAGNIFIES_NEAREST, MINIFIES_NEAREST, MIRRORS_U, MIRRORS_V,
};
use crate::render::shaders::textures_glsl::{SAMPLER_SLOTS, SLOT_BITS, SLOTS_PER_WORD};
use crate::render::shaders::textures_of_rays_glsl::{NEAREST_SLOT, SMOOTH_SLOT};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SamplerSlots {
    pub samplers: [SamplerDesc; SAMPLER_SLOTS as usize],
    /// Each map's slot.
    pub words: [u32; 3],
}

impl SamplerSlots {
    /// Once the slots are full, a map takes the one that is most like its own.
    pub fn of(material: &Material) -> Self {
        let (mut taken, mut words) = (Vec::new(), [0; _]);
        for (map, texture) in (0..).zip(&material.maps) {
            let Some(texture) = texture else { continue };
            let own = sampler(&texture.sampling);
            taken.extend((taken.len() < SAMPLER_SLOTS as usize && !taken.contains(&own)).then_some(own));
            let unlikeness = |it: &SamplerDesc| (it.address != own.address, it.magnify != own.magnify, *it != own);
            let (slot, _) = (0..).zip(&taken).min_by_key(|(_, it)| unlikeness(it)).expect("one is taken");
            words[(map / SLOTS_PER_WORD) as usize] |= slot << (SLOT_BITS * (map % SLOTS_PER_WORD));
        }
        Self { samplers: std::array::from_fn(|slot| taken.get(slot).copied().unwrap_or(SamplerDesc::BILINEAR)), words }
    }

    /// Those that stand in for all others.
    pub fn for_rays() -> Self {
        let mut samplers = [SamplerDesc::BILINEAR; _];
        samplers[SMOOTH_SLOT as usize] = sampler(&Sampling::default());
        samplers[NEAREST_SLOT as usize] = SamplerDesc::NEAREST.repeating();
        Self { samplers, words: [0; _] }
    }
}

/// What a ray has to make up for.
pub fn sampling_flags(sampling: &Sampling) -> u32 {
    let [u, v] = sampling.wrap;
    flags([
        (CLAMPS_U, u == Wrap::Clamp),
        (CLAMPS_V, v == Wrap::Clamp),
        (MIRRORS_U, u == Wrap::Mirror),
        (MIRRORS_V, v == Wrap::Mirror),
        (MAGNIFIES_NEAREST, sampling.magnify == Filter::Nearest),
        (MINIFIES_NEAREST, sampling.minify == Filter::Nearest),
        (LACKS_MIPS, sampling.mipmap.is_none()),
    ])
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
