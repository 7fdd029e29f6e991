//! Scene files that users have written go on working.

use std::path::Path;

use ashlight::Scene;

use crate::process::Folder;
use crate::support::{Camera, Lab, Tolerance, With};

#[test]
fn a_file_with_every_field_of_version_1_renders() {
    let mut scene = Scene::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/scene-v1.ron")).unwrap();
    assert_eq!(scene.best_time(), 2.5);
    let lab = &mut Lab::new(Camera::front(1.0));
    let start = lab.render_own_view(scene.with("culling", "off").with("probe.size", 16), 0.0);
    // From the file: 22 single shapes, 6 + 5 + 4 + 3 copies, 3 parts of the robot, 2 other models, a decal and a cloth.
    assert_eq!(lab.stats().instances, 47);

    let later = lab.render_own_view(&mut scene, 2.5);
    assert_eq!(lab.stats().instances, 52, "the timeline stamps three times, and spawns at 1 s and at 2 s");
    assert!(lab.stats().particles_alive > 0);
    assert!(later.lit().count() > 5000 && later.differences(&start, Tolerance::ALBEDO) > 5000);
    lab.render_own_view(&mut scene, 0.0).assert_same(&start, Tolerance::EXACT);
}

#[test]
fn the_manuals_examples_load() {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), Folder::new());
    std::fs::copy(root.join("tests/fixtures/flat.png"), folder.path("heights.png")).unwrap();
    for page in ["surfaces", "solids-and-glass", "deformers", "sky-and-water"] {
        let text = std::fs::read_to_string(root.join(format!("docs/{page}.md"))).unwrap();
        let examples: Vec<_> = text.split("```").filter_map(|block| block.strip_prefix("ron")).collect();
        assert!(examples.len() >= 3, "{page} has {} examples", examples.len());
        for fields in examples {
            folder.write("example.ron", &format!("Scene(version: 2, {fields})"));
            Scene::open(folder.path("example.ron")).unwrap_or_else(|error| panic!("{page}: {error} in{fields}"));
        }
    }
}
