//! Compiles a folder of GLSL and writes `shaders.rs`, which has one struct per program and per block of data, and
//! a module of constants per file. The running program compiles with it too, for users' snippets and live editing.
//!
//! Every `.comp` and `.frag` file is a program, named after the file. A fragment shader names its vertex shader with
//! `#pragma vertex_shader(PATH)`; without that it covers the screen.

mod compile;
mod constants;
mod data;
mod library;
mod program;
mod reflect;
mod snippet;

use std::fs;
use std::path::Path;

pub use library::{Compiled, Library};
pub use snippet::{Seam, Snippet};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Compiles everything under `root` into `output`. `sources.rs` there embeds the GLSL and each program's signature.
pub fn build(root: &Path, output: &Path) -> Result<()> {
    let (library, mut types, mut signatures) = (Library::read(root)?, data::Types::default(), Vec::new());
    for (name, main) in library.programs() {
        let Compiled { spirv, interface } = library.compile(main, &[])?;
        for (&stage, words) in interface.stages.iter().zip(spirv) {
            let bytes: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
            fs::write(output.join(program::spirv_name(name, stage)), bytes)?;
        }
        program::declare(&mut types, name, &interface).map_err(|error| format!("{main}: {error}"))?;
        signatures.push((name, main, interface.signature()));
    }
    let folder = std::path::absolute(root)?;
    let files: String =
        library.files().map(|(name, _)| format!("({name:?}, include_str!({:?})),\n", folder.join(name))).collect();
    let sources = format!(
        "static FILES: &[(&str, &str)] = &[{files}];\nstatic PROGRAMS: &[(&str, &str, u64)] = &{signatures:?};\n"
    );
    fs::write(output.join("sources.rs"), sources)?;
    let constants: String = library.files().map(|(name, glsl)| constants::module(name, glsl)).collect();
    Ok(fs::write(output.join("shaders.rs"), types.source() + &constants)?)
}

#[cfg(test)]
mod tests;
