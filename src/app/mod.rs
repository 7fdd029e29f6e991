//! Runs a scene, in a window or without one.

mod console;
mod controls;
mod desk;
mod gizmo;
mod headless;
mod hints;
pub mod output;
mod overlay;
mod picking;
mod probe;
mod reload;
mod viewer;
mod window;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;

use crate::asset::{Access, Purpose};
use crate::atomic;
use crate::error::{Error, Result};
use crate::render::{Capture, Renderer, RendererOptions, Stats};
use crate::scene::{DEFAULT_SCENE, Opening, Scene, Viewpoint, choice_of};
use crate::settings::{Assignment, Settings};
use crate::watch::FilesRead;
pub use headless::{run_for_picture, run_headless};
use output::{Guard, Kind, Layer, Sequence};
pub use overlay::OverlayStart;
pub use window::run_windowed;

/// One run of the program.
pub struct Job {
    pub scene: SceneRequest,
    pub renderer: RendererOptions,
    /// Takes the place of the renderer's own GLSL.
    pub shaders: Option<PathBuf>,
    pub size: [u32; 2],
    /// Otherwise a window takes it as points, not pixels.
    pub is_size_given: bool,
    pub time: Option<f64>,
    pub frames: Option<u32>,
    pub fps: f64,
    /// Seconds.
    pub preroll: f64,
    pub warmup: u32,
    /// Its frames are timed, so each has one sub-frame, as in a window. One that is written is still settled.
    pub is_live: bool,
    pub output: Option<PathBuf>,
    /// More channels in that file.
    pub layers: Vec<Layer>,
    pub guard: Guard,
    pub overlay: OverlayStart,
    pub reports: Reports,
    pub started: Instant,
}

impl Job {
    /// Finds a path that cannot be written before a long render, not after it.
    pub fn check_targets(&self) -> Result<()> {
        self.output.iter().try_for_each(|path| output::check_target(path, &output::PICTURES))?;
        if !self.layers.is_empty() && !self.output.as_ref().is_some_and(|path| output::has_extension(path, "exr")) {
            return Err(Error::usage("`--layers` adds channels to an OpenEXR file, so it needs --output OUT.exr"));
        }
        let paths = Vec::from_iter(self.targets().map(|(path, _)| path).filter(|path| !atomic::is_stream(path)));
        let places = Vec::from_iter(paths.iter().map(|path| output::resolved(path)));
        if let Some(twice) = (1..places.len()).find(|&index| places[..index].contains(&places[index])) {
            return Err(Error::usage(format!("`{}` is given for two outputs", paths[twice].display())));
        }
        if let Some(path) = self.reports.stats.iter().chain(&self.reports.capture).find(|it| Sequence::of(it).is_some())
        {
            let cause = "--stats and --capture write one file, so its name takes no frame number";
            return Err(Error::usage(format!("`{}`: {cause}", path.display())));
        }
        self.targets().try_for_each(|(path, _)| output::check_target(path, &[]))
    }

    /// Once the scene is loaded. `numbers` are those of the frames.
    fn check_replacing(&self, numbers: Range<u64>) -> Result<()> {
        self.targets().try_for_each(|(path, kind)| {
            let numbered = Sequence::of(path).map(|sequence| sequence.existing(numbers.clone())).unwrap_or_default();
            numbered.iter().map(PathBuf::as_path).chain([path]).try_for_each(|path| self.guard.check(path, kind))
        })
    }

    /// Whether every frame is written.
    pub fn is_sequence(&self) -> bool {
        self.per_frame_targets().any(|path| Sequence::of(path).is_some())
    }

    fn per_frame_targets(&self) -> impl Iterator<Item = &Path> {
        self.output.iter().chain(self.reports.dumps.iter().map(|(_, path)| path)).map(PathBuf::as_path)
    }

    fn targets(&self) -> impl Iterator<Item = (&Path, Kind)> {
        let Reports { stats, capture, dumps, .. } = &self.reports;
        let dumps = dumps.iter().map(|(_, path)| (path, dump_kind(path)));
        let stats = stats.iter().filter(|path| *path != "-").map(|path| (path, Kind::Figures));
        let others =
            self.output.iter().map(|path| (path, Kind::Sealed)).chain(capture.iter().map(|it| (it, Kind::Listed)));
        others.chain(stats).chain(dumps).map(|(path, kind)| (path.as_path(), kind))
    }
}

fn dump_kind(path: &Path) -> Kind {
    if output::has_extension(path, "exr") { Kind::Sealed } else { Kind::Listed }
}

#[derive(Clone)]
pub struct SceneRequest {
    pub builtin: Option<String>,
    pub file: Option<PathBuf>,
    /// Among the maps in `file`.
    pub map: Option<String>,
    pub root: Option<PathBuf>,
    pub plain: bool,
    pub effects: Vec<PathBuf>,
    pub settings: Vec<Assignment>,
    pub camera: Option<Viewpoint>,
    /// The same that the run's guard looks at.
    pub files_read: FilesRead,
}

/// About a `user.` setting that the scene's shaders do not take. In a window, they may have been edited since it was set.
#[derive(Clone, Copy, PartialEq)]
enum Strictness {
    Refusing,
    Warning,
}

impl SceneRequest {
    pub fn load(&self) -> Result<Scene> {
        self.load_noting(&self.files_read, Strictness::Refusing)
    }

    fn load_noting(&self, files_read: &FilesRead, strictness: Strictness) -> Result<Scene> {
        let mut scene = match (&self.file, &self.map) {
            (Some(path), Some(map)) => Scene::load_map(path, Some(map), files_read)?,
            _ => Scene::load(self.opening(Purpose::Showing, files_read))?,
        };
        self.effects.iter().try_for_each(|path| scene.add_effect(path))?;
        if strictness == Strictness::Refusing {
            self.settings.iter().try_for_each(|assignment| scene.check_assignment(assignment))?;
        }
        self.override_settings(&mut scene);
        scene.look_from(self.camera);
        // Brings up the errors that settings can hold, such as a missing environment.
        scene.seek(0.0)?;
        scene.warn_of_idle_settings();
        Ok(scene)
    }

    fn loading_notice(&self) -> String {
        let file = self.file.as_ref().and_then(|path| path.file_name()).map(|name| name.to_string_lossy());
        format!("Loading {}", file.as_deref().or(self.builtin.as_deref()).unwrap_or(DEFAULT_SCENE))
    }

    pub fn opening(&self, purpose: Purpose, files_read: &FilesRead) -> Opening {
        let mut settings = Settings::default();
        self.settings.iter().for_each(|assignment| assignment.apply(&mut settings));
        let (root, choice, files_read) = (self.root.clone(), choice_of(&settings), files_read.clone());
        Opening {
            builtin: self.builtin.clone(),
            file: self.file.clone(),
            access: Access { root, purpose, choice, files_read },
        }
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

    /// Needs a rendered frame, since that decides which names there are.
    fn check_dumps(&self, renderer: &Renderer) -> Result<()> {
        self.dumps.iter().try_for_each(|(name, path)| match renderer.is_image(name)? {
            _ if path.as_os_str().is_empty() => Err(Error::usage(format!("give `--dump {name}=` a path"))),
            true => output::check_target(path, &["exr"]),
            false if dump_kind(path) == Kind::Sealed => {
                Err(Error::usage(format!("`{name}` is a buffer of raw bytes, which `{}` cannot hold", path.display())))
            }
            false => Ok(()),
        })
    }

    /// Those that `place` gives a path for.
    fn write_dumps(
        &self,
        guard: &Guard,
        renderer: &mut Renderer,
        place: impl Fn(&Path) -> Option<PathBuf>,
    ) -> Result<()> {
        for (name, path) in self.dumps.iter().filter_map(|(name, path)| Some((name, place(path)?))) {
            let bytes = match renderer.is_image(name)? {
                true => output::picture::encode_floats(&path, &renderer.read_image(name)?, None)?,
                false => renderer.read_buffer(name)?,
            };
            guard.write(&path, dump_kind(&path), &bytes)?;
        }
        Ok(())
    }

    fn write(&self, guard: &Guard, renderer: &mut Renderer) -> Result<Stats> {
        let stats = renderer.stats()?;
        if self.list_resources {
            let lines =
                |kind, names: Vec<String>| names.iter().map(|name| format!("{kind:<7}{name}\n")).collect::<String>();
            output::print(&(lines("image", renderer.image_names()) + &lines("buffer", renderer.buffer_names())))?;
        }
        self.check_dumps(renderer)?;
        self.write_dumps(guard, renderer, |path| Sequence::of(path).is_none().then(|| path.into()))?;
        self.stats.iter().try_for_each(|path| output::write_json(guard, path, &stats)).map(|()| stats)
    }
}

/// Runs `frame`, under RenderDoc's eye if there is a capture to make.
fn captured<T>(capture: Option<(Capture, PathBuf)>, frame: impl FnOnce() -> Result<T>) -> Result<T> {
    match capture {
        Some((mut capture, path)) => record(&mut capture, &path, frame)?,
        None => frame(),
    }
}

fn record<T>(capture: &mut Capture, path: &Path, frame: impl FnOnce() -> T) -> Result<T> {
    let outcome = capture.record(path, frame).map_err(|error| Error::in_file(path, error))?;
    std::fs::read(path).iter().for_each(|bytes| output::provenance::list(bytes));
    Ok(outcome)
}

fn check_validation(errors: &AtomicU32) -> Result<()> {
    match errors.load(Ordering::Relaxed) {
        0 => Ok(()),
        count => Err(Error::failure(format!("the validation layer reported {count} errors or warnings"))),
    }
}
