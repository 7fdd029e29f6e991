//! Vertices that the GPU moves, against the same meshes moved on the CPU.

mod formulas;
mod grass;
mod ocean;
mod passes;
mod strips;
mod terrain;

use crate::support::sheet;

/// It receives shadows and casts none.
const FLOOR: &str = "(shape: Plane(size: (400, 400)), casts_shadow: false)";
