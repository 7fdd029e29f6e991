//! The records of an IBSP 46 file, as they lie in it. Z is up, and front faces wind clockwise.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use super::files::canonical;

pub const MAGIC: [u8; 4] = *b"IBSP";
pub const VERSION: i32 = 46;

/// Texels along a lightmap's side.
pub const PAGE_SIDE: usize = 128;

/// In the order of the file's directory.
#[derive(Clone, Copy, Debug)]
pub enum Lump {
    Entities,
    Shaders,
    Planes,
    Nodes,
    Leaves,
    LeafFaces,
    Models = 7,
    Brushes,
    Sides,
    Vertices,
    Indices,
    Fogs,
    Faces,
    Lightmaps,
    Visibility = 16,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Header {
    pub magic: [u8; 4],
    pub version: i32,
    /// In bytes.
    pub lumps: [Span; 17],
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Span {
    pub first: u32,
    pub count: u32,
}

impl Span {
    pub fn of(range: Range<usize>) -> Self {
        Self { first: range.start as u32, count: range.len() as u32 }
    }

    /// An empty span may start anywhere.
    pub fn range(self) -> Range<usize> {
        if self.count == 0 { 0..0 } else { self.first as usize..self.first as usize + self.count as usize }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Name(pub [u8; 64]);

impl Name {
    pub fn new(text: &str) -> Self {
        Self(std::array::from_fn(|index| text.as_bytes().get(index).copied().unwrap_or(0)))
    }

    pub fn text(&self) -> String {
        canonical(&String::from_utf8_lossy(self.0.split(|&byte| byte == 0).next().unwrap_or_default()))
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ShaderRef {
    pub name: Name,
    pub flags: u32,
    pub contents: u32,
}

impl ShaderRef {
    pub const NOT_DRAWN: u32 = 0x80;
    pub const SOLID: u32 = 1;
    const STOPS_PLAYERS: u32 = 0x1_0000;

    pub fn blocks(&self) -> bool {
        self.contents & (Self::SOLID | Self::STOPS_PLAYERS) != 0
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Plane {
    pub normal: Vec3,
    pub distance: f32,
}

impl Plane {
    pub fn height_of(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.distance
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Node {
    pub plane: u32,
    /// In front and behind. A negative number is the complement of a leaf's index.
    pub children: [i32; 2],
    pub bounds: [[i32; 3]; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Leaf {
    /// Negative inside walls.
    pub cluster: i32,
    pub area: i32,
    pub bounds: [[i32; 3]; 2],
    pub faces: Span,
    pub brushes: Span,
}

/// The first is the world. Entities place the others.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Model {
    pub bounds: [Vec3; 2],
    pub faces: Span,
    pub brushes: Span,
}

/// What lies behind all of its sides.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Brush {
    pub sides: Span,
    pub shader: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Side {
    pub plane: u32,
    pub shader: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Vertex {
    pub position: Vec3,
    pub uv: Vec2,
    pub lightmap_uv: Vec2,
    pub normal: Vec3,
    pub color: [u8; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FogVolume {
    pub shader: Name,
    /// Negative for fog that is everywhere.
    pub brush: i32,
    /// The brush's side through which one looks in, unless negative.
    pub open_side: i32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Face {
    pub shader: u32,
    /// None if negative, like `lightmap`.
    pub fog: i32,
    pub kind: u32,
    pub vertices: Span,
    /// They count from the face's first vertex.
    pub indices: Span,
    pub lightmap: i32,
    pub lightmap_rectangle: [i32; 4],
    /// Of a flare, like `color`.
    pub origin: Vec3,
    pub color: Vec3,
    pub unused: Vec3,
    pub normal: Vec3,
    /// Columns and rows of a patch's control points.
    pub size: [u32; 2],
}

impl Face {
    pub const POLYGON: u32 = 1;
    pub const PATCH: u32 = 2;
    pub const MESH: u32 = 3;
    pub const FLARE: u32 = 4;
}

pub type Page = [[[u8; 3]; PAGE_SIDE]; PAGE_SIDE];
