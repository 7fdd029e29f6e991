//! Loads again what has been saved while the window shows it.

use std::path::PathBuf;

use super::SceneRequest;
use crate::error::Result;
use crate::render::Renderer;
use crate::scene::Scene;
use crate::watch::Watch;

impl SceneRequest {
    pub(super) fn load_watched(&self) -> Result<(Scene, Watch)> {
        let (scene, files) = Watch::record(|| self.load());
        Ok((scene?, files))
    }

    /// `None` unless one of `files` has been saved.
    pub(super) fn reload(&self, files: &mut Watch) -> Option<Result<Scene>> {
        again(files, || self.load())
    }
}

/// The renderer's own GLSL.
pub struct ShaderFolder {
    path: PathBuf,
    files: Watch,
}

impl ShaderFolder {
    pub fn open(path: PathBuf, renderer: &mut Renderer) -> Result<Self> {
        let (outcome, files) = Watch::record(|| renderer.read_shaders(&path));
        outcome.map(|()| Self { path, files })
    }

    /// `None` unless one of its files has been saved.
    pub fn reload(&mut self, renderer: &mut Renderer) -> Option<Result<()>> {
        again(&mut self.files, || renderer.read_shaders(&self.path))
    }
}

fn again<T>(files: &mut Watch, load: impl FnOnce() -> Result<T>) -> Option<Result<T>> {
    let (outcome, read) = files.has_changed().then(|| Watch::record(load))?;
    match outcome {
        Ok(_) => *files = read,
        Err(_) => files.include(read),
    }
    Some(outcome)
}
