//! Generates `docs/settings.md`.

use std::fs;

use serde::Deserialize;

use crate::process::Folder;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/settings.md");

const HEAD: &str = "\
# Settings

<!-- Generated from src/settings/mod.rs by `ASHLIGHT_UPDATE_DOCS=1 scripts/test settings_page`. -->

Change a setting with `--set KEY=VALUE`, in a scene file's `settings`, or with `Scene::set`. `--set` wins over
`--plain`, which wins over the scene. `ashlight --list-settings` prints this list, and with `--json` for scripts. A
setting that lacks what it needs gets a warning. The defaults are those of
[`quality=high`](command-line.md#quality).

| Key | Default | Values | Meaning |
|---|---|---|---|
";

#[derive(Deserialize)]
struct Setting {
    key: String,
    default: String,
    values: Option<Vec<String>>,
    range: Option<[f64; 2]>,
    help: String,
    needs: Option<String>,
}

fn row(Setting { key, default, values, range, help, needs }: Setting) -> String {
    let choices = values.map(|values| format!("`{}`", values.join("` `")));
    let accepted = choices.or(range.map(|[low, high]| format!("{low} to {high}"))).unwrap_or_default();
    let needs = needs.map(|needs| format!(" Needs `{}`.", needs.replace('|', "` or `"))).unwrap_or_default();
    format!("| `{key}` | `{default}` | {accepted} | {help}{needs} |\n")
}

#[test]
fn the_page_lists_the_settings_as_they_are() {
    let settings: Vec<Setting> = serde_json::from_value(Folder::new().json("--list-settings --json")).unwrap();
    let page = HEAD.to_owned() + &settings.into_iter().map(row).collect::<String>();
    if std::env::var_os("ASHLIGHT_UPDATE_DOCS").is_some() {
        fs::write(PAGE, &page).unwrap();
    }
    let is_current = fs::read_to_string(PAGE).is_ok_and(|written| written == page);
    assert!(is_current, "docs/settings.md is stale: run `ASHLIGHT_UPDATE_DOCS=1 scripts/test settings_page`");
}
