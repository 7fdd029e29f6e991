//! The window under Weston. It needs a driver that was built for Wayland.

use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use super::desktop::{Running, weston};
use super::{Desktop, RED, count};
use crate::process::{ASHLIGHT, Folder, succeed};

/// Waits until the red cube covers as many pixels as in a picture of that size.
fn wait_for_size(desktop: &mut Desktop, size: &str) {
    let area = count(&desktop.folder.render(&format!("still.ron --size {size}")), RED);
    desktop.wait_for_picture(&format!("a cube at {size}"), |screen| count(screen, RED) == area);
}

/// How many buffers the program has given the compositor.
fn attached(desktop: &Desktop) -> usize {
    desktop.log().matches(".attach(").count()
}

fn hide(desktop: &mut Desktop) {
    desktop.press("super+F2");
    desktop.wait_for_picture("another workspace", |screen| count(screen, RED) == 0);
    desktop.wait_for("frames to stop", |desktop| {
        let before = attached(desktop);
        sleep(Duration::from_secs(1));
        (attached(desktop) == before).then_some(())
    });
}

/// Coming back also gives it the keyboard.
fn open_hide_and_show() -> Desktop {
    let mut desktop = Desktop::open_under_weston("still.ron --size 160x90 --stats -");
    // Weston draws the pointer into the picture.
    desktop.xdotool("mousemove 630 470");
    wait_for_size(&mut desktop, "160x90");
    hide(&mut desktop);
    let before = attached(&desktop);
    desktop.press("super+F1");
    desktop.wait_for("more frames", |desktop| (attached(desktop) > before + 20).then_some(()));
    desktop
}

#[test]
#[ignore = "needs Weston"]
fn long_a_hidden_window_rests_and_still_answers() {
    let mut desktop = open_hide_and_show();
    hide(&mut desktop);
    desktop.compositor = None;
    desktop.wait_for_clean_exit();
    assert!(desktop.folder.read("stdout").contains("frame_ms"));
}

#[test]
#[ignore = "needs Weston"]
fn long_the_window_has_a_title_bar_and_follows_its_size() {
    let mut desktop = open_hide_and_show();
    assert!(desktop.log().contains(".get_subsurface("), "Weston, like GNOME, leaves the title bar to the program");
    for size in ["640x480", "160x90"] {
        desktop.press("super+shift+f");
        wait_for_size(&mut desktop, size);
    }
    desktop.quit();
}

#[test]
#[ignore = "needs Weston"]
fn long_the_default_size_follows_the_compositors_scale_and_a_given_one_does_not() {
    let folder = Folder::new();
    // Weston 10 crashes if it has to draw at that scale, so it shows nothing.
    let _weston = Running::weston(&folder, weston(&folder, "-Bheadless-backend.so --scale=2"));
    for (flag, size) in [("", [2560, 1440]), ("--size 160x90", [160, 90])] {
        let args = format!("still.ron --plain --overlay hidden --validate --frames 8 --stats - {flag}");
        let stats = succeed(folder.command(ASHLIGHT, &args).env("WAYLAND_DISPLAY", folder.path("wayland")));
        assert_eq!(stats.parse::<Value>().unwrap()["size"], json!(size));
    }
}
