//! Saving a file while the window shows it.

use image::Rgb;

use super::desktop::Desktop;
use super::{GREEN, MIDDLE, RED, STILL, count, open_still};
use crate::process::Folder;
use crate::snippets::copy_shaders;

const BLUE: Rgb<u8> = Rgb([0, 0, 255]);

fn wait_for_color(desktop: &mut Desktop, color: Rgb<u8>) {
    desktop.wait_for_picture(&format!("{color:?} in the middle"), |picture| picture[MIDDLE] == color);
}

fn wait_for_error(desktop: &mut Desktop, place: &str) {
    desktop.wait_for(place, |desktop| (desktop.title().contains(place) && desktop.log().contains(place)).then_some(()));
}

#[test]
fn a_scene_its_model_and_its_snippet_reload_and_a_mistake_keeps_the_last_good_one() {
    let paint = |color: &str| format!("void surface(inout Surface s) {{\n s.color = vec3({color});\n}}");
    let triangle = |size| format!("v -{size} -1 0\nv {size} -1 0\nv 0 1 0\nf 1 2 3\n");
    let mut desktop = open_still();
    desktop.folder.write("paint.glsl", &paint("0, 1, 0"));
    desktop.folder.write(
        "still.ron",
        r#"Scene(version: 1, settings: {"tonemap": "none", "environment": "none"},
        camera: (eye: (0, 0, 5), target: (0, 0, 0)), materials: {"it": (unlit: true, surface: ["paint.glsl"])},
        entities: [(model: File("it.obj"), material: "it")])"#,
    );
    wait_for_error(&mut desktop, "it.obj");
    wait_for_color(&mut desktop, RED);
    desktop.folder.write("it.obj", &triangle(1));
    let narrow = count(&desktop.wait_for_picture("the model", |picture| picture[MIDDLE] == GREEN), GREEN);
    desktop.folder.write("it.obj", &triangle(3));
    desktop.wait_for_picture("a wider model", |picture| count(picture, GREEN) > 2 * narrow);
    desktop.folder.write("paint.glsl", &paint("0, 0, one"));
    wait_for_error(&mut desktop, "paint.glsl:2");
    wait_for_color(&mut desktop, GREEN);
    desktop.folder.write("paint.glsl", &paint("0, 0, 1"));
    wait_for_color(&mut desktop, BLUE);
    desktop.wait_for_title("reloaded");
    desktop.quit();
}

#[test]
fn the_renderers_own_shaders_reload() {
    let shaders = Folder::new();
    let edit = copy_shaders(&shaders);
    let mut desktop = Desktop::open(&format!("{STILL} --shaders {}", shaders.path("glsl").display()));
    wait_for_color(&mut desktop, RED);
    edit(&shaders, "return light * exposure;", "return light.brg * exposure;");
    wait_for_color(&mut desktop, GREEN);
    edit(&shaders, "#version 460", "#version 460\nnonsense");
    wait_for_error(&mut desktop, "composite.frag:5");
    wait_for_color(&mut desktop, GREEN);
    edit(&shaders, "return light * exposure;", "return light.gbr * exposure;");
    wait_for_color(&mut desktop, BLUE);
    desktop.quit();
}

#[test]
fn an_archives_shaders_swap_live_on_one_model() {
    let folder = Folder::new();
    for (name, color) in [("green.glsl", "0, 1, 0"), ("blue.glsl", "0, 0, 1")] {
        folder.write(name, &format!("void surface(inout Surface s) {{ s.color = vec3({color}); }}"));
    }
    folder.write(
        "it.ron",
        r#"Scene(version: 1, settings: {"tonemap": "none"}, camera: (eye: (0, 0, 5), target: (0, 0, 0)),
        materials: {"it": (unlit: true, surface: ["green.glsl", "blue.glsl"])},
        entities: [(shape: Sphere(radius: 1), material: "it")],
        actions: [(on: [Key("Space")], do: Set({"shader": 1}))])"#,
    );
    folder.run("pack it.ron --output it.ashpack");
    for name in ["green.glsl", "blue.glsl", "it.ron"] {
        std::fs::remove_file(folder.path(name)).unwrap();
    }
    let mut desktop = Desktop::open(&format!("{} --size 160x90", folder.path("it.ashpack").display()));
    wait_for_color(&mut desktop, GREEN);
    desktop.press("space");
    wait_for_color(&mut desktop, BLUE);
    desktop.quit();
}
