//! `--list` and its relatives.

use std::path::PathBuf;
use std::time::Instant;

use clap::CommandFactory;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use serde::Serialize;

use super::args::{Args, Options};
use crate::app::output::{print, to_json};
use crate::error::Result;
use crate::render::describe_devices;
use crate::scene::{Builtin, SceneBuilder};
use crate::settings::{Description, Settings};

pub fn scenes(json: bool) -> Result<()> {
    #[derive(Serialize)]
    struct Entry {
        name: &'static str,
        summary: String,
    }
    let entries = Builtin::ALL.iter().map(|scene| Ok(Entry { name: scene.name, summary: scene.summary()? }));
    let entries = entries.collect::<Result<Vec<_>>>()?;
    let line = |entry: &Entry| format!("{:<18} {}\n", entry.name, entry.summary);
    print(&if json { to_json(&entries) } else { entries.iter().map(line).collect() })
}

/// With a file or an effect, also those that their shaders declare.
pub fn settings(options: &Options, file: Option<PathBuf>) -> Result<()> {
    let (mut settings, json) = (Settings::describe(), options.json);
    if file.is_some() || !options.effect.is_empty() {
        // With no file, the default scene would be loaded for nothing.
        let mut scene = if file.is_some() {
            options.job(file, Instant::now())?.scene.load()?
        } else {
            SceneBuilder::new().build()?
        };
        options.effect.iter().try_for_each(|path| scene.add_effect(path))?;
        settings.extend(scene.uniforms().into_iter().map(Description::of_uniform));
    }
    let entry = |setting: &Description| format!("{setting}\n");
    print(&if json { to_json(&settings) } else { settings.iter().map(entry).collect() })
}

pub fn completions(shell: Shell) -> Result<()> {
    let names = PossibleValuesParser::new(Builtin::ALL.iter().map(|scene| scene.name));
    let (mut command, mut script) = (Args::command().mut_arg("scene", |scene| scene.value_parser(names)), Vec::new());
    clap_complete::generate(shell, &mut command, "ashlight", &mut script);
    print(&String::from_utf8_lossy(&script))
}

pub fn devices() -> Result<()> {
    print(&(describe_devices()?.join("\n") + "\n"))
}
