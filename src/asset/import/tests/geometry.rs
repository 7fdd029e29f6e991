//! glTF's containers, accessors, primitive modes, normals and tangents.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use serde_json::json;

use super::builder::*;
use super::*;
use crate::asset::Topology;

fn normal_mapped(mut file: Gltf, uv_set: usize) -> Gltf {
    let texture = file.texture(&solid_png([128, 128, 255, 255]));
    file.material(json!({"normalTexture": {"index": texture, "texCoord": uv_set}}));
    file
}

#[test]
fn every_container_gives_the_same_model() {
    let (file, folder) = (Gltf::square(), Folder::new());
    let plain = file.load();
    assert_eq!(first_mesh(&plain).positions, SQUARE.map(Vec3::from));
    assert_eq!(first_mesh(&plain).indices, SQUARE_INDICES);

    folder.write("Sub/my däta.bin", &file.binary);
    let external = |uri: &str| file.clone().with("/buffers/0/uri", uri.into()).json.to_string();
    let texts = [
        file.embedded(),
        format!("\u{feff}{}\r\n", file.embedded()),
        file.embedded().replace("\"count\":6", "\"count\":6.0"),
        external("./Sub/my%20d%C3%A4ta.bin"),
        external("sub\\MY däta.BIN"),
    ];
    for text in texts {
        assert_same(&folder.load("model.GLTF", text).unwrap(), &plain);
    }
}

#[test]
fn interleaved_vertices_and_byte_indices_equal_plain_ones() {
    let mut plain = Gltf::square();
    plain.attribute("TEXCOORD_0", &SQUARE_UVS);

    let mut awkward = plain.clone();
    let vertices: Vec<_> = SQUARE.iter().zip(SQUARE_UVS).map(|(&[x, y, z], [u, v])| [u, v, 9.0, x, y, z]).collect();
    let view = awkward.view(&vertices);
    awkward.json["bufferViews"][view]["byteStride"] = 24.into();
    awkward.primitive()["indices"] = awkward.accessor(&SQUARE_INDICES.map(|index| index as u8), U8, "SCALAR").into();
    let awkward = awkward
        .with("/accessors/0/bufferView", view.into())
        .with("/accessors/0/byteOffset", 12.into())
        .with("/accessors/2/bufferView", view.into());
    assert_same(&awkward.load(), &plain.load());
}

#[test]
fn integers_are_scaled_only_when_normalized() {
    let mut file = Gltf::square();
    file.integer_attribute("POSITION", I16, &[[-300i16, 0, 7]; 4]);
    file.integer_attribute("TEXCOORD_0", U16, &[[65535u16, 13107]; 4])["normalized"] = true.into();
    file.integer_attribute("TEXCOORD_1", I8, &[[-128i8, 127]; 4])["normalized"] = true.into();
    file.integer_attribute("COLOR_0", U8, &[[255u8, 51, 0]; 4]);
    let model = file.load();
    let mesh = first_mesh(&model);
    assert_eq!(mesh.positions[3], Vec3::new(-300.0, 0.0, 7.0));
    assert_eq!([mesh.uvs[0][3], mesh.uvs[1][3]], [Vec2::new(1.0, 0.2), Vec2::new(-1.0, 1.0)]);
    assert_eq!(mesh.colors[3], Vec4::new(1.0, 0.2, 0.0, 1.0));
}

#[test]
fn a_sparse_accessor_without_a_view_starts_from_zeros() {
    // Three of the four vertices are used, so the replacements must also follow the renumbering.
    let plain = Gltf::mesh(&SQUARE, &[0, 2, 3]);
    let mut sparse = plain.clone();
    let indices = json!({"bufferView": sparse.view(&[1u16, 2, 3]), "componentType": U16});
    let values = json!({"bufferView": sparse.view(&SQUARE[1..])});
    sparse.json["accessors"][0] = json!({
        "componentType": F32, "count": 4, "type": "VEC3", "sparse": {"count": 3, "indices": indices, "values": values},
    });
    assert_same(&sparse.load(), &plain.load());
}

#[test]
fn every_mode_becomes_a_list() {
    let expected: [(Topology, &[u32]); 7] = [
        (Topology::Points, &[0, 1, 2, 3, 4]),
        (Topology::Lines, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4, 4, 0]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4]),
        (Topology::Triangles, &[0, 1, 2]),
        (Topology::Triangles, &[0, 1, 2, 1, 3, 2, 2, 3, 4]),
        (Topology::Triangles, &[1, 2, 0, 2, 3, 0, 3, 4, 0]),
    ];
    for (mode, (topology, indices)) in expected.into_iter().enumerate() {
        let mut file = Gltf::mesh(&[[0.0; 3]; 5], &[]);
        *file.primitive() = json!({"attributes": {"POSITION": 0}, "mode": mode});
        let model = file.load();
        assert_eq!((first_mesh(&model).topology, &first_mesh(&model).indices[..]), (topology, indices), "mode {mode}");
    }
}

#[test]
fn a_primitive_keeps_only_its_part_of_a_shared_vertex_array() {
    let positions: Vec<_> = (0..1000).map(|x| [x as f32, 0.0, 0.0]).collect();
    let model = Gltf::mesh(&positions, &[700, 5, 60]).load();
    let mesh = first_mesh(&model);
    assert_eq!(mesh.positions.len(), 3);
    assert_eq!(by_corner(mesh, &mesh.positions), [700.0, 5.0, 60.0].map(|x| Vec3::X * x));
}

#[test]
fn empty_primitives_are_dropped_and_equal_ones_shared() {
    let mut file = Gltf::square();
    let no_indices = file.accessor::<u32>(&[], U32, "SCALAR");
    let whole = file.primitive().clone();
    file.push("meshes", json!({"primitives": [{}, {"attributes": {"POSITION": 0}, "indices": no_indices}, whole]}));
    file.push("nodes", json!({"mesh": 1}));
    let model = file.load();
    let [first, second] = primitives(&model)[..] else { panic!("{model:?}") };
    assert!(Arc::ptr_eq(&first.mesh, &second.mesh) && Arc::ptr_eq(&first.material, &second.material));
}

#[test]
fn normals_without_a_direction_follow_the_surface() {
    let mut file = Gltf::square();
    file.attribute("NORMAL", &[[0.0, 3.0, 0.0], [0.0; 3], [1e-30, 0.0, 0.0], [0.0; 3]]);
    assert_eq!(first_mesh(&file.load()).normals, [Vec3::Y, Vec3::Z, Vec3::X, Vec3::Z]);
    file.attribute("NORMAL", &[[0.0; 3]; 4]);
    assert!(first_mesh(&file.load()).normals.is_empty());
}

#[test]
fn tangents_follow_the_normal_maps_uv_set_and_split_at_a_mirror() {
    let mut file = Gltf::square();
    file.attribute("NORMAL", &[[0.0, 0.0, 1.0]; 4]);
    file.attribute("TEXCOORD_0", &SQUARE_UVS.map(|[u, v]| [v, u]));
    // The second triangle shows the first one's part of the image, mirrored in the diagonal.
    file.attribute("TEXCOORD_1", &[SQUARE_UVS[0], SQUARE_UVS[1], SQUARE_UVS[2], SQUARE_UVS[1]]);
    assert!(first_mesh(&file.load()).tangents.is_empty());

    let model = normal_mapped(file, 1).load();
    let mesh = first_mesh(&model);
    let (upright, mirrored) = (Vec3::X.extend(1.0), Vec3::Y.extend(-1.0));
    assert_eq!(by_corner(mesh, &mesh.tangents), [upright, upright, upright, mirrored, mirrored, mirrored]);
    assert_eq!(by_corner(mesh, &mesh.positions), SQUARE_INDICES.map(|index| Vec3::from(SQUARE[index as usize])));
}

#[test]
fn supplied_tangents_are_kept() {
    let mut file = Gltf::square();
    file.attribute("NORMAL", &[[0.0, 0.0, 1.0]; 4]);
    file.attribute("TEXCOORD_0", &SQUARE_UVS);
    file.attribute("TANGENT", &[[0.0, -2.0, 0.0, -1.0]; 4]);
    assert_eq!(first_mesh(&normal_mapped(file, 0).load()).tangents, [Vec3::NEG_Y.extend(-1.0); 4]);
}

#[test]
fn a_normal_map_without_normals_gets_flat_ones_that_follow_morphs() {
    let mut file = Gltf::mesh(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]], &[0, 1, 2, 0, 2, 3]);
    file.attribute("TEXCOORD_0", &SQUARE_UVS);
    let turn_first_over = file.floats(&[[0.0; 3], [-2.0, 0.0, 0.0], [0.0; 3], [0.0; 3]]);
    file.primitive()["targets"] = json!([{"POSITION": turn_first_over}]);
    let model = normal_mapped(file, 0).load();
    let mesh = first_mesh(&model);
    assert_eq!(by_corner(mesh, &mesh.normals), [[Vec3::Z; 3], [Vec3::X; 3]].concat());
    assert_eq!(by_corner(mesh, &mesh.morph_targets[0].normals), [[Vec3::Z * -2.0; 3], [Vec3::ZERO; 3]].concat());
}
