//! Compressed geometry against its plain twin.

use draco_core::{DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute};
use glam::Vec3;
use serde_json::json;

use super::builder::*;
use super::*;

/// Points a view at a stream, and its plain data at a fallback buffer that has none.
fn compress_view(file: &mut Gltf, view: usize, stream: &[u8], extension: &str, mut settings: serde_json::Value) {
    let holder = file.view(stream);
    for key in ["buffer", "byteOffset", "byteLength"] {
        settings[key] = file.json["bufferViews"][holder][key].clone();
    }
    file.json["bufferViews"][view]["buffer"] = 1.into();
    file.json["bufferViews"][view]["extensions"] = json!({extension: settings});
    file.json["extensionsRequired"] = json!([extension]);
    file.push("buffers", json!({"byteLength": 1000}));
}

pub fn meshopt_square(extension: &str) -> Gltf {
    let mut file = Gltf::square();
    let filtered = meshopt::encode_filter_exp(&SQUARE, 15, meshopt::EncodeExpMode::Separate);
    let settings = json!({"mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "count": 4, "byteStride": 12});
    compress_view(&mut file, 0, &meshopt::encode_vertex_buffer(&filtered).unwrap(), extension, settings);
    let settings = json!({"mode": "TRIANGLES", "count": 6, "byteStride": 4});
    compress_view(&mut file, 1, &meshopt::encode_index_buffer(&SQUARE_INDICES, 4).unwrap(), extension, settings);
    file
}

pub fn draco_square() -> Gltf {
    let mut positions = PointAttribute::new();
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 4);
    positions.buffer_mut().update_f32s_le(0, SQUARE.as_flattened());
    let mut mesh = draco_core::Mesh::new();
    mesh.set_num_points(4);
    let id = mesh.add_attribute(positions);
    mesh.set_num_faces(2);
    mesh.set_faces_from_flat_indices(&SQUARE_INDICES);
    let (mut encoder, mut stream) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut stream).unwrap();

    let mut file = Gltf::square();
    let draco = json!({"bufferView": file.view(stream.data()), "attributes": {"POSITION": id}});
    file.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": draco});
    file.with("/accessors/0/bufferView", json!(null)).with("/accessors/1/bufferView", json!(null))
}

/// Compression may reorder triangles and rotate their corners.
fn triangles(model: &Model) -> Vec<Vec<[u32; 3]>> {
    let mesh = first_mesh(model);
    let corners: Vec<_> = by_corner(mesh, &mesh.positions).iter().map(|p| p.to_array().map(f32::to_bits)).collect();
    let rotations = |triangle: &[_]| (0..3).map(|first| [&triangle[first..], &triangle[..first]].concat()).min();
    let mut triangles: Vec<_> = corners.chunks(3).filter_map(rotations).collect();
    triangles.sort();
    triangles
}

#[test]
fn compressed_geometry_equals_its_plain_twin() {
    for file in [meshopt_square("EXT_meshopt_compression"), meshopt_square("KHR_meshopt_compression"), draco_square()] {
        assert_eq!(triangles(&file.load()), triangles(&Gltf::square().load()));
    }
}

#[test]
fn octahedral_normals_are_unfiltered() {
    let normal = Vec3::new(0.48, -0.6, -0.64);
    let filtered = meshopt::encode_filter_oct::<i16>(&[normal.extend(0.0).to_array(); 4], 12);
    let mut file = Gltf::square();
    file.integer_attribute("NORMAL", I16, &[[0i16; 3]; 4])["normalized"] = true.into();
    file.json["bufferViews"][2]["byteStride"] = 8.into();
    let settings = json!({"mode": "ATTRIBUTES", "filter": "OCTAHEDRAL", "count": 4, "byteStride": 8});
    compress_view(
        &mut file,
        2,
        &meshopt::encode_vertex_buffer(&filtered).unwrap(),
        "EXT_meshopt_compression",
        settings,
    );
    assert!(first_mesh(&file.load()).normals[3].abs_diff_eq(normal, 0.002));
}

#[test]
fn settings_that_the_meshopt_library_forbids_are_refused() {
    for (view, key, value) in [(0, "byteStride", 6), (0, "byteStride", 260), (1, "count", 5), (0, "count", 300_000_000)]
    {
        let pointer = format!("/bufferViews/{view}/extensions/EXT_meshopt_compression/{key}");
        let error = meshopt_square("EXT_meshopt_compression").with(&pointer, value.into()).try_load().unwrap_err();
        assert_mentions(&error, &[&format!("buffer view {view}"), &format!("`{value}`")]);
    }
}
