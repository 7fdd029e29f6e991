//! Draws egui's triangles onto the window. They share one vertex buffer and one atlas of glyphs, so a draw ends only
//! where the clipping or the texture changes.

mod inspect;

use std::mem::offset_of;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use ash::vk::{self, Format};
use egui::epaint::{Primitive, Vertex};
use egui::{ClippedPrimitive, ColorImage, Rect, TextureId};
use glam::{UVec2, Vec2, Vec4};

use super::post::encodes_srgb;
use crate::graph::{
    Blend, Call, Geometry, Graph, Image, ImageDesc, Load, RasterPass, RasterState, Result, Sampled, VertexStream,
};
use crate::render::shaders;
pub use inspect::{Channels, ImageInfo, Inspection, Texel, images, probe};

/// Stands for the image that `Drawing::inspection` names.
pub const INSPECTED_TEXTURE: TextureId = TextureId::User(0);

const STATE: RasterState = RasterState {
    vertex_streams: &[VertexStream {
        stride: size_of::<Vertex>() as u32,
        rate: vk::VertexInputRate::VERTEX,
        attributes: &[
            (0, Format::R32G32_SFLOAT, offset_of!(Vertex, pos) as u32),
            (1, Format::R32G32_SFLOAT, offset_of!(Vertex, uv) as u32),
            (2, Format::R8G8B8A8_UNORM, offset_of!(Vertex, color) as u32),
        ],
    }],
    blend: Some(Blend::PREMULTIPLIED),
    ..RasterState::PLAIN
};

/// One frame of the overlay.
pub struct Drawing {
    pub primitives: Vec<ClippedPrimitive>,
    /// Uploaded whenever it is not the last frame's allocation.
    pub atlas: Arc<ColorImage>,
    pub window_points: Vec2,
    pub inspection: Option<Inspection>,
    /// What making it took.
    pub cpu_time: Duration,
}

#[derive(Default)]
pub struct Painter {
    atlas: Option<(Arc<ColorImage>, Image)>,
}

pub struct Draws {
    geometry: Geometry,
    window_points: Vec2,
    /// Each with its clipping and its indices.
    batches: Vec<(Sampled, Rect, Range<u32>)>,
}

impl Painter {
    /// All that can be done before the window has an image to draw on.
    pub fn prepare(&mut self, graph: &mut Graph, drawing: &Drawing) -> Result<Draws> {
        let inspected = drawing.inspection.as_ref().map(|it| inspect::preview(graph, it)).transpose()?.flatten();
        let atlas = self.upload_atlas(graph, &drawing.atlas)?;
        let (mut vertices, mut indices, mut batches) = (Vec::<Vertex>::new(), Vec::new(), Vec::new());
        for ClippedPrimitive { clip_rect, primitive } in &drawing.primitives {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let texture = match (mesh.texture_id, &inspected) {
                (INSPECTED_TEXTURE, Some(image)) => image.nearest(),
                (INSPECTED_TEXTURE, None) => continue,
                _ => atlas.bilinear(),
            };
            let (first_index, first_vertex) = (indices.len() as u32, vertices.len() as u32);
            indices.extend(mesh.indices.iter().map(|index| first_vertex + index));
            vertices.extend_from_slice(&mesh.vertices);
            batches.push((texture, *clip_rect, first_index..indices.len() as u32));
        }
        let geometry = Geometry { vertices: vec![graph.stream(&vertices)?], indices: Some(graph.stream(&indices)?) };
        Ok(Draws { geometry, window_points: drawing.window_points, batches })
    }

    fn upload_atlas(&mut self, graph: &mut Graph, texels: &Arc<ColorImage>) -> Result<Image> {
        if let Some((_, image)) = self.atlas.as_ref().filter(|(uploaded, _)| Arc::ptr_eq(uploaded, texels)) {
            return Ok(image.clone());
        }
        let desc = ImageDesc::texture(UVec2::from(texels.size.map(|side| side as u32)), Format::R8G8B8A8_UNORM);
        let image = match self.atlas.take().filter(|(_, image)| image.desc() == desc) {
            Some((_, image)) => image,
            None => graph.persistent_image("overlay.atlas", desc)?,
        };
        graph.upload_image(&image, bytemuck::cast_slice(&texels.pixels))?;
        Ok(self.atlas.insert((texels.clone(), image)).1.clone())
    }
}

impl Draws {
    pub fn onto(self, graph: &mut Graph, window: &Image) -> Result<()> {
        let mut pass = RasterPass::new("overlay").color(window, Load::Keep);
        for (image, Rect { min, max }, indices) in self.batches {
            let shader = shaders::Overlay {
                image,
                surface_is_srgb: encodes_srgb(window),
                clip: Vec4::new(min.x, min.y, max.x, max.y),
                window_points: self.window_points,
            };
            let (first_index, index_count) = (indices.start, indices.len() as u32);
            let draw =
                vk::DrawIndexedIndirectCommand { first_index, index_count, instance_count: 1, ..Default::default() };
            pass.draw(shader, STATE, self.geometry.clone(), Call::Indexed(draw));
        }
        graph.raster_unless_empty(pass)
    }
}
