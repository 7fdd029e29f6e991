//! `quality`, and the two versions of scene files.

use ashlight::Scene;

use crate::process::Folder;
use crate::support::{Camera, Gltf, Lab, Tolerance, With};

/// Which of the two kinds of anti-aliasing run.
fn smoothing(lab: &mut Lab, scene: &mut Scene) -> Vec<&'static str> {
    lab.renderer.reset_timings().unwrap();
    lab.render(scene.with("environment", "none").with("shadows.technique", "off"));
    [("fxaa", "fxaa"), ("resolve", "taa")].into_iter().filter(|(pass, _)| lab.has_run(pass)).map(|it| it.1).collect()
}

#[test]
fn models_and_new_files_are_high_and_old_files_fast_unless_a_setting_says_otherwise_also_once_saved() {
    let (folder, mut gltf, lab) = (Folder::new(), Gltf::default(), &mut Lab::new(Camera::front(3.0).sized(24, 16)));
    gltf.show_square(Gltf::unlit([1.0; 4]), serde_json::json!({"rotation": [0, 0, 0.1, 0.995]}));
    folder.write("it.gltf", &gltf.text());
    let model = r#"entities: [(model: File("it.gltf"))]"#;
    let files = [
        ("", "taa"),
        ("version: 2", "taa"),
        ("version: 1", "fxaa"),
        (r#"version: 1, settings: {"exposure": 2}"#, "fxaa"),
        (r#"version: 1, settings: {"quality": "high"}"#, "taa"),
        (r#"version: 2, settings: {"quality": "fast"}"#, "fxaa"),
        (r#"version: 2, settings: {"aa": "taa", "quality": "fast"}"#, "taa"),
    ];
    for (fields, expected) in files {
        folder.write("it.ron", &format!("Scene({fields}, {model})"));
        let scene = &mut Scene::open(folder.path(if fields.is_empty() { "it.gltf" } else { "it.ron" })).unwrap();
        assert_eq!(smoothing(lab, scene), [expected], "{fields}");
        let picture = lab.picture();
        scene.save(&folder.path("saved.ron")).unwrap();
        assert!(folder.read("saved.ron").contains("version: 2"), "{fields}");
        lab.render(&mut Scene::open(folder.path("saved.ron")).unwrap());
        lab.picture().assert_same(&picture, Tolerance::absolute(1.0));
    }
    let scene = &mut Scene::open(folder.path("it.gltf")).unwrap();
    assert_eq!(smoothing(lab, scene.with("quality", "fast")), ["fxaa"]);
    assert_eq!(smoothing(lab, scene.with("aa", "off").with("quality", "high")), [""; 0]);
}

#[test]
fn the_fixture_of_version_2_settles_with_its_shutter() {
    let mut scene = Scene::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/scene-v2.ron")).unwrap();
    let lab = &mut Lab::new(Camera::front(1.0).sized(48, 27));
    assert!(lab.render_own_view(&mut scene, 1.0).lit().count() > 50);
    assert!(lab.has_run("settle") && !lab.has_run("fxaa"));
    assert_eq!(lab.image("gbuffer.depth").size.x, 24);
}
