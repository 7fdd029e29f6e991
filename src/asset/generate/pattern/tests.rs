use std::f32::consts::TAU;

use glam::{Vec3, vec3};
use proptest::prelude::*;

use super::{Canvas, Maps, Pattern, Texel};
use crate::asset::checked::srgb_to_linear;
use crate::asset::generate::testing::{parse, seeded};
use crate::asset::{ImageData, Pixels};

const OPAQUE: [&str; 13] = [
    "Checker",
    "Bricks",
    "Flagstones",
    "Tiles",
    "Planks",
    "Marble",
    "Plaster",
    "BrushedMetal",
    "Meadow",
    "Sand",
    "Cobbles",
    "TreadPlate",
    "Coffers",
];
const DECALS: [&str; 4] = ["Splat", "Crack", "Emblem", "Puddle"];
const CUTOUTS: [&str; 2] = ["Blades", "Lattice"];

fn maps(text: &str) -> Maps {
    parse::<Pattern>(text).maps()
}

fn pixels(image: &ImageData) -> &[[u8; 4]] {
    let Pixels::Rgba8(bytes) = image.pixels.keep() else { panic!("patterns are not compressed") };
    bytes.as_chunks().0
}

#[test]
fn opposite_edges_meet_as_well_as_any_neighbouring_lines() {
    const SIZE: usize = 256;
    for name in OPAQUE.into_iter().chain(["Lattice"]) {
        let maps = maps(&format!("{name}(seed: 3, resolution: {SIZE})"));
        for (image, channel) in [(&maps.color, 1), (&maps.normal, 3), (&maps.surface, 1)] {
            for (across, along) in [(1, SIZE), (SIZE, 1)] {
                let level = |line: usize, at: usize| pixels(image)[line % SIZE * across + at * along][channel];
                let step = |line| (0..SIZE).map(|at| u32::from(level(line, at).abs_diff(level(line + 1, at)))).sum();
                let (seam, inner): (u32, u32) = (step(SIZE - 1), (0..SIZE - 1).map(step).max().unwrap());
                assert!(seam <= inner + inner / 5, "{}: {seam} at the seam, {inner} elsewhere", image.name);
            }
        }
    }
}

#[test]
fn default_colours_are_plausible_albedos() {
    for name in OPAQUE.into_iter().chain(CUTOUTS) {
        let maps = maps(&format!("{name}(resolution: 64)"));
        let green = pixels(&maps.color).iter().map(|pixel| srgb_to_linear(f32::from(pixel[1]) / 255.0));
        let mean = green.sum::<f32>() / (64.0 * 64.0);
        assert!((0.05..0.8).contains(&mean), "{name}: {mean}");
    }
}

#[test]
fn only_cutouts_and_decals_have_alpha_and_it_hides_no_dark_fringe() {
    for name in OPAQUE {
        assert!(pixels(&maps(&format!("{name}(resolution: 32)")).color).iter().all(|pixel| pixel[3] == 255), "{name}");
    }
    for name in CUTOUTS.into_iter().chain(DECALS) {
        let maps = maps(&format!("{name}(resolution: 128)"));
        let (shown, hidden): (Vec<[u8; 4]>, _) = pixels(&maps.color).iter().partition(|pixel| pixel[3] > 0);
        assert!((0.04..0.8).contains(&(shown.len() as f32 / (128.0 * 128.0))), "{name}: {}", shown.len());
        let darkest = |pixels: &[[u8; 4]]| pixels.iter().map(|pixel| f32::from(pixel[1])).fold(255.0, f32::min);
        assert!(darkest(&hidden) > 0.8 * darkest(&shown), "{name}");
    }
}

#[test]
fn decals_are_clear_at_their_border_and_grass_at_all_but_its_roots() {
    for (name, seed) in DECALS.into_iter().chain(["Blades"]).flat_map(|name| [0, 1, 2].map(|seed| (name, seed))) {
        let maps = maps(&format!("{name}(seed: {seed}, resolution: 64)"));
        let is_clear = |first: usize, step: usize| (0..64).all(|at| pixels(&maps.color)[first + at * step][3] == 0);
        assert!(is_clear(0, 1) && is_clear(0, 64) && is_clear(63, 64), "{name} {seed}");
        assert_eq!(is_clear(63 * 64, 1), name != "Blades", "{name} {seed}");
    }
}

#[test]
fn a_checker_has_the_colours_it_is_given() {
    let maps = maps(r##"Checker(color: "#c81e05", other: "#0a3280")"##);
    let at = |x: usize, y: usize| pixels(&maps.color)[y * 512 + x];
    assert_eq!([at(0, 0), at(256, 256)], [[0xc8, 0x1e, 0x05, 255]; 2]);
    assert_eq!([at(256, 255), at(255, 256)], [[0x0a, 0x32, 0x80, 255]; 2]);
}

#[test]
fn normals_lean_downhill_with_y_up_the_image() {
    let wave = |turns: f32| 0.25 * (TAU * turns).sin();
    let texel = |height| Texel { color: Vec3::ONE, height, roughness: 1.0 };
    let maps = Canvas::paint(128, 0.4, |uv| texel(0.5 + wave(uv.x) + wave(uv.y))).maps("waves");
    for (index, &[x, y, z, _]) in pixels(&maps.normal).iter().enumerate() {
        let slope = |texel: usize| 0.4 * 0.25 * TAU * (TAU * (texel as f32 + 0.5) / 128.0).cos();
        // Height that grows with V grows down the image, so the normal leans up it.
        let expected = vec3(-slope(index % 128), slope(index / 128), 1.0).normalize();
        assert!((Vec3::from([x, y, z].map(f32::from)) / 127.5 - 1.0).abs_diff_eq(expected, 0.006));
    }
    let occlusion = |x: usize, y: usize| pixels(&maps.surface)[y * 128 + x][0];
    assert!(occlusion(32, 32) == 255 && occlusion(96, 96) < 255, "only the hollow is occluded");
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_pattern_fills_its_maps_the_same_way_twice(
        name in proptest::sample::select([&OPAQUE[..], &DECALS, &CUTOUTS].concat()),
        seed: u32,
        resolution in 16..48u32,
        red in prop_oneof![Just(0.0), 0.0..1e7f32],
    ) {
        let text = format!("{name}(color: ({red}, 0.5, 0), seed: {seed}, resolution: {resolution})");
        let [first, second] = [maps(&text), maps(&text)].map(|maps| [maps.color, maps.normal, maps.surface]);
        for (first, second) in first.iter().zip(&second) {
            prop_assert_eq!(first.size.to_array(), [resolution; 2]);
            prop_assert_eq!(pixels(first).len() as u32, resolution * resolution);
            prop_assert_eq!(pixels(first), pixels(second));
        }
        prop_assert!(pixels(&first[1]).iter().all(|normal| normal[2] > 127));
        prop_assert!(pixels(&first[2]).iter().all(|surface| surface[2] == 255));
    }
}
