//! However a map or a script is damaged, the outcome is an error or a map that meets the contract.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;
use crate::asset::quake3::lumps::{Header, Span};

/// A lump, where the first is the header; a place in it; and what goes there.
type Edit = (Index, Index, [u8; 4]);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let integers = select(vec![i32::MIN, -70_000, -200, -2, 129, 4096, 70_000, i32::MAX]);
    let floats = select(vec![f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 1e-40, -1.0, 0.5, 131_072.0]);
    let word = prop_oneof![
        3 => (-1..12).prop_map(i32::to_le_bytes),
        1 => integers.prop_map(i32::to_le_bytes),
        1 => floats.prop_map(f32::to_le_bytes),
        1 => any::<[u8; 4]>(),
    ];
    vec((any::<Index>(), any::<Index>(), word), 1..5)
}

/// Each lump is hit as often as any other, however small it is.
fn overwritten(edits: &[Edit]) -> Vec<u8> {
    let mut bytes = CLOISTER[BSP].clone();
    let header: Header = bytemuck::pod_read_unaligned(&bytes[..size_of::<Header>()]);
    let mut lumps = [&[Span::of(0..size_of::<Header>())], &header.lumps[..]].concat();
    lumps.retain(|lump| lump.count >= 4);
    for (lump, place, word) in edits {
        let lump = lump.get(&lumps);
        bytes[lump.first as usize + 4 * place.index(lump.count as usize / 4)..][..4].copy_from_slice(word);
    }
    bytes
}

fn word_edits() -> impl Strategy<Value = Vec<(Index, &'static str)>> {
    let words = "{ } { } ( ) \" // /* */ \n é - 0 -1 1e38 -1e38 1e-44 nan inf $lightmap a/b map animMap tcMod scale \
        stretch turb rotate transform rgbGen alphaGen wave noise const portal tcGen vector deformVertexes bulge move \
        normal autosprite autosprite2 skyParms fogParms sort blendFunc \"model\" \"*0\" \"*7\" \"func_door\" \"origin\"";
    vec((any::<Index>(), select(Vec::from_iter(words.split(' ')))), 1..8)
}

fn with_words(text: &[u8], edits: &[(Index, &str)]) -> String {
    let text = String::from_utf8_lossy(text).replace('\n', " \n ");
    let mut words: Vec<_> = text.split(' ').filter(|word| !word.is_empty()).collect();
    edits.iter().for_each(|(place, word)| *place.get_mut(&mut words) = word);
    words.join(" ")
}

fn config() -> ProptestConfig {
    let cases = std::env::var_os("PROPTEST_CASES").map_or(128, |_| ProptestConfig::default().cases);
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn maps_with_changed_words(edits in edits(), end in prop::option::weighted(0.05, any::<Index>())) {
        let bytes = overwritten(&edits);
        _ = load(&bytes[..end.map_or(bytes.len(), |end| end.index(bytes.len()))], &CLOISTER[SCRIPT]);
    }

    #[test]
    fn entities_with_changed_words(edits in word_edits()) {
        let mut bsp = bsp::Bsp::parse(&CLOISTER[BSP]).unwrap();
        bsp.entities += r#"{ "classname" "func_static" "model" "*0" "origin" "8 8 8" "angles" "0 9 0" }"#;
        bsp.entities = with_words(bsp.entities.as_bytes(), &edits);
        _ = load(&builtin::compile::bytes(&bsp), &CLOISTER[SCRIPT]);
    }

    #[test]
    fn no_script_stops_a_map_from_loading(edits in word_edits()) {
        load(&CLOISTER[BSP], with_words(&CLOISTER[SCRIPT], &edits).as_bytes()).unwrap();
    }
}

#[test]
fn the_sample_loads_before_it_is_damaged() {
    let map = load(&CLOISTER[BSP], &CLOISTER[SCRIPT]).unwrap();
    assert!(map.batches.iter().any(|batch| batch.fog.is_some()) && !map.flares.is_empty() && map.starts.len() == 3);
}
