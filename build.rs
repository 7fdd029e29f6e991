//! Compiles every shader, writes the Rust types through which passes bind them, and lists the built-in scenes.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=assets/scenes");
    let output = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    match shader_compiler::build(Path::new("shaders"), &output).and_then(|()| list_scenes(&output)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn list_scenes(output: &Path) -> Result<(), Box<dyn Error>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(fs::canonicalize("assets/scenes")?)? {
        let path = entry?.path();
        if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".ron")) {
            entries.push(format!("Builtin {{ name: {name:?}, text: include_str!({path:?}) }}"));
        }
    }
    entries.sort();
    Ok(fs::write(output.join("scenes.rs"), format!("&[{}]", entries.join(",\n")))?)
}
