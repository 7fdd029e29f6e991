//! Building and changing scenes from Rust.

mod building;
mod changing;
mod examples;

use ashlight::Mesh;

const CORNERS: [[f32; 3]; 4] = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];

/// It faces +Z, from -1 to 1.
fn square() -> Mesh<'static> {
    Mesh::new(&CORNERS, &[0, 1, 2, 0, 2, 3]).uvs(&[[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]])
}
