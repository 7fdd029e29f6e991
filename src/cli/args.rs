//! The flags, and their checks.

use std::path::PathBuf;
use std::time::Instant;

use clap::{Parser, Subcommand};

use crate::app::output::{Guard, Layer};
use crate::app::{Job, OverlayStart, Reports, SceneRequest};
use crate::error::{Error, Result};
use crate::render::RendererOptions;
use crate::scene::{LAST_SECOND, Viewpoint, holds_maps, is_scene_file};
use crate::settings::Assignment;
use crate::watch::FilesRead;

type Parsed<T> = std::result::Result<T, String>;

const DEFAULT_SIZE: [u32; 2] = [1280, 720];

/// The page holds every picture and error map, and browsers give up on a very large one.
pub const MOST_VALUES: usize = 16;

/// Values of one setting.
#[derive(Clone)]
pub struct Variation(pub Vec<Assignment>);

/// An explicit Vulkan renderer in which real-time techniques work together.
#[derive(Parser)]
#[command(name = "ashlight", version)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// A model (.gltf, .glb, .vrm, .obj, .ply, .stl), a scene file (.ron), an archive (.ashpack), or Quake 3 levels
    /// (.bsp, .pk3, a folder of .pk3). With --scene, a model becomes that scene's subject
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub listings: Listings,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Subcommand)]
pub enum Command {
    /// Time a scene or a file, without a window
    Bench {
        file: Option<PathBuf>,
        /// Every built-in scene
        #[arg(long, conflicts_with_all = ["scene", "output"])]
        all: bool,
        /// Show the change from what `bench --json` printed earlier
        #[arg(long, value_name = "OLD.json")]
        baseline: Option<PathBuf>,
    },
    /// Render a scene under each value of a setting, and write pictures, error maps and a page to --output DIR
    Compare {
        file: Option<PathBuf>,
        /// Without --truth, the first value is the reference. Values that hold commas are separated by semicolons
        #[arg(long, value_name = "KEY=A,B,C", value_parser = variation, required_unless_present = "truth")]
        vary: Option<Variation>,
        /// Take the path tracer as the reference
        #[arg(long)]
        truth: bool,
    },
    /// Tell whether Ashlight is right on this device; --output DIR gets a report and a contact sheet
    Check {
        /// Only these checks, or the groups `techniques` and `scenes`. A wrong name lists them all
        #[arg(value_name = "NAME")]
        names: Vec<String>,
    },
    /// Say what a file holds, without Vulkan and without decoding its images
    Info { file: PathBuf },
    /// Write a model or a scene file, with all that it names, as one .ashpack archive
    Pack { file: PathBuf },
    /// Write a scene file to edit: one that looks as FILE does, or a built-in scene
    Export { file: Option<PathBuf> },
    /// Print the script that completes flags and scene names in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Listings {
    /// List the built-in scenes
    #[arg(long)]
    pub list: bool,
    /// List the settings
    #[arg(long)]
    pub list_settings: bool,
    /// List the Vulkan devices
    #[arg(long)]
    pub list_devices: bool,
    /// Render, then list what --dump accepts
    #[arg(long)]
    pub list_resources: bool,
}

#[derive(clap::Args)]
pub struct Options {
    /// A built-in scene
    #[arg(long, global = true, value_name = "NAME")]
    pub scene: Option<String>,
    /// One of the Quake 3 levels in FILE
    #[arg(long, global = true, value_name = "NAME")]
    pub map: Option<String>,
    /// A folder that models and `pack` may read under, besides the file's own
    #[arg(long, global = true, value_name = "DIR", value_parser = folder)]
    pub root: Option<PathBuf>,
    /// Open no window
    #[arg(long, global = true)]
    pub headless: bool,
    /// Write the last frame as .png, .jpg or .exr; with %04d or #### in the name, every frame. Implies --headless
    #[arg(short, long, global = true, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// More channels in an .exr, not anti-aliased, with the camera in its header
    #[arg(long, global = true, value_name = "NAME,...", value_delimiter = ',')]
    pub layers: Vec<Layer>,
    /// Replace a file that is not Ashlight's own output, unless this run reads it
    #[arg(long, global = true)]
    pub force: bool,
    /// In pixels [default: 1280x720, which for a window follows the screen's scale]
    #[arg(long, global = true, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// Scene time of the first frame [default: the scene's best moment]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds, allow_hyphen_values = true)]
    pub time: Option<f64>,
    /// Frames to render before exiting [default without a window: 1, or in a sequence one turn of a turntable]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    /// Frames per second of scene time
    #[arg(long, global = true, value_name = "F", default_value = "60", value_parser = rate, allow_hyphen_values = true)]
    pub fps: f64,
    /// Without a window, first render this much lead-in unseen, for exposure, focus and live frames
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds, allow_hyphen_values = true)]
    pub preroll: Option<f64>,
    /// Renders of the first frame that are left out of the statistics
    #[arg(long, global = true, value_name = "N")]
    pub warmup: Option<u32>,
    /// Eye, target and vertical degrees
    #[arg(long, global = true, value_name = "X,Y,Z,TX,TY,TZ[,FOV]", value_parser = camera, allow_hyphen_values = true)]
    pub camera: Option<Viewpoint>,
    /// Change a setting; wins over the scene and --plain
    #[arg(long, global = true, value_name = "KEY=VALUE", value_parser = assignment)]
    pub set: Vec<Assignment>,
    /// A screen effect of your own; several run in their order
    #[arg(long, global = true, value_name = "FILE.glsl")]
    pub effect: Vec<PathBuf>,
    /// Only the file's own lights on black, with no shadows, anti-aliasing or tone mapping
    #[arg(long, global = true)]
    pub plain: bool,
    /// What the window's overlay shows at first
    #[arg(long, global = true, value_name = "PAGE", default_value = "scenes")]
    pub overlay: OverlayStart,
    /// Run the Khronos validation layer, and fail on any of its errors or warnings
    #[arg(long, global = true)]
    pub validate: bool,
    /// Write timings and counts as JSON; - is standard output
    #[arg(long, global = true, value_name = "PATH")]
    pub stats: Option<PathBuf>,
    /// Write a RenderDoc capture of the last frame
    #[arg(long, global = true, value_name = "PATH")]
    pub capture: Option<PathBuf>,
    /// Write an image (.exr) or a buffer (raw) of the last frame; with %04d in the name, of every frame
    #[arg(long, global = true, value_name = "NAME=PATH", value_parser = dump)]
    pub dump: Vec<(String, PathBuf)>,
    /// Compile the renderer's own GLSL from this folder, and in a window again whenever it is saved
    #[arg(long, global = true, value_name = "DIR")]
    pub shaders: Option<PathBuf>,
    /// A Vulkan device
    #[arg(long, global = true, value_name = "NAME_OR_INDEX")]
    pub device: Option<String>,
    /// Print lists, benchmarks, checks and `info` as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Also log the loader's messages and performance hints
    #[arg(long, global = true)]
    pub verbose: bool,
    #[arg(skip)]
    pub files_read: FilesRead,
}

impl Options {
    pub fn size(&self) -> [u32; 2] {
        self.size.unwrap_or(DEFAULT_SIZE)
    }

    pub fn guard(&self) -> Guard {
        Guard { force: self.force, files_read: self.files_read.clone() }
    }

    pub fn job(&self, file: Option<PathBuf>, started: Instant) -> Result<Job> {
        super::mistakes::check(file.as_deref(), self.scene.as_deref())?;
        if let Some(path) =
            file.as_ref().filter(|path| (is_scene_file(path) || holds_maps(path)) && self.scene.is_some())
        {
            return Err(Error::usage(format!(
                "`{}` is a scene itself; --scene takes a model as its subject",
                path.display()
            )));
        }
        if let Some(map) = self.map.as_ref().filter(|_| !file.as_deref().is_some_and(holds_maps)) {
            return Err(Error::usage(format!("`--map {map}` needs a folder, a .pk3 or a .bsp to look in")));
        }
        let job = Job {
            scene: SceneRequest {
                builtin: self.scene.clone(),
                file,
                map: self.map.clone(),
                root: self.root.clone(),
                plain: self.plain,
                effects: self.effect.clone(),
                settings: self.set.clone(),
                camera: self.camera,
                files_read: self.files_read.clone(),
            },
            renderer: RendererOptions { device: self.device.clone(), validate: self.validate },
            shaders: self.shaders.clone(),
            size: self.size(),
            is_size_given: self.size.is_some(),
            time: self.time,
            frames: self.frames,
            fps: self.fps,
            preroll: self.preroll.unwrap_or(0.0),
            warmup: self.warmup.unwrap_or(0),
            is_live: false,
            output: self.output.clone(),
            layers: self.layers.clone(),
            guard: self.guard(),
            overlay: self.overlay,
            reports: Reports {
                stats: self.stats.clone(),
                capture: self.capture.clone(),
                dumps: self.dump.clone(),
                list_resources: false,
            },
            started,
        };
        job.check_targets().map(|()| job)
    }
}

fn folder(text: &str) -> Parsed<PathBuf> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or_else(|| "there is no such folder".into())
}

fn size(text: &str) -> Parsed<[u32; 2]> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=16_384).contains(side));
    let sides = text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| "give a width and a height from 1 to 16384, such as 1280x720".into())
}

fn number_within(text: &str, range: std::ops::RangeInclusive<f64>) -> Parsed<f64> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
}

fn seconds(text: &str) -> Parsed<f64> {
    number_within(text, 0.0..=LAST_SECOND.into())
}

fn rate(text: &str) -> Parsed<f64> {
    number_within(text, 0.01..=10_000.0)
}

fn camera(text: &str) -> Parsed<Viewpoint> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    match numbers.as_deref() {
        Some(&[x, y, z, tx, ty, tz, ref fov @ ..]) if fov.len() <= 1 => {
            Viewpoint::checked([x, y, z].into(), [tx, ty, tz].into(), fov.first().map_or(45.0, |&fov| fov as f32))
        }
        _ => Err("give six or seven numbers: X,Y,Z,TX,TY,TZ[,FOV]".into()),
    }
}

fn assignment(text: &str) -> Parsed<Assignment> {
    let (key, value) = text.split_once('=').ok_or("give KEY=VALUE; --list-settings names the keys")?;
    Assignment::new(key.trim(), value.trim())
}

fn variation(text: &str) -> Parsed<Variation> {
    let (key, values) = text.split_once('=').ok_or("give KEY=A,B,C; --list-settings names the keys")?;
    let values = values.split(if values.contains(';') { ';' } else { ',' });
    let assignments = values.map(|value| Assignment::new(key.trim(), value.trim())).collect::<Parsed<Vec<_>>>()?;
    match assignments.len() {
        1..=MOST_VALUES => Ok(Variation(assignments)),
        count => Err(format!("give 2 to {MOST_VALUES} values, not {count}")),
    }
}

fn dump(text: &str) -> Parsed<(String, PathBuf)> {
    let (name, path) = text.split_once('=').ok_or("give NAME=PATH; --list-resources has the names")?;
    Ok((name.into(), path.into()))
}
