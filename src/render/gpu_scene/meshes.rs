//! The table of meshes, with all of them in one set of vertex buffers and one index buffer.

use std::sync::Arc;

use ash::vk::{self, Format};
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use super::key::RunKey;
use super::rows::flags;
use crate::asset::{Mesh, Topology, UV_SETS};
use crate::graph::{Buffer, Graph, Result, VertexStream};
use crate::render::shaders::MeshRow;
use crate::render::shaders::mesh_attributes_glsl::{
    COLORS, MORE_UV_PAIRS, MORE_UVS, NORMALS, SECOND_UVS_ALONE, TANGENTS, UVS,
};
use crate::scene::{MeshId, Scene};

/// Positions stand alone for the sake of shadow passes, and frames because posing writes them.
static STREAMS: [[VertexStream; 5]; 2] = either_rate([SLOTS, POSITIONS, FRAMES, WHOLE_PAINT, REST_POSITIONS]);
static STREAMS_WITH_MORE_UVS: [[VertexStream; 6]; 2] =
    either_rate([SLOTS, POSITIONS, FRAMES, FIRST_PAINT, REST_POSITIONS, FURTHER_UVS]);

/// For motion vectors, the last frame's positions and normals follow.
static MOVING_STREAMS: [[VertexStream; 7]; 2] =
    either_rate([SLOTS, POSITIONS, FRAMES, WHOLE_PAINT, REST_POSITIONS, LAST_POSITIONS, LAST_NORMALS]);
static MOVING_STREAMS_WITH_MORE_UVS: [[VertexStream; 8]; 2] =
    either_rate([SLOTS, POSITIONS, FRAMES, FIRST_PAINT, REST_POSITIONS, FURTHER_UVS, LAST_POSITIONS, LAST_NORMALS]);

pub const SLOTS: VertexStream =
    VertexStream { stride: 4, rate: vk::VertexInputRate::INSTANCE, attributes: &[(0, Format::R32_UINT, 0)] };
const POSITIONS: VertexStream = per_vertex::<Vec3>(&[(1, Format::R32G32B32_SFLOAT, 0)]);
const FRAMES: VertexStream =
    per_vertex::<TangentFrame>(&[(2, Format::R16G16B16A16_SNORM, 0), (3, Format::R16G16B16A16_SNORM, 8)]);
const REST_POSITIONS: VertexStream = per_vertex::<Vec3>(&[(6, Format::R32G32B32_SFLOAT, 0)]);
const LAST_POSITIONS: VertexStream = per_vertex::<Vec3>(&[(13, Format::R32G32B32_SFLOAT, 0)]);
const LAST_NORMALS: VertexStream = per_vertex::<TangentFrame>(&[(14, Format::R16G16B16A16_SNORM, 0)]);
const WHOLE_PAINT: VertexStream = per_vertex::<Paint>(&PAINT);
const FIRST_PAINT: VertexStream = per_vertex::<Paint>(PAINT.split_at(2).0);
const FURTHER_UVS: VertexStream = per_vertex::<MoreUvs>(&more_uv_attributes(size_of::<Vec4>() as u32));
/// Every input of a shader needs an attribute, so the UV sets that a mesh lacks point at its first two.
const PAINT: [Attribute; 8] = {
    let [a, b, c, d, e, f] = more_uv_attributes(0);
    [(4, Format::R32G32B32A32_SFLOAT, 0), (5, Format::R16G16B16A16_UNORM, 16), a, b, c, d, e, f]
};

type Attribute = (u32, Format, u32);
type MoreUvs = [Vec2; UV_SETS - 2];

const fn more_uv_attributes(step: u32) -> [Attribute; MORE_UV_PAIRS as usize] {
    let mut attributes = [(0, Format::UNDEFINED, 0); _];
    let mut pair = 0;
    while pair < MORE_UV_PAIRS {
        attributes[pair as usize] = (7 + pair, Format::R32G32B32A32_SFLOAT, pair * step);
        pair += 1;
    }
    attributes
}

pub fn layout(key: &RunKey) -> &'static [VertexStream] {
    let rate = usize::from(key.is_joined);
    if key.has(MORE_UVS) { &STREAMS_WITH_MORE_UVS[rate] } else { &STREAMS[rate] }
}

pub fn moving_layout(key: &RunKey) -> &'static [VertexStream] {
    let rate = usize::from(key.is_joined);
    if key.has(MORE_UVS) { &MOVING_STREAMS_WITH_MORE_UVS[rate] } else { &MOVING_STREAMS[rate] }
}

/// With a slot for each instance, and with one for each vertex.
const fn either_rate<const N: usize>(streams: [VertexStream; N]) -> [[VertexStream; N]; 2] {
    let mut joined = streams;
    joined[0].rate = vk::VertexInputRate::VERTEX;
    [streams, joined]
}

const fn per_vertex<T>(attributes: &'static [Attribute]) -> VertexStream {
    VertexStream { stride: size_of::<T>() as u32, rate: vk::VertexInputRate::VERTEX, attributes }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct TangentFrame {
    normal: [i16; 4],
    tangent: [i16; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Paint {
    uvs: [Vec2; 2],
    color: [u16; 4],
}

pub struct Vertices {
    pub positions: Buffer,
    pub frames: Buffer,
    pub paint: Buffer,
    /// Before posing, for solid textures.
    pub rest_positions: Buffer,
    /// It covers only the meshes that have them, which therefore come first.
    pub more_uvs: Buffer,
}

impl Vertices {
    /// With the paint of `meshes`, among which those with more UV sets come first.
    pub fn new(graph: &mut Graph, name: &str, meshes: &[&Mesh]) -> Result<Self> {
        let with_more_uvs = &meshes[..meshes.partition_point(|mesh| has_more_uvs(mesh))];
        let [count, more_count] = [meshes, with_more_uvs].map(|it| it.iter().map(|mesh| mesh.positions.len()).sum());
        let positions = graph.persistent_buffer::<Vec3>(&format!("{name}.positions"), count)?;
        let vertices = Self {
            rest_positions: positions.clone(),
            positions,
            frames: graph.persistent_buffer::<TangentFrame>(&format!("{name}.frames"), count)?,
            paint: graph.persistent_buffer::<Paint>(&format!("{name}.paint"), count)?,
            more_uvs: graph.persistent_buffer::<MoreUvs>(&format!("{name}.more_uvs"), more_count)?,
        };
        graph.upload(&vertices.paint, meshes.iter().copied().flat_map(paint))?;
        graph.upload(&vertices.more_uvs, with_more_uvs.iter().copied().flat_map(more_uvs)).map(|()| vertices)
    }

    /// In the order of `layout`.
    pub fn streams(&self, slots: &Buffer, key: &RunKey) -> Vec<Buffer> {
        let all = [slots, &self.positions, &self.frames, &self.paint, &self.rest_positions, &self.more_uvs];
        all.into_iter().take(layout(key).len()).cloned().collect()
    }
}

#[derive(Clone, Copy)]
pub struct MeshRange {
    pub first_vertex: u32,
    pub first_index: u32,
    pub index_count: u32,
    pub topology: vk::PrimitiveTopology,
    pub attributes: u32,
    pub is_closed: bool,
}

pub struct Meshes {
    pub vertices: Vertices,
    pub indices: Buffer,
    pub table: Buffer,
    pub sources: Vec<Arc<Mesh>>,
    ranges: Vec<MeshRange>,
}

impl Meshes {
    /// `parts` of Quake levels are numbered after the scene's own.
    pub fn upload(graph: &mut Graph, scene: &Scene, parts: impl Iterator<Item = Arc<Mesh>>) -> Result<Self> {
        let mut sources = Vec::from_iter(scene.assets().meshes.iter().map(|asset| asset.mesh.clone()));
        sources.extend(parts);
        let (meshes, mut index_count, mut ranges) = (|| sources.iter().map(|mesh| &**mesh), 0, Vec::new());
        for mesh in meshes() {
            let first_index = index_count as u32;
            index_count += mesh.indices.len();
            ranges.push(MeshRange {
                first_vertex: 0,
                first_index,
                index_count: mesh.indices.len() as u32,
                topology: match mesh.topology {
                    Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
                    Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
                    Topology::Points => vk::PrimitiveTopology::POINT_LIST,
                },
                attributes: attributes(mesh),
                is_closed: mesh.is_closed(),
            });
        }
        let mut order = Vec::from_iter(meshes().zip(&mut ranges));
        order.sort_by_key(|(_, range)| range.attributes & MORE_UVS == 0);
        let (mut vertex_count, mut in_order) = (0, Vec::new());
        for (mesh, range) in order {
            range.first_vertex = vertex_count;
            vertex_count += mesh.positions.len() as u32;
            in_order.push(mesh);
        }
        let vertices = Vertices::new(graph, "meshes", &in_order)?;
        let indices = graph.persistent_buffer::<u32>("meshes.indices", index_count)?;
        graph.upload(&indices, meshes().flat_map(|mesh| mesh.indices.iter().copied()))?;
        graph.upload(&vertices.positions, in_order.iter().flat_map(|mesh| mesh.positions.iter().copied()))?;
        graph.upload(&vertices.frames, in_order.into_iter().flat_map(frames))?;
        let row = |&MeshRange { first_index, attributes, .. }: &MeshRange| MeshRow { first_index, attributes };
        let table = graph.buffer_with("meshes", &Vec::from_iter(ranges.iter().map(row)))?;
        Ok(Self { vertices, indices, table, sources, ranges })
    }

    pub fn range(&self, mesh: MeshId) -> MeshRange {
        self.ranges[mesh.0 as usize]
    }
}

fn attributes(mesh: &Mesh) -> u32 {
    let present = [
        (NORMALS, !mesh.normals.is_empty()),
        (TANGENTS, !mesh.normals.is_empty() && !mesh.tangents.is_empty()),
        (UVS, !mesh.uvs[0].is_empty()),
        (SECOND_UVS_ALONE, mesh.uvs[0].is_empty() && !mesh.uvs[1].is_empty()),
        (MORE_UVS, has_more_uvs(mesh)),
        (COLORS, !mesh.colors.is_empty()),
    ];
    flags(present)
}

/// An attribute's value, or zero where the mesh lacks it.
pub fn or_zero<T: Copy + Default>(attribute: &[T], vertex: usize) -> T {
    attribute.get(vertex).copied().unwrap_or_default()
}

pub fn frames(mesh: &Mesh) -> impl Iterator<Item = TangentFrame> {
    let snorm = |vector: Vec4| (vector * f32::from(i16::MAX)).round().to_array().map(|value| value as i16);
    (0..mesh.positions.len()).map(move |vertex| TangentFrame {
        normal: snorm(or_zero(&mesh.normals, vertex).extend(0.0)),
        tangent: snorm(or_zero(&mesh.tangents, vertex)),
    })
}

pub fn paint(mesh: &Mesh) -> impl Iterator<Item = Paint> {
    let unorm = |color: &Vec4| (color * f32::from(u16::MAX)).round().to_array().map(|value| value as u16);
    (0..mesh.positions.len()).map(move |vertex| Paint {
        uvs: [0, 1].map(|set| or_zero(&mesh.uvs[set], vertex)),
        color: mesh.colors.get(vertex).map_or([u16::MAX; 4], unorm),
    })
}

pub fn has_more_uvs(mesh: &Mesh) -> bool {
    mesh.uvs[2..].iter().any(|set| !set.is_empty())
}

pub fn more_uvs(mesh: &Mesh) -> impl Iterator<Item = MoreUvs> {
    let count = if has_more_uvs(mesh) { mesh.positions.len() } else { 0 };
    (0..count).map(|vertex| std::array::from_fn(|set| or_zero(&mesh.uvs[set + 2], vertex)))
}
