//! An explicit Vulkan renderer in which real-time techniques work together.
//!
//! ```no_run
//! use ashlight::{Renderer, RendererOptions, Scene};
//!
//! let mut scene = Scene::builtin("deferred")?;
//! scene.set("tonemap", "agx")?;
//! let mut renderer = Renderer::new(&RendererOptions::default())?;
//! renderer.render(&mut scene, 0.0, [640, 360])?;
//! let picture = renderer.picture()?;
//! println!("{} pixels in {} ms", picture.data.len(), renderer.stats()?.frame_ms.median);
//! # Ok::<(), ashlight::Error>(())
//! ```

mod app;
#[macro_use]
mod asset;
mod atomic;
mod cli;
mod error;
mod glsl;
mod gpu;
mod graph;
mod log;
mod names;
mod progress;
mod render;
mod scene;
mod settings;
mod sim;
mod watch;

#[doc(hidden)]
pub use cli::main as command_line;
pub use error::Error;
pub use render::{PassTime, Percentiles, Pixels, Ray, RayHit, Renderer, RendererOptions, Stats};
pub use scene::Scene;
