//! The panel, driven by pointer and keyboard.

use image::{GenericImageView, Rgb, RgbImage};

use super::desktop::Desktop;
use super::{RED, count};
use crate::process::column;

const STILL: &str = "still.ron --size 560x300";
const PANEL_LEFT: u32 = 212;

const TABS: [&str; 6] = ["objects", "scenes", "settings", "frame", "images", "keys"];
const FIRST_ROW: (u32, u32) = (300, 140);
const SECOND_ROW: (u32, u32) = (300, 166);
const CONTROL: (u32, u32) = (417, 166);
const RESET: (u32, u32) = (524, 166);

/// In the image that the Images page shows.
const PREVIEW_MIDDLE: (u32, u32) = (106, 114);

pub fn open(args: &str) -> Desktop {
    let mut desktop = Desktop::open(args);
    settle(&mut desktop);
    desktop
}

/// Lets the overlay lay out what the last input has done. Its plot moves with every frame.
pub fn settle(desktop: &mut Desktop) -> RgbImage {
    (0..5).fold(RgbImage::default(), |last, _| desktop.wait_for_picture("another frame", |picture| *picture != last))
}

pub fn click(desktop: &mut Desktop, (x, y): (u32, u32)) {
    desktop.xdotool(&format!("windowfocus --sync WINDOW mousemove --window WINDOW {x} {y} click 1"));
    settle(desktop);
}

fn click_tab(desktop: &mut Desktop, name: &str) {
    click(desktop, (250 + 53 * TABS.iter().position(|tab| *tab == name).unwrap() as u32, 108));
}

pub fn fill_in(desktop: &mut Desktop, field: (u32, u32), text: &str) {
    click(desktop, field);
    desktop.press("ctrl+a");
    desktop.type_text(&format!("{text}\n"));
    settle(desktop);
}

fn beside_the_panel(picture: &RgbImage) -> RgbImage {
    picture.view(0, 0, PANEL_LEFT, picture.height()).to_image()
}

#[test]
fn it_covers_only_its_panel_hides_on_a_key_and_stays_out_of_screenshots() {
    let mut desktop = open(&format!("{STILL} --overlay scenes"));
    let (headless, shown) = (desktop.folder.render(STILL), settle(&mut desktop));
    assert!(beside_the_panel(&shown) == beside_the_panel(&headless));
    assert!(count(&headless, RED) > 1000 && count(&shown, RED) == 0, "the cube is behind the panel");
    desktop.press("F2");
    desktop.wait_for_title("saved still.png");
    assert!(desktop.folder.picture("still.png") == headless);
    desktop.press("F1");
    desktop.wait_for_picture("the bare picture", |picture| *picture == headless);
    desktop.press("F1");
    desktop.wait_for_picture("the panel again", |picture| count(picture, RED) == 0);
    desktop.quit();
}

#[test]
fn it_is_a_timed_pass_of_a_few_draws() {
    let [hidden, shown] = ["hidden", "console"].map(|page| {
        let mut desktop = Desktop::launch(&format!("{STILL} --overlay {page} --frames 4 --stats -"));
        desktop.wait_for_clean_exit();
        serde_json::from_str::<serde_json::Value>(&desktop.folder.read("stdout")).unwrap()
    });
    assert!(column(&shown["passes"], "name").contains(&"overlay".into()));
    assert!(shown["overlay_cpu_ms"]["median"].is_f64());
    let added = shown["draw_calls"].as_u64().unwrap() - hidden["draw_calls"].as_u64().unwrap();
    assert!((1..=20).contains(&added), "{added} draws");
}

#[test]
fn each_kind_of_control_changes_its_setting() {
    let mut desktop = open(&format!("{STILL} --overlay scenes"));
    click_tab(&mut desktop, "settings");
    // Several of these letters would move the camera or pause, if they reached the scene.
    fill_in(&mut desktop, FIRST_ROW, "output.dither");
    click(&mut desktop, CONTROL);
    fill_in(&mut desktop, FIRST_ROW, "tiles.size");
    fill_in(&mut desktop, CONTROL, "12");
    fill_in(&mut desktop, FIRST_ROW, "exposure");
    fill_in(&mut desktop, CONTROL, "0.5");
    fill_in(&mut desktop, FIRST_ROW, "tonemap");
    click(&mut desktop, CONTROL);
    click(&mut desktop, (CONTROL.0 + 10, CONTROL.1 + 47));
    let others = format!("{STILL} --set output.dither=true --set tiles.size=12 --set exposure=0.5");
    desktop.press("F1");
    desktop.wait_until_it_shows(&format!("{others} --set tonemap=neutral"));

    desktop.press("F1");
    settle(&mut desktop);
    click(&mut desktop, RESET);
    desktop.press("F1");
    desktop.wait_until_it_shows(&others);
    assert_eq!(desktop.title(), "Ashlight: still");
    desktop.quit();
}

#[test]
fn it_presses_the_scenes_keys_and_leaves_other_clicks_to_the_scene() {
    let mut desktop = open(&format!("{STILL} --overlay scenes"));
    // Both are over the cube, where a click would leave a ball, and the wheel would zoom.
    click(&mut desktop, (280, 140));
    desktop.xdotool("click 4");
    desktop.press("F1");
    desktop.wait_until_it_shows(&format!("{STILL} --set view=normal"));
    desktop.press("F1");
    let before = beside_the_panel(&settle(&mut desktop));
    desktop.xdotool("mousemove --window WINDOW 150 200 click 1");
    desktop.wait_for_picture("a ball", |picture| beside_the_panel(picture) != before);
    desktop.quit();
}

#[test]
fn the_browser_finds_and_opens_a_scene() {
    let mut desktop = open("lively.ron --size 560x300 --plain --overlay scenes");
    fill_in(&mut desktop, FIRST_ROW, "blend-sha");
    desktop.xdotool(&format!("mousemove --window WINDOW {} {} click 1", SECOND_ROW.0, SECOND_ROW.1));
    desktop.wait_for_title(": blend-shapes");
    desktop.quit();
}

#[test]
fn it_shows_an_image_of_the_frame_by_channel() {
    let mut desktop = open(&format!("{STILL} --overlay images"));
    assert_ne!(settle(&mut desktop)[PREVIEW_MIDDLE], RED);
    fill_in(&mut desktop, FIRST_ROW, "hdr");
    click(&mut desktop, SECOND_ROW);
    assert_eq!(settle(&mut desktop)[PREVIEW_MIDDLE], RED);
    click(&mut desktop, (67, 53));
    assert_eq!(settle(&mut desktop)[PREVIEW_MIDDLE], Rgb([255; 3]), "the red channel");

    // The cube's front is nine tenths of the way to the target, and the near plane a thousandth.
    fill_in(&mut desktop, FIRST_ROW, "gbuffer.depth");
    click(&mut desktop, SECOND_ROW);
    let grey = settle(&mut desktop)[PREVIEW_MIDDLE];
    let expected = 255.0 * 512.0 * 0.001 / 0.9;
    assert!(grey.0.iter().all(|&value| (f32::from(value) - expected).abs() < 2.0), "{grey:?} is not {expected}");
    desktop.quit();
}

#[test]
fn every_page_survives_any_size_of_window() {
    let mut desktop = open("lively.ron --size 560x300 --overlay console");
    for tab in TABS {
        click_tab(&mut desktop, tab);
        for (width, height) in [(1, 1), (90, 160), (420, 90), (560, 300)] {
            desktop.xdotool(&format!("windowsize --sync WINDOW {width} {height}"));
            // One command runs after each frame, so a frame of the new size comes between these.
            desktop.type_text(&format!("get aa\nscreenshot {tab}{width}.png\n"));
            desktop.wait_for_title(&format!("saved {tab}{width}.png"));
        }
        settle(&mut desktop);
    }
    desktop.type_text("quit\n");
    desktop.wait_for_clean_exit();
}
