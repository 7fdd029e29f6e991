//! Selecting and dragging with a real pointer.

use image::{Rgb, RgbImage};

use super::desktop::Desktop;
use super::drop::drop_file;
use super::{GREEN, MIDDLE, RED, count, open_still};

/// FXAA darkens the line a little.
fn outline(picture: &RgbImage) -> usize {
    picture.pixels().filter(|Rgb([red, green, blue])| *red > 250 && green.abs_diff(163) < 12 && *blue < 40).count()
}

/// `still.ron`, without its use for clicks.
fn open_quiet() -> Desktop {
    let mut desktop = open_still();
    desktop.folder.write("quiet.ron", &desktop.folder.read("still.ron").replace("[Click]", "[]"));
    drop_file(&mut desktop, "quiet.ron");
    desktop.wait_for_title(": quiet");
    desktop
}

#[test]
fn a_click_selects_and_a_drag_carries_the_selection_but_orbits_elsewhere() {
    let mut desktop = open_quiet();
    desktop.xdotool("mousemove --window WINDOW 80 45 click 1");
    desktop.wait_for_title("selected entity 0");
    let selected = desktop.wait_for_picture("an outline", |picture| outline(picture) > 60);

    // It follows while the button is still down. Its foot is at the pointer, and the floor's corner stays put.
    desktop.xdotool("mousedown 1 mousemove --window WINDOW 100 60 mousemove --window WINDOW 120 66");
    let is_there =
        |picture: &RgbImage| picture[(120, 58)] == RED && picture[MIDDLE] != RED && picture[(120, 80)] != RED;
    let carried = desktop.wait_for_picture("the cube under the pointer", is_there);
    assert!(outline(&carried) > 60 && (30..90).all(|y| carried[(20, y)] == selected[(20, y)]));

    desktop.xdotool("mouseup 1 mousemove --window WINDOW 50 60 mousedown 1 mousemove --window WINDOW 70 60 mouseup 1");
    desktop.wait_for_picture("another side", |picture| (30..90).any(|y| picture[(20, y)] != selected[(20, y)]));
    desktop.press("r");
    desktop.wait_for_picture("the cube where it was dropped", is_there);
    desktop.xdotool("mousemove --window WINDOW 5 5 click 1");
    desktop.wait_for_title(": quiet*");
    desktop.wait_for_picture("no outline", |picture| outline(picture) == 0 && is_there(picture));
    desktop.press("Escape d");
    desktop.wait_for_clean_exit();
}

#[test]
fn where_the_scene_uses_clicks_shift_selects() {
    let mut desktop = open_still();
    desktop.xdotool("windowfocus --sync WINDOW mousemove --window WINDOW 80 45 keydown shift click 1 keyup shift");
    let picture = desktop.wait_for_picture("an outline", |picture| outline(picture) > 60);
    assert_eq!(count(&picture, GREEN), 0);
    desktop.xdotool("mousemove --window WINDOW 120 65 click 1");
    desktop.wait_for_picture("a ball too", |picture| picture[(120, 64)] == GREEN && outline(picture) > 60);
    desktop.quit();
}
