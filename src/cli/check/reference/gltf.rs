//! Writes small glTF files.

use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DVec2, DVec3, UVec2};
use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};

use super::Camera;

const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;

/// Every method that adds something returns its index.
pub struct Gltf {
    pub json: Value,
    bytes: Vec<u8>,
}

impl Default for Gltf {
    fn default() -> Self {
        Self { json: json!({"asset": {"version": "2.0"}}), bytes: Vec::new() }
    }
}

impl Gltf {
    /// Two triangles that face +Z, from -1 to 1.
    pub const SQUARE: [[f32; 3]; 6] =
        [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];

    /// They show an image upright.
    pub fn square_uvs() -> [[f32; 2]; 6] {
        Self::SQUARE.map(|[x, y, _]| [(1.0 + x) / 2.0, (1.0 - y) / 2.0])
    }

    /// The UV that a pixel sees, if it is well inside the square.
    pub fn square_uv_at(camera: &Camera, pixel: UVec2) -> Option<DVec2> {
        let point = camera.on_plane(pixel, DVec3::Z).filter(|point| point.abs().max_element() < 0.98)?;
        Some(DVec2::new(1.0 + point.x, 1.0 - point.y) / 2.0)
    }

    /// A material that shows its colour as it is.
    pub fn unlit(color: [f64; 4]) -> Value {
        json!({"pbrMetallicRoughness": {"baseColorFactor": color}, "extensions": {"KHR_materials_unlit": {}}})
    }

    /// Appends to a top-level list, such as `nodes`.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    pub fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let accessor = self.accessor(bytemuck::cast_slice(values), FLOAT, N, values.len());
        let extreme = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            (0..N).map(|axis| values.iter().map(|value| value[axis]).reduce(pick)).collect()
        };
        self.json["accessors"][accessor]["min"] = json!(extreme(f32::min));
        self.json["accessors"][accessor]["max"] = json!(extreme(f32::max));
        accessor
    }

    pub fn shorts<const N: usize>(&mut self, values: &[[u16; N]]) -> usize {
        self.accessor(bytemuck::cast_slice(values), UNSIGNED_SHORT, N, values.len())
    }

    /// The primitive for `SQUARE`, with normals and UVs.
    pub fn square(&mut self) -> Value {
        json!({"attributes": {
            "POSITION": self.floats(&Self::SQUARE),
            "NORMAL": self.floats(&[[0.0, 0.0, 1.0]; 6]),
            "TEXCOORD_0": self.floats(&Self::square_uvs()),
        }})
    }

    /// A square image, with the sampler that reads it.
    pub fn texture(&mut self, side: u32, sampler: Value, texel: impl Fn(u32, u32) -> [u8; 4]) -> usize {
        let mut png = Cursor::new(Vec::new());
        RgbaImage::from_fn(side, side, |x, y| texel(x, y).into()).write_to(&mut png, ImageFormat::Png).unwrap();
        let source = self.add("images", json!({"uri": data_uri("image/png", png.get_ref())}));
        let sampler = self.add("samplers", sampler);
        self.add("textures", json!({"source": source, "sampler": sampler}))
    }

    /// A node with a mesh of one primitive.
    pub fn show(&mut self, mut primitive: Value, material: Value, mut node: Value) -> usize {
        primitive["material"] = self.add("materials", material).into();
        node["mesh"] = self.add("meshes", json!({"primitives": [primitive]})).into();
        self.add("nodes", node)
    }

    pub fn show_square(&mut self, material: Value, node: Value) -> usize {
        let square = self.square();
        self.show(square, material, node)
    }

    /// A clip of one channel.
    pub fn clip<const N: usize>(
        &mut self,
        (node, path): (usize, &str),
        interpolation: &str,
        times: &[f32],
        values: &[[f32; N]],
    ) -> usize {
        let input = self.floats::<1>(times.as_chunks().0);
        let sampler = json!({"input": input, "output": self.floats(values), "interpolation": interpolation});
        let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
        self.add("animations", json!({"samplers": [sampler], "channels": [channel]}))
    }

    pub fn text(&self) -> String {
        let mut json = self.json.clone();
        let nodes = self.json["nodes"].as_array().unwrap();
        let children: Vec<_> = nodes.iter().filter_map(|node| node["children"].as_array()).flatten().collect();
        let roots: Vec<_> = (0..nodes.len()).filter(|&node| !children.contains(&&json!(node))).collect();
        if json["scenes"].is_null() {
            json["scenes"] = json!([{"nodes": roots}]);
        }
        let uri = data_uri("application/octet-stream", &self.bytes);
        json["buffers"] = json!([{"byteLength": self.bytes.len(), "uri": uri}]);
        json.to_string()
    }

    fn accessor(&mut self, bytes: &[u8], component: u32, width: usize, count: usize) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()});
        let view = self.add("bufferViews", view);
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        let kind = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        self.add("accessors", json!({"bufferView": view, "componentType": component, "type": kind, "count": count}))
    }
}

pub fn append(list: &mut Value, item: Value) -> usize {
    let mut items = list.as_array_mut().map(std::mem::take).unwrap_or_default();
    items.push(item);
    let index = items.len() - 1;
    *list = items.into();
    index
}

fn data_uri(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes))
}
