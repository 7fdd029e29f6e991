//! `--list` and its relatives.

use clap::CommandFactory;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use serde::Serialize;

use super::args::Args;
use crate::app::output::{print, to_json};
use crate::error::Result;
use crate::render::describe_devices;
use crate::scene::Builtin;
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

pub fn settings(json: bool) -> Result<()> {
    let settings = Settings::describe();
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
