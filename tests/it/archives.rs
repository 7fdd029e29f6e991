//! An archive renders the same image as its sources.

use std::fs;
use std::path::{Path, PathBuf};

use ashlight::Scene;

use crate::process::Folder;
use crate::support::{Camera, Image, Lab, Tolerance, With, without_rays};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/archive-v1");

/// The second has the clip under way, and the third the environment that an action sets.
const TIMES: [f64; 3] = [0.0, 1.0, 2.5];

fn source(name: &str) -> PathBuf {
    Path::new(SOURCES).join(name)
}

/// With a copy of the sources in `sources`.
fn folder() -> Folder {
    let folder = Folder::new();
    fs::create_dir(folder.path("sources")).unwrap();
    for entry in fs::read_dir(SOURCES).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), folder.path("sources").join(entry.file_name())).unwrap();
    }
    folder
}

/// Leaves `it.ashpack`, and no sources.
fn packed(name: &str) -> Folder {
    let folder = folder();
    folder.run(&format!("pack sources/{name} --output it.ashpack"));
    fs::remove_dir_all(folder.path("sources")).unwrap();
    folder
}

fn frames(lab: &mut Lab, path: &Path) -> [Image; 3] {
    let mut scene = Scene::open(path).unwrap();
    TIMES.map(|time| lab.render_own_view(without_rays(&mut scene).with("shadows.size", 128), time))
}

/// Returns the frames.
fn assert_renders_like(archive: &Path, source: &Path) -> [Image; 3] {
    let lab = &mut Lab::new(Camera::front(1.0));
    let (found, expected) = (frames(lab, archive), frames(lab, source));
    found.iter().zip(&expected).for_each(|(found, expected)| found.assert_same(expected, Tolerance::EXACT));
    found
}

#[test]
fn a_packed_scene_renders_like_its_deleted_sources() {
    let [start, moved, dusk] = assert_renders_like(&packed("scene.ron").path("it.ashpack"), &source("scene.ron"));
    assert!(moved.differences(&start, Tolerance::ALBEDO) > 50, "the clip does not play");
    let sky = |frame: &Image| frame.at([0, 0].into());
    assert!(sky(&start).z > sky(&start).x && sky(&dusk).x > sky(&dusk).z, "a blue sky has to turn red");
}

#[test]
fn a_packed_model_renders_like_its_deleted_sources() {
    for name in ["model.gltf", "wedge.obj"] {
        assert_renders_like(&packed(name).path("it.ashpack"), &source(name));
    }
}

/// Never pack this fixture again: it stands for the archives that users have.
#[test]
fn an_archive_of_version_1_renders_like_its_sources() {
    assert_renders_like(&Path::new(SOURCES).with_extension("ashpack"), &source("scene.ron"));
}

#[test]
fn archives_of_versions_2_and_3_render_like_their_sources() {
    let fixture = |name: &str| Path::new(SOURCES).with_file_name(name);
    assert_renders_like(&fixture("archive-v2.ashpack"), &fixture("archive-v2.gltf"));
    let [start, moved, _] = assert_renders_like(&fixture("archive-v3.ashpack"), &fixture("archive-v3.gltf"));
    assert!(moved.differences(&start, Tolerance::ALBEDO) > 50, "the pointers do not play");
}

#[test]
fn a_packed_model_serves_in_a_scene_file_and_in_its_archive() {
    let folder = packed("model.gltf");
    let scene = |model: &Path| format!("Scene(version: 1, entities: [(model: File({model:?}))])");
    folder.write("plain.ron", &scene(&source("model.gltf")));
    folder.write("outer.ron", &scene(Path::new("it.ashpack")));
    assert_renders_like(&folder.path("outer.ron"), &folder.path("plain.ron"));
    folder.run("pack outer.ron --output outer.ashpack");
    fs::remove_file(folder.path("it.ashpack")).unwrap();
    assert_renders_like(&folder.path("outer.ashpack"), &folder.path("plain.ron"));
}

#[test]
fn a_packed_model_is_a_subject() {
    let folder = folder();
    folder.run("pack sources/wedge.obj --output it.ashpack");
    let render = |file| folder.render(&format!("--scene shadow-map {file} --size 96x54"));
    let archive = render("it.ashpack");
    assert!(archive == render("sources/wedge.obj") && archive != render(""));
}

#[test]
fn a_packed_scene_is_no_model() {
    let folder = packed("scene.ron");
    folder.refuses("--scene shadow-map it.ashpack --headless", 2, &["it.ashpack", "is a scene itself"]);
    folder.write("outer.ron", r#"Scene(version: 1, entities: [(model: File("it.ashpack"))])"#);
    folder.refuses("outer.ron --headless", 1, &["outer.ron: line 1", "it.ashpack", "holds the scene `scene.ron`"]);
}

#[test]
fn an_environment_that_the_user_sets_is_not_the_packed_one_of_that_name() {
    let folder = packed("scene.ron");
    fs::copy(source("dusk.hdr"), folder.path("day.hdr")).unwrap();
    let [red, _, blue] = folder.render("it.ashpack --size 64x36 --set environment=day.hdr")[(0, 0)].0;
    assert!(red > blue, "{red} {blue}");
}

#[test]
fn packing_gives_the_same_bytes_each_time_and_from_an_archive() {
    let [first, second] = [(); 2].map(|()| packed("scene.ron"));
    second.run("pack it.ashpack --output again.ashpack");
    assert!(fs::read(first.path("it.ashpack")).unwrap() == fs::read(second.path("again.ashpack")).unwrap());
}

#[test]
fn an_archive_is_replaced_whole_or_not_at_all() {
    let folder = folder();
    folder.write("it.ashpack", "the old one");
    fs::remove_file(folder.path("sources/dusk.hdr")).unwrap();
    folder.refuses("pack sources/scene.ron --output it.ashpack --force", 1, &["scene.ron", "dusk.hdr"]);
    assert_eq!(folder.read("it.ashpack"), "the old one");

    // Whoever has the old file open goes on seeing all of it.
    let old = fs::File::open(folder.path("it.ashpack")).unwrap();
    folder.run("pack sources/wedge.obj --output it.ashpack --force");
    assert_eq!(std::io::read_to_string(old).unwrap(), "the old one");
    assert!(fs::read(folder.path("it.ashpack")).unwrap().starts_with(b"ASHPACK"));
    assert_eq!(folder.new_files(), ["it.ashpack", "sources"]);
}

#[test]
fn wrong_usage_is_explained() {
    let folder = Folder::new();
    folder.refuses("pack still.ron", 2, &["--output"]);
    folder.refuses("pack still.ron --output still.zip", 2, &["still.zip", ".ashpack"]);
    folder.refuses("pack absent.glb --output it.ashpack", 1, &["absent.glb"]);
    assert!(folder.new_files().is_empty());
}

#[test]
fn truncated_corrupt_and_newer_archives_are_refused_by_name() {
    let folder = packed("wedge.obj");
    let good = fs::read(folder.path("it.ashpack")).unwrap();
    let changed = |place: usize, byte: u8| [&good[..place], &[byte], &good[place + 1..]].concat();
    let cases = [
        (good[..good.len() / 2].to_vec(), "truncated"),
        (changed(good.len() - 64, 7), "corrupt"),
        (changed(8, 4), "version `4` needs a newer"),
        (b"PK\x03\x04".to_vec(), "not an Ashlight archive"),
    ];
    for (bytes, cause) in cases {
        fs::write(folder.path("bad.ashpack"), bytes).unwrap();
        folder.refuses("bad.ashpack --output bad.png", 1, &["bad.ashpack", cause]);
    }
    assert_eq!(folder.new_files(), ["bad.ashpack", "it.ashpack"]);
}

#[test]
fn an_archive_reads_nothing_from_beside_it_and_holds_no_map() {
    let folder = folder();
    let subject = "entities: [(subject: true, shape: Sphere(radius: 1))]";
    folder.write("in.ron", &format!(r#"Scene(version: 1, stand_in: "sources/wedge.obj", {subject})"#));
    let expected = folder.render("in.ron --size 64x36");
    folder.run("pack in.ron --output it.ashpack");
    fs::remove_dir_all(folder.path("sources")).unwrap();
    assert!(folder.render("it.ashpack --size 64x36") == expected);

    let refusal = Scene::open(folder.path("it.ashpack")).unwrap().save(&folder.path("out.ron")).unwrap_err();
    assert!(refusal.to_string().contains("a packed scene cannot be saved"), "{refusal}");
    folder.write("map.ron", r#"Scene(version: 1, entities: [(map: File(path: "it.bsp"))])"#);
    folder.refuses("pack map.ron --output map.ashpack", 1, &["map.ron: line 1", "cannot hold a Quake 3 map"]);
}
