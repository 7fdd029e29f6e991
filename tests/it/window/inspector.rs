//! The inspector, the wipe and the probe, driven by pointer and keyboard.

use glam::{DVec2, DVec3};
use image::RgbImage;

use super::desktop::Desktop;
use super::overlay::{click, fill_in, open, settle};
use super::{GREEN, MIDDLE, RED, STILL, count, open_still};
use crate::support::{Camera, assert_near};

/// The cube is beside the panel.
const VIEW: &str = "--size 640x480 --camera 1.5,2,5,1.5,0,0 --set shadows.technique=off";
const SEARCH: (u32, u32) = (400, 161);
const ADD_LIGHT: (u32, u32) = (335, 138);
const FIRST_IN_MENU: (u32, u32) = (335, 162);
const OBJECTS_TAB: (u32, u32) = (330, 108);
const FIRST_SCALE: (u32, u32) = (412, 346);
const EYE: u32 = 602;

fn row(index: u32) -> (u32, u32) {
    (420, 186 + 20 * index)
}

fn shown_at(point: DVec3) -> (u32, u32) {
    let DVec2 { x, y } = Camera::new([1.5, 2.0, 5.0], [1.5, 0.0, 0.0]).sized(640, 480).project(point);
    (x as u32, y as u32)
}

fn open_inspector() -> Desktop {
    open(&format!("still.ron {VIEW} --overlay objects"))
}

fn numbers_after(text: &str, label: &str) -> Vec<f64> {
    let rest = text.split_once(label).unwrap_or_else(|| panic!("no {label:?} in {text}")).1;
    let words = rest.lines().next().unwrap().split([' ', ',', '(', ')']).filter(|word| !word.is_empty());
    words.map_while(|word| word.parse().ok()).collect()
}

#[test]
fn the_tree_and_the_picture_select_each_other_and_an_eye_hides() {
    let mut desktop = open_inspector();
    let is_marked = |picture: &RgbImage, index| picture[(560, row(index).1)].0 == [92, 60, 34];
    click(&mut desktop, shown_at(DVec3::new(-0.5, -0.5, 1.5)));
    desktop.wait_for_title("selected entity 1");
    desktop.wait_for_picture("the floor's row", |picture| is_marked(picture, 1) && count(picture, GREEN) == 0);
    click(&mut desktop, row(0));
    desktop.wait_for_title("selected entity 0");
    fill_in(&mut desktop, SEARCH, "TY 2");
    click(&mut desktop, row(0));
    desktop.wait_for_title("selected entity 2");

    fill_in(&mut desktop, SEARCH, "e");
    click(&mut desktop, (EYE, row(0).1));
    desktop.wait_for_picture("no cube", |picture| count(picture, RED) == 0);
    desktop.press("ctrl+z");
    desktop.wait_for_picture("the cube", |picture| count(picture, RED) > 1000);
    click(&mut desktop, row(1));
    desktop.press("slash");
    desktop.wait_for_picture("the floor alone", |picture| count(picture, RED) == 0);
    desktop.quit();
}

#[test]
fn a_drag_of_the_gizmo_is_one_step_and_closing_asks_before_it_is_lost() {
    let mut desktop = open_inspector();
    click(&mut desktop, row(0));
    let [(x, from), (_, halfway), (end_x, to)] = [0.4, 0.9, 1.4].map(|height| shown_at(height * DVec3::Y));
    desktop
        .xdotool(&format!("mousemove --window WINDOW {x} {from} mousedown 1 mousemove --window WINDOW {x} {halfway}"));
    settle(&mut desktop);
    desktop.xdotool(&format!("mousemove --window WINDOW {end_x} {to} mouseup 1"));
    let is_lifted =
        |picture: &RgbImage| [-0.2, 1.2].map(|y| picture[shown_at(DVec3::new(-0.3, y, 0.5))] == RED) == [false, true];
    desktop.wait_for_picture("the cube a metre up", is_lifted);
    desktop.press("ctrl+z");
    desktop.wait_for_title(": still | selected entity 0");
    desktop.press("ctrl+shift+z");

    desktop.send("WM_PROTOCOLS", [desktop.atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
    desktop.wait_for_title("save the edits?");
    desktop.press("Escape");
    desktop.wait_for_title(": still* | selected entity 0");
    desktop.press("Right");
    desktop.wait_for_title("still* | selected entity 0 | save the edits?");
    desktop.press("Escape Escape Return");
    desktop.wait_for_clean_exit();
    let position = numbers_after(&desktop.folder.read("still.ron"), "material: \"red\", position:");
    assert_eq!((position[0], position[2]), (0.0, 0.0));
    assert_near(position[1], 1.0, 0.03);
}

#[test]
fn a_light_is_added_and_removed_and_edits_outlast_the_reload_of_an_effect() {
    let mut desktop = open_inspector();
    let before = desktop.folder.render(&format!("still.ron {VIEW}"));
    desktop
        .folder
        .write("it.glsl", "uniform float gain = 1;\nvec3 effect(Pixel p) { return gain * scene_color(p.uv); }");
    desktop.folder.write(
        "own.ron",
        &desktop.folder.read("still.ron").replace("version: 1,", "version: 1, effects: [\"it.glsl\"],"),
    );
    desktop.type_text("`load own.ron\n`");
    desktop.wait_for_title(": own");
    click(&mut desktop, ADD_LIGHT);
    click(&mut desktop, FIRST_IN_MENU);
    desktop.wait_for_title("own* | selected point 1");
    desktop.type_text("`light point 1 color 0,1,0\nset user.gain 0.5\nget user\n`");
    desktop.wait_for_output("user.gain=0.5\n");

    desktop
        .folder
        .write("it.glsl", "uniform float gain = 1;\nvec3 effect(Pixel p) { return gain * scene_color(p.uv).ggg; }");
    desktop.wait_for_title("own* | selected point 1 | reloaded");
    desktop.type_text("`save with.ron\n`");
    desktop.wait_for_title("own | selected point 1 | saved with.ron");
    desktop.press("Delete");
    desktop.wait_for_title(": own*");
    desktop.type_text("`save without.ron\nquit\n");
    desktop.wait_for_clean_exit();
    let brightness =
        |picture: &RgbImage| picture.pixels().map(|it| crate::support::linear_from_srgb(it.0).y).sum::<f64>();
    let [with, without] =
        ["with", "without"].map(|name| brightness(&desktop.folder.render(&format!("{name}.ron {VIEW}"))));
    assert_near(without / brightness(&before), 0.5, 0.02);
    assert!(with > 1.2 * without && desktop.folder.read("with.ron").contains(r#"Light("point 1", "color", "0,1,0")"#));
}

#[test]
fn an_edit_that_cannot_be_drawn_is_taken_back_and_what_a_click_placed_outlasts_it() {
    let mut desktop = open(&format!("still.ron {VIEW} --overlay scenes"));
    let text = desktop
        .folder
        .read("still.ron")
        .replace("material: \"red\")", "material: \"red\", name: \"cube\", body: (kind: Fixed))");
    desktop.folder.write("still.ron", &text);
    desktop.wait_for_title("reloaded");
    click(&mut desktop, shown_at(DVec3::new(-0.5, -0.5, 1.5)));
    click(&mut desktop, OBJECTS_TAB);
    desktop.type_text("`select cube\n`");
    desktop.wait_for_title("selected cube");
    settle(&mut desktop);
    fill_in(&mut desktop, FIRST_SCALE, "0");
    desktop.wait_for("the refusal", |desktop| desktop.title().contains("degenerate").then_some(()));
    let picture = settle(&mut desktop);
    assert!(count(&picture, RED) > 5000 && count(&picture, GREEN) > 500);
    desktop.quit();
}

#[test]
fn the_time_is_set_and_stepped_both_ways() {
    let mut desktop = Desktop::open("lively.ron --size 96x54 --fps 4 --set aa=off");
    desktop.type_text("`time 2\n`");

    desktop.wait_until_it_shows("lively.ron --size 96x54 --set aa=off --time 2");
    desktop.press("comma comma period");
    desktop.wait_until_it_shows("lively.ron --size 96x54 --set aa=off --time 1.75");
    desktop.quit();
}

#[test]
fn the_wipe_shows_both_values_and_finds_the_flip_that_compare_does() {
    let flags = "--size 160x90 --set path.samples=16";
    let mut desktop = Desktop::open(&format!("still.ron {flags}"));
    let compared = desktop
        .folder
        .json(&format!("compare still.ron {flags} --frames 1 --truth --vary exposure=0.3,1 -o page --json"));
    desktop.type_text("`compare exposure 0.3 1\n`");
    let output =
        desktop.wait_for("the figures", |it| Some(it.folder.read("stdout")).filter(|text| text.lines().count() == 2));
    for (line, row) in output.lines().zip(1..) {
        assert!(numbers_after(line, ":")[0] > 0.0, "{line}");
        assert_near(numbers_after(line, "FLIP")[0], compared["results"][row]["flip"]["mean"].as_f64().unwrap(), 0.01);
    }
    desktop.type_text("`screenshot wipe.png\n`");
    desktop.wait_for_title("saved wipe.png");
    let [dark, bright, wipe] = ["page/1-0_3.png", "page/2-1.png", "wipe.png"].map(|name| desktop.folder.picture(name));
    let [left, right] = [(50, 60), (110, 60)];
    assert!(wipe[left] == dark[left] && wipe[right] == bright[right] && dark[left] != bright[left]);
    desktop.press("F5");
    desktop.wait_until_it_shows(STILL);
    desktop.quit();
}

#[test]
fn the_probe_gives_a_pixels_light_normal_and_place() {
    let mut desktop = open_still();
    desktop.type_text(&format!("`probe {} {}\nget hdr\n", MIDDLE.0, MIDDLE.1));
    let output = desktop.wait_for_output("hdr=true\n");
    let camera = Camera::new([0.0, 2.0, 5.0], DVec3::ZERO);
    let ray = camera.ray(MIDDLE.into());
    let point = camera.eye + ray * (0.5 - camera.eye.z) / ray.z;
    assert_eq!(numbers_after(&output, "hdr")[..3], [1.0, 0.0, 0.0]);
    for (label, expected) in [("world", DVec3::Z), ("position", point)] {
        assert!(DVec3::from_slice(&numbers_after(&output, label)).abs_diff_eq(expected, 1e-3), "{output}");
    }
    assert_near(numbers_after(&output, "metres")[0], (point - camera.eye).dot(camera.forward()), 1e-3);
    desktop.type_text("quit\n");
    desktop.wait_for_clean_exit();
}
