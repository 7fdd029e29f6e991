//! The path tracer in a window.

use super::desktop::Desktop;

fn paths(desktop: &Desktop) -> Option<u32> {
    desktop.title().split(" | ").find_map(|part| part.strip_suffix(" paths a pixel")?.parse().ok())
}

#[test]
fn paths_add_up_while_time_runs_in_a_still_scene_and_start_again_after_a_change() {
    let mut desktop = Desktop::open("still.ron --size 160x90 --set renderer=path --set vsync=false");
    let many = desktop.wait_for("many paths", |it| paths(it).filter(|&count| count > 100));
    desktop.xdotool("windowsize WINDOW 640 360");
    desktop.wait_for("a new start", |it| paths(it).filter(|&count| count < many));
    desktop.quit();
}
