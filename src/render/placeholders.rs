//! What a shader is given for the inputs of a feature that is off. Vulkan wants every binding filled.

use ash::vk::Format;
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
    pub cube_array: Image,
    pub flat_maps: Image,
    pub cube_maps: Image,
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
        Ok(Self {
            buffer,
            texture: zeroed("placeholder.texture", texel(Format::R8G8B8A8_UNORM))?,
            cube: zeroed("placeholder.cube", texel(Format::R8G8B8A8_UNORM).cube())?,
            array: zeroed("placeholder.array", texel(Format::R8G8B8A8_UNORM).array(1))?,
            volume: zeroed("placeholder.volume", texel(Format::R8G8B8A8_UNORM).volume(1))?,
            cube_array: zeroed("placeholder.cube_array", texel(Format::R8G8B8A8_UNORM).cube_array(1))?,
            flat_maps: zeroed("placeholder.flat_maps", texel(Format::D32_SFLOAT).array(1))?,
            cube_maps: zeroed("placeholder.cube_maps", texel(Format::D32_SFLOAT).cube_array(1))?,
        })
    }
}
