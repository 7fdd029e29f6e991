//! `ashlight check`, which also holds the proofs that a user can run.

use std::path::Path;

use serde_json::{Value, json};

use crate::process::{ASHLIGHT, Folder, column, succeed};

/// Copies the renderer's GLSL to `glsl/`, with one change.
pub fn break_shader(folder: &Folder, file: &str, old: &str, new: &str) {
    succeed(folder.command("cp", "-r").arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders")).arg("glsl"));
    let (path, text) = (format!("glsl/{file}"), folder.read(&format!("glsl/{file}")));
    assert!(text.contains(old));
    folder.write(&path, &text.replace(old, new));
}

/// Returns standard output and standard error.
fn run_failing(folder: &Folder, args: &str) -> [String; 2] {
    let output = folder.command(ASHLIGHT, args).output().unwrap();
    let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(1), "{texts:#?}");
    texts
}

fn verdicts(report: &Value) -> Vec<bool> {
    report["checks"].as_array().unwrap().iter().map(|check| check["passed"].as_bool().unwrap()).collect()
}

#[test]
fn every_technique_matches_its_answer() {
    let report = Folder::new().json("check techniques --validate --json");
    let (shutdown, techniques) = report["checks"].as_array().unwrap().split_last().unwrap();
    assert!(shutdown["name"] == "shutdown" && techniques.len() >= 12);
    for check in techniques {
        assert!(check["comparisons"][0]["tolerance_used"].is_f64(), "{check} compares nothing");
    }
}

#[test]
fn the_report_names_the_device_and_the_checks_that_were_chosen() {
    let folder = Folder::new();
    let report = folder.json("check fog lights --scene phong --device 0 --json --output bug/files");
    let names = ["lights.point", "lights.spot", "lights.clustered", "lights.area", "fog", "scenes.phong", "shutdown"];
    assert_eq!(column(&report["checks"], "name"), names);
    assert_eq!([&report["version"], &report["validation"], &report["passed"]], [&json!(1), &json!(true), &json!(true)]);
    let device = &report["device"];
    assert!(folder.run("--list-devices").starts_with(&format!("0: {}", device["name"].as_str().unwrap())));
    assert!(device["driver"].is_string() && device["vulkan"].as_str().unwrap().starts_with("1."));
    assert!(device["abilities"]["BC textures"].is_boolean() && device["limits"]["maxImageDimension2D"].is_u64());

    assert_eq!(folder.read("bug/files/report.json").parse::<Value>().unwrap()["checks"], report["checks"]);
    assert!(folder.picture("bug/files/contact-sheet.png").width() > 1000);
    assert_eq!(std::fs::read_dir(folder.path("bug/files")).unwrap().count(), 2);
}

#[test]
fn its_own_files_are_replaced_and_a_users_are_not() {
    let folder = Folder::new();
    let text = folder.run("check fog --output out");
    for word in ["driver", "validation layer", "maxStorageBufferRange", "ok      fog", "all 2 checks passed"] {
        assert!(text.contains(word), "no {word:?} in\n{text}");
    }
    folder.run("check culling --output out");
    folder.write("out/report.json", "mine");
    folder.refuses("check culling --output out", 1, &["report.json", "--force"]);
    assert_eq!(folder.read("out/report.json"), "mine");
    folder.run("check culling --output out --force");
    folder.refuses("check --output still.ron", 1, &["still.ron", "not a folder"]);
}

#[test]
fn a_wrong_answer_fails_its_check_alone() {
    let folder = Folder::new();
    break_shader(&folder, "post/tone_curves.glsl", "DESATURATION = 0.15", "DESATURATION = 0.3");
    let [text, errors] = run_failing(&folder, "check fog tonemap bloom --shaders glsl --output out");
    assert!(text.contains("FAILED  tonemap") && text.contains("neutral: "), "{text}");
    assert!(errors.contains("1 of 4 checks failed: tonemap"), "{errors}");
    let report: Value = folder.read("out/report.json").parse().unwrap();
    assert_eq!((&report["passed"], verdicts(&report)), (&json!(false), vec![true, false, true, true]));
    assert!(folder.picture("out/contact-sheet.png").pixels().any(|pixel| pixel.0 == [255, 70, 60]));
}

#[test]
fn an_error_in_one_check_does_not_hide_the_next() {
    let folder = Folder::new();
    break_shader(&folder, "light/fog.frag", "#version 460", "#version 460\nnonsense");
    let [json, _] = run_failing(&folder, "check fog transparency --shaders glsl --json");
    let report: Value = json.parse().unwrap();
    assert_eq!(verdicts(&report), [false, true, true]);
    assert!(report["checks"][0]["problems"][0].as_str().unwrap().contains("fog.frag"), "{report}");
}

#[test]
fn a_scene_fails_when_it_is_blank_or_holds_a_nan() {
    for (light, problem) in [("light * 0.0", "blank"), ("light * uintBitsToFloat(0x7fc00000u)", "NaN")] {
        let folder = Folder::new();
        break_shader(
            &folder,
            "post/composite.frag",
            "return light * exposure;",
            &format!("return {light} * exposure;"),
        );
        let [text, _] = run_failing(&folder, "check scenes.phong --shaders glsl");
        assert!(text.contains("FAILED  scenes.phong") && text.contains(problem), "{text}");
    }
}

#[test]
fn without_the_layer_it_says_so_unless_validation_is_asked_for() {
    let folder = Folder::new();
    let without_layer = |args: &str| {
        let mut command = folder.command(ASHLIGHT, args);
        command.env("VK_LAYER_PATH", folder.path(""));
        command
    };
    assert!(succeed(&mut without_layer("check culling")).contains("passed, without validation"));
    crate::process::fail(&mut without_layer("check culling --validate"), 1, &["validation layer"]);
}

#[test]
fn wrong_usage_is_explained() {
    let folder = Folder::new();
    folder.refuses("check fgo", 2, &["`fgo`", "fog", "shadows.volume", "scenes.", "showcase"]);
    folder.refuses("check --device no-such-gpu", 1, &["no-such-gpu"]);
    folder.refuses("check --shaders nowhere", 1, &["nowhere"]);
    assert!(folder.warnings("check culling --set aa=off --size 9x9").contains("ignores --set, --size"));
}
