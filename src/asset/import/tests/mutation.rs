//! However a file is damaged, the outcome is an error or something that meets the contract.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::builder::*;
use super::*;

/// Between them they use every feature.
fn gltf_samples() -> [Gltf; 4] {
    let mut surface = materials::rich_square();
    surface.attribute("NORMAL", &[[0.0, 0.0, 1.0]; 4]);
    surface.attribute("TEXCOORD_0", &SQUARE_UVS);
    surface.attribute("COLOR_0", &SQUARE);
    let mut moving = scenes::lit(scenes::instanced(animation::animated(Gltf::square())));
    let indices = json!({"bufferView": moving.view(&[1u8, 2]), "componentType": U8});
    let moving = moving
        .with("/accessors/0/sparse", json!({"count": 2, "indices": indices, "values": {"bufferView": 0}}))
        .with("/meshes/0/primitives/0/mode", 5.into())
        .with("/nodes/1/matrix", json!([0, 2, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 5, 5, 5, 1]))
        .with("/scenes", json!([{"nodes": [0, 3, 4]}]));
    [surface, moving, compression::meshopt_square("EXT_meshopt_compression"), compression::draco_square()]
}

pub fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

pub fn json_value() -> impl Strategy<Value = Value> {
    let extremes = json!([
        -1,
        0.5,
        255,
        65536,
        2_000_000_000,
        4_294_967_295u32,
        3e38,
        -1e300,
        1e-44,
        null,
        true,
        "",
        "VEC4",
        "SCALAR",
        [],
        {},
    ]);
    prop_oneof![
        4 => (0..16).prop_map(Value::from),
        1 => (5120..5127).prop_map(Value::from),
        3 => select(extremes.as_array().unwrap().clone()),
    ]
}

pub type Edit = (Index, Vec<u8>);

pub fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let float = select(vec![f32::NAN, f32::MAX, f32::MIN, 1e-40, 0.0]).prop_map(|float| float.to_le_bytes().to_vec());
    vec((any::<Index>(), prop_oneof![vec(any::<u8>(), 1..3), float]), 1..4)
}

pub fn overwritten(mut bytes: Vec<u8>, edits: &[Edit]) -> Vec<u8> {
    for (place, new) in edits {
        let start = place.index(bytes.len());
        bytes[start..].iter_mut().zip(new).for_each(|(old, new)| *old = *new);
    }
    bytes
}

fn with_words(text: &str, edits: &[(Index, &str)]) -> String {
    let text = text.replace('\n', " \n ");
    let mut words: Vec<_> = text.split(' ').collect();
    edits.iter().for_each(|(place, word)| *place.get_mut(&mut words) = word);
    words.join(" ")
}

fn word_edits() -> impl Strategy<Value = Vec<(Index, &'static str)>> {
    let words = "0 1 -1 3 -9 1/2/3 2//1 /// 3e38 -3e38 1e-44 nan -9223372036854775808 \\ # é \n v f l p vn -s -bm";
    vec((any::<Index>(), select(Vec::from_iter(words.split(' ')))), 0..4)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn gltf_with_changed_values(changes in vec((any::<Index>(), json_value()), 1..3)) {
        for mut file in gltf_samples() {
            for (place, value) in &changes {
                **place.get_mut(&mut leaves(&mut file.json)) = value.clone();
            }
            _ = file.try_load();
        }
    }

    #[test]
    fn gltf_with_changed_bytes(edits in edits()) {
        let folder = Folder::new();
        for file in gltf_samples() {
            _ = folder.load("model.glb", overwritten(file.glb(), &edits));
            _ = folder.load("model.gltf", Gltf { binary: overwritten(file.binary, &edits), ..file }.embedded());
        }
    }

    #[test]
    fn obj_with_changed_words(obj_edits in word_edits(), mtl_edits in word_edits()) {
        let folder = Folder::new();
        folder.write("n.png", solid_png([128, 128, 255, 255]));
        let library = "newmtl Material #1\nKd 1 1 1\nKs 1 1 1\nKe 1 1 1\nNs 9\nNi 2\nbump -s 1 1 -o 1 1 -bm 1 n.png";
        folder.write("my things.mtl", with_words(library, &mtl_edits));
        let text = format!("{}v 0.6 0.4 0 1 0 0\nf 1/1 2/2 3/3 5/1 4/4\nl 1 2", obj::SQUARE);
        _ = folder.load("model.obj", with_words(&text, &obj_edits));
    }

    #[test]
    fn images_with_changed_bytes(edits in edits()) {
        let folder = Folder::new();
        let sky = folder.write("sky.hdr", overwritten(images::radiance_file("RGBE"), &edits));
        _ = load_environment(&sky).inspect(contract::check_environment);
        let texture = folder.write("texture.ktx2", overwritten(images::ktx2_file(), &edits));
        _ = load_image(&texture).inspect(contract::check_image);
    }
}

#[test]
fn the_samples_load_before_they_are_damaged() {
    gltf_samples().iter().for_each(|file| assert_eq!(primitives(&file.load()).len(), 1));
}
