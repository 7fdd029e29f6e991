//! A window that stays open for long, through every scene and many sizes.

use std::time::{Duration, Instant};

use super::Desktop;
use crate::process::builtin_scenes;
use crate::steady::resident_bytes_of;

#[test]
#[ignore = "takes ten minutes"]
fn long_rounds_of_all_scenes_in_a_window_are_valid_and_grow_nothing() {
    let (names, started) = (builtin_scenes(), Instant::now());
    let mut desktop = Desktop::open("still.ron --size 96x54");
    let mut round = || {
        for (index, name) in names.iter().enumerate() {
            desktop.xdotool(&format!("windowsize WINDOW {} {}", 96 + index, [54, 1, 77][index % 3]));
            desktop.press("Right");
            desktop.wait_for(name, |it| it.title().split(" | ").next()?.ends_with(&format!(": {name}")).then_some(()));
        }
        let resident = resident_bytes_of(desktop.process_id());
        println!("{} s: {} MiB resident", started.elapsed().as_secs(), resident >> 20);
        resident
    };
    // The first rounds make every pipeline.
    round();
    let settled = round();
    let mut latest = round();
    while started.elapsed() < Duration::from_mins(10) {
        latest = round();
    }
    assert!(latest <= settled + settled / 10, "resident memory grew from {} to {} MiB", settled >> 20, latest >> 20);
    desktop.quit();
}
