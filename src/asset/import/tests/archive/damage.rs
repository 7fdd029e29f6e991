//! A damaged archive is refused by name. With checksums that fit the damage, it is refused or meets the contract.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::super::mutation::{edits, json_value, leaves, overwritten};
use super::*;
use crate::Scene;

const MODEL: &str = "/models/model.gltf";

#[track_caller]
fn assert_refused(bytes: &[u8], words: &[&str]) {
    let refusal = Folder::new().open(bytes).map(drop).expect_err(words[0]);
    assert_mentions(&refusal, &[&["it.ashpack"], words].concat());
}

#[test]
fn every_truncation_and_every_changed_byte_is_noticed() {
    let bytes = packed(&Gltf::square().load());
    for place in 0..bytes.len() {
        assert_refused(&bytes[..place], &["truncated"]);
        let mut changed = bytes.clone();
        changed[place] ^= 0x10;
        let word = match place {
            8..12 => "newer",
            // The length of the file, which is all that tells a truncated one.
            16..24 => "bytes",
            _ => "corrupt",
        };
        assert_refused(&changed, &[word]);
    }
    assert_refused(&[&bytes[..], &[0]].concat(), &["corrupt"]);
}

#[test]
fn a_newer_version_is_named_whatever_follows_it() {
    assert_refused(&[&b"ASHPACK\0"[..], &4u32.to_le_bytes(), &[0xff; 20]].concat(), &["version `4`", "newer"]);
}

#[test]
fn a_bad_value_is_refused_with_its_place() {
    let cases = [
        ("/nodes/0/parent", json!(0), "node 0: parent is `0`"),
        ("/nodes/0/rotation", json!([0, 0, 0, 2]), "node 0: rotation"),
        ("/nodes/0/scale/1", json!(1e39), "scale[1] is `inf`"),
        ("/nodes/0/primitives/0/mesh", json!(99), "no mesh `99`"),
        ("/nodes/0/primitives/0/material", json!(99), "no material `99`"),
        ("/nodes/1/skin", json!(1), "no skin `1`"),
        ("/nodes/1/morph_weights", json!([0, 0]), "`2` morph weights"),
        ("/nodes/6/lens/perspective/fov", json!(4), "node 6: lens"),
        ("/nodes/8/light/kind/spot/inner", json!(1), "node 8: kind"),
        ("/skins/0", json!({}), "highest joint is `1`"),
        ("/skins/0/inverse_binds", json!(null), "`0` inverse binds"),
        ("/meshes/0/tangents", json!(null), "no tangents"),
        ("/meshes/1/joints", json!(null), "`0` joints"),
        ("/meshes/0/normals/bytes", json!(36), "`3` normals"),
        ("/meshes/0/normals/bytes", json!(37), "`37` bytes"),
        ("/meshes/0/indices/bytes", json!(20), "`5` indices"),
        ("/meshes/0/topology", json!("quads"), "`quads`"),
        ("/materials/0/factors/roughness", json!(1.5), "roughness is `1.5`"),
        ("/materials/0/textures/0/uv_set", json!(14), "uv_set is `14`"),
        ("/materials/0/textures/0/picture", json!(99), "no picture `99`"),
        ("/pictures/0/size", json!([4, 5]), "have to be 80"),
        ("/pictures/2/size", json!([4, 4]), "levels is `4`"),
        ("/pictures/2/size", json!([8, 8]), "level 0"),
        ("/clips/0/channels/0/node", json!(99), "channel 0: there is no node `99`"),
        ("/clips/0/channels/0/interpolation", json!("cubic_spline"), "`6` values"),
    ];
    for (pointer, value, words) in cases {
        assert_refused(&Parts::of(FIXTURE).with(&format!("{MODEL}{pointer}"), value).sealed(), &[words]);
    }
    assert_refused(&least().with("/main/model", "other".into()).sealed(), &["`other` is missing"]);
}

#[test]
fn a_bad_array_is_refused_with_its_place() {
    fn refused<T: bytemuck::Pod>(pointer: &str, elements: &[T], words: &str) {
        assert_refused(&Parts::of(FIXTURE).with_array(&pointer.replace('~', MODEL), elements).sealed(), &[words]);
    }
    refused("~/meshes/0/indices", &[0, 1, 4], "model `model.gltf`: mesh 0: indices[2] is `4`");
    refused("~/meshes/0/positions", &[f32::NAN; 12], "positions[0] is `NaN`");
    refused("~/meshes/1/joints", &[2u16; 16], "highest joint is `2`");
    refused("~/meshes/1/weights", &[0.5f32; 16], "weights[0]");
    refused("~/meshes/1/morph_targets/0/positions", &[0.0f32; 3], "morph target 0: there are `1` positions");
    refused("~/skins/0/joints", &[0, 99], "joints[1] is `99`");
    refused("~/clips/0/channels/0/times", &[1.0f32, 0.0], "may not decrease");
    refused("/environments/day.hdr/radiance", &[-1.0f32; 24], "environment `day.hdr`: radiance[0] is `-1.0`");
    refused("/texts/scene.ron", &[0xffu8], "text `scene.ron`");
}

#[test]
fn a_small_archive_cannot_ask_for_much_memory() {
    let refused = |parts: Parts, words| assert_refused(&parts.sealed(), &[words]);
    for bytes in [1 << 40, u64::MAX] {
        refused(least().with("/models/it/meshes/0/positions/bytes", bytes.into()), "lie beyond");
    }
    refused(least().with("/models/it/meshes/0/positions/offset", u64::MAX.into()), "lie beyond");
    let mesh = least().table["models"]["it"]["meshes"][0].clone();
    refused(least().with("/models/it/meshes", json!([mesh, mesh])), "overlap");

    let large = least().with_array("/models/it/meshes/0/positions", &vec![[0.0f32; 3]; 40_000]);
    refused(large.with("/models/it/meshes/0/morph_targets", vec![json!({}); 4096].into()), "bytes of geometry");
    let instanced = least().with_array("/models/it/nodes/0/instances", &vec![[0.0f32; 12]; 3000]);
    let primitives = vec![json!({"mesh": 0, "material": 0}); 3000];
    refused(instanced.with("/models/it/nodes/0/primitives", primitives.into()), "placed primitives");
    refused(least().with("/models/it/materials", vec![json!({}); 250_001].into()), "materials in an archive");
    assert_refused(&parts::seal(b"{".repeat(5_000_001), &[]), &["objects"]);
}

#[test]
fn a_packed_scene_reads_nothing_from_the_file_system() {
    let folder = Folder::new();
    let sky = folder.write("sky.hdr", images::radiance_file("RGBE"));
    let image = folder.write("map.png", solid_png([9; 4]));
    let model = folder.write("model.glb", Gltf::square().glb());
    let fields = [
        format!(r#"settings: {{"environment": {sky:?}}}"#),
        r#"actions: [(on: [Click], do: Set({"environment": "../sky.hdr"}))]"#.into(),
        format!(r#"materials: {{"it": (color_map: {image:?})}}"#),
        format!("entities: [(model: File({model:?}))]"),
        r#"entities: [(model: File("model.glb"))]"#.into(),
    ];
    for field in fields {
        let text = format!("Scene(version: 1, {field})");
        let bytes = Parts::of(FIXTURE).with_array("/texts/scene.ron", text.as_bytes()).sealed();
        let refusal = Scene::open(folder.write("it.ashpack", bytes)).map(drop).expect_err(&field);
        assert_mentions(&refusal.to_string(), &["it.ashpack", "is not in the archive"]);
    }
}

/// Whatever opens also has to pose without a panic.
fn try_to_play(parts: Parts) {
    let folder = Folder::new();
    if folder.open(&parts.sealed()).is_ok()
        && let Ok(mut scene) = Scene::open(folder.0.path().join("it.ashpack"))
    {
        _ = scene.seek(1.0);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_archive_with_changed_values(changes in vec((any::<Index>(), json_value()), 1..3)) {
        let mut parts = Parts::of(FIXTURE);
        for (place, value) in changes {
            **place.get_mut(&mut leaves(&mut parts.table)) = value;
        }
        try_to_play(parts);
    }

    #[test]
    fn an_archive_with_arrays_in_each_others_places(first: Index, second: Index) {
        let mut parts = Parts::of(FIXTURE);
        let mut entries = parts::arrays(&mut parts.table);
        let places = [first, second].map(|place| place.index(entries.len()));
        if let Ok([first, second]) = entries.get_disjoint_mut(places) {
            std::mem::swap(*first, *second);
        }
        try_to_play(parts);
    }

    #[test]
    fn an_archive_with_changed_bytes(edits in edits()) {
        let parts = Parts::of(FIXTURE);
        let table = overwritten(parts.table.to_string().into_bytes(), &edits);
        _ = Folder::new().open(&parts::seal(table, &parts.data));
        try_to_play(Parts { data: overwritten(parts.data, &edits), ..parts });
    }
}
