//! GLSL to SPIR-V.

use std::fs;
use std::path::Path;

use shaderc::{CompilationArtifact, CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};

use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Vertex,
    Fragment,
    Compute,
}

/// Includes are relative to `root`. The result keeps its names and source for reflection and RenderDoc, and is not
/// optimised: drivers do that anyway.
pub fn compile(root: &Path, path: &Path, stage: Stage) -> Result<CompilationArtifact> {
    let read = |path: &Path| fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()));
    let mut options = CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
    options.set_generate_debug_info();
    options.set_warnings_as_errors();
    options.set_include_callback(|name, _, _, _| {
        let path = root.join(name);
        Ok(ResolvedInclude { content: read(&path)?, resolved_name: path.display().to_string() })
    });
    let kind = match stage {
        Stage::Vertex => ShaderKind::Vertex,
        Stage::Fragment => ShaderKind::Fragment,
        Stage::Compute => ShaderKind::Compute,
    };
    Ok(Compiler::new()?.compile_into_spirv(&read(path)?, kind, &path.display().to_string(), "main", Some(&options))?)
}
