//! Meshes, textures and animated models made from a few numbers. `docs/generators.md` lists the parameters.

mod defaults;
mod noise;
mod pattern;
mod shape;
mod surface;
#[cfg(test)]
mod testing;

pub use pattern::{Maps, Pattern};
pub use shape::{Profile, Shape};
