//! A stranger's model reads nothing outside its folder.

use std::fs;

use crate::process::Folder;

/// `private/notes.txt` is as long as a triangle.
fn folder() -> Folder {
    let folder = Folder::new();
    ["private", "model"].iter().for_each(|name| fs::create_dir(folder.path(name)).unwrap());
    folder.write("private/notes.txt", &"?".repeat(36));
    folder
}

fn write_gltf(folder: &Folder, uri: &str) {
    let gltf = serde_json::json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": uri, "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}],
    });
    folder.write("model/it.gltf", &gltf.to_string());
}

#[test]
fn a_buffer_outside_needs_root_however_it_is_named() {
    let folder = folder();
    let uris = ["../private/notes.txt".into(), "%2E%2E\\PRIVATE\\notes.txt".into(), folder.path("private/notes.txt")];
    #[cfg(unix)]
    let uris = {
        std::os::unix::fs::symlink("../private", folder.path("model/link")).unwrap();
        [&uris[..], &["link/notes.txt".into()]].concat()
    };
    for uri in uris {
        write_gltf(&folder, uri.to_str().unwrap());
        folder.refuses("model/it.gltf --headless", 1, &["notes.txt", "--root"]);
        folder.refuses("pack model/it.gltf -o it.ashpack", 1, &["notes.txt", "--root"]);
        folder.run("pack model/it.gltf -o it.ashpack --root .");
    }
    folder.write("model/notes.txt", &"!".repeat(36));
    folder.run("pack model/it.gltf -o it.ashpack");
    assert!(!fs::read(folder.path("it.ashpack")).unwrap().windows(12).any(|bytes| bytes == [b'?'; 12]));
}

#[test]
fn a_texture_or_library_outside_is_left_out_and_not_packed() {
    let folder = folder();
    folder.write("model/it.mtl", "newmtl it\nmap_Kd ../private/notes.txt");
    for library in ["it.mtl", "../private/notes.txt"] {
        folder.write("model/it.obj", &format!("mtllib {library}\nusemtl it\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"));
        let warnings = folder.warnings("model/it.obj --headless --size 8x8");
        assert!(warnings.contains("notes.txt") && warnings.contains("--root"), "{warnings}");
        folder.refuses("pack model/it.obj -o it.ashpack", 1, &["notes.txt", "--root"]);
    }
}

#[test]
fn a_scene_file_names_any_path_but_packs_only_with_root() {
    let folder = folder();
    folder.write("private/it.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    folder.write("model/it.ron", r#"Scene(version: 1, entities: [(model: File("../private/it.obj"))])"#);
    folder.run("model/it.ron --headless --size 8x8");
    folder.refuses("pack model/it.ron -o it.ashpack", 1, &["../private/it.obj", "--root"]);
    folder.run("pack model/it.ron -o it.ashpack --root private");
}

#[test]
fn a_scene_a_folder_and_a_file_in_each_others_place_are_recognised() {
    let folder = folder();
    write_gltf(&folder, "it.bin");
    folder.refuses("showcase", 2, &["`--scene showcase`"]);
    folder.refuses("model", 2, &["is a folder", "it.gltf"]);
    folder.refuses("--scene still.ron", 2, &["`ashlight still.ron`"]);
}
