//! Works out on the CPU, in double precision, what small scenes should show.
//!
//! The test suite compiles this folder too, so it imports nothing from the rest of the crate.

pub mod area;
pub mod arm;
pub mod brdf;
mod camera;
pub mod gltf;
pub mod image;
pub mod lamp;
mod mask;
pub mod moment;
mod sea;
mod solids;

use glam::{DVec3, UVec2};

pub use self::image::{Image, Tolerance, linear_from_srgb, moments, srgb_from_linear};
pub use camera::Camera;
pub use gltf::Gltf;
pub use lamp::Lamp;
pub use mask::Mask;
pub use sea::Sea;
pub use solids::{Hit, Solids, random_boxes, sheet};

/// A scene file's field: lights close to a wall, which give every hue from near black to far above white.
pub const COLORFUL: &str = "entities: [
    (position: (0, 0, -0.05), shape: Box(size: (9, 9, 0.1))),
    (rotation: (90, 0, 0), children: [(
        position: (0, 0.1, 0), copies: Ring(count: 5, radius: 1), light: Point(candela: 0.6, range: 1.5),
        tints: [(1, 0, 0), (0.1, 1, 0.02), (0.05, 0.2, 1), (1, 1, 1), (1, 0.5, 0.1)],
    )]),
]";

/// A vector or a linear colour, as a scene file writes it.
pub fn ron(vector: DVec3) -> String {
    format!("({:?}, {:?}, {:?})", vector.x, vector.y, vector.z)
}

/// The entity for a white directional light.
pub fn sun(to_sun: DVec3, lux: f64) -> String {
    format!("(position: {}, look_at: (0, 0, 0), light: Directional(lux: {lux:?}))", ron(to_sun))
}

/// In rows, from the top left.
pub fn pixels(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}
