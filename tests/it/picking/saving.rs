//! A saved scene opens as it was, and keeps its text.

use std::fs;
use std::path::Path;

use ashlight::Scene;
use glam::DVec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::{click, deselect, drag, drop_on, overlooking, saved_text};
use crate::process::Folder;
use crate::support::{Lab, Tolerance, With};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

/// Saves it in a new folder, and returns the text. The camera and the time have to come from the file.
#[track_caller]
fn assert_reopens_the_same(lab: &mut Lab, scene: &mut Scene, time: f64, folder: &Folder) -> String {
    let (expected, path) = (lab.render_own_view(scene, time), folder.path("saved/deeper/it.ron"));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    scene.save(&path).unwrap();
    let (text, mut reopened) = (fs::read_to_string(&path).unwrap(), Scene::open(&path).unwrap());
    let time = reopened.best_time();
    // The camera is saved as an eye and a target, which rounds its direction.
    let differences = lab.render_own_view(&mut reopened, time).differences(&expected, Tolerance::ALBEDO);
    assert!(differences <= 6 && expected.lit().count() > 500, "{differences} pixels differ after saving\n{text}");
    text
}

const WORKSHOP: &str = r##"// My workshop. Mind the "quotes", (brackets) and commas: here.
Scene(
    version: 2,
    settings: {
        "quality": "fast",
        "exposure": 1.5, // Brighter.
        "shadows.size": 256
    },
    camera: (eye: (9, 9, 9), target: (0, 0, 0), path: [(eye: (1, 9, 1), target: (0, 0, 0))]),
    materials: {"flat": (color_map: Some("art/flat.png")), "flat.png": (color: "#4080ff")},
    entities: [
        (position: (-1, 2, 1), look_at: (0, 0, 0), light: Directional(lux: 2)),
        (shape: Plane(size: (20, 20)), material: "flat"), /* The floor. /* Really. */ */
        (name: "lone", shape: Box(size: (1, 1, 1)), position: (0, 0.5, 3), look_at: (1, 0.5, 9), material: "flat.png"),
        (rotation: (0, 180, 0), copies: Grid(count: (2, 1, 1), step: (6, 0, 0)), children: [
            (name: "peg", shape: Sphere(radius: 0.5), position: (0, 0.5, 0), copies: Grid(count: (1, 1, 2), step: (0, 0, 3))),
        ]),
        (model: File(r#"art/triangle.obj"#), position: (0, 0, -3)),
    ],
    actions: [(on: [Key("V"), Time(at: 0.1, every: 5)], do: Cycle([{"exposure": 0.2}, {"environment": "art/no.hdr"}]))],
)"##;

fn workshop() -> (Folder, Scene) {
    let folder = Folder::new();
    fs::create_dir(folder.path("art")).unwrap();
    for name in ["flat.png", "triangle.obj"] {
        fs::copy(Path::new(FIXTURES).join(name), folder.path("art").join(name)).unwrap();
    }
    folder.write("workshop.ron", WORKSHOP);
    let mut scene = Scene::open(folder.path("workshop.ron")).unwrap();
    scene.with("environment", "none");
    (folder, scene)
}

#[test]
fn moved_objects_and_copies_settings_the_camera_and_paths_survive_with_the_comments() {
    let (lab, (folder, mut scene)) = (&mut overlooking(), workshop());
    lab.render_at(scene.with("exposure", 0.75).with("shadows.technique", "hard"), 0.25);
    assert_eq!(drag(&mut scene, &lab.camera, [0.0, 0.5, 3.0], [-1.0, 0.0, 1.0]), "lone");
    assert_eq!(drag(&mut scene, &lab.camera, [3.0, 0.5, 1.5], [-1.0, 1.0, 1.0]), "peg, copy 2");
    let text = assert_reopens_the_same(lab, &mut scene, 0.25, &folder);
    let kept =
        ["// My workshop. Mind", "0.75, // Brighter.", "/* The floor. /* Really. */ */", r#"material: "flat.png""#];
    let added = ["moved: [(copy: 2, by: (", "\n        \"shadows.technique\": \"hard\",\n", r#"on: [Key("V")]"#];
    let paths = [r#"Some("../../art/flat.png")"#, r#"File("../../art/triangle.obj")"#, r#""../../art/no.hdr""#];
    assert!(kept.iter().chain(&added).chain(&paths).all(|part| text.contains(part)), "{text}");

    // A copy that the file has moved goes on from there.
    let mut again = Scene::open(folder.path("saved/deeper/it.ron")).unwrap();
    lab.render_at(&mut again, 0.25);
    assert_eq!(drag(&mut again, &lab.camera, [-1.0, 1.5, 1.0], [1.0, 0.0, 3.0]), "peg, copy 2");
    assert_eq!(assert_reopens_the_same(lab, &mut again, 0.25, &folder).matches("copy: 2").count(), 1);
}

#[test]
fn an_untouched_scene_is_saved_byte_for_byte() {
    let (folder, _) = workshop();
    Scene::open(folder.path("workshop.ron")).unwrap().save(&folder.path("twin.ron")).unwrap();
    assert_eq!(folder.read("twin.ron"), WORKSHOP);
}

#[test]
fn the_file_with_every_field_finds_its_files_from_another_folder() {
    let (folder, scene) = (Folder::new(), Scene::open(Path::new(FIXTURES).join("scene-v1.ron")).unwrap());
    scene.save(&folder.path("all.ron")).unwrap();
    assert_eq!(Scene::open(folder.path("all.ron")).unwrap().best_time(), 2.5);
}

/// `pair.gltf`: two upright triangles in nodes of their own, under a turned and scaled root, and these `cameras`.
fn write_pair(folder: &Folder, cameras: &[serde_json::Value]) {
    let corners: [[f32; 3]; 3] = [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]];
    fs::write(folder.path("pair.bin"), bytemuck::cast_slice(&corners)).unwrap();
    let rolled = glam::Quat::from_rotation_z(0.3) * glam::Quat::from_rotation_x(-0.3);
    let mut model = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 3]}],
        "nodes": [
            {"children": [1, 2], "scale": [1.5, 1, 1], "rotation": [0, 1, 0, 0]},
            {"mesh": 0, "translation": [1, 0, 0]},
            {"mesh": 0, "translation": [-1, 0, 0]},
            {"translation": [0, 3, 8], "rotation": rolled.to_array()},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}, "doubleSided": true}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-1, 0, 0], "max": [1, 2, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "pair.bin", "byteLength": 36}],
    });
    if !cameras.is_empty() {
        (model["cameras"], model["nodes"][3]["camera"]) = (cameras.into(), 0.into());
    }
    folder.write("pair.gltf", &model.to_string());
}

fn open_pair(folder: &Folder) -> Scene {
    let mut scene = Scene::open(folder.path("pair.gltf")).unwrap();
    scene.with("environment", "none").with("shadows.size", 256);
    scene
}

#[test]
fn a_bare_model_becomes_a_scene_that_refers_to_it_with_its_pieces_where_they_were_put() {
    let (lab, folder) = (&mut overlooking(), Folder::new());
    write_pair(&folder, &[]);
    let scene = &mut open_pair(&folder);
    let before = lab.render(scene);
    assert_eq!(drag(scene, &lab.camera, [1.5, 0.5, 0.0], [3.0, 0.0, 2.0]), "entity 0, node 2");
    assert!(lab.render(scene).differences(&before, Tolerance::ALBEDO) > 200);
    let names = [(); 2].map(|()| click(scene, &lab.camera, [3.0, 0.5, 2.0]).unwrap());
    assert_eq!(names, ["entity 0, node 2", "entity 0"]);
    drop_on(scene, &lab.camera, DVec3::X);
    deselect(scene);
    let text = assert_reopens_the_same(lab, scene, 0.0, &folder);
    assert!(text.contains(r#"model: File("../../pair.gltf")"#) && text.contains("(node: 2, by: ("), "{text}");
}

#[test]
fn a_models_fitted_rolled_or_orthographic_view_is_kept() {
    let (lab, folder) = (&mut overlooking(), Folder::new());
    let perspective = json!({"type": "perspective", "perspective": {"yfov": 0.6, "znear": 0.1}});
    let orthographic = json!({"type": "orthographic", "orthographic": {"xmag": 4, "ymag": 3, "znear": 1, "zfar": 30}});
    for cameras in [vec![], vec![perspective], vec![orthographic]] {
        write_pair(&folder, &cameras);
        let text = assert_reopens_the_same(lab, &mut open_pair(&folder), 0.0, &folder);
        assert_eq!(text.contains("roll"), !cameras.is_empty(), "{text}");
    }
}

#[test]
fn a_scene_that_cannot_be_saved_leaves_the_old_file_and_no_other() {
    let (folder, mut scene) = workshop();
    let refusal = |scene: &Scene, name: &str| scene.save(&folder.path(name)).unwrap_err().to_string();
    assert!(refusal(&scene, "scene.txt").contains(".ron"));
    assert!(refusal(&scene, "absent/scene.ron").contains("there is no folder"));
    scene.set_camera([2e7, 0.0, 0.0], [0.0; 3], 45.0).unwrap();
    assert!(refusal(&scene, "workshop.ron").contains("`20000000` is outside the range"));
    assert_eq!(folder.read("workshop.ron"), WORKSHOP);
    assert_eq!(folder.new_files(), ["art", "workshop.ron"]);
}

#[test]
fn a_move_or_a_selection_of_what_does_not_exist_is_refused() {
    let folder = Folder::new();
    let mistakes = [
        ("entities: [(copies: Ring(count: 3, radius: 1), moved: [(copy: 3, by: (0, 0, 0))])]", "`3` is outside 0 to 2"),
        ("entities: [(shape: Disc(radius: 1), moved: [(node: 1, by: (0, 0, 0))])]", "node `1`"),
        (r#"entities: [(name: "vase")], actions: [(on: [Click], do: Select("vace"))]"#, "`vase`"),
        ("time: 200, actions: [(on: [Time(at: 0, every: 0.05)], do: Drag(over: (0, 0, 0)))]", "drags"),
    ];
    for (fields, cause) in mistakes {
        folder.write("bad.ron", &format!("Scene(version: 1, {fields})"));
        folder.refuses("bad.ron --headless --size 8x8", if cause == "drags" { 2 } else { 1 }, &[cause]);
    }
}

/// `~` stands for whatever RON skips.
const SKELETON: &str = r#"~Scene~(~version~:~1~,~summary:~SUMMARY~,~settings~:~{~"aa"~:~"off"COMMA~}~,
    camera:~Some(~(~eye:~(~1~,~2.5e0~,~-3~)~,~target:~(0,0,0)COMMA~)~)COMMA~)~"#;

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Default::default() })]

    #[test]
    fn edits_land_in_the_right_place_however_the_file_is_laid_out(
        blanks in prop::collection::vec(
            prop::sample::select(&["", " ", "\n", "\r\n\t", "// a: \"b), é\n", "/* ), /* \" */ } */", "\n  "][..]), 40),
        summary in prop::sample::select(&[r#""""#, r#""a\\""#, r#""\"), // é""#, r###"r##"a"# ), \"##"###][..]),
        comma in prop::sample::select(&["", ","][..]),
        header in prop::sample::select(&["", "#![enable(implicit_some)]\n", "# ! [ enable ( implicit_some ) ]"][..]),
    ) {
        let (skeleton, folder) = (SKELETON.replace("COMMA", comma), Folder::new());
        let body: String = skeleton.split('~').zip(&blanks).flat_map(|(part, blank)| [part, blank]).collect();
        let text = format!("{header}{}", body.replace("SUMMARY", summary));
        folder.write("it.ron", &text);
        let mut scene = Scene::open(folder.path("it.ron")).unwrap();
        scene.with("aa", "fxaa").with("animation", "say \"007\"").set_camera([0.0, 0.0, 4.0], [0.0; 3], 30.0).unwrap();
        let saved = saved_text(&scene);
        for part in [summary, "\"fxaa\"", r#""animation": "say \"007\"""#, "(0, 0, 4)", "fov: 30"] {
            prop_assert!(saved.contains(part), "no {part} in\n{saved}");
        }
        prop_assert!(!saved.contains("\"off\"") && !saved.contains("2.5e0"), "{saved}");
        folder.write("it.ron", &saved);
        prop_assert_eq!(saved_text(&Scene::open(folder.path("it.ron")).unwrap()), saved);
    }
}
