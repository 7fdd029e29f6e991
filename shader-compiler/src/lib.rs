//! Compiles a folder of GLSL and writes `shaders.rs`, which has one struct per program and per block of data, and
//! a module of constants per file. The running program compiles with it too, for users' snippets and live editing.
//!
//! Every `.comp` and `.frag` file is a program, named after the file. A fragment shader names its vertex shader with
//! `#pragma vertex_shader(PATH)`; without that it covers the screen.

mod bounds;
mod compile;
mod constants;
mod data;
pub mod generated;
mod library;
mod limits;
mod preamble;
mod program;
mod reflect;
mod snippet;
mod spirv;
mod tokens;
mod uniforms;

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use spirq::spirv::Op;

pub use bounds::with_checks;
pub use compile::Body;
use compile::Stage;
pub use library::{Compiled, Library};
pub use limits::{LIMITS, STAGE_RESOURCES};
use reflect::Interface;
pub use snippet::{Seam, Snippet};
pub use uniforms::{Number, Uniform};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Compiles everything under `root` into `output`. `sources.rs` there embeds the GLSL and each program's signatures.
/// `generated` has the names and texts of more files to include.
pub fn build(root: &Path, generated: &[(&str, &str)], output: &Path) -> Result<()> {
    let (folder, library) = (Library::read(root)?, Library::read(root)?.with(generated.iter().copied()));
    let (mut types, mut signatures) = (data::Types::default(), Vec::new());
    let programs = Vec::from_iter(library.programs());
    let compile = |&(name, main): &(&str, &str)| {
        let bodies = Body::ALL.into_iter().take_while(|&body| library.has_body(main, body));
        let bodies = bodies.map(|body| write_spirv(&library, (name, main), body, output));
        bodies.collect::<Result<Vec<_>>>().map_err(|error| error.to_string())
    };
    for (&(name, main), bodies) in
        programs.iter().zip(Vec::from_par_iter(programs.par_iter().with_max_len(1).map(compile)))
    {
        let bodies = bodies?;
        program::declare(&mut types, name, &bodies).map_err(|error| format!("{main}: {error}"))?;
        signatures.push((name, main, Body::ALL.map(|body| bodies[(body as usize).min(bodies.len() - 1)].signature())));
    }
    let path = std::path::absolute(root)?;
    let files: String =
        folder.files().map(|(name, _)| format!("({name:?}, include_str!({:?})),\n", path.join(name))).collect();
    let sources = format!(
        "static FILES: &[(&str, &str)] = &[{files}];\nstatic GENERATED: &[(&str, &str)] = &{generated:?};\n\
         static PROGRAMS: &[(&str, &str, [u64; 3])] = &{signatures:?};\n"
    );
    fs::write(output.join("sources.rs"), sources)?;
    let constants: String = folder.files().map(|(name, glsl)| constants::module(name, glsl)).collect();
    Ok(fs::write(output.join("shaders.rs"), types.source() + &constants)?)
}

/// Vertex shaders stay as they are written: the optimiser ignores `invariant`, and passes have to agree on depth.
fn write_spirv(library: &Library, (name, main): (&str, &str), body: Body, output: &Path) -> Result<Interface> {
    let Compiled { spirv, interface } = library.compile(main, body, &[])?;
    if spirv.iter().flat_map(|it| spirv::instructions(it)).any(|it| matches!(it.op(), Op::IsNan | Op::IsInf)) {
        return Err(format!("{main}: a driver may compile `isnan` and `isinf` away; test the bits").into());
    }
    let bytes = |words: Vec<u32>| Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes));
    for (&stage, written) in interface.stages.iter().zip(spirv.into_iter().map(bytes)) {
        let path = output.join(program::spirv_name(name, stage, body));
        // Optimising takes most of the time, so it is left out where the last build started from the same.
        let last_input = path.with_extension("input");
        if stage == Stage::Vertex {
            fs::write(path, written)?;
        } else if fs::read(&last_input).ok().as_ref() != Some(&written) {
            fs::write(&last_input, [])?;
            fs::write(path, bytes(library.optimized(main, stage, body)?))?;
            fs::write(last_input, written)?;
        }
    }
    Ok(interface)
}

#[cfg(test)]
mod tests;
