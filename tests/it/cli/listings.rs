//! `--list` and its relatives.

use crate::process::{Folder, builtin_scenes, column};

#[test]
fn scenes_are_listed_with_summaries_as_text_and_as_json() {
    let folder = Folder::new();
    let (text, summaries) = (folder.run("--list"), column(&folder.json("--list --json"), "summary"));
    assert_eq!(text.lines().count(), summaries.len());
    for ((line, name), summary) in text.lines().zip(builtin_scenes()).zip(summaries) {
        assert!(!summary.is_empty(), "{name} has no summary");
        assert_eq!(line.split_once(' ').map(|(first, rest)| (first, rest.trim())), Some((&*name, &*summary)));
    }
}

#[test]
fn settings_with_fixed_names_take_their_fixed_values() {
    let folder = Folder::new();
    let fixed = [
        ("aa", "off fxaa taa"),
        ("animation", "none 0"),
        ("culling", "off frustum"),
        ("environment", "none sky studio.hdr studio.exr"),
        ("exposure", "auto 0.5"),
        ("ground", "true false"),
        ("particles.count", "1000"),
        ("shadows.cache", "true false"),
        ("shadows.cascades", "1 4"),
        ("shadows.size", "1024"),
        ("shadows.technique", "off hard pcf"),
        ("supersample", "1 4"),
        ("tonemap", "none neutral agx aces reinhard"),
        ("view", "final albedo normal roughness depth shadow ao lights wireframe overdraw cascades"),
        ("vsync", "true false"),
    ];
    for (key, values) in fixed {
        folder.run(&values.split(' ').fold("--list".to_owned(), |args, value| format!("{args} --set {key}={value}")));
    }
}

#[test]
fn every_setting_has_help_and_accepts_its_default_and_its_choices() {
    let folder = Folder::new();
    let (text, settings) = (folder.run("--list-settings"), folder.json("--list-settings --json"));
    let mut args = "--list".to_owned();
    for setting in settings.as_array().unwrap() {
        let [key, default, help] = ["key", "default", "help"].map(|field| setting[field].as_str().unwrap());
        assert!(help.ends_with('.') && text.contains(help) && text.contains(&format!("{key}={default}")), "{key}");
        let choices = setting["values"].as_array().into_iter().flatten().map(|value| value.as_str().unwrap());
        args.extend(choices.chain([default]).map(|value| format!(" --set {key}={value}")));
    }
    assert!(args.contains("--set tonemap=agx"));
    folder.run(&args);
}

#[test]
fn a_listed_device_can_be_chosen_by_index_and_by_name() {
    let folder = Folder::new();
    let devices = folder.run("--list-devices");
    let (index, description) =
        devices.lines().find(|line| !line.contains("unusable")).unwrap().split_once(": ").unwrap();
    let first_word = description.split(' ').next().unwrap();
    for choice in [index, &first_word.to_uppercase()] {
        let stats = folder.json(&format!("still.ron --headless --size 8x8 --stats - --device {choice}"));
        assert!(stats["device"].as_str().unwrap().starts_with(first_word), "{stats}");
    }
}

#[test]
fn help_and_version_go_to_standard_output() {
    let folder = Folder::new();
    assert!(folder.run("--help").contains("--scene <NAME>"));
    assert_eq!(folder.run("--version").trim(), concat!("ashlight ", env!("CARGO_PKG_VERSION")));
}

#[cfg(unix)]
#[test]
fn bash_completes_flags_and_scene_names() {
    let folder = Folder::new();
    folder.write("complete.bash", &folder.run("completions bash"));
    let complete = |before: &str, word: &str| {
        let words = format!("COMP_WORDS=(ashlight {before} {word}); COMP_CWORD=2");
        let script =
            format!("source complete.bash; {words}; _ashlight ashlight {word} {before}; echo ${{COMPREPLY[*]}}");
        crate::process::succeed(folder.command("bash", "-c").arg(script))
    };
    assert_eq!(complete("--scene", "show"), "showcase\n");
    assert_eq!(complete("--plain", "--pre"), "--preroll\n");
}
