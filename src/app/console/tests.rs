use proptest::prelude::*;
use winit::keyboard::NamedKey::{
    self, ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Backspace, Delete, End, Enter, Home, Space, Tab,
};

use super::*;
use crate::settings::Assignment;

fn completed(line: &str) -> (String, Vec<String>) {
    let mut prompt = Prompt::default();
    prompt.insert(line);
    prompt.edit(Tab);
    (prompt.before_caret, prompt.choices)
}

fn after(prompt: &mut Prompt, keys: &[NamedKey]) -> String {
    keys.iter().for_each(|key| assert_eq!(prompt.edit(*key), None));
    format!("{}|{}", prompt.before_caret, prompt.after_caret)
}

#[test]
fn the_last_argument_is_the_rest_of_the_line() {
    let set = || Command::Set("environment".into(), "my sky=1.hdr".into());
    for (line, command) in [
        ("  set environment  my sky=1.hdr ", set()),
        ("set environment=my sky=1.hdr", set()),
        ("set environment = my sky=1.hdr", set()),
        ("scene fog a b.glb", Command::Scene("fog".into(), Some("a b.glb".into()))),
        ("load a b.ron", Command::Load("a b.ron".into())),
        ("screenshot ", Command::Screenshot(None)),
    ] {
        assert_eq!(Command::parse(line), Ok(command));
    }
}

#[test]
fn a_wrong_line_is_answered_with_the_right_one() {
    for (line, words) in [
        ("sett aa off", "unknown command `sett`; the nearest are `set`"),
        ("set aa", "usage: set KEY VALUE"),
        ("reset tonmap", "`tonemap`"),
        ("scene fog mine.ron", "`load`"),
        ("quit now", "usage: quit"),
    ] {
        let error = Command::parse(line).unwrap_err();
        assert!(error.contains(words), "{line}: {error}");
    }
}

#[test]
fn every_setting_reads_back_as_it_is_declared() {
    for setting in Settings::describe() {
        for value in setting.values.unwrap_or(&[setting.default]) {
            let mut settings = Settings::default();
            Assignment::new(setting.key, value).unwrap().apply(&mut settings);
            assert_eq!(settings.get(setting.key).as_deref(), Ok(*value));
        }
    }
}

#[test]
fn tab_completes_as_far_as_the_choices_agree() {
    let alone = |line: &str| (line.to_owned(), Vec::new());
    assert_eq!(completed("scr"), alone("screenshot "));
    assert_eq!(completed("set tonem"), alone("set tonemap "));
    assert_eq!(completed("set tonemap=r"), alone("set tonemap=reinhard "));
    assert_eq!(completed("scene deferr"), alone("scene deferred "));
    assert_eq!(completed("set nothing x"), alone("set nothing x"));
    assert_eq!(completed("get wat"), ("get water.".into(), vec!["water.caustics ".into(), "water.wobble ".into()]));
}

#[test]
fn tab_completes_paths() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("my models")).unwrap();
    for name in ["bä.obj", "bö.obj", ".hidden"] {
        std::fs::write(folder.path().join("my models").join(name), "").unwrap();
    }
    let start = format!("load {}/", folder.path().display());
    let inside = completed(&format!("{start}my m")).0;
    assert_eq!(inside, format!("{start}my models{}", std::path::MAIN_SEPARATOR));
    assert_eq!(completed(&inside), (format!("{inside}b"), vec!["bä.obj".into(), "bö.obj".into()]));
}

#[test]
fn history_goes_back_and_returns_to_the_unfinished_line() {
    let mut prompt = Prompt::default();
    for line in ["one", "two", "two", " "] {
        prompt.insert(line);
        assert_eq!(prompt.edit(Enter).as_deref(), (line != " ").then_some(line));
    }
    prompt.insert("thr");
    let steps = [(ArrowUp, "two|"), (ArrowUp, "one|"), (ArrowUp, "one|"), (ArrowDown, "two|"), (ArrowDown, "thr|")];
    for (key, line) in steps.into_iter().chain([(ArrowDown, "thr|")]) {
        assert_eq!(after(&mut prompt, &[key]), line);
    }
}

#[test]
fn the_caret_moves_by_characters() {
    let mut prompt = Prompt::default();
    prompt.insert("aßc€");
    assert_eq!(after(&mut prompt, &[ArrowLeft, ArrowLeft, Backspace]), "a|c€");
    assert_eq!(after(&mut prompt, &[Home, ArrowLeft, Delete, ArrowRight, Space]), "c |€");
    assert_eq!(after(&mut prompt, &[End, ArrowRight, Delete]), "c €|");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn completion_only_adds_and_errors_say_something(line in " ?(set|get|scene|load|help|s|)[ =a-fé\u{3000}]{0,8}") {
        prop_assert!(completed(&line).0.starts_with(&line));
        prop_assert!(Command::parse(&line).err().is_none_or(|error| !error.is_empty()));
    }
}

#[test]
fn a_parameter_parts_a_name_from_a_value_whatever_spaces_they_have() {
    let edit = |kind, name, parameter, value| Command::Edit(Edit::new(kind, name, parameter, value));
    for (line, command) in [
        ("material", Command::List(Editable::Material, None)),
        (
            "material old metallic paint emissive 1, 0, 0",
            edit(Editable::Material, "old metallic paint", "emissive", "1, 0, 0"),
        ),
        ("light desk lamp", Command::List(Editable::Light, Some("desk lamp".into()))),
        ("light desk lamp range=3", edit(Editable::Light, "desk lamp", "range", "3")),
    ] {
        assert_eq!(Command::parse(line), Ok(command));
    }
    assert_eq!(completed("material gold rou").0, "material gold roughness ");
}
