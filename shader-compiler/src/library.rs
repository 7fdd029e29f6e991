//! A folder of GLSL, held in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::compile::{Body, Form, Stage, Text, compile};
use crate::reflect::Interface;
use crate::snippet::Snippet;
use crate::{Result, preamble};

const FULLSCREEN_VERTEX_SHADER: &str = "lib/fullscreen.vert";
const EXTENSIONS: [&str; 4] = ["comp", "frag", "vert", "glsl"];

pub struct Library {
    root: PathBuf,
    /// By their names in `#include`, which are relative to the root.
    files: BTreeMap<String, String>,
}

pub struct Compiled {
    /// For each stage: vertex and fragment, or compute.
    pub spirv: Vec<Vec<u32>>,
    pub(crate) interface: Interface,
}

impl Compiled {
    /// Equal for programs that are bound in the same way.
    pub fn signature(&self) -> u64 {
        self.interface.signature()
    }
}

impl Library {
    pub fn of(root: &Path, files: &[(&str, &str)]) -> Self {
        Self { root: root.into(), files: files.iter().map(|&(name, glsl)| (name.into(), glsl.into())).collect() }
    }

    pub fn read(root: &Path) -> Result<Self> {
        let (mut files, mut folders) = (BTreeMap::new(), vec![String::new()]);
        while let Some(folder) = folders.pop() {
            let unreadable = |name: &str, error| format!("{}: {error}", root.join(name).display());
            for entry in fs::read_dir(root.join(&folder)).map_err(|error| unreadable(&folder, error))? {
                let entry = entry?;
                let name = format!("{folder}{}", entry.file_name().to_string_lossy());
                // Editors keep their locks and backups in hidden files.
                if name[folder.len()..].starts_with('.') {
                    continue;
                }
                if entry.file_type()?.is_dir() {
                    folders.push(name + "/");
                } else if name.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension)) {
                    let glsl = fs::read_to_string(entry.path()).map_err(|error| unreadable(&name, error))?;
                    files.insert(name, glsl.trim_start_matches('\u{feff}').into());
                }
            }
        }
        Ok(Self { root: root.into(), files })
    }

    /// With files that are not in the folder.
    pub fn with<'a>(mut self, generated: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        self.files.extend(generated.into_iter().map(|(name, glsl)| (name.into(), glsl.into())));
        self
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.files.keys().map(|name| self.root.join(name))
    }

    /// Each file's name and text.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(name, glsl)| (name.as_str(), glsl.as_str()))
    }

    /// Each program's name, with its compute or fragment shader.
    pub fn programs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files().filter_map(|(file, _)| {
            let stem = file.strip_suffix(".comp").or(file.strip_suffix(".frag"))?;
            Some((stem.rsplit('/').next()?, file))
        })
    }

    /// Whether the program of this compute or fragment shader has the same source in both.
    pub fn agrees_with(&self, other: &Self, main: &str) -> bool {
        let mut needed = self.stages(main).into_iter().flat_map(|(_, file)| self.includes(file));
        needed.all(|file| self.files.get(file) == other.files.get(file))
    }

    /// Whether the program's source makes that body differ from the one before it.
    pub(crate) fn has_body(&self, main: &str, body: Body) -> bool {
        let mut needed = self.stages(main).into_iter().flat_map(|(_, file)| self.includes(file));
        let tests_for = |name: &&str| needed.any(|file| self.files.get(file).is_some_and(|glsl| glsl.contains(name)));
        body.macros().last().is_none_or(tests_for)
    }

    /// The program of this compute or fragment shader. Each snippet goes into the stages that have its seam.
    pub fn compile(&self, main: &str, body: Body, snippets: &[&Snippet]) -> Result<Compiled> {
        let mut compiled = Compiled { spirv: Vec::new(), interface: Interface::default() };
        for (stage, file) in self.stages(main) {
            let mut source = self.source(file)?;
            let includes = self.includes(file);
            let snippets: Vec<_> = snippets.iter().copied().filter(|it| includes.contains(it.seam.caller())).collect();
            // At the very top, a snippet can use nothing of the renderer's, and so cannot come to depend on it.
            let after_version =
                source.glsl.find("#version").and_then(|at| Some(at + source.glsl[at..].find('\n')? + 1));
            source.glsl.insert_str(after_version.unwrap_or(0), &preamble::of(&snippets));
            let include = |name: &str| preamble::own_text(&snippets, name).or_else(|| self.text(name));
            let spirv = compile(&source, stage, body, Form::AsWritten, include);
            let spirv = spirv.map_err(|error| preamble::in_own_words(&error.to_string()))?;
            compiled.interface.add(stage, &spirv).map_err(|error| format!("{}: {error}", source.path))?;
            compiled.spirv.push(spirv);
        }
        Ok(compiled)
    }

    /// The compute or fragment shader alone.
    pub(crate) fn optimized(&self, main: &str, stage: Stage, body: Body) -> Result<Vec<u32>> {
        compile(&self.source(main)?, stage, body, Form::Optimized, |name| self.text(name))
    }

    fn source(&self, file: &str) -> Result<Text> {
        Ok(self.text(file).ok_or_else(|| format!("{} is missing", self.root.join(file).display()))?)
    }

    fn text(&self, name: &str) -> Option<Text> {
        Some(Text { path: self.root.join(name).display().to_string(), glsl: self.files.get(name)?.clone() })
    }

    fn directives<'a>(&'a self, file: &str, start: &'a str, end: char) -> impl Iterator<Item = &'a str> + use<'a> {
        let lines = self.files.get(file).into_iter().flat_map(|glsl| glsl.lines());
        lines.filter_map(move |line| line.trim_start().strip_prefix(start)?.split(end).next())
    }

    fn stages<'a>(&'a self, main: &'a str) -> Vec<(Stage, &'a str)> {
        if main.ends_with(".comp") {
            return vec![(Stage::Compute, main)];
        }
        let vertex = self.directives(main, "#pragma vertex_shader(", ')').next().unwrap_or(FULLSCREEN_VERTEX_SHADER);
        vec![(Stage::Vertex, vertex), (Stage::Fragment, main)]
    }

    /// The file, and all that it includes.
    fn includes<'a>(&'a self, file: &'a str) -> BTreeSet<&'a str> {
        let (mut found, mut unread) = (BTreeSet::new(), vec![file]);
        while let Some(file) = unread.pop() {
            if found.insert(file) {
                unread.extend(self.directives(file, "#include \"", '"'));
            }
        }
        found
    }
}
