//! Loads again what has been saved while the window shows it.

use std::path::{Path, PathBuf};

use shader_compiler::Library;

use super::{SceneRequest, Strictness};
use crate::error::Result;
use crate::render::Renderer;
use crate::scene::Scene;
use crate::waiting;
use crate::watch::{FilesRead, Watch};

impl SceneRequest {
    pub(super) fn load_watched(&self, strictness: Strictness) -> Result<(Scene, Watch)> {
        let load = || Watch::record(&self.files_read, |read| self.load_noting(read, strictness));
        let (scene, files) = waiting::aside(&self.loading_notice(), load);
        Ok((scene?, files))
    }

    /// `None` unless one of `files` has been saved.
    pub(super) fn reload(&self, files: &mut Watch) -> Option<Result<Scene>> {
        again(files, &self.files_read, |read| {
            waiting::aside(&self.loading_notice(), || self.load_noting(read, Strictness::Warning))
        })
    }
}

/// The renderer's own GLSL.
pub struct ShaderFolder {
    path: PathBuf,
    files: Watch,
    files_read: FilesRead,
}

impl ShaderFolder {
    pub fn open(path: PathBuf, files_read: &FilesRead, renderer: &mut Renderer) -> Result<Self> {
        let (outcome, files) = Watch::record(files_read, |read| read_shaders(renderer, &path, read));
        outcome.map(|()| Self { path, files, files_read: files_read.clone() })
    }

    /// `None` unless one of its files has been saved.
    pub fn reload(&mut self, renderer: &mut Renderer) -> Option<Result<()>> {
        again(&mut self.files, &self.files_read, |read| read_shaders(renderer, &self.path, read))
    }
}

/// A folder that cannot be read is left for the renderer to report.
pub fn read_shaders(renderer: &mut Renderer, folder: &Path, files_read: &FilesRead) -> Result<()> {
    Library::read(folder).iter().flat_map(Library::paths).for_each(|path| files_read.note(&path));
    renderer.read_shaders(folder)
}

fn again<T>(files: &mut Watch, run: &FilesRead, load: impl FnOnce(&FilesRead) -> Result<T>) -> Option<Result<T>> {
    let (outcome, read) = files.has_changed().then(|| Watch::record(run, load))?;
    match outcome {
        Ok(_) => *files = read,
        Err(_) => files.include(read),
    }
    Some(outcome)
}
