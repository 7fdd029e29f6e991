//! The vertices and images of Quake 3 maps.

use std::collections::HashMap;

use ash::vk::{self, Format};

use super::textures::upload_texture;
use crate::asset::quake3::{Map, Vertex};
use crate::graph::{Buffer, Graph, Image, Result, VertexStream};

pub struct StoredMap {
    pub vertices: Buffer,
    pub lightmaps: Image,
    pub images: HashMap<String, Image>,
}

impl StoredMap {
    pub const STREAMS: &[VertexStream] = &[VertexStream {
        stride: size_of::<Vertex>() as u32,
        rate: vk::VertexInputRate::VERTEX,
        attributes: &[
            (0, Format::R32G32B32_SFLOAT, std::mem::offset_of!(Vertex, position) as u32),
            (1, Format::R32G32B32_SFLOAT, std::mem::offset_of!(Vertex, normal) as u32),
            (2, Format::R32G32_SFLOAT, std::mem::offset_of!(Vertex, uv) as u32),
            (3, Format::R32G32_SFLOAT, std::mem::offset_of!(Vertex, lightmap_uv) as u32),
            (4, Format::R32G32_SFLOAT, std::mem::offset_of!(Vertex, page) as u32),
            (5, Format::R8G8B8A8_UNORM, std::mem::offset_of!(Vertex, color) as u32),
        ],
    }];

    /// No image is sRGB to the GPU, because the game filters and blends them as they are stored.
    pub fn upload(graph: &mut Graph, map: &Map) -> Result<Self> {
        let mut images = HashMap::new();
        for (name, image) in &map.images {
            images.insert(name.clone(), upload_texture(graph, &format!("map.{name}"), image, false)?);
        }
        let lightmaps = upload_texture(graph, "map.lightmaps", &map.atlas.image, false)?;
        Ok(Self { vertices: graph.buffer_with("map.vertices", &map.vertices)?, lightmaps, images })
    }
}
