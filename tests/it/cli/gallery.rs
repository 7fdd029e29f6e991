//! `docs/gallery.md` against the scenes.

use std::fs;
use std::path::Path;

use crate::process::builtin_scenes;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// What stands between each `start` and the next `end`.
fn between<'a>(text: &'a str, start: &'a str, end: char) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).map(move |rest| rest.split(end).next().unwrap())
}

#[test]
fn every_scene_has_its_picture_command_keys_and_links() {
    let (docs, mut bytes) = (Path::new(ROOT).join("docs"), 0);
    let page = fs::read_to_string(docs.join("gallery.md")).unwrap();
    for name in builtin_scenes() {
        let section = page.split("\n### ").find(|it| it.starts_with(&format!("{name}\n"))).expect(&name);
        let source = fs::read_to_string(format!("{ROOT}/assets/scenes/{name}.ron")).unwrap();
        let keys = between(&source, "Key(\"", '"').map(|key| format!("`{key}`"));
        let links = ["[Pass](../src/".into(), "[Shader](../shaders/".into(), format!("](images/{name}.jpg)")];
        for part in keys.chain(links).chain([format!("`ashlight --scene {name}`")]) {
            assert!(section.contains(&part), "{name} lacks {part}");
        }
        bytes += docs.join(format!("images/{name}.jpg")).metadata().expect(&name).len();
    }
    for link in between(&page, "](", ')') {
        assert!(docs.join(link.split('#').next().unwrap()).exists(), "{link}");
    }
    assert!(bytes < 100_000 * builtin_scenes().len() as u64, "the pictures take {bytes} bytes");
}
