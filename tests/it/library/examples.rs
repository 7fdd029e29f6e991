//! Runs the examples at a small size.

#![allow(dead_code, reason = "their `main` is left out")]

#[path = "../../../examples/from_slices.rs"]
mod from_slices;
#[path = "../../../examples/moving.rs"]
mod moving;
#[path = "../../../examples/pixels.rs"]
mod pixels;

use image::Rgb;

use crate::process::Folder;
use crate::support::open_plain;

#[test]
fn from_slices_shows_a_gold_drop_over_blue_tiles() {
    let folder = Folder::new();
    from_slices::run(&folder.path("it.png"), [64, 36]).unwrap();
    let count = |is_meant: fn(i32) -> bool| {
        folder
            .picture("it.png")
            .pixels()
            .filter(|Rgb([red, _, blue])| is_meant(i32::from(*red) - i32::from(*blue)))
            .count()
    };
    assert!(count(|warmth| warmth > 60) > 8 && count(|warmth| warmth < -40) > 300);
}

#[test]
fn moving_uploads_only_what_moves() {
    let folder = Folder::new();
    let uploads = moving::run(&folder.path(""), [64, 36]).unwrap();
    // An instance takes 80 bytes, and 44 of the 1,681 move.
    assert!(uploads[0] > 1681 * 80 && uploads[2..].iter().all(|&bytes| bytes < 1681 * 80 / 4), "{uploads:?}");
    assert!(folder.picture("moving-2.png") != folder.picture("moving-3.png"));
}

#[test]
fn pixels_finds_the_same_surface_under_both_renderers() {
    let folder = Folder::new();
    let lines = pixels::run(open_plain(&folder.path("still.ron")), &folder.path(""), [33, 19]).unwrap();
    // The camera looks at the middle of a unit cube from (0, 2, 5), and meets it nine tenths of the way.
    let depth = 0.9 * 29f32.sqrt();
    assert_eq!(
        lines,
        ["raster", "path"].map(|kind| format!("{kind}: entity 0, {depth:.2} m away, gives [1.00, 0.00, 0.00]"))
    );
}
