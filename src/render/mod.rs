//! Draws scenes. `frame.rs` lists the passes in order.

mod context;
mod frame;
mod gpu_scene;
mod history;
mod layers;
#[cfg(feature = "cli")]
mod monitor;
mod pace;
mod passes;
mod placeholders;
#[cfg(feature = "cli")]
mod screen;
mod shaders;
mod stats;
mod timings;
mod view;
mod views;
mod warnings;
#[cfg(feature = "cli")]
mod window;
#[cfg(feature = "cli")]
mod wipe;

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;

use glam::UVec2;

use crate::asset::checked::{linear_to_srgb, srgb_to_linear};
use crate::error::{Error, Result};
use crate::gpu::{self, Device, Instance};
use crate::graph::{self, Graph, Image};
use crate::names::unknown_name;
use crate::scene::{LAST_SECOND, Scene};
use context::Frame;
use frame::{Finished, Persistent, Request};
pub use gpu::DeviceInfo;
pub use layers::{Layers, Surface};

pub use pace::Pace;

#[cfg(feature = "cli")]
pub use gpu::Capture;
#[cfg(feature = "cli")]
pub use monitor::Readings;
#[cfg(feature = "cli")]
pub use passes::overlay::{Channels, Drawing, INSPECTED_TEXTURE, ImageInfo, Inspection, Texel};
use passes::rays::RayInputs;
pub use passes::rays::{BsdfProbe, PROBE_SIDE, ProbedSurface, Ray, RayHit};
#[cfg(feature = "cli")]
pub use screen::Screen;
use shaders::AmbientInputs;
pub use stats::Stats;
pub use timings::PLOTTED_FRAMES;
use timings::Timings;
pub use timings::{PassTime, Percentiles};
#[cfg(feature = "cli")]
pub use window::{Shot, WindowRenderer};
#[cfg(feature = "cli")]
pub use wipe::{Contender, Score, Standings, WipeRequest};

/// Samples along an image's side, supersampling included.
const LARGEST_SIDE: u32 = 16_384;

const FRAMES_PER_SECOND: f64 = 60.0;

/// How to set a renderer up.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RendererOptions {
    /// A device's index, or part of its name. The default prefers a discrete GPU.
    pub device: Option<String>,
    /// Turns on the Khronos validation layer, with its synchronization checks.
    pub validate: bool,
}

/// Pixels in rows, from the top left.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pixels<T> {
    pub width: u32,
    pub height: u32,
    pub data: Vec<T>,
}

/// Renders without a window. What it reads back belongs to the last frame.
pub struct Renderer {
    graph: Graph,
    persistent: Persistent,
    last: Option<Finished>,
    pace: Pace,
    frames_per_second: f64,
    wants_layers: bool,
    timings: Timings,
    validation_errors: Arc<AtomicU32>,
}

impl Renderer {
    /// Opens a Vulkan device. Scenes can then take turns on it.
    pub fn new(options: &RendererOptions) -> Result<Self> {
        let started = Instant::now();
        let instance = Instance::new(options.validate, None)?;
        Self::on(&Device::new(&instance, options.device.as_deref(), None)?, &instance, started)
    }

    /// How long a frame lasts, for motion blur and motion vectors. It starts at 60.
    pub fn set_frame_rate(&mut self, frames_per_second: f64) -> Result<()> {
        if !(frames_per_second.is_normal() && frames_per_second > 0.0) {
            return Err(Error::usage(format!("the frame rate `{frames_per_second}` has to be a number above 0")));
        }
        self.frames_per_second = frames_per_second;
        Ok(())
    }

    /// Starts a frame of `scene` at `time` seconds. It waits for the GPU only if it adds up sub-frames or paths.
    pub fn render(&mut self, scene: &mut Scene, time: f64, size: [u32; 2]) -> Result<()> {
        self.graph.begin_frame()?;
        self.record(scene, time, size.into())?;
        Ok(self.graph.end_frame(None)?)
    }

    /// For each ray, the first surface that is no hole, from either side. It waits for the GPU.
    pub fn nearest_hits(&mut self, scene: &mut Scene, time: f64, rays: &[Ray]) -> Result<Vec<Option<RayHit>>> {
        check_rays(rays)?;
        self.with_rays(scene, time, |graph, frame, inputs| passes::rays::nearest_hits(graph, frame, inputs, rays))
    }

    /// For each ray, the share of red, green and blue that goes straight along all of it. It waits for the GPU.
    pub fn transmittances(&mut self, scene: &mut Scene, time: f64, rays: &[Ray]) -> Result<Vec<[f32; 3]>> {
        check_rays(rays)?;
        self.with_rays(scene, time, |graph, frame, inputs| passes::rays::transmittances(graph, frame, inputs, rays))
    }

    /// The finished image, in sRGB. With `background=transparent` it is over black.
    pub fn picture(&mut self) -> Result<Pixels<[u8; 3]>> {
        let image = self.finished()?.image;
        let texels = self.graph.read_texels(&image, 4)?;
        let data = texels.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
        Ok(Pixels { width: image.size().x, height: image.size().y, data })
    }

    /// The finished image with straight alpha, which is 255 unless `background=transparent`.
    pub fn picture_with_alpha(&mut self) -> Result<Pixels<[u8; 4]>> {
        let Pixels { width, height, data } = self.picture()?;
        let alphas = self.finished()?.alpha.map(|alpha| self.graph.read_texels(&alpha, 4)).transpose()?;
        let alphas = (0..data.len()).map(|pixel| alphas.as_ref().map_or(u8::MAX, |bytes| bytes[4 * pixel]));
        Ok(Pixels {
            width,
            height,
            data: data.into_iter().zip(alphas).map(|(color, alpha)| straight(color, alpha)).collect(),
        })
    }

    /// As `radiance`, with the alpha that it is premultiplied by.
    pub fn radiance_with_alpha(&mut self) -> Result<Pixels<[f32; 4]>> {
        let linear = self.finished()?.compositor.linear(&mut self.graph)?;
        self.read_colors(&linear)
    }

    /// Linear light, after exposure and before tone mapping.
    pub fn radiance(&mut self) -> Result<Pixels<[f32; 3]>> {
        let Pixels { width, height, data } = self.radiance_with_alpha()?;
        Ok(Pixels { width, height, data: data.into_iter().map(|[red, green, blue, _]| [red, green, blue]).collect() })
    }

    /// Whether the frames from now on also draw what `layers` reads, under either renderer.
    pub fn draw_layers(&mut self, are_wanted: bool) {
        self.wants_layers = are_wanted;
    }

    /// Depth, normals, albedo, motion and numbers. It needs `draw_layers` before the frame.
    pub fn layers(&mut self) -> Result<Layers> {
        let drawn = self.finished()?.layers.ok_or_else(|| Error::usage("call `draw_layers(true)` before `render`"))?;
        Ok(drawn.read(&mut self.graph)?)
    }

    /// What `read_image` accepts. These names are for debugging and may change.
    pub fn image_names(&self) -> Vec<String> {
        self.graph.images().into_keys().collect()
    }

    /// What `read_buffer` accepts. These names are for debugging and may change.
    pub fn buffer_names(&self) -> Vec<String> {
        self.graph.buffers().into_keys().collect()
    }

    /// An image as shaders see it. Layers and slices lie one below the other.
    pub fn read_image(&mut self, name: &str) -> Result<Pixels<[f32; 4]>> {
        self.finished()?;
        let image = self.graph.images().remove(name).ok_or_else(|| self.unknown_resource(name))?;
        self.read_colors(&image)
    }

    /// A buffer's bytes.
    pub fn read_buffer(&mut self, name: &str) -> Result<Vec<u8>> {
        self.finished()?;
        let buffer = self.graph.buffers().remove(name).ok_or_else(|| self.unknown_resource(name))?;
        Ok(self.graph.read_buffer(&buffer)?)
    }

    /// Timings since the last `reset_timings`, and the last frame's counts.
    pub fn stats(&mut self) -> Result<Stats> {
        let frame = self.finished()?;
        Ok(Stats::gather(&mut self.graph, &frame, &self.timings, self.validation_errors.load(Ordering::Relaxed))?)
    }

    /// Forgets the frames so far, such as those of a warm-up.
    pub fn reset_timings(&mut self) -> Result<()> {
        self.wait()?;
        self.timings.reset();
        Ok(())
    }

    /// Forgets every scene and frame so far. It is then as a new renderer, but for the pipelines that it has made.
    pub fn reset(&mut self) -> Result<()> {
        self.reset_timings()?;
        (self.persistent, self.last) = Default::default();
        (self.frames_per_second, self.wants_layers) = (FRAMES_PER_SECOND, false);
        self.graph.forget_transients();
        Ok(())
    }

    /// Waits for the frames in flight.
    pub fn wait(&mut self) -> Result<()> {
        self.graph.finish()?;
        self.timings.add(self.graph.take_finished());
        Ok(())
    }

    /// Compiles the folder's GLSL in place of the renderer's own. After an error, the shaders are as they were.
    pub(crate) fn read_shaders(&mut self, folder: &Path) -> Result<()> {
        self.graph.read_shaders(folder)?;
        // Shadows and skies that are kept between frames were drawn by the old ones.
        self.persistent.forget_history();
        self.last = None;
        Ok(())
    }

    pub(crate) fn probe_bsdf(&mut self, scene: &mut Scene, surface: ProbedSurface) -> Result<Vec<BsdfProbe>> {
        self.with_rays(scene, 0.0, |graph, _, (_, ambient)| passes::rays::probe_bsdf(graph, ambient, surface))
    }

    /// Whether the last frame has no background.
    pub(crate) fn is_transparent(&self) -> bool {
        self.last.as_ref().is_some_and(|frame| frame.alpha.is_some())
    }

    /// For the frames from now on.
    pub(crate) fn set_pace(&mut self, pace: Pace) {
        self.pace = pace;
    }

    /// For each pixel of the last frame; 0 if it traced none. It does not wait.
    pub(crate) fn path_samples(&self) -> u32 {
        self.last.as_ref().map_or(0, |frame| frame.path_samples)
    }

    pub(crate) fn device_info(&self) -> DeviceInfo {
        DeviceInfo::of(self.graph.device())
    }

    /// Makes `startup_ms` count from `start`.
    pub(crate) fn started_at(&mut self, start: Instant) {
        self.timings.origin = start;
    }

    /// Outlives the renderer, and so also counts what is found when it shuts down.
    pub(crate) fn validation_errors(&self) -> Arc<AtomicU32> {
        self.validation_errors.clone()
    }

    fn on(device: &Rc<Device>, instance: &Instance, started: Instant) -> Result<Self> {
        Ok(Self {
            graph: Graph::new(device)?,
            persistent: Persistent::default(),
            last: None,
            pace: Pace::Settled,
            frames_per_second: FRAMES_PER_SECOND,
            wants_layers: false,
            timings: Timings::new(started),
            validation_errors: instance.validation_errors(),
        })
    }

    /// The middle of a frame. Returns the image.
    fn record(&mut self, scene: &mut Scene, time: f64, size: UVec2) -> Result<Image> {
        self.timings.add(self.graph.take_finished());
        self.last = None;
        let start = Instant::now();
        seek(scene, time)?;
        let supersample = scene.settings().supersample;
        if size.min_element() == 0 || size.max_element() > LARGEST_SIDE / supersample {
            let (UVec2 { x, y }, limit) = (size, LARGEST_SIDE / supersample);
            return Err(Error::usage(format!(
                "the size `{x}x{y}` is outside 1 to {limit} a side, at supersample={supersample}"
            )));
        }
        // After an error, what was kept from earlier frames may be half updated.
        let mut persistent = std::mem::take(&mut self.persistent);
        let objects_before = self.graph.device().objects_created();
        let request = Request {
            time,
            size,
            pace: self.pace,
            frames_per_second: self.frames_per_second,
            wants_layers: self.wants_layers,
        };
        let frame = frame::render(&mut self.graph, &mut persistent, scene, request)?;
        self.graph.make_pipelines()?;
        self.timings.objects_created += self.graph.device().objects_created() - objects_before;
        self.persistent = persistent;
        self.timings.add_cpu(start.elapsed());
        Ok(self.last.insert(frame).image.clone())
    }

    /// A frame of its own, without a picture.
    fn with_rays<T>(
        &mut self,
        scene: &mut Scene,
        time: f64,
        work: impl FnOnce(&mut Graph, &Frame, (RayInputs, AmbientInputs)) -> graph::Result<T>,
    ) -> Result<T> {
        seek(scene, time)?;
        self.graph.begin_frame()?;
        let mut persistent = std::mem::take(&mut self.persistent);
        let answer = frame::with_rays(&mut self.graph, &mut persistent, scene, work)?;
        self.persistent = persistent;
        self.graph.end_frame(None)?;
        Ok(answer)
    }

    fn finished(&mut self) -> Result<Finished> {
        self.wait()?;
        self.last.clone().ok_or_else(|| Error::usage("no frame has been rendered"))
    }

    fn read_colors(&mut self, image: &Image) -> Result<Pixels<[f32; 4]>> {
        let (size, data) = self.graph.read_colors(image)?;
        Ok(Pixels { width: size.x, height: size.y, data })
    }

    /// As opposed to a buffer.
    pub(crate) fn is_image(&self, name: &str) -> Result<bool> {
        let is_image = self.graph.images().contains_key(name);
        if is_image || self.graph.buffers().contains_key(name) {
            Ok(is_image)
        } else {
            Err(self.unknown_resource(name))
        }
    }

    fn unknown_resource(&self, name: &str) -> Error {
        let known = [self.image_names(), self.buffer_names()].concat();
        Error::usage(unknown_name("resource", name, known.iter().map(String::as_str)))
    }
}

/// From an sRGB colour whose light is premultiplied.
fn straight(color: [u8; 3], alpha: u8) -> [u8; 4] {
    let divided =
        |byte: u8| linear_to_srgb((srgb_to_linear(f32::from(byte) / 255.0) * 255.0 / f32::from(alpha)).min(1.0));
    let [red, green, blue] = match alpha {
        0 => [0; 3],
        u8::MAX => color,
        _ => color.map(|byte| (255.0 * divided(byte)).round() as u8),
    };
    [red, green, blue, alpha]
}

fn check_rays(rays: &[Ray]) -> Result<()> {
    rays.iter().position(|ray| !ray.is_valid()).map_or(Ok(()), |index| {
        let cause = "a finite origin, a direction, and a reach that is not negative";
        Err(Error::usage(format!("ray {index} needs {cause}: {:?}", rays[index])))
    })
}

fn seek(scene: &mut Scene, time: f64) -> Result<()> {
    if !(0.0..=f64::from(LAST_SECOND)).contains(&time) {
        return Err(Error::usage(format!("the time `{time}` is outside the range 0 to {LAST_SECOND} seconds")));
    }
    scene.seek(time)
}

/// One line for each Vulkan device.
pub fn describe_devices() -> graph::Result<Vec<String>> {
    gpu::describe_devices(&*Instance::new(false, None)?)
}
