//! The keys of the built-in camera and screen scenes.

use image::RgbImage;

use super::desktop::Desktop;

const CHEAPLY: &str = "--set quality=fast --set shadows.technique=off";

/// Paused at its start, so that only a key can change the picture.
fn open_paused(name: &str) -> (Desktop, RgbImage) {
    let mut desktop = Desktop::open(&format!("--scene {name} --size 64x36 --time 0.1 {CHEAPLY}"));
    desktop.press("p");
    desktop.wait_for_title("paused");
    desktop.press("F2");
    desktop.wait_for_title(&format!("saved {name}.png"));
    let picture = desktop.folder.picture(&format!("{name}.png"));
    (desktop, picture)
}

#[test]
fn space_switches_the_target_in_hdr_and_fires_in_bullet_haze() {
    for name in ["hdr", "bullet-haze"] {
        let (mut desktop, before) = open_paused(name);
        desktop.wait_for_picture("the paused picture", |picture| *picture == before);
        desktop.press("space");
        desktop.wait_for_picture("a change", |picture| *picture != before);
        desktop.quit();
    }
}

#[test]
fn a_key_takes_the_walker_over_in_eye_adaptation_and_shake() {
    for name in ["eye-adaptation", "shake"] {
        let args = format!("--scene {name} --size 32x18 --time 0 {CHEAPLY}");
        let mut desktop = Desktop::open(&args);
        desktop.xdotool("windowfocus --sync WINDOW keydown w");
        desktop.wait_for_title("walking");
        let start = desktop.wait_for_picture("a picture", |_| true);
        desktop.wait_for_picture("a step", |picture| *picture != start);
        desktop.quit();
    }
}
