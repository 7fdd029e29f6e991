//! GLSL to SPIR-V.

use std::sync::LazyLock;

use shaderc::{CompileOptions, Compiler, EnvVersion, OptimizationLevel, ResolvedInclude, ShaderKind, TargetEnv};

use crate::Result;

/// glslang frees its built-in symbols with the last compiler, and parsing them again takes longer than most shaders.
static COMPILER: LazyLock<shaderc::Result<Compiler>> = LazyLock::new(Compiler::new);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Vertex,
    Fragment,
    Compute,
}

/// Which optional abilities a program is compiled for. All of its bodies have the same bindings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Body {
    /// A draw binds its own textures.
    #[default]
    Bound,
    /// Textures go by number, in an array of all that the scene has.
    Indexed,
    /// The same, and rays are ray queries.
    Queried,
}

impl Body {
    pub const ALL: [Self; 3] = [Self::Bound, Self::Indexed, Self::Queried];

    /// A program has this body if it tests for the last of them.
    pub(crate) fn macros(self) -> &'static [&'static str] {
        &["HAS_DESCRIPTOR_INDEXING", "HAS_RAY_QUERIES"][..self as usize]
    }
}

/// A file's text, and its path as errors and debuggers show it.
#[derive(Clone, PartialEq, Eq)]
pub struct Text {
    pub path: String,
    pub glsl: String,
}

#[derive(Clone, Copy)]
pub enum Form {
    /// With its names and source, for reflection and RenderDoc.
    AsWritten,
    /// Without them, and after `spirv-opt -O`. That takes longer than it saves a driver, so only the build asks for it.
    Optimized,
}

pub fn compile(
    source: &Text,
    stage: Stage,
    body: Body,
    form: Form,
    include: impl Fn(&str) -> Option<Text>,
) -> Result<Vec<u32>> {
    let mut options = CompileOptions::new()?;
    options.add_macro_definition(&format!("{stage:?}_STAGE").to_uppercase(), None);
    body.macros().iter().for_each(|name| options.add_macro_definition(name, None));
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
    match form {
        Form::AsWritten => options.set_generate_debug_info(),
        Form::Optimized => options.set_optimization_level(OptimizationLevel::Performance),
    }
    options.set_warnings_as_errors();
    options.set_include_callback(|name, _, _, depth| {
        let Text { path, glsl } = include(name).filter(|_| depth < 32).ok_or("no such file, or it includes itself")?;
        Ok(ResolvedInclude { content: glsl, resolved_name: path })
    });
    let kind = match stage {
        Stage::Vertex => ShaderKind::Vertex,
        Stage::Fragment => ShaderKind::Fragment,
        Stage::Compute => ShaderKind::Compute,
    };
    let compiler = COMPILER.as_ref().map_err(ToString::to_string)?;
    match compiler.compile_into_spirv(&source.glsl, kind, &source.path, "main", Some(&options)) {
        Ok(spirv) => Ok(spirv.as_binary().to_vec()),
        // Later errors mostly follow from the first.
        Err(shaderc::Error::CompilationError(_, log)) => Err(log.lines().next().unwrap_or_default().into()),
        Err(error) => Err(error.into()),
    }
}
