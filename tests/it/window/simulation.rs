//! Walking and shooting with real keys and clicks.

use image::Rgb;

use super::desktop::Desktop;
use super::drop::drop_file;
use super::{GREEN, MIDDLE, RED, count, open_still};

const BLUE: Rgb<u8> = Rgb([0, 0, 255]);

/// The camera starts 3 m from a red wall, and looks down. Touching the wall or the ceiling hangs up a card.
const ROOM: &str = r##"Scene(
    version: 1,
    settings: {"environment": "none", "tonemap": "none", "output.dither": false, "aa": "off"},
    camera: (eye: (0, 1.656, 3), target: (0, 1, 0)),
    walk: (),
    materials: {
        "red": (color: "#ff0000", unlit: true),
        "green": (color: "#00ff00", unlit: true),
        "blue": (color: "#0000ff", unlit: true),
    },
    entities: [
        (name: "wall", shape: Box(size: (9, 9, 1)), position: (0, 0, -0.5), material: "red", body: (kind: Fixed)),
        (name: "ceiling", position: (0, 3, 0), body: (kind: Fixed, collider: Box(size: (20, 1, 20)))),
        (position: (0, -0.5, 0), body: (kind: Fixed, collider: Box(size: (20, 1, 20)))),
    ],
    actions: [
        (on: [Touch("wall")], do: Spawn((shape: Box(size: (0.1, 9, 0.01)), material: "green"))),
        (on: [Touch("ceiling")], do: Spawn((shape: Box(size: (9, 9, 0.01)), position: (0, 0, -0.2), material: "blue"))),
        (on: [Click], do: Shoot(entity: (shape: Sphere(radius: 0.2), material: "green", body: ()), speed: 30)),
    ],
)"##;

fn open_room() -> Desktop {
    let mut desktop = open_still();
    desktop.folder.write("room.ron", ROOM);
    drop_file(&mut desktop, "room.ron");
    desktop.wait_for_title(": room");
    desktop
}

#[test]
fn a_held_key_walks_up_to_a_wall_and_another_jumps() {
    let mut desktop = open_room();
    desktop.xdotool("windowfocus --sync WINDOW keydown w");
    desktop.wait_for_title("walking");
    // From 0.3 m away and at eye level, the card's 0.1 m fill about 35 of the 160 columns.
    desktop.wait_for_picture("the card from close by", |picture| {
        (32..=38).contains(&(0..160).filter(|&x| picture[(x, MIDDLE.1)] == GREEN).count())
    });
    desktop.xdotool("keyup w");
    desktop.press("e");
    desktop.wait_for_picture("the ceiling's card", |picture| picture[MIDDLE] == BLUE);
    desktop.press("f");
    desktop.wait_for_title("flying");
    desktop.press("f");
    desktop.wait_for_title("walking");
    desktop.press("r");
    desktop.wait_for_title(": room");
    desktop.quit();
}

#[test]
fn a_click_shoots_through_the_pointer() {
    let mut desktop = open_room();
    desktop.xdotool("mousemove --window WINDOW 130 20 click 1");
    let picture = desktop.wait_for_picture("a ball far off", |picture| (1..1500).contains(&count(picture, GREEN)));
    let leftmost = picture.enumerate_pixels().filter(|(.., pixel)| **pixel == GREEN).map(|(x, ..)| x).min();
    assert!(leftmost > Some(100) && picture[MIDDLE] == RED, "it starts at column {leftmost:?}");
    desktop.quit();
}
