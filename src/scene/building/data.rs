//! Meshes and textures from a caller's slices.

use std::sync::Arc;

use crate::asset::archive::contract;
use crate::asset::{self, ImageData, Material, Model, Pixels, uv_sets};

/// Triangles whose fronts wind anticlockwise, in metres, with Y up.
#[derive(Clone, Copy, Debug)]
pub struct Mesh<'a> {
    positions: &'a [[f32; 3]],
    indices: &'a [u32],
    normals: &'a [[f32; 3]],
    uvs: &'a [[f32; 2]],
    colors: &'a [[f32; 4]],
}

impl<'a> Mesh<'a> {
    /// Three indices make a triangle. Without normals it is shaded flat.
    pub fn new(positions: &'a [[f32; 3]], indices: &'a [u32]) -> Self {
        Self { positions, indices, normals: &[], uvs: &[], colors: &[] }
    }

    /// One for each position, of any length but 0.
    pub fn normals(self, normals: &'a [[f32; 3]]) -> Self {
        Self { normals, ..self }
    }

    /// One for each position. The origin is a texture's top left.
    pub fn uvs(self, uvs: &'a [[f32; 2]]) -> Self {
        Self { uvs, ..self }
    }

    /// One for each position: linear RGBA from 0 to 1, which multiplies the material's colour.
    pub fn colors(self, colors: &'a [[f32; 4]]) -> Self {
        Self { colors, ..self }
    }

    /// With a scene file's default material.
    pub(super) fn to_model(self) -> Result<Model, String> {
        let mesh = asset::Mesh {
            indices: self.indices.into(),
            positions: bytemuck::pod_collect_to_vec(self.positions),
            normals: self.normals.iter().map(|&normal| glam::Vec3::from(normal).normalize_or_zero()).collect(),
            uvs: uv_sets([bytemuck::pod_collect_to_vec(self.uvs)]),
            colors: bytemuck::pod_collect_to_vec(self.colors),
            ..Default::default()
        };
        let material = Material { metallic: 0.0, roughness: 0.5, ..Material::default() };
        contract::mesh(&mesh).map(|()| Model::of(Arc::new(mesh), Arc::new(material)))
    }
}

pub fn image(name: &str, size: [u32; 2], rgba: &[u8]) -> Result<ImageData, String> {
    let image = ImageData { name: name.into(), size: size.into(), pixels: Pixels::Rgba8(rgba.into()).into() };
    contract::image(&image).map(|()| image)
}
