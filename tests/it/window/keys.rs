//! The function keys that freeze culling, print the view and capture a frame.

use super::desktop::Desktop;
use super::{GREEN, RED, count, open_still};
use crate::process::{ASHLIGHT, succeed};

/// A red wall faces the camera. The green cubes are where the test puts them.
fn open_wall(culling: &str, cubes: &str) -> Desktop {
    let mut desktop = open_still();
    let scene = format!(
        r##"Scene(version: 1, camera: (eye: (0, 0, 5), target: (0, 0, 0)),
        settings: {{"environment": "none", "tonemap": "none", "output.dither": false, "culling": "{culling}"}},
        materials: {{"red": (color: "#ff0000", unlit: true), "green": (color: "#00ff00", unlit: true)}},
        entities: [(shape: Box(size: (3, 3, 0.1)), material: "red"), {cubes}])"##
    );
    desktop.folder.write("wall.ron", &scene);
    desktop.type_text("`load wall.ron\n`");
    desktop.wait_until_it_shows("wall.ron --size 160x90");
    desktop
}

/// Moves the camera while culling is frozen, and expects the green that this brings into sight only afterwards.
fn stays_culled(mut desktop: Desktop, movement: &str) {
    let area = count(&desktop.folder.render("wall.ron --size 160x90"), RED);
    desktop.press("F3");
    desktop.wait_for_title("culling frozen");
    desktop.xdotool(&format!("mousemove --window WINDOW 80 45 {movement}"));
    desktop.press("p");
    desktop.wait_for_title("paused | culling frozen");
    let frozen = desktop.wait_for_picture("less of the wall", |picture| count(picture, RED) < area / 2);
    assert!(count(&frozen, RED) > 0 && count(&frozen, GREEN) == 0);
    desktop.press("F3");
    desktop.wait_for_picture("what was culled", |picture| count(picture, GREEN) > 0);
    desktop.quit();
}

#[test]
fn frozen_culling_keeps_to_the_old_frustum() {
    let beside = r#"(shape: Box(size: (1, 1, 1)), material: "green", position: (6, 0, 0))"#;
    stays_culled(open_wall("frustum", beside), "click --repeat 4 --delay 1 5");
}

#[test]
fn frozen_culling_keeps_what_was_hidden_hidden() {
    let behind = r#"(shape: Box(size: (0.6, 0.6, 0.6)), material: "green", position: (0, 0, -3))"#;
    stays_culled(open_wall("occlusion", behind), "mousedown 1 mousemove --window WINDOW 120 45 mouseup 1");
}

#[test]
fn the_printed_command_line_renders_the_view_again_through_a_shell() {
    let mut desktop = Desktop::open("lively.ron --size 160x90 --set aa=off");
    let scene = desktop
        .folder
        .read("lively.ron")
        .replace("entities:", r#"actions: [(on: [Key("N")], do: Set({"tonemap": "agx"}))], entities:"#);
    desktop.folder.write("-it's $odd.ron", &scene);
    desktop.type_text("`load -it\t\nset exposure 2\nget exposure.seconds\n`");
    desktop.wait_for_output("=1\n");
    desktop.xdotool("mousemove --window WINDOW 80 45 mousedown 1 mousemove --window WINDOW 100 55 mouseup 1");
    desktop.press("n p");
    desktop.wait_for_title("paused");
    desktop.press("F2 F4");
    desktop.wait_for_title("printed the command line");
    let output = desktop.folder.read("stdout");
    let line = output.lines().last().unwrap();

    let script = format!(r#"ashlight() {{ "$0" "$@" --output again.png; }}; {line}"#);
    succeed(desktop.folder.command("sh", "-c").args([&script, ASHLIGHT]));
    let (shown, again) = (desktop.folder.picture("-it's $odd.png"), desktop.folder.picture("again.png"));
    let differing = shown.iter().zip(again.iter()).filter(|(ours, theirs)| ours.abs_diff(**theirs) > 2).count();
    assert!(differing < shown.len() / 200, "{differing} values differ after {line}");
    desktop.quit();
}

#[test]
fn the_key_and_the_command_each_capture_a_frame() {
    let mut desktop = Desktop::open_under_renderdoc("still.ron --size 400x200");
    desktop.press("F9");
    desktop.wait_for_title("saved still.rdc");
    desktop.press("F1");
    desktop.type_text("`capture bare.rdc\n`");
    desktop.wait_for_title("saved bare.rdc");
    desktop.quit();
    succeed(&mut desktop.folder.command("renderdoccmd", "convert -f still.rdc -o frame.xml -c xml"));
    let xml = desktop.folder.read("frame.xml");
    for label in [">gbuffer<", ">present<", ">overlay<"] {
        assert!(xml.lines().any(|line| line.contains("pLabelName") && line.contains(label)), "no label {label}");
    }
    assert!(desktop.folder.path("bare.rdc").is_file());
}
