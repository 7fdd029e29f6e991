//! What a shader is given for the inputs of a feature that is off. Vulkan wants every binding filled.

use ash::vk::{Format, ImageUsageFlags as Usage};
use glam::UVec2;

use crate::graph::{Buffer, Graph, Image, ImageDesc, Result};

/// At least as large as any uniform block.
const BUFFER_BYTES: usize = 4096;

pub struct Placeholders {
    pub buffer: Buffer,
    pub texture: Image,
    pub cube: Image,
    pub array: Image,
    pub volume: Image,
    pub depth_array: Image,
    pub integers: Image,
    pub integer_array: Image,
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
        // Integers cannot be read back as colours.
        let integers = ImageDesc { usage: Usage::SAMPLED | Usage::TRANSFER_DST, ..texel(Format::R32_UINT) };
        Ok(Self {
            buffer,
            texture: zeroed("placeholder.texture", texel(Format::R8G8B8A8_UNORM))?,
            cube: zeroed("placeholder.cube", texel(Format::R8G8B8A8_UNORM).cube())?,
            array: zeroed("placeholder.array", texel(Format::R8G8B8A8_UNORM).array(1))?,
            volume: zeroed("placeholder.volume", texel(Format::R8G8B8A8_UNORM).volume(1))?,
            depth_array: zeroed("placeholder.depth_array", texel(Format::D32_SFLOAT).array(1))?,
            integers: zeroed("placeholder.integers", integers)?,
            integer_array: zeroed("placeholder.integer_array", integers.array(1))?,
        })
    }
}
