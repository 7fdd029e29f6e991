//! Real files made by others, in the folder that `ASHLIGHT_CORPUS` names.

use std::path::Path;

use super::*;

fn corpus() -> PathBuf {
    std::env::var_os("ASHLIGHT_CORPUS").expect("ASHLIGHT_CORPUS names no folder").into()
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.into()];
    }
    std::fs::read_dir(path).unwrap().flat_map(|entry| files_under(&entry.unwrap().path())).collect()
}

#[test]
#[ignore = "needs ASHLIGHT_CORPUS"]
fn every_file_loads_and_meets_the_contract() {
    let mut checked = 0;
    for path in files_under(&corpus()) {
        match path.extension().and_then(|extension| extension.to_str()) {
            _ if path.ends_with("Compatibility_05.gltf") => {
                assert_mentions(&load_model(&path).unwrap_err().to_string(), &["FAKE_materials_quantumRendering"]);
            }
            Some("gltf" | "glb" | "obj") => {
                let (model, warnings) = with_warnings(|| load_model(&path).unwrap());
                contract::check(&model);
                assert!(!primitives(&model).is_empty(), "{path:?} draws nothing");
                assert!(warnings.iter().all(|warning| warning.contains("the extension")), "{warnings:?}");
            }
            Some("hdr") => contract::check_environment(&load_environment(&path).unwrap()),
            _ => continue,
        }
        checked += 1;
    }
    assert!(checked > 0);
}

#[test]
#[ignore = "needs ASHLIGHT_CORPUS"]
fn generated_tangents_match_an_exporters() {
    let path = corpus().join("gltf/NormalTangentMirrorTest/NormalTangentMirrorTest.glb");
    let mut bytes = std::fs::read(&path).unwrap();
    // Under another name the attribute is ignored.
    let name = bytes.windows(7).position(|window| window == b"TANGENT").unwrap();
    bytes[name] = b'_';
    let [supplied, generated] = [load_model(&path).unwrap(), Folder::new().load("stripped.glb", bytes).unwrap()]
        .map(|model| by_corner(first_mesh(&model), &first_mesh(&model).tangents));
    assert!(supplied != generated && supplied.iter().any(|tangent| tangent.w < 0.0));
    for (supplied, generated) in supplied.into_iter().zip(generated) {
        assert!(supplied.abs_diff_eq(generated, 0.01), "{supplied} {generated}");
    }
}
