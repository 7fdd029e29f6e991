//! Awkward files against their plain twins, in the folder that `ASHLIGHT_CASES` names.

use std::path::PathBuf;

use serde::Deserialize;

use crate::process::{ASHLIGHT, Folder, succeed};

#[derive(Deserialize)]
struct Case {
    file: String,
    twin: String,
    arguments: Vec<String>,
}

#[test]
#[ignore = "needs ASHLIGHT_CASES"]
fn each_looks_like_its_twin() {
    let root = PathBuf::from(std::env::var_os("ASHLIGHT_CASES").expect("ASHLIGHT_CASES names no folder"));
    let cases: Vec<Case> = serde_json::from_slice(&std::fs::read(root.join("cases.json")).unwrap()).unwrap();
    assert!(!cases.is_empty());
    let folder = Folder::new();
    let unlike = cases.iter().filter_map(|Case { file, twin, arguments }| {
        let [own, twin] = [file, twin].map(|name| {
            let mut command = folder.command(ASHLIGHT, "--size 320x180 --validate --output it.png");
            succeed(command.arg(root.join(name)).args(arguments));
            folder.picture("it.png")
        });
        let differs = |(a, b): &(&image::Rgb<u8>, &image::Rgb<u8>)| (0..3).any(|it| a[it].abs_diff(b[it]) > 8);
        // A shadow's edge may fall on other texels.
        Some((file, own.pixels().zip(twin.pixels()).filter(differs).count())).filter(|(_, count)| *count > 120)
    });
    assert_eq!(Vec::from_iter(unlike), []);
}
