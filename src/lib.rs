//! An explicit Vulkan renderer in which real-time techniques work together.
//!
//! A [`Scene`] comes from a file or from a [`SceneBuilder`], and a [`Renderer`] draws it. Nothing is printed: errors are
//! values, and warnings go to the `tracing` crate.
//!
//! ```no_run
//! use ashlight::{Entity, Light, Material, Mesh, Renderer, RendererOptions, SceneBuilder, Transform};
//!
//! let mut builder = SceneBuilder::new();
//! builder.mesh("triangle", Mesh::new(&[[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[0, 1, 2]))?;
//! builder.material("gold", Material::new().color([1.0, 0.7, 0.3]).metallic(1.0));
//! let sail = builder.entity(Entity::new("sail").mesh("triangle").material("gold"));
//! builder.entity(Entity::new("lamp").light(Light::point(20.0)).position([1.0, 2.0, 2.0]));
//! let mut scene = builder.build()?;
//! scene.set("tonemap", "agx")?;
//! scene.set_transform(sail, Transform::at([0.0, 0.2, 0.0]))?;
//!
//! let mut renderer = Renderer::new(&RendererOptions::default())?;
//! renderer.render(&mut scene, 0.0, [640, 360])?;
//! assert_eq!(renderer.picture()?.data.len(), 640 * 360);
//! # Ok::<(), ashlight::Error>(())
//! ```
//!
//! The default feature `cli` is the `ashlight` program, with its window and overlay. The library needs none of it.

// Much that is private to the crate serves only the program.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod app;
#[macro_use]
mod asset;
mod atomic;
#[cfg(feature = "cli")]
mod cli;
mod error;
mod glsl;
mod gpu;
mod graph;
#[cfg(feature = "cli")]
mod log;
mod names;
mod progress;
mod render;
mod scene;
mod settings;
mod sim;
mod waiting;
mod watch;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as command_line;
pub use error::Error;
pub use render::{Layers, PassTime, Percentiles, Pixels, Ray, RayHit, Renderer, RendererOptions, Stats, Surface};
pub use scene::{Entity, Light, Material, Mesh, Object, Scene, SceneBuilder, Transform};
