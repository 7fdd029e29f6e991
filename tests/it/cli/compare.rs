//! `compare`, and `bench --baseline`.

use std::fs;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::process::{ASHLIGHT, Folder, column, succeed};

const QUICK: &str = "--size 64x36 --frames 2 --warmup 1";

fn files_in(folder: &Folder, name: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(name)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn cells<'a>(table: &'a str, name: &str) -> Vec<&'a str> {
    let mut rows = table.lines().rev().map(|line| line.split_whitespace().collect::<Vec<_>>());
    rows.find(|row| row.first() == Some(&name)).unwrap_or_else(|| panic!("no {name} in\n{table}"))[1..].to_vec()
}

#[test]
fn it_writes_each_values_own_picture_with_its_error_and_cost() {
    let folder = Folder::new();
    let table = folder.run(&format!("compare lively.ron --vary supersample=3,2,1 --output new/dir {QUICK} --validate"));
    let pictures = ["0-3.flip.png", "0-3.png", "1-2.flip.png", "1-2.png", "2-1.flip.png", "2-1.png"];
    assert_eq!(files_in(&folder, "new/dir"), [&pictures[..], &["compare.json", "index.html"]].concat());
    let (report, page) = (folder.read("new/dir/compare.json"), folder.read("new/dir/index.html"));
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!(
        [&report["version"], &report["scene"], &report["key"]],
        [&json!(1), &json!("lively"), &json!("supersample")]
    );

    let (mut errors, mut memory) = (Vec::new(), Vec::new());
    for (result, value) in report["results"].as_array().unwrap().iter().zip(["3", "2", "1"]) {
        let [picture, map] = ["picture", "error_map"].map(|kind| format!("new/dir/{}", result[kind].as_str().unwrap()));
        assert!(
            folder.picture(&picture) == folder.render(&format!("lively.ron --size 64x36 --set supersample={value}"))
        );
        assert!(
            [picture, map].iter().all(|name| page.contains(&STANDARD.encode(fs::read(folder.path(name)).unwrap())))
        );
        errors.push(result["flip"]["mean"].as_f64().unwrap());
        memory.push(result["stats"]["gpu_memory_bytes"].as_u64().unwrap());
        let row = cells(&table, value);
        assert_eq!(row[0], format!("{:.2}", result["stats"]["frame_ms"]["median"].as_f64().unwrap()));
        assert_eq!(row[4], format!("{:.4}", errors.last().unwrap()));
        assert!(page.contains(&format!("<th>{value}</th><td>{}</td>", row.join("</td><td>"))));
    }
    assert!(errors[0] == 0.0 && 0.0 < errors[1] && errors[1] < errors[2], "{errors:?}");
    assert!(memory[0] > memory[1] && memory[1] > memory[2], "{memory:?}");
    assert_eq!(page.matches("src=").count(), page.matches("src=\"data:image/png").count());
    assert!(page.contains("type=\"range\"") && !page.contains("href"));
}

#[test]
fn the_error_lies_where_the_pictures_differ_and_shadows_are_drawn_in_every_frame() {
    let folder = Folder::new();
    let args = "compare still.ron --vary shadows.technique=hard,off --output . --size 160x90 --frames 2 --json";
    let report = folder.json(args);
    let passes = column(&report["results"][0]["stats"]["passes"], "name");
    assert!(passes.iter().any(|pass| pass.starts_with("shadow")), "{passes:?}");
    let [shadowed, bare, map] = ["0-hard.png", "1-off.png", "1-off.flip.png"].map(|name| folder.picture(name));
    let changed: Vec<_> = bare.enumerate_pixels().filter(|&(x, y, pixel)| *pixel != shadowed[(x, y)]).collect();
    let mut worst = 0;
    for (x, y, pixel) in map.enumerate_pixels() {
        // FLIP's widest filter reaches 10 pixels, and its colours start at (0, 0, 4).
        let is_near = changed.iter().any(|&(other_x, other_y, _)| x.abs_diff(other_x).max(y.abs_diff(other_y)) <= 10);
        assert!(is_near || pixel.0.iter().all(|&channel| channel <= 4), "{pixel:?} at {x}, {y}");
        worst = worst.max(pixel[0]);
    }
    assert!(worst > 200 && report["results"][1]["flip"]["max"].as_f64() > Some(0.5), "{worst}");
}

#[test]
fn names_and_values_stay_text_and_stay_in_the_folder() {
    let (folder, name, sky) = (Folder::new(), "<img src=x onerror=alert(1)>{script}&\"'", "<b>/../<i>.exr");
    folder.write(&format!("{name}.ron"), &folder.read("still.ron"));
    fs::create_dir(folder.path("<b>")).unwrap();
    folder.run(&format!("still.ron --size 16x8 --output {sky}"));
    folder.write("elsewhere", "untouched");
    fs::create_dir(folder.path("out")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path("elsewhere"), folder.path("out/index.html")).unwrap();
    let before = folder.new_files();

    let args = format!("compare --vary environment=none,{sky} --output out --force {QUICK}");
    succeed(folder.command(ASHLIGHT, &args).arg(format!("{name}.ron")));
    assert_eq!((folder.new_files(), folder.read("elsewhere")), (before, "untouched".into()));
    assert_eq!(files_in(&folder, "out")[2..4], ["1-_b______i__exr.flip.png", "1-_b______i__exr.png"]);
    let page = folder.read("out/index.html");
    assert!(page.contains("<h1>&#60;img src=x onerror=alert(1)&#62;{script}&#38;&#34;&#39;: "));
    assert!(page.contains("<th>&#60;b&#62;/../&#60;i&#62;.exr</th>"));
    assert!(["<img src=x", "<b>", "<i>"].iter().all(|markup| !page.contains(markup)));
    let report: Value = serde_json::from_str(&folder.read("out/compare.json")).unwrap();
    assert_eq!((&report["scene"], &report["results"][1]["value"]), (&json!(name), &json!(sky)));
}

#[test]
fn a_failed_comparison_writes_nothing() {
    let folder = Folder::new();
    let refuses =
        |args: &str, status, words: &[&str]| folder.refuses(&format!("compare still.ron {args}"), status, words);
    refuses("--vary aa=off,fxaa", 2, &["--output DIR"]);
    refuses("--vary aa=off --output out", 2, &["2 to 16"]);
    refuses("--vary aa=off,fxa --output out", 2, &["`fxa`", "`fxaa`"]);
    refuses("--vary tonmap=none,agx --output out", 2, &["`tonemap`"]);
    refuses("--vary aa=off,fxaa --output out --size 8192x8192", 2, &["`8192x8192`"]);
    refuses("--vary aa=off,fxaa --output lively.ron/out", 1, &["lively.ron", "not a folder"]);
    refuses(&format!("--vary environment=none,absent.hdr --output out {QUICK}"), 1, &["absent.hdr"]);
    assert!(folder.new_files().is_empty());
    fs::create_dir_all(folder.path("out/index.html")).unwrap();
    refuses(&format!("--vary aa=off,fxaa --output out {QUICK}"), 1, &["index.html", "folder"]);
    assert_eq!(files_in(&folder, "out"), ["index.html"]);
}

#[test]
fn a_baseline_gives_the_change_for_the_scene_and_each_pass() {
    let (folder, args) = (Folder::new(), format!("bench still.ron {QUICK}"));
    let mut old = folder.json(&format!("{args} --json"));
    old["frame_ms"]["median"] = 8.into();
    old["passes"] = json!([{"name": "gbuffer", "gpu_ms": 0.25}, {"name": "retired", "gpu_ms": 3}]);
    folder.write("old.json", &old.to_string());
    let table = folder.run(&format!("{args} --baseline old.json --stats now.json"));
    let now: Value = serde_json::from_str(&folder.read("now.json")).unwrap();
    let gbuffer = now["passes"].as_array().unwrap().iter().find(|pass| pass["name"] == "gbuffer").unwrap();
    for (name, before, now) in [("still", 8.0, &now["frame_ms"]["median"]), ("gbuffer", 0.25, &gbuffer["gpu_ms"])] {
        let now = now.as_f64().unwrap();
        let change = 100.0 * (now - before) / before;
        assert_eq!(cells(&table, name), [format!("{before:.2}"), format!("{now:.2}"), format!("{change:+.1}%")]);
    }
    assert_eq!((cells(&table, "retired"), cells(&table, "develop")[2]), (vec!["3.00", "-", "gone"], "new"));

    let mut other = old.clone();
    (other["scene"], other["frame_ms"]["median"]) = ("other".into(), 1.into());
    folder.write("list.json", &json!([other, old]).to_string());
    let report = folder.json(&format!("{args} --baseline list.json --json"));
    assert_eq!(report["change"]["frame"]["before_ms"], 8.0);
    assert_eq!(report["change"]["frame"]["now_ms"], report["frame_ms"]["median"]);
}

#[test]
fn a_baseline_that_is_none_is_refused() {
    let folder = Folder::new();
    folder.refuses("bench still.ron --baseline old.json", 1, &["old.json"]);
    for (text, cause) in [("{\"version\": 1,", "line 1"), ("{\"version\": 2}", "`version: 2`"), ("[{}]", "`scene`")] {
        folder.write("old.json", text);
        folder.refuses("bench still.ron --baseline old.json", 1, &["old.json", cause]);
    }
}
