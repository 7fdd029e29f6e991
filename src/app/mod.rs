//! Runs a scene, in a window or without one.

mod console;
mod controls;
mod headless;
pub mod output;
mod overlay;
mod picking;
mod reload;
mod viewer;
mod window;

use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;

use crate::error::{Error, Result};
use crate::render::{Capture, Renderer, RendererOptions, Stats};
use crate::scene::{Scene, Viewpoint};
use crate::settings::Assignment;
pub use headless::{run_for_picture, run_headless};
pub use overlay::OverlayStart;
pub use window::run_windowed;

/// One run of the program.
pub struct Job {
    pub scene: SceneRequest,
    pub renderer: RendererOptions,
    /// Takes the place of the renderer's own GLSL.
    pub shaders: Option<PathBuf>,
    pub size: [u32; 2],
    pub time: Option<f64>,
    pub frames: Option<u32>,
    pub fps: f64,
    /// Seconds.
    pub preroll: f64,
    pub warmup: u32,
    pub output: Option<PathBuf>,
    pub overlay: OverlayStart,
    pub reports: Reports,
    pub started: Instant,
}

impl Job {
    /// Finds a path that cannot be written before a long render, not after it.
    pub fn check_targets(&self) -> Result<()> {
        let Reports { stats, capture, dumps, .. } = &self.reports;
        self.output.iter().try_for_each(|path| output::check_target(path, &["png", "jpg", "exr"]))?;
        stats
            .iter()
            .chain(capture)
            .chain(dumps.iter().map(|(_, path)| path))
            .try_for_each(|path| output::check_target(path, &[]))
    }
}

#[derive(Clone)]
pub struct SceneRequest {
    pub builtin: Option<String>,
    pub file: Option<PathBuf>,
    /// Among the maps in `file`.
    pub map: Option<String>,
    pub root: Option<PathBuf>,
    pub plain: bool,
    pub settings: Vec<Assignment>,
    pub camera: Option<Viewpoint>,
}

impl SceneRequest {
    fn load(&self) -> Result<Scene> {
        let mut scene = match (&self.file, &self.map) {
            (Some(path), Some(map)) => Scene::open_map(path, Some(map))?,
            _ => Scene::load(self.builtin.as_deref(), self.file.as_deref(), self.root.as_deref())?,
        };
        self.override_settings(&mut scene);
        scene.look_from(self.camera);
        // Brings up the errors that settings can hold, such as a missing environment.
        scene.seek(0.0).map(|()| scene)
    }

    fn override_settings(&self, scene: &mut Scene) {
        scene.clear_overrides();
        if self.plain {
            scene.set_plain();
        }
        self.settings.iter().for_each(|assignment| scene.assign(assignment.clone()));
    }
}

/// What is written about the last frame.
pub struct Reports {
    pub stats: Option<PathBuf>,
    pub capture: Option<PathBuf>,
    pub dumps: Vec<(String, PathBuf)>,
    pub list_resources: bool,
}

impl Reports {
    /// Has to come before the renderer is made, for RenderDoc to fail early where it is missing.
    fn connect_capture(&self) -> Result<Option<(Capture, PathBuf)>> {
        self.capture.clone().map(|path| Ok((Capture::connect()?, path))).transpose()
    }

    fn write(&self, renderer: &mut Renderer) -> Result<Stats> {
        let stats = renderer.stats()?;
        if self.list_resources {
            let lines =
                |kind, names: Vec<String>| names.iter().map(|name| format!("{kind:<7}{name}\n")).collect::<String>();
            output::print(&(lines("image", renderer.image_names()) + &lines("buffer", renderer.buffer_names())))?;
        }
        for (name, path) in &self.dumps {
            if renderer.image_names().contains(name) {
                output::check_target(path, &["exr"])?;
                output::write_image(path, &renderer.read_image(name)?, image::ColorType::Rgba32F)?;
            } else {
                output::write(path, &renderer.read_buffer(name)?)?;
            }
        }
        self.stats.iter().try_for_each(|path| output::write_json(path, &stats)).map(|()| stats)
    }
}

/// Runs `frame`, under RenderDoc's eye if there is a capture to make.
fn captured<T>(capture: Option<(Capture, PathBuf)>, frame: impl FnOnce() -> Result<T>) -> Result<T> {
    match capture {
        Some((mut capture, path)) => capture.record(&path, frame).map_err(|error| Error::in_file(&path, error))?,
        None => frame(),
    }
}

fn check_validation(errors: &AtomicU32) -> Result<()> {
    match errors.load(Ordering::Relaxed) {
        0 => Ok(()),
        count => Err(Error::failure(format!("the validation layer reported {count} errors or warnings"))),
    }
}
