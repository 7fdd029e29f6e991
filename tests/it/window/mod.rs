//! A real window, under validation.

mod console;
mod desktop;
mod drop;
mod effects;
mod inspector;
mod keys;
mod overlay;
mod paths;
mod picking;
mod reload;
mod simulation;
mod soak;
mod wayland;

use image::{Rgb, RgbImage};

use crate::process::builtin_scenes;
use desktop::{Desktop, SCALE};
use drop::drop_file;

const STILL: &str = "still.ron --size 160x90";
const MIDDLE: (u32, u32) = (80, 45);
const RED: Rgb<u8> = Rgb([255, 0, 0]);
const GREEN: Rgb<u8> = Rgb([0, 255, 0]);

fn count(picture: &RgbImage, color: Rgb<u8>) -> usize {
    picture.pixels().filter(|&&pixel| pixel == color).count()
}

fn open_still() -> Desktop {
    let mut desktop = Desktop::open(STILL);
    desktop.wait_until_it_shows(STILL);
    desktop
}

#[test]
fn it_shows_the_headless_picture_and_closes_when_the_window_manager_asks() {
    let mut desktop = open_still();
    assert_eq!(desktop.title(), "Ashlight: still");
    desktop.send("WM_PROTOCOLS", [desktop.atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
    desktop.wait_for_clean_exit();
}

#[test]
fn it_exits_after_the_frames_asked_for_and_reports_them() {
    let mut desktop = Desktop::launch("lively.ron --size 64x36 --frames 5 --warmup 2 --set vsync=false --stats -");
    desktop.wait_for_clean_exit();
    let stats: serde_json::Value = serde_json::from_str(&desktop.folder.read("stdout")).unwrap();
    assert_eq!(stats["frames"], 5);
    assert!(!stats.to_string().contains("overlay"), "a hidden overlay has no pass and takes no time");
}

#[test]
fn the_default_size_follows_the_screens_scale_and_a_given_one_does_not() {
    for (args, size) in [("still.ron --plain", [1600, 900]), (STILL, [160, 90])] {
        let mut desktop = Desktop::open_with(&format!("{args} --stats -"), SCALE, "1.25");
        // With the system's key, as on a Mac.
        desktop.press("super+q");
        desktop.wait_for_clean_exit();
        let stats: serde_json::Value = desktop.folder.read("stdout").parse().unwrap();
        assert_eq!(stats["size"], serde_json::json!(size));
    }
}

#[test]
fn the_pipeline_cache_is_saved_while_the_program_runs() {
    let cache = tempfile::tempdir().unwrap();
    let _running =
        Desktop::open_with("still.ron --plain --size 32x18", "XDG_CACHE_HOME", cache.path().to_str().unwrap());
    let saved = cache.path().join("ashlight").read_dir().unwrap().next().unwrap().unwrap().path();
    // Vulkan's header starts with its own length, and its version.
    assert_eq!(std::fs::read(saved).unwrap()[..8], [32, 0, 0, 0, 1, 0, 0, 0]);
}

#[test]
fn it_survives_resizing_and_being_hidden() {
    let mut desktop = open_still();
    for (width, height) in [(201, 77), (1, 1), (40, 120)] {
        desktop.xdotool(&format!("windowsize WINDOW {width} {height}"));
        desktop.wait_until_it_shows(&format!("still.ron --size {width}x{height}"));
    }
    desktop.xdotool("windowunmap --sync WINDOW windowsize --sync WINDOW 160 90 windowmap --sync WINDOW");
    desktop.wait_until_it_shows(STILL);
    desktop.quit();
}

#[test]
fn arrow_keys_walk_round_the_built_in_scenes() {
    let (names, mut desktop) = (builtin_scenes(), Desktop::open("still.ron --size 32x18 --plain"));
    for (key, index) in [("Right", 0), ("Right", 1), ("Left", 0), ("Left", names.len() - 1), ("Right", 0)] {
        desktop.press(key);
        desktop.wait_for_title(&format!(": {}", names[index % names.len()]));
    }
    desktop.quit();
}

#[test]
fn pausing_holds_the_picture_and_screenshots_save_it() {
    let mut desktop = Desktop::open("lively.ron --size 96x54");
    desktop.press("p");
    desktop.wait_for_title("paused");
    let [first, second] = ["lively.png", "lively-2.png"].map(|name| {
        desktop.press("F2");
        desktop.wait_for_title(&format!("saved {name}"));
        desktop.folder.picture(name)
    });
    assert!(first == second);
    desktop.wait_for_picture("the saved picture", |picture| *picture == first);
    desktop.press("p");
    desktop.wait_for_picture("movement", |picture| *picture != first);
    desktop.quit();
    assert_eq!(desktop.folder.read("stdout"), "lively.png\nlively-2.png\n");
}

#[test]
fn a_scenes_own_key_runs_its_action() {
    let mut desktop = open_still();
    desktop.press("n");
    desktop.wait_until_it_shows(&format!("{STILL} --set view=normal"));
    desktop.quit();
}

#[test]
fn dragging_orbits_the_subject_and_is_no_click() {
    let mut desktop = open_still();
    let before = desktop.folder.render(STILL);
    desktop.xdotool("mousemove --window WINDOW 80 45 mousedown 1 mousemove --window WINDOW 100 45 mouseup 1");
    let turned = desktop.wait_for_picture("another side", |picture| *picture != before);
    assert_eq!(turned[MIDDLE], RED);
    desktop.press("r");
    desktop.wait_for_picture("the first view, with no ball", |picture| *picture == before);
    desktop.quit();
}

#[test]
fn the_wheel_zooms_and_a_held_key_flies() {
    let mut desktop = open_still();
    let area = count(&desktop.folder.render(STILL), RED);
    desktop.xdotool("mousemove --window WINDOW 80 45 click --repeat 4 --delay 1 4");
    desktop.wait_for_picture("a nearer cube", |picture| count(picture, RED) > 2 * area);
    desktop.xdotool("windowfocus --sync WINDOW keydown s");
    desktop.wait_for_picture("a farther cube", |picture| count(picture, RED) < area);
    desktop.quit();
}

#[test]
fn a_click_acts_on_the_surface_under_the_pointer() {
    let mut desktop = open_still();
    desktop.xdotool("mousemove --window WINDOW 120 65 click 1");
    let picture = desktop.wait_for_picture("a ball under the pointer", |picture| picture[(120, 64)] == GREEN);
    assert_eq!(picture[MIDDLE], RED);
    desktop.quit();
}

#[test]
fn a_dropped_model_opens() {
    let mut desktop = open_still();
    desktop.folder.write("wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    drop_file(&mut desktop, "wedge.obj");
    desktop.wait_for_title(": wedge");
    desktop.wait_until_it_shows("wedge.obj --size 160x90 --set settle=0 --frames 40");
    desktop.quit();
}

#[test]
fn a_dropped_archive_opens() {
    let mut desktop = open_still();
    desktop.folder.write("wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    desktop.folder.run("pack wedge.obj --output packed.ashpack");
    drop_file(&mut desktop, "packed.ashpack");
    desktop.wait_for_title(": packed");
    desktop.wait_until_it_shows("wedge.obj --size 160x90 --set settle=0 --frames 40");
    desktop.quit();
}

#[test]
fn a_dropped_broken_file_is_explained_and_the_scene_runs_on() {
    let mut desktop = open_still();
    desktop.folder.write("cut.glb", "glTF");
    drop_file(&mut desktop, "cut.glb");
    let title =
        desktop.wait_for("the error", |desktop| Some(desktop.title()).filter(|title| title.contains("cut.glb")));
    assert!(title.starts_with("Ashlight: still") && desktop.log().contains("cut.glb"), "{title}");
    desktop.press("n");
    desktop.wait_until_it_shows(&format!("{STILL} --set view=normal"));
    desktop.quit();
}
