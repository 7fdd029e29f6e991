//! Meshes, textures and animated models made from a few numbers. `docs/generators.md` lists the parameters.

pub mod cookie;
mod defaults;
mod figure;
pub(super) mod noise;
mod pattern;
mod shape;
mod surface;
#[cfg(test)]
mod testing;

pub use figure::Figure;
pub use pattern::{Maps, Pattern};
pub use shape::Shape;
