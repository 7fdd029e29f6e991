//! Flaws that cost one warning, and transforms that glTF forbids or 32 bits cannot hold.

use glam::{Affine3A, DAffine3, DVec3, Mat4, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::builder::Gltf;
use super::*;
use crate::asset::Map;

fn with_one_warning(file: &Gltf, words: &[&str]) -> Model {
    let (model, warnings) = with_warnings(|| file.load());
    assert_eq!(warnings.len(), 1, "{warnings:?}");
    assert_mentions(&warnings[0], words);
    model
}

#[test]
fn a_face_without_a_position_is_left_out() {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [f32::NAN; 3]];
    let mut file = Gltf::mesh(&corners, &[0, 1, 2, 0, 1, 3]);
    file.attribute("NORMAL", &[[0.0, 0.0, 1.0], [f32::INFINITY; 3], [0.0, 0.0, 1.0], [f32::NAN; 3]]);
    let model = with_one_warning(&file, &["NaN"]);
    assert_eq!(by_corner(first_mesh(&model), &first_mesh(&model).normals), [Vec3::Z; 3]);
}

#[test]
fn so_is_a_primitive_that_has_no_other() {
    let mut file = Gltf::square();
    let sliver = json!({"attributes": {"POSITION": file.floats(&[[f32::NAN; 3]; 3])}});
    file.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(sliver);
    assert_same(&with_one_warning(&file, &["NaN"]), &Gltf::square().load());

    let triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    let flawed = Folder::new().load("it.obj", format!("{triangle}v nan 0 0\nusemtl sliver\nf 1 2 4\n")).unwrap();
    assert_same(&flawed, &Folder::new().load("it.obj", triangle).unwrap());
}

#[test]
fn a_malformed_member_of_a_material_counts_as_absent() {
    let of = |material| {
        let mut file = Gltf::square();
        file.material(material);
        file
    };
    for flawed in [
        json!({"normalTexture": {"index": null}}),
        json!({"normalTexture": {"index": -1}}),
        json!({"normalTexture": {}}),
        json!({"occlusionTexture": {"index": 7}}),
        json!({"emissiveFactor": [1, null, 1]}),
        json!({"emissiveFactor": [0, 0, 0, 1]}),
        json!({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 7}}),
        json!({"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1]}}),
    ] {
        assert_same(&with_one_warning(&of(flawed), &[]), &of(json!({})).load());
    }
}

#[test]
fn null_members_and_wide_accessors_are_as_if_absent() {
    let file = Gltf::square().with("/nodes/0/children", Value::Null).with("/materials", Value::Null);
    assert_same(&with_one_warning(&file, &["`null`"]), &Gltf::square().load());
    let python = Gltf::square().with("/extras", json!(["NaN \"", "X"])).embedded().replace("\"X\"", "-Infinity");
    assert_same(&Folder::new().load("model.gltf", python).unwrap(), &Gltf::square().load());

    let (mut wide, mut plain) = (Gltf::square(), Gltf::square());
    wide.attribute("TEXCOORD_0", &[[0.25, 0.5, 9.0]; 4]);
    plain.attribute("TEXCOORD_0", &[[0.25, 0.5]; 4]);
    assert_same(&with_one_warning(&wide, &["components"]), &plain.load());
}

#[test]
fn a_bad_image_gives_way_to_its_fallback_or_is_left_out() {
    let mut file = Gltf::square();
    let (good, bad) = (file.texture(&solid_png([1, 2, 3, 255])), file.texture(b"no image"));
    file.material(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": good}}}));

    let side = file.clone().with("/materials/0/occlusionTexture", json!({"index": bad}));
    assert_same(&with_one_warning(&side, &["image 1"]), &file.load());
    let optional = file.clone().with("/textures/0/extensions", json!({"EXT_texture_webp": {"source": 1}}));
    assert_same(&with_one_warning(&optional, &["image 1"]), &file.load());
    assert_mentions(&file.with("/textures/0/source", 1.into()).try_load().unwrap_err(), &["image 1"]);
}

#[test]
fn glossiness_becomes_roughness_and_the_specular_colour_reflectance() {
    let mut file = Gltf::square();
    let map = json!({"index": file.texture(&solid_png([10, 20, 30, 200]))});
    let gloss = json!({"specularFactor": [1, 0.5, 0], "glossinessFactor": 0.5, "specularGlossinessTexture": map});
    file.material(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": gloss}}));
    let model = file.load();
    let material = first_material(&model);
    let texel = |map: Map| texels(&material.maps[map as usize].as_ref().unwrap().image)[0];
    let reflectance = ((material.ior - 1.0) / (material.ior + 1.0)).powi(2) * material.specular_color;
    assert!(reflectance.abs_diff_eq(Vec3::new(1.0, 0.5, 0.0), 0.005) && material.metallic == 0.0);
    assert_eq!((texel(Map::MetallicRoughness)[1], material.roughness), (155, 1.0));
    assert_eq!(texel(Map::SpecularColor)[..3], [10, 20, 30]);
}

/// Where the model has the first corner of its last node's mesh, in the file's coordinates.
fn first_corner(model: &Model) -> DVec3 {
    let world = model.nodes.iter().fold(Affine3A::IDENTITY, |world, node| world * node.transform.affine());
    world.transform_point3(first_mesh(model).positions[0]).as_dvec3() + model.origin.as_dvec3()
}

#[test]
fn far_nodes_keep_their_millimetres_through_a_turn() {
    let file = Gltf::mesh(&[[0.002, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[0, 1, 2]);
    let nodes = json!([
        {"scale": [-1, 1, -1], "children": [1]},
        {"translation": [512_345.001, 321.0, 5_412_345.004], "mesh": 0},
    ]);
    let corner = first_corner(&file.with("/nodes", nodes).load());
    assert!(corner.abs_diff_eq(DVec3::new(-512_345.003, 321.0, -5_412_345.004), 1e-5), "{corner}");
}

#[test]
fn so_do_those_that_a_parent_brings_back_or_that_have_a_hidden_node_at_the_origin() {
    let file = Gltf::mesh(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[0, 1, 2]);
    let (far, child) = (5_412_345.0, json!({"translation": [5_412_345.004, 0, 0], "mesh": 0}));
    for (parent, x) in
        [(json!({"translation": [-far, 0, 0], "children": [1]}), 0.004), (json!({"children": [1]}), far + 0.004)]
    {
        let nodes = json!([{"scale": [1e-6, 1e-6, 1e-6], "mesh": 0}, child, parent]);
        let mut model = file.clone().with("/nodes", nodes).with("/scenes", json!([{"nodes": [0, 2]}])).load();
        model.nodes.retain(|node| node.transform.scale == Vec3::ONE);
        let corner = first_corner(&model);
        assert!(corner.abs_diff_eq(DVec3::X * x, 1e-5), "{corner}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Default::default()
    })]

    #[test]
    fn any_matrix_moves_a_point_as_it_says(columns in prop::array::uniform12(-3.0f32..3.0)) {
        let matrix = Mat4::from(Affine3A::from_cols_array(&columns)).to_cols_array();
        let file = Gltf::mesh(&[[1.0, 2.0, 3.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[0, 1, 2]);
        let expected = DAffine3::from_cols_array(&columns.map(f64::from)).transform_point3(DVec3::new(1.0, 2.0, 3.0));
        prop_assert!(first_corner(&file.with("/nodes/0/matrix", json!(matrix)).load()).abs_diff_eq(expected, 1e-4));
    }
}
