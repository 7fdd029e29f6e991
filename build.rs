//! Compiles every shader, writes the Rust types through which passes bind them, and lists the built-in scenes.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use shader_compiler::generated::{enum_constants, include_file, struct_of};

include!("src/asset/parameters.rs");

/// The enums whose numbers reach shaders, under the files that declare them.
const SHARED_ENUMS: [(&str, &[&str]); 6] = [
    ("src/asset/material.rs", &["Map"]),
    ("src/asset/quake3/motion.rs", &["Form"]),
    ("src/asset/quake3/shader.rs", &["Factor", "Sprite", "Test"]),
    ("src/asset/style.rs", &["SolidKind"]),
    ("src/render/passes/overlay/inspect.rs", &["Channels"]),
    ("src/settings/mod.rs", &["BloomMode", "ToneCurve", "ViewMode"]),
];

macro_rules! names_and_types {
    ($($(#[doc = $help:literal])* $name:ident: $type:ident $rest:tt)*) => {
        [$((stringify!($name), stringify!($type))),*]
    };
}

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=assets/scenes");
    let output = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    match compile_shaders(&output).and_then(|()| list_scenes(&output)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn compile_shaders(output: &Path) -> Result<(), Box<dyn Error>> {
    let mut enums = String::new();
    for (file, names) in SHARED_ENUMS {
        println!("cargo::rerun-if-changed={file}");
        let rust = fs::read_to_string(file).map_err(|error| format!("{file}: {error}"))?;
        for name in names {
            enums += &enum_constants(&rust, name).map_err(|error| format!("{file}: {error}"))?;
        }
    }
    let parameters = struct_of("MaterialParameters", &material_parameters!(names_and_types))?;
    let generated = [
        ("generated/enums.glsl", &*include_file("ENUMS_GLSL", &enums)),
        ("generated/material_parameters.glsl", &include_file("MATERIAL_PARAMETERS_GLSL", &parameters)),
    ];
    shader_compiler::build(Path::new("shaders"), &generated, output)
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
