//! A GLB of any size: one mesh of rolling hills, with normals, UVs and 32-bit indices.

use std::fs::File;
use std::io::Write;

use glam::{Vec2, Vec3};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

const COLUMNS: u32 = 500;
const HILLS: f32 = 20.0;
const HEIGHT: f32 = 0.02;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;

pub struct Terrain {
    pub file: NamedTempFile,
    /// Of its vertices and indices.
    pub decoded_bytes: usize,
}

impl Terrain {
    /// `triangles` is a multiple of 1000.
    pub fn new(triangles: u32) -> Self {
        Self::edited(triangles, |_| {})
    }

    /// `edit` changes the glTF document before it is written.
    pub fn edited(triangles: u32, edit: impl FnOnce(&mut Value)) -> Self {
        let rows = triangles / (2 * COLUMNS);
        let grid = |columns, rows| (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)));
        let uvs: Vec<_> = grid(COLUMNS + 1, rows + 1)
            .map(|(column, row)| Vec2::new(column as f32 / COLUMNS as f32, row as f32 / rows as f32))
            .collect();
        let (positions, normals): (Vec<_>, Vec<_>) = uvs.iter().copied().map(surface).unzip();
        let quad = |corner: u32| [0, COLUMNS + 1, 1, 1, COLUMNS + 1, COLUMNS + 2].map(|step| corner + step);
        let indices: Vec<_> =
            grid(COLUMNS, rows).flat_map(|(column, row)| quad(row * (COLUMNS + 1) + column)).collect();

        let arrays: [&[u8]; 4] = [
            bytemuck::cast_slice(&positions),
            bytemuck::cast_slice(&normals),
            bytemuck::cast_slice(&uvs),
            bytemuck::cast_slice(&indices),
        ];
        let mut decoded_bytes = 0;
        let views = arrays.map(|array| {
            decoded_bytes += array.len();
            json!({"buffer": 0, "byteOffset": decoded_bytes - array.len(), "byteLength": array.len()})
        });
        let [min, max] = [Vec3::min, Vec3::max].map(|pick| positions.iter().copied().reduce(pick));
        let count = uvs.len();
        let mut document = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3}]}],
            "accessors": [
                {"bufferView": 0, "componentType": FLOAT, "type": "VEC3", "count": count, "min": min, "max": max},
                {"bufferView": 1, "componentType": FLOAT, "type": "VEC3", "count": count},
                {"bufferView": 2, "componentType": FLOAT, "type": "VEC2", "count": count},
                {"bufferView": 3, "componentType": UNSIGNED_INT, "type": "SCALAR", "count": indices.len()},
            ],
            "bufferViews": views,
            "buffers": [{"byteLength": decoded_bytes}],
        });
        edit(&mut document);
        let mut file = NamedTempFile::with_suffix(".glb").unwrap();
        write_glb(file.as_file_mut(), document.to_string(), &arrays);
        Self { file, decoded_bytes }
    }
}

/// The position and the normal.
fn surface(uv: Vec2) -> (Vec3, Vec3) {
    let ((sin_x, cos_x), (sin_z, cos_z)) = ((uv.x * HILLS).sin_cos(), (uv.y * HILLS).sin_cos());
    let slope = Vec2::new(cos_x * sin_z, sin_x * cos_z) * HEIGHT * HILLS;
    (Vec3::new(uv.x, HEIGHT * sin_x * sin_z, uv.y), Vec3::new(-slope.x, 1.0, -slope.y).normalize())
}

fn write_glb(file: &mut File, mut document: String, arrays: &[&[u8]]) {
    document += &" ".repeat(document.len().next_multiple_of(4) - document.len());
    let word = |number: usize| u32::try_from(number).unwrap().to_le_bytes();
    let binary = arrays.iter().map(|array| array.len()).sum();
    let header = [*b"glTF", word(2), word(28 + document.len() + binary), word(document.len()), *b"JSON"];
    for part in [header.as_flattened(), document.as_bytes(), &word(binary), b"BIN\0"].iter().chain(arrays) {
        file.write_all(part).unwrap();
    }
}
