//! Imports point one way, and no files import each other in a circle.
//!
//! It uses only `std`, so it runs in seconds from the repository's root, without a build of Ashlight:
//! `rustc --edition 2024 --test tests/it/imports/mod.rs -o target/imports && target/imports`

mod modules;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use modules::{Imports, imports};

/// Each may import those after it, and all that those may. A file belongs to the longest of these that holds it.
/// Files in none of them, such as the settings, are only kept out of circles.
const LAYERS: [&[&str]; 2] = [
    &["cli", "app", "render", "graph", "gpu"],
    &[
        "render",
        "scene",
        "scene/play",
        "scene/load",
        "scene/world",
        "scene/description",
        "scene/parts",
        "scene/file",
        "sim",
        "asset",
    ],
];

fn layer_of(file: &str) -> Option<&'static str> {
    let holds = |layer: &&str| file.strip_prefix(layer).is_some_and(|rest| rest.starts_with('/') || rest == ".rs");
    LAYERS.concat().into_iter().filter(holds).max_by_key(|layer| layer.len())
}

fn may_import(layer: &str, other: &str) -> bool {
    let mut next = LAYERS.iter().flat_map(|chain| chain.windows(2)).filter(|pair| pair[0] == layer);
    layer == other || next.any(|pair| may_import(pair[1], other))
}

fn against_the_layers(imports: &Imports) -> Vec<String> {
    let all = imports.iter().flat_map(|(file, others)| others.iter().map(move |(other, name)| (file, other, name)));
    all.filter(|(file, other, _)| layer_of(file).zip(layer_of(other)).is_some_and(|(a, b)| !may_import(a, b)))
        .map(|(file, other, name)| format!("{file} -({name})-> {other}"))
        .collect()
}

/// The shortest through each file that is in one.
fn circles(imports: &Imports) -> Vec<String> {
    let describe = |circle: Vec<&str>| {
        let steps = circle.iter().zip(circle.iter().cycle().skip(1));
        steps.map(|(file, next)| format!("{file} -({})-> ", imports[*file][*next])).collect::<String>() + circle[0]
    };
    let found: BTreeSet<_> = imports.keys().filter_map(|file| shortest_circle(imports, file)).collect();
    found.into_iter().map(describe).collect()
}

/// It starts at its first file by name, so that it is the same from each of its files.
fn shortest_circle<'a>(imports: &'a Imports, start: &'a str) -> Option<Vec<&'a str>> {
    let (mut ways, mut reached) = (VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(mut way) = ways.pop_front() {
        for next in imports[way[way.len() - 1]].keys() {
            if next == start {
                let first = (0..way.len()).min_by_key(|&index| way[index])?;
                way.rotate_left(first);
                return Some(way);
            }
            ways.extend(reached.insert(next).then(|| [&way[..], &[next.as_str()]].concat()));
        }
    }
    None
}

fn of_ashlight() -> Imports {
    let source = std::path::Path::new(option_env!("CARGO_MANIFEST_DIR").unwrap_or(".")).join("src");
    let found = imports(|file| std::fs::read_to_string(source.join(file)).ok());
    assert!(found["render/frame.rs"].contains_key("graph/mod.rs"), "the imports were not understood");
    found
}

fn of_made_up(files: &[(&str, &str)]) -> Imports {
    let files = BTreeMap::from_iter(files.iter().copied());
    imports(|file| files.get(file).map(|text| text.to_string()))
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let found = circles(&of_ashlight());
    assert!(found.is_empty(), "move what they share to a file that imports none of them:\n{}", found.join("\n"));
}

#[test]
fn imports_follow_the_layers() {
    let found = against_the_layers(&of_ashlight());
    assert!(found.is_empty(), "these go against the order in docs/architecture.md:\n{}", found.join("\n"));
}

#[test]
fn no_pass_reads_the_world() {
    let found = of_ashlight();
    let passes = Vec::from_iter(found.keys().filter(|file| file.starts_with("render/passes/")));
    let reads_the_world = |file: &&String| {
        let text = std::fs::read_to_string(std::path::Path::new("src").join(file)).unwrap();
        text.contains("hecs") || text.contains(".ecs") || found[*file].contains_key("scene/mod.rs")
    };
    assert!(passes.len() > 30);
    assert_eq!(Vec::from_iter(passes.into_iter().filter(reads_the_world)), [""; 0]);
}

#[test]
fn a_circle_is_found_through_re_exports_globs_and_paths() {
    let files = [
        ("lib.rs", "mod a; mod b;"),
        ("a/mod.rs", "mod one; mod two; pub use one::{One as First}; pub use two::*;"),
        ("a/one.rs", "pub struct One(super::Two);"),
        ("a/two.rs", "use crate::b::{self}; pub struct Two; fn call() { b::make(); }"),
        ("b.rs", "use crate::a::First; pub fn make() {}"),
    ];
    assert_eq!(circles(&of_made_up(&files)), ["a/one.rs -(Two)-> a/two.rs -(make)-> b.rs -(One)-> a/one.rs"]);
}

#[test]
fn re_exports_comments_strings_and_tests_make_no_circle() {
    let child = r##"
        // use super::Parent;
        /* super::Parent */
        pub fn child<'a>() -> (char, &'a str, &'a str) { ('"', "\" super::Parent", r#"" super::Parent"#) }
        #[cfg(test)]
        mod tests { use super::super::Parent; }"##;
    let files = [
        ("lib.rs", "mod a;"),
        ("a/mod.rs", "mod child; mod late; pub use late::Late; pub struct Parent; fn call() { child::child(); }"),
        ("a/child.rs", child),
        ("a/late.rs", "pub struct Late(super::Parent);"),
    ];
    let found = of_made_up(&files);
    assert!(found["a/mod.rs"].contains_key("a/child.rs") && found["a/late.rs"].contains_key("a/mod.rs"));
    assert_eq!(circles(&found), [""; 0]);
}

#[test]
fn an_import_against_the_layers_is_found() {
    let files = [
        ("lib.rs", "mod app; mod gpu; mod scene;"),
        ("app.rs", "use crate::{gpu::Device, scene::Scene};"),
        ("gpu.rs", "pub struct Device;"),
        ("scene/mod.rs", "mod file; pub struct Scene(crate::gpu::Device);"),
        ("scene/file.rs", "use super::Scene;"),
    ];
    let expected = ["scene/file.rs -(Scene)-> scene/mod.rs", "scene/mod.rs -(Device)-> gpu.rs"];
    assert_eq!(against_the_layers(&of_made_up(&files)), expected);
}
