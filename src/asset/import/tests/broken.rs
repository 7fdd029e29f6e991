//! Each fault in a glTF file gets an error that names the file, the place and the value.

use serde_json::json;

use super::animation::animated;
use super::builder::*;
use super::*;

#[test]
fn a_bad_value_is_named() {
    let unbacked = json!({"componentType": F32, "type": "VEC3", "count": 300_000_000});
    let faults: [(&str, serde_json::Value, &[&str]); _] = [
        ("/asset/version", json!("1.0"), &["version `1.0`"]),
        ("/asset/minVersion", json!("2.1"), &["minVersion `2.1`"]),
        ("/extensionsRequired", json!(["ACME_glitter"]), &["`ACME_glitter`"]),
        ("/buffers/0/byteLength", json!(1_000_000), &["buffer 0", "`1000000`"]),
        ("/buffers/0/uri", json!("gone.bin"), &["buffer 0", "`gone.bin`"]),
        ("/buffers/0/uri", json!("."), &["buffer 0", "not a regular file"]),
        ("/bufferViews/0/byteOffset", json!(4_000_000_000u32), &["buffer view 0", "`4000000000`"]),
        ("/bufferViews/0/byteStride", json!(4), &["accessor 0", "`4`"]),
        ("/accessors/0/count", json!(5), &["accessor 0", "`5`"]),
        ("/accessors/1/count", json!(4_000_000_000u32), &["accessor 1", "`4000000000`"]),
        ("/accessors/0", unbacked, &["accessor 0", "`300000000`"]),
        ("/accessors/0/count", json!(3), &["mesh 0", "index `3`"]),
        ("/accessors/0/count", json!(-1), &["line 1", "`-1`"]),
        ("/accessors/0/type", json!("VEC2"), &["accessor 0", "`Vec2`"]),
        ("/accessors/0/componentType", json!(5124), &["accessor 0", "`5124`"]),
        ("/accessors/3/count", json!(3), &["WEIGHTS_0", "accessor 3", "`3`"]),
        ("/meshes/0/primitives/0/mode", json!(7), &["primitive 0", "`7`"]),
        ("/meshes/0/primitives/0/material", json!(8), &["primitive 0", "material `8`"]),
        ("/nodes/1/children", json!([2]), &["node 1", "cycle"]),
        ("/nodes/0/children", json!([1]), &["node 2", "child `1`"]),
        ("/nodes/0/scale", json!([1, 1e39, 1]), &["node 0", "inf"]),
        ("/skins/0/joints", json!([1]), &["node 0", "joint `1`"]),
        ("/skins/0/joints", json!([0, 1, 2]), &["skin 0", "`2` matrices"]),
        ("/animations/0/samplers/0/output", json!(0), &["channel 0", "accessor 0", "`12`"]),
    ];
    for (pointer, value, expected) in faults {
        let error = animated(Gltf::square()).with(pointer, value).try_load().unwrap_err();
        assert_mentions(&error, &[&["model.glb"], expected].concat());
    }
}

#[test]
fn bad_numbers_in_buffers_are_named() {
    let error = Gltf::mesh(&[[0.0; 3], [0.0; 3], [0.0, f32::NAN, 0.0]], &[0, 1, 2]).try_load().unwrap_err();
    assert_mentions(&error, &["mesh 0", "every face", "`NaN`"]);

    let mut file = animated(Gltf::square());
    file.json["animations"][0]["samplers"][0]["input"] = file.floats(&[[2.0], [1.5]]).into();
    assert_mentions(&file.try_load().unwrap_err(), &["animation 0", "`1.5`"]);
}

#[test]
fn every_truncation_is_refused() {
    let (bytes, folder) = (Gltf::square().glb(), Folder::new());
    for length in 4..bytes.len() {
        assert_mentions(&folder.load("model.glb", &bytes[..length]).unwrap_err(), &["truncated"]);
    }
}

#[test]
fn gltf_1_and_other_formats_are_refused_by_name() {
    let old = json!({"accessors": {"a": {}}, "asset": {"version": "1.0"}}).to_string();
    assert_mentions(&Folder::new().load("old.gltf", old).unwrap_err(), &["version `1.0`"]);
    assert_mentions(&Folder::new().load("model.fbx", "").unwrap_err(), &["`.fbx`"]);
}

#[test]
fn a_small_file_cannot_multiply_its_data() {
    let mut file =
        Gltf::square().with("/accessors/0", json!({"componentType": F32, "type": "VEC3", "count": 16_000_000}));
    *file.primitive() = json!({"attributes": {"POSITION": 0}, "targets": vec![json!({"POSITION": 0}); 1000]});
    assert_mentions(&file.try_load().unwrap_err(), &["over the limit", "geometry"]);

    let primitives = vec![Gltf::square().primitive().clone(); 3000];
    let file = Gltf::square().with("/meshes/0/primitives", primitives.into());
    let file = file.with("/nodes", vec![json!({"mesh": 0}); 3000].into());
    assert_mentions(&file.try_load().unwrap_err(), &["over the limit", "placed primitives"]);
}

#[test]
fn a_fan_that_would_stall_tangent_generation_is_refused() {
    let rim: Vec<_> = (0..20_002).map(|step| step as f32 * 1e-4).map(|angle| [angle.cos(), angle.sin(), 0.0]).collect();
    let mut file = Gltf::mesh(&rim, &[]);
    *file.primitive() = json!({"attributes": {"POSITION": 0}, "mode": 6});
    file.attribute("NORMAL", &vec![[0.0, 0.0, 1.0]; rim.len()]);
    let texture = file.texture(&solid_png([128, 128, 255, 255]));
    file.material(json!({"normalTexture": {"index": texture}}));
    assert_mentions(&file.try_load().unwrap_err(), &["primitive 0", "`20000`"]);
}

#[cfg(unix)]
#[test]
fn a_pipe_is_not_waited_for() {
    let folder = Folder::new();
    assert!(std::process::Command::new("mkfifo").arg(folder.0.path().join("pipe")).status().unwrap().success());
    let file = Gltf::square().with("/buffers/0/uri", "pipe".into());
    assert_mentions(&folder.load("model.glb", file.glb()).unwrap_err(), &["`pipe`", "not a regular file"]);
}
