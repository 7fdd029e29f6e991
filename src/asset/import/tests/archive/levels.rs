//! Levels of detail come back as they were built, and damaged ones are refused or do no harm.

use std::sync::atomic::AtomicBool;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;
use crate::asset::detail;
use crate::asset::generate::Shape;

const LEVELS: &str = "/models/it/meshes/0/levels";

fn ball() -> Model {
    let mut model = Gltf::square().load();
    model.nodes[0].primitives[0].mesh =
        ron::from_str::<Shape>("Sphere(radius: 1.0, segments: 72)").unwrap().mesh().into();
    model
}

#[test]
fn they_are_read_and_not_built_again() {
    let (model, loaded) = (ball(), repacked(&ball()));
    let built = detail::hierarchy(&model.nodes[0].primitives[0].mesh, &AtomicBool::new(false)).unwrap();
    assert!(built.levels.len() > 4 && loaded.nodes[0].primitives[0].mesh.hierarchy.0.get() == Some(built));
}

#[test]
fn a_bad_level_is_refused_with_its_place() {
    let bytes = packed(&ball());
    let refusal = |parts: Parts| Folder::new().open(&parts.sealed()).map(drop).unwrap_err();
    let with =
        |array: &str, elements: &[u32]| refusal(Parts::of(&bytes).with_array(&format!("{LEVELS}/{array}"), elements));
    assert_mentions(&with("1/vertices", &[1 << 20]), &["mesh 0: level 1: vertices"]);
    assert_mentions(&with("0/clusters", &[3, 129, 0]), &["level 0: clusters", "from 1 to 128"]);
    assert_mentions(&with("2/group_errors", &[f32::NAN.to_bits(); 2]), &["level 2"]);
    let mut cut = Parts::of(&bytes);
    cut.table.pointer_mut(LEVELS).unwrap().as_array_mut().unwrap().pop();
    assert_mentions(&refusal(cut), &["clusters after the last level"]);
}

#[test]
fn no_changed_byte_makes_them_point_astray() {
    let (bytes, folder) = (packed(&ball()), Folder::new());
    let config =
        ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() };
    proptest!(config, |(array: Index, place: Index, byte in prop_oneof![0..8u8, any::<u8>()])| {
        let mut parts = Parts::of(&bytes);
        let arrays = parts::arrays(parts.table.pointer_mut(LEVELS).unwrap());
        let [offset, length] = ["offset", "bytes"].map(|it| array.get(&arrays)[it].as_u64().unwrap() as usize);
        prop_assume!(length > 0);
        parts.data[offset + place.index(length)] = byte;
        if let Ok(archive) = folder.open(&parts.sealed()) {
            let mesh = archive.into_model().unwrap().nodes[0].primitives[0].mesh.clone();
            let detail = detail::of(std::slice::from_ref(&mesh), &[], &AtomicBool::new(false)).remove(0).unwrap();
            let mut indices = detail.hierarchy.levels.iter().flat_map(|level| level.indices());
            prop_assert!(indices.all(|index| (index as usize) < mesh.positions.len()));
        }
    });
}
