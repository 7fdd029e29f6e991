//! Debian's `libshaderc_combined.a` leaves out glslang and SPIRV-Tools, so link those beside it.

use std::path::Path;

/// A complete archive holds tens of megabytes; Debian's holds a quarter of one.
const SMALLEST_COMPLETE_ARCHIVE: u64 = 2 << 20;

/// Newer glslang releases fold some of these into the others.
const PARTS: [&str; 8] = [
    "glslang",
    "MachineIndependent",
    "OSDependent",
    "OGLCompiler",
    "GenericCodeGen",
    "SPIRV",
    "SPIRV-Tools-opt",
    "SPIRV-Tools",
];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let Ok(folder) = pkg_config::get_variable("shaderc", "libdir") else { return };
    let archive = |name: &str| Path::new(&folder).join(format!("lib{name}.a"));
    if archive("shaderc_combined").metadata().is_ok_and(|file| file.len() < SMALLEST_COMPLETE_ARCHIVE) {
        for part in PARTS.into_iter().filter(|part| archive(part).exists()) {
            println!("cargo::rustc-link-lib={part}");
        }
    }
}
