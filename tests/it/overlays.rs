//! Snippets and parameters over a model's own materials, and `export`, which gives a model a scene file to put them in.

use glam::{DVec3, dvec3};
use serde_json::json;

use crate::process::Folder;
use crate::support::{Camera, Gltf, Lab, Tolerance, With, open_plain};

/// Squares from -1 to 1 at x = -1.5 and 1.5. Both have a texture that is red above and blue below.
fn two_squares() -> Gltf {
    let mut gltf = Gltf::default();
    let index =
        gltf.texture(2, json!({"magFilter": 9728}), |_, y| if y == 0 { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
    for (name, x) in [("left", -1.5), ("right", 1.5)] {
        let material = json!({"name": name, "pbrMetallicRoughness": {"baseColorTexture": {"index": index}}});
        gltf.show_square(material, json!({"translation": [x, 0, 0]}));
    }
    gltf
}

fn write(overlays: &str) -> Folder {
    let folder = Folder::new();
    folder.write("two.gltf", &two_squares().text());
    let holes = "uniform float edge = 0.0;\nvoid surface(inout Surface s) { if (s.position.y > edge + 0.5) discard; s.color.g = 1.0; }";
    folder.write("holes.glsl", holes);
    folder.write("lift.glsl", "uniform vec2 by = vec2(0, 0.25);\nvec3 deform(Vertex v) { return vec3(by, 0.0); }");
    folder.write(
        "it.ron",
        &format!(r#"Scene(version: 2, entities: [(model: File("two.gltf"), overlays: [{overlays}])])"#),
    );
    folder
}

#[test]
fn overlays_keep_textures_reach_only_the_materials_they_name_and_have_settings() {
    let all = r#"(set: {"base_color": (0.5, 1, 1), "metallic": 0})"#;
    let folder = write(&format!(
        r#"{all}, (on: ["left"], surface: ["holes.glsl"]), (on: ["right"], deform: ["lift.glsl"], reach: 1)"#
    ));
    let (mut lab, mut scene) = (Lab::new(Camera::front(6.0)), open_plain(&folder.path("it.ron")));
    let camera = lab.camera;
    let expected = |edge: f64, lift: f64| {
        move |pixel| {
            let point = camera.on_plane(pixel, DVec3::Z)?;
            let (is_left, x) = (point.x < 0.0, point.x.abs() - 1.5);
            let (y, top) = if is_left { (point.y, edge + 0.5) } else { (point.y - lift, 1.0) };
            let color = if y > 0.0 { dvec3(0.5, 0.0, 0.0) } else { DVec3::Z } + DVec3::Y * f64::from(is_left);
            let is_clear = [x.abs() - 1.0, y, y - top, y + 1.0].iter().all(|gap| gap.abs() > 0.04);
            is_clear.then_some(if x.abs() < 1.0 && (-1.0..top).contains(&y) { color } else { DVec3::ZERO })
        }
    };
    lab.render(scene.with("view", "albedo")).assert_matches(Tolerance::ALBEDO, expected(0.0, 0.25));
    lab.render(scene.with("user.edge", -0.9).with("user.by", "0,-0.5"))
        .assert_matches(Tolerance::ALBEDO, expected(-0.9, -0.5));
}

#[test]
fn a_wrong_overlay_says_what_would_be_right() {
    write(r#"(on: ["lefty"])"#).refuses("it.ron -o out.png", 1, &["line 1", "`lefty`", "`left`, `right`"]);
    write(r#"(set: {"roughnes": 1})"#).refuses("it.ron -o out.png", 1, &["`roughnes`", "`roughness`"]);
    write(r#"(set: {"roughness": 2})"#).refuses("it.ron -o out.png", 1, &["`2`", "from 0 to 1"]);
    write(r#"(deform: ["lift.glsl"])"#).refuses("it.ron -o out.png", 1, &["`reach`"]);
}

#[test]
fn an_exported_model_looks_as_the_bare_one_at_any_shape_through_a_fitted_camera_or_its_own() {
    let (folder, mut gltf) = (write(""), two_squares());
    let camera = gltf.add(
        "cameras",
        json!({"name": "hero", "type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1, "aspectRatio": 2}}),
    );
    gltf.add("nodes", json!({"camera": camera, "translation": [1, 0.5, 6]}));
    folder.write("shot.gltf", &gltf.text());
    std::fs::create_dir(folder.path("scenes")).unwrap();
    for model in ["two.gltf", "shot.gltf"] {
        folder.run(&format!("export {model} -o scenes/it.ron"));
        for size in ["64x36", "30x48"] {
            let [bare, exported] =
                [model, "scenes/it.ron"].map(|it| folder.render(&format!("{it} --size {size} --set quality=fast")));
            assert!(bare == exported, "{model} at {size}:\n{}", folder.read("scenes/it.ron"));
        }
    }
    folder.write("scenes/it.ron", &(folder.read("scenes/it.ron") + "// Mine now.\n"));
    folder.refuses("export two.gltf -o scenes/it.ron", 1, &["--force"]);
}
