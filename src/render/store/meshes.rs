//! All meshes, in one set of vertex buffers and one index buffer.

use ash::vk::{self, Format};
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use crate::asset::detail::{self, COARSER_LEVELS};
use crate::asset::{Mesh, Topology};
use crate::graph::{Buffer, Graph, Result, VertexStream};
use crate::scene::{Assets, MeshId};

/// Positions stand alone for the sake of shadow passes, and frames because posing writes them.
pub static STREAMS: [VertexStream; 5] = [
    VertexStream { stride: 4, rate: vk::VertexInputRate::INSTANCE, attributes: &[(0, Format::R32_UINT, 0)] },
    per_vertex::<Vec3>(&[(1, Format::R32G32B32_SFLOAT, 0)]),
    per_vertex::<TangentFrame>(&[(2, Format::R16G16B16A16_SNORM, 0), (3, Format::R16G16B16A16_SNORM, 8)]),
    per_vertex::<Paint>(&[(4, Format::R32G32B32A32_SFLOAT, 0), (5, Format::R16G16B16A16_UNORM, 16)]),
    per_vertex::<Vec3>(&[(6, Format::R32G32B32_SFLOAT, 0)]),
];

const fn per_vertex<T>(attributes: &'static [(u32, Format, u32)]) -> VertexStream {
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
}

impl Vertices {
    pub fn new(graph: &Graph, name: &str, count: usize) -> Result<Self> {
        let positions = graph.persistent_buffer::<Vec3>(&format!("{name}.positions"), count)?;
        Ok(Self {
            rest_positions: positions.clone(),
            positions,
            frames: graph.persistent_buffer::<TangentFrame>(&format!("{name}.frames"), count)?,
            paint: graph.persistent_buffer::<Paint>(&format!("{name}.paint"), count)?,
        })
    }

    /// In the order of `STREAMS`.
    pub fn streams(&self, slots: &Buffer) -> Vec<Buffer> {
        [slots, &self.positions, &self.frames, &self.paint, &self.rest_positions].map(Buffer::clone).into()
    }
}

#[derive(Clone, Copy)]
pub struct MeshRange {
    pub first_vertex: u32,
    pub first_index: u32,
    pub index_count: u32,
    pub topology: vk::PrimitiveTopology,
    pub lacks: Lacks,
    pub is_closed: bool,
    pub coarser: [Option<LevelRange>; COARSER_LEVELS],
}

#[derive(Clone, Copy)]
pub struct LevelRange {
    pub first_index: u32,
    pub index_count: u32,
    pub error: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lacks {
    pub normals: bool,
    pub tangents: bool,
    pub uvs: bool,
    pub colors: bool,
}

pub struct Meshes {
    pub vertices: Vertices,
    pub indices: Buffer,
    ranges: Vec<MeshRange>,
}

impl Meshes {
    pub fn upload(graph: &mut Graph, assets: &Assets) -> Result<Self> {
        let meshes = || assets.meshes.iter().map(|asset| &*asset.mesh);
        let (mut vertex_count, mut index_count, mut ranges) = (0, 0, Vec::new());
        let levels = detail::levels(&meshes().collect::<Vec<_>>());
        for (mesh, levels) in meshes().zip(&levels) {
            let first_index = index_count as u32;
            index_count += mesh.indices.len();
            let coarser = std::array::from_fn(|level| {
                let (level, first_index) = (levels.get(level)?, index_count as u32);
                index_count += level.indices.len();
                Some(LevelRange { first_index, index_count: level.indices.len() as u32, error: level.error })
            });
            ranges.push(MeshRange {
                first_vertex: vertex_count as u32,
                first_index,
                index_count: mesh.indices.len() as u32,
                topology: match mesh.topology {
                    Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
                    Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
                    Topology::Points => vk::PrimitiveTopology::POINT_LIST,
                },
                lacks: Lacks {
                    normals: mesh.normals.is_empty(),
                    tangents: mesh.normals.is_empty() || mesh.tangents.is_empty(),
                    uvs: mesh.uvs[0].is_empty(),
                    colors: mesh.colors.is_empty(),
                },
                is_closed: mesh.is_closed(),
                coarser,
            });
            vertex_count += mesh.positions.len();
        }
        let vertices = Vertices::new(graph, "meshes", vertex_count)?;
        let indices = graph.persistent_buffer::<u32>("meshes.indices", index_count)?;
        let lists = meshes()
            .zip(&levels)
            .flat_map(|(mesh, levels)| std::iter::once(&mesh.indices).chain(levels.iter().map(|level| &level.indices)));
        graph.upload(&indices, lists.flatten().copied())?;
        graph.upload(&vertices.positions, meshes().flat_map(|mesh| mesh.positions.iter().copied()))?;
        graph.upload(&vertices.frames, meshes().flat_map(frames))?;
        graph.upload(&vertices.paint, meshes().flat_map(paint))?;
        Ok(Self { vertices, indices, ranges })
    }

    pub fn range(&self, mesh: MeshId) -> MeshRange {
        self.ranges[mesh.0 as usize]
    }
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
        uvs: mesh.uvs.each_ref().map(|set| or_zero(set, vertex)),
        color: mesh.colors.get(vertex).map_or([u16::MAX; 4], unorm),
    })
}
