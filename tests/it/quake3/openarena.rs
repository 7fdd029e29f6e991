//! OpenArena's maps, in the `baseoa` folder that `ASHLIGHT_OPENARENA` names.

use ashlight::Scene;

use super::*;
use crate::support::{Image, With};

fn folder() -> std::ffi::OsString {
    std::env::var_os("ASHLIGHT_OPENARENA").expect("ASHLIGHT_OPENARENA names no folder")
}

#[test]
#[ignore = "needs ASHLIGHT_OPENARENA"]
fn all_72_maps_open() {
    let list = Scene::open(folder()).err().expect("one map was chosen among many").to_string();
    let names: Vec<_> = list.lines().skip(1).flat_map(str::split_whitespace).collect();
    assert_eq!(names.len(), 72);
    names.iter().for_each(|name| drop(Scene::open_map(folder(), Some(name)).unwrap()));
}

/// The mean colours of the four quarters of ioquake3's own picture, from the top left.
const SEEN_IN_THE_GAME: [(&str, &str, [[u8; 3]; 4]); 6] = [
    ("oa_dm1", "611,752,51,0", [[22, 15, 7], [21, 13, 5], [18, 11, 4], [24, 15, 7]]),
    ("oa_dm6", "795,-1080,283,0", [[72, 62, 55], [69, 59, 53], [53, 41, 32], [53, 40, 30]]),
    ("hydronex2", "-192,5152,-13,0", [[60, 45, 44], [53, 34, 33], [36, 29, 24], [30, 25, 20]]),
    ("oa_shine", "896,220,-333,-90", [[29, 28, 28], [29, 30, 31], [37, 39, 39], [33, 35, 35]]),
    ("wrackdm17", "940,416,306,0", [[9, 6, 5], [11, 9, 8], [61, 53, 43], [60, 52, 41]]),
    ("am_lavaarena", "1226,1472,-36,-180", [[65, 56, 34], [57, 40, 24], [75, 65, 36], [75, 64, 36]]),
];

#[test]
#[ignore = "needs ASHLIGHT_OPENARENA"]
fn maps_have_the_colours_that_the_game_gives_them() {
    // The game's size: in a smaller picture, mips of thin bright lines are lighter than the game's gamma-space means.
    let lab = &mut Lab::new(Camera::front(1.0).sized(1280, 720));
    for (name, eye, quarters) in SEEN_IN_THE_GAME {
        let scene = &mut Scene::open_map(folder(), Some(name)).unwrap();
        lab.render_own_view(scene.with("quake3.eye", eye).with("quake3.flares", false), 5.0);
        let (picture, half) = (lab.picture(), lab.camera.size / 2);
        for (index, expected) in (0..).zip(quarters) {
            let found = Image::of(half, |pixel| picture.at(pixel + half * UVec2::new(index % 2, index / 2))).mean();
            // Half a step of this is for a sampler that filters in 8 bits.
            assert!(found.abs_diff_eq(expected.map(f64::from).into(), 2.0), "{name}: {found}, expected {expected:?}");
        }
    }
}
