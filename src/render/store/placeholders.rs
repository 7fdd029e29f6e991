//! What a shader is given for the inputs of a feature that is off. Vulkan wants every binding filled.

use ash::vk::{CompareOp, Format};
use glam::UVec2;

use crate::graph::{Buffer, Graph, ImageDesc, Result, Sampled, SamplerDesc};

/// At least as large as any uniform block.
const BUFFER_BYTES: usize = 4096;

pub struct Placeholders {
    pub buffer: Buffer,
    pub texture: Sampled,
    pub cube: Sampled,
    pub array: Sampled,
    pub volume: Sampled,
    pub cube_array: Sampled,
    pub flat_maps: Sampled,
    pub cube_maps: Sampled,
}

impl Placeholders {
    pub fn get<'a>(kept: &'a mut Option<Self>, graph: &mut Graph) -> Result<&'a Self> {
        let placeholders = kept.take().map_or_else(|| Self::new(graph), Ok)?;
        Ok(kept.insert(placeholders))
    }

    fn new(graph: &mut Graph) -> Result<Self> {
        let buffer = graph.buffer_with("placeholder.buffer", &[0u8; BUFFER_BYTES])?;
        let mut zeroed = |name, desc: ImageDesc| {
            let image = graph.persistent_image(name, desc)?;
            graph.upload_image(&image, &vec![0; 4 * desc.layers as usize]).map(|()| image)
        };
        let texel = |format| ImageDesc::texture(UVec2::ONE, format);
        let comparing = SamplerDesc { compare: Some(CompareOp::ALWAYS), ..SamplerDesc::NEAREST };
        Ok(Self {
            buffer,
            texture: zeroed("placeholder.texture", texel(Format::R8G8B8A8_UNORM))?.nearest(),
            cube: zeroed("placeholder.cube", texel(Format::R8G8B8A8_UNORM).cube())?.nearest(),
            array: zeroed("placeholder.array", texel(Format::R8G8B8A8_UNORM).array(1))?.nearest(),
            volume: zeroed("placeholder.volume", texel(Format::R8G8B8A8_UNORM).volume(1))?.nearest(),
            cube_array: zeroed("placeholder.cube_array", texel(Format::R8G8B8A8_UNORM).cube_array(1))?.nearest(),
            flat_maps: zeroed("placeholder.flat_maps", texel(Format::D32_SFLOAT).array(1))?.sampled(comparing),
            cube_maps: zeroed("placeholder.cube_maps", texel(Format::D32_SFLOAT).cube_array(1))?.sampled(comparing),
        })
    }
}
