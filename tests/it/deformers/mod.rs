//! Vertices that the GPU moves, against the same meshes moved on the CPU.

mod formulas;
mod grass;
mod ocean;
mod passes;
mod strips;
mod terrain;

use glam::{DVec2, DVec3, UVec2};

use crate::support::{Solids, pixels};

/// It receives shadows and casts none.
const FLOOR: &str = "(shape: Plane(size: (400, 400)), casts_shadow: false)";

/// The triangles of a `Grid` or a `Strip`. `vertex` is given a place from (0, 0) to (1, 1).
fn sheet(cells: UVec2, vertex: impl Fn(DVec2) -> DVec3) -> Solids {
    let vertices: Vec<_> = pixels(cells + 1).map(|at| vertex(at.as_dvec2() / cells.as_dvec2())).collect();
    let cell = |at: UVec2| {
        let [above, below] = [at.y, at.y + 1].map(|row| row * (cells.x + 1) + at.x);
        [[above, below, below + 1], [above, below + 1, above + 1]]
    };
    Solids::default().triangles(&vertices, pixels(cells).flat_map(cell).collect())
}
