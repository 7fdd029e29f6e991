//! Quake 3 maps. Lengths are in the map's own units and axes, with Z up, and colours are in gamma space.

mod assemble;
mod bsp;
mod builtin;
mod collision;
mod entities;
mod files;
mod images;
mod keywords;
mod limits;
mod lumps;
pub mod motion;
mod open;
mod patch;
mod script;
pub mod shader;
mod sprites;
#[cfg(test)]
mod tests;
mod tokens;
mod visibility;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A};

use super::{Aabb, ImageData};
use images::Atlas;
use lumps::Plane;
pub use open::{OpenError, holds_maps, open, open_builtin};
use shader::Shader;
use visibility::Visibility;

/// That makes the player 1.75 m tall.
pub const METRES_PER_UNIT: f32 = 1.0 / 32.0;

/// To metres, with Y up.
pub const SCENE_FROM_MAP: Affine3A = Affine3A {
    matrix3: Mat3A::from_cols(
        Vec3A::new(METRES_PER_UNIT, 0.0, 0.0),
        Vec3A::new(0.0, 0.0, -METRES_PER_UNIT),
        Vec3A::new(0.0, METRES_PER_UNIT, 0.0),
    ),
    translation: Vec3A::ZERO,
};

/// Every index and range is in bounds, every number finite, and every image that a shader names is there.
pub struct Map {
    pub vertices: Vec<Vertex>,
    /// Triangles whose fronts wind clockwise. There is at least one.
    pub indices: Vec<u32>,
    pub surfaces: Vec<Surface>,
    /// In the order of drawing.
    pub batches: Vec<Batch>,
    pub shaders: Vec<Shader>,
    pub images: HashMap<String, Arc<ImageData>>,
    pub atlas: Atlas,
    pub flares: Vec<Flare>,
    pub visibility: Visibility,
    pub collision: Vec<[Vec3; 3]>,
    /// At least one.
    pub starts: Vec<Viewpoint>,
    pub bounds: Aabb,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    pub position: Vec3,
    /// A sprite's is its offset from `position`.
    pub normal: Vec3,
    pub uv: Vec2,
    pub lightmap_uv: Vec2,
    /// The column and row of its lightmap in the atlas.
    pub page: Vec2,
    pub color: [u8; 4],
}

pub struct Surface {
    /// As `visibility` counts them.
    pub face: usize,
    /// Wherever its shader moves it.
    pub bounds: Aabb,
    pub indices: Range<usize>,
}

/// Surfaces that one draw can show.
pub struct Batch {
    pub shader: usize,
    pub fog: Option<Fog>,
    pub surfaces: Range<usize>,
}

#[derive(Clone, Copy)]
pub struct Fog {
    pub color: Vec3,
    pub opaque_at: f32,
    /// It lies behind this plane. Without one, the eye is always in it.
    pub surface: Option<Plane>,
}

pub struct Flare {
    pub face: usize,
    pub position: Vec3,
    /// Where it shines to. Zero is everywhere.
    pub normal: Vec3,
    pub color: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    pub eye: Vec3,
    /// In degrees from +X towards +Y.
    pub yaw: f32,
}
