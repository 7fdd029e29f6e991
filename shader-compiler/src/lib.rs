//! Compiles a folder of GLSL and writes `shaders.rs`, which has one struct per program and per block of data.
//!
//! Every `.comp` and `.frag` file is a program, named after the file. A fragment shader names its vertex shader with
//! `#pragma vertex_shader(PATH)`; without that it covers the screen.

mod compile;
mod data;
mod program;
mod reflect;

use std::fs;
use std::path::{Path, PathBuf};

use compile::Stage;
use reflect::Interface;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const FULLSCREEN_VERTEX_SHADER: &str = "lib/fullscreen.vert";

/// Compiles everything under `root` into `output`.
pub fn build(root: &Path, output: &Path) -> Result<()> {
    let mut types = data::Types::default();
    for path in files_under(root)? {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let stages = match path.extension().and_then(|extension| extension.to_str()) {
            Some("comp") => vec![(Stage::Compute, path.clone())],
            Some("frag") => vec![(Stage::Vertex, vertex_shader_of(root, &path)?), (Stage::Fragment, path.clone())],
            _ => continue,
        };
        let mut interface = Interface::default();
        let in_file = |error| format!("{}: {error}", path.display());
        for (stage, source) in stages {
            let spirv = compile::compile(root, &source, stage)?;
            fs::write(output.join(program::spirv_name(&name, stage)), spirv.as_binary_u8())?;
            interface.add(stage, spirv.as_binary()).map_err(in_file)?;
        }
        program::declare(&mut types, &name, &interface).map_err(in_file)?;
    }
    Ok(fs::write(output.join("shaders.rs"), types.source())?)
}

fn vertex_shader_of(root: &Path, fragment_shader: &Path) -> Result<PathBuf> {
    let source = fs::read_to_string(fragment_shader)?;
    let named = source.lines().find_map(|line| line.strip_prefix("#pragma vertex_shader(")?.strip_suffix(')'));
    Ok(root.join(named.unwrap_or(FULLSCREEN_VERTEX_SHADER)))
}

fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        files.extend(if path.is_dir() { files_under(&path)? } else { vec![path] });
    }
    files.sort();
    Ok(files)
}

#[cfg(test)]
mod tests;
