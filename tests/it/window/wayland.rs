//! The window under Weston, which itself shows in a window of the test's X server.

use std::thread::sleep;
use std::time::Duration;

use super::{Desktop, RED, count};

/// Waits until the red cube covers as many pixels as in a picture of that size.
fn wait_for_size(desktop: &mut Desktop, size: &str) {
    let area = count(&desktop.folder.render(&format!("still.ron --size {size}")), RED);
    desktop.wait_for_picture(&format!("a cube at {size}"), |screen| count(screen, RED) == area);
}

/// How many buffers the program has given the compositor.
fn attached(desktop: &Desktop) -> usize {
    desktop.log().matches(".attach(").count()
}

#[test]
#[ignore = "needs Weston, and a driver that was built for Wayland"]
fn long_the_window_follows_its_size_and_scale_and_rests_while_hidden() {
    for scale in [1, 2] {
        let mut desktop = Desktop::open_under_weston("still.ron --size 160x90 --stats -", scale);
        // Weston draws the pointer into the picture.
        desktop.xdotool("mousemove 630 470");
        wait_for_size(&mut desktop, "160x90");
        assert!(desktop.log().contains(".get_subsurface("), "Weston, like GNOME, leaves the title bar to the program");
        desktop.press("super+shift+f");
        wait_for_size(&mut desktop, "640x480");

        for ends_hidden in [false, true] {
            desktop.press("super+F2");
            desktop.wait_for_picture("another workspace", |screen| count(screen, RED) == 0);
            desktop.wait_for("frames to stop", |desktop| {
                let before = attached(desktop);
                sleep(Duration::from_secs(1));
                (attached(desktop) == before).then_some(())
            });
            if !ends_hidden {
                let before = attached(&desktop);
                desktop.press("super+F1");
                desktop.wait_for("more frames", |desktop| (attached(desktop) > before + 3).then_some(()));
            }
        }
        desktop.compositor = None;
        desktop.wait_for_clean_exit();
        assert!(desktop.folder.read("stdout").contains("frame_ms"), "a hidden window still answers");
    }
}
