//! What every built-in scene has to do.

use image::RgbImage;
use serde_json::json;

use crate::process::{Folder, LIGHT_WORK, builtin_scenes};

/// Returns the last of three frames: so many that each frame in flight follows another, and resources are used again.
fn render_validly(name: &str, args: &str) -> RgbImage {
    let folder = Folder::new();
    let stats = folder.json(&format!("--scene {name} {args} --frames 3 --output it.png --validate --stats -"));
    assert_eq!((&stats["scene"], &stats["validation_errors"]), (&json!(name), &json!(0)));
    folder.picture("it.png")
}

#[test]
fn a_picture_can_be_one_pixel() {
    assert_eq!(render_validly("bloom", "--size 1x1").dimensions(), (1, 1));
}

#[test]
fn an_exported_scene_is_its_source_and_renders_the_same() {
    let folder = Folder::new();
    for name in builtin_scenes() {
        folder.run(&format!("export --scene {name} --output copy.ron"));
        let source = std::fs::read_to_string(format!("{}/assets/scenes/{name}.ron", env!("CARGO_MANIFEST_DIR")));
        assert_eq!(folder.read("copy.ron"), source.unwrap());
    }
    folder.run("export --scene shadow-map --output copy.ron");
    assert!(folder.render("copy.ron --size 64x36") == folder.render("--scene shadow-map --size 64x36"));
}

/// `model.gltf`: a magenta triangle that has half its size from the first second to the ninth.
fn write_shrinking_triangle(folder: &Folder, size: f32, distance: f32) {
    const FLOAT: u32 = 5126;
    let (corners, times) = ([[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]], [0.0, 1.0, 9.0]);
    let scales = [[size; 3], [size / 2.0; 3], [size; 3]];
    let floats = [corners.as_flattened(), scales.as_flattened(), &times].concat();
    std::fs::write(folder.path("model.bin"), bytemuck::cast_slice(&floats)).unwrap();
    let model = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "translation": [distance, 0, 0], "scale": scales[0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 1, 1]}, "doubleSided": true}],
        "animations": [{
            "samplers": [{"input": 2, "output": 1, "interpolation": "STEP"}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}],
        }],
        "accessors": [
            {"bufferView": 0, "componentType": FLOAT, "count": 3, "type": "VEC3", "min": [-1, 0, 0], "max": [1, 2, 0]},
            {"bufferView": 0, "componentType": FLOAT, "count": 3, "type": "VEC3", "byteOffset": 36},
            {"bufferView": 0, "componentType": FLOAT, "count": 3, "type": "SCALAR", "byteOffset": 72},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 84}],
        "buffers": [{"uri": "model.bin", "byteLength": 84}],
    });
    folder.write("model.gltf", &model.to_string());
}

#[test]
fn a_model_stands_upright_where_the_subject_is_tipped_over() {
    let folder = Folder::new();
    write_shrinking_triangle(&folder, 1.0, 0.0);
    let picture = folder.render("--scene hdr model.gltf --size 320x180 --set view=albedo --set animation=none");
    let width = |row: image::buffer::Pixels<'_, _>| row.filter(|pixel| **pixel == image::Rgb([255, 0, 255])).count();
    let widths: Vec<_> = picture.rows().map(width).filter(|&width| width > 0).collect();
    // The triangle is as high as it is wide, and points up.
    assert!(widths[0] <= 3 && widths[widths.len() * 4 / 5] > widths.len() * 2 / 3, "{widths:?}");
}

#[test]
fn a_model_takes_the_subjects_place_and_size_and_stays_animated() {
    let folder = Folder::new();
    let area = |size: f32, distance: f32, args: &str| {
        write_shrinking_triangle(&folder, size, distance);
        let picture =
            folder.render(&format!("--scene deferred model.gltf --size 320x180 --time 2 --set view=albedo {args}"));
        picture.pixels().filter(|pixel| pixel[0] > 250 && pixel[1] < 5 && pixel[2] > 250).count() as f64
    };
    let at_rest = area(1.0, 0.0, "--set animation=none");
    assert!(at_rest > 50.0, "the model covers {at_rest} pixels");
    let huge_and_far = area(1000.0, 5000.0, "--set animation=none") / at_rest;
    assert!((0.98..1.02).contains(&huge_and_far), "a larger model covers {huge_and_far} times as much");
    let halved = area(1.0, 0.0, "") / at_rest;
    assert!((0.15..0.35).contains(&halved), "at half its size it covers {halved} times as much");
}

#[test]
#[ignore = "takes a minute"]
fn long_every_scene_shows_a_model_as_its_subject() {
    let (folder, settings) = (Folder::new(), LIGHT_WORK.map(|(key, value)| format!("--set {key}={value}")).join(" "));
    // Two pyramids of one height. The slender one covers next to nothing.
    for (name, width) in [("stout.obj", 0.5), ("slender.obj", 0.001)] {
        let base = [[-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]].map(|[x, z]| (x * width, z * width));
        let corners = base.map(|(x, z)| format!("v {x} 0 {z}\n")).concat();
        folder.write(name, &format!("{corners}v 0 1 0\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\nf 4 3 2 1\n"));
    }
    for name in builtin_scenes() {
        let [stout, slender] = ["stout.obj", "slender.obj"].map(|model| {
            folder.render(&format!("--scene {name} {model} --size 160x90 {settings} --set view=normal --validate"))
        });
        let covered = stout.pixels().zip(slender.pixels()).filter(|(a, b)| a != b).count();
        assert!(covered >= 10, "in {name} the model covers {covered} pixels");
    }
}
