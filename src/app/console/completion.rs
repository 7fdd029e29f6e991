//! What a line can go on with.

use std::path::{MAIN_SEPARATOR_STR, Path, is_separator};

use super::command_names;
use crate::scene::{Builtin, Editable};
use crate::settings::Settings;

/// The end of `line` that is being completed, and all that it could become, in order. A whole word ends in a space.
pub fn candidates(line: &str) -> (&str, Vec<String>) {
    let settings = Settings::describe();
    let keys = || settings.iter().map(|setting| setting.key);
    let Some((command, rest)) = line.trim_start().split_once(' ') else {
        return words(line.trim_start(), command_names());
    };
    let rest = rest.trim_start();
    match (command, rest.split_once([' ', '=']).map(|(word, after)| (word, after.trim_start()))) {
        ("help", None) => words(rest, command_names().into_iter().chain(keys())),
        ("set" | "get" | "reset" | "compare", None) => words(rest, keys()),
        ("set", Some((key, value))) => match settings.iter().find(|setting| setting.key == key) {
            Some(setting) if setting.range.is_some() => words(value, [setting.default]),
            Some(setting) => setting.values.map_or_else(|| paths(value), |values| words(value, values.iter().copied())),
            None => (value, Vec::new()),
        },
        ("material" | "light", Some(_)) => {
            let kind = if command == "light" { Editable::Light } else { Editable::Material };
            words(rest.rsplit(' ').next().unwrap_or_default(), kind.parameters().into_iter().map(|it| it.name))
        }
        ("scene", None) => words(rest, Builtin::ALL.iter().map(|scene| scene.name)),
        ("scene", Some((_, model))) => paths(model),
        ("load" | "save" | "screenshot" | "capture", _) => paths(rest),
        _ => (rest, Vec::new()),
    }
}

/// What all of `texts` start with.
pub fn common_start(texts: &[String]) -> Option<&str> {
    texts.iter().map(String::as_str).reduce(|common, text| {
        let shared = common.chars().zip(text.chars()).take_while(|(ours, theirs)| ours == theirs);
        &common[..shared.map(|(character, _)| character.len_utf8()).sum()]
    })
}

fn words(start: &str, known: impl IntoIterator<Item = &'static str>) -> (&str, Vec<String>) {
    (start, known.into_iter().filter(|word| word.starts_with(start)).map(|word| format!("{word} ")).collect())
}

fn paths(typed: &str) -> (&str, Vec<String>) {
    let (folder, start) = typed.split_at(typed.rfind(is_separator).map_or(0, |separator| separator + 1));
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> = entries
        .filter_map(|entry| {
            let name = entry.file_name().into_string().ok().filter(|name| name.starts_with(start))?;
            let is_hidden = name.starts_with('.') && start.is_empty();
            (!is_hidden).then(|| name + if entry.path().is_dir() { MAIN_SEPARATOR_STR } else { "" })
        })
        .collect();
    names.sort();
    (start, names)
}
