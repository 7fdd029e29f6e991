//! Quake levels. Each batch of surfaces is a part, with a mesh, a material and an instance in the scene's tables. The
//! level's own vertices and images serve its shaders' stages, through which the camera sees it.

use std::collections::HashMap;
use std::sync::Arc;

use ash::vk::{self, Format};
use glam::{Affine3A, Vec3};

use super::level_parts::{self, Part};
use super::texture_mips::Role;
use super::textures::Textures;
use crate::asset::Aabb;
use crate::asset::quake3::{Map, SCENE_FROM_MAP, Vertex};
use crate::graph::{Buffer, Graph, Image, Result, VertexStream};
use crate::scene::{Assets, Drawable, MapId, MaterialId, MeshId, World, WorldTransform};

pub struct Level {
    pub source: Arc<Map>,
    pub vertices: Buffer,
    pub lightmaps: Image,
    pub images: HashMap<String, Image>,
    pub(super) parts: Vec<Part>,
    /// The numbers of its first part's mesh and material.
    first: (MeshId, MaterialId),
}

impl Level {
    pub const STREAMS: &[VertexStream] = &[VertexStream {
        stride: size_of::<Vertex>() as u32,
        rate: vk::VertexInputRate::VERTEX,
        attributes: &[
            (0, Format::R32G32B32_SFLOAT, std::mem::offset_of!(Vertex, position) as u32),
            (1, Format::R32G32B32_SFLOAT, std::mem::offset_of!(Vertex, normal) as u32),
            (2, Format::R32G32_SFLOAT, std::mem::offset_of!(Vertex, uv) as u32),
            (3, Format::R32G32_SFLOAT, std::mem::offset_of!(Vertex, lightmap_uv) as u32),
            (4, Format::R32G32_SFLOAT, std::mem::offset_of!(Vertex, page) as u32),
            (5, Format::R8G8B8A8_UNORM, std::mem::offset_of!(Vertex, color) as u32),
        ],
    }];
}

pub struct Levels {
    pub(super) loaded: Vec<Level>,
    /// Each with the transform from its own units and axes.
    placed: Vec<(usize, Affine3A)>,
    /// In the last update.
    pub(super) have_moved: bool,
}

impl Levels {
    /// No image is sRGB to the GPU, because the game filters and blends them as they are stored.
    pub(super) fn upload(graph: &mut Graph, assets: &Assets, textures: &mut Textures) -> Result<Self> {
        let (mut loaded, mut parts_before) = (Vec::new(), 0);
        for source in assets.maps.iter().cloned() {
            let mut images = HashMap::new();
            for (name, data) in &source.images {
                let number = textures.number_named(graph, data, Role::Data, Some(&format!("map.{name}")))?;
                images.insert(name.clone(), textures.images[number as usize].clone());
            }
            let lightmaps = textures.number_named(graph, &source.atlas.image, Role::Data, Some("map.lightmaps"))?;
            let lightmaps = textures.images[lightmaps as usize].clone();
            let (vertices, parts) = (graph.buffer_with("map.vertices", &source.vertices)?, level_parts::of(&source));
            let [mesh, material] = [assets.meshes.len(), assets.materials.len()].map(|own| (own + parts_before) as u32);
            parts_before += parts.len();
            loaded.push(Level {
                source,
                vertices,
                lightmaps,
                images,
                parts,
                first: (MeshId(mesh), MaterialId(material)),
            });
        }
        Ok(Self { loaded, placed: Vec::new(), have_moved: false })
    }

    pub(super) fn update(&mut self, world: &World) {
        let mut placed = world.ecs.query::<(&MapId, &WorldTransform)>();
        let placed = placed.iter().map(|(id, transform)| (id.0, transform.0 * SCENE_FROM_MAP));
        let placed = Vec::from_iter(placed.filter(|(_, transform)| transform.inverse().is_finite()));
        self.have_moved = std::mem::replace(&mut self.placed, placed) != self.placed;
    }

    /// Each level in the world, with the transform from its own units and axes.
    pub fn placed(&self) -> impl Iterator<Item = (&Level, &Affine3A)> {
        self.placed.iter().map(|(level, transform)| (&self.loaded[*level], transform))
    }

    pub fn is_empty(&self) -> bool {
        self.placed.is_empty()
    }

    pub fn bounds(&self) -> Aabb {
        self.placed().fold(Aabb::EMPTY, |all, (level, transform)| all.union(level.source.bounds.transformed(transform)))
    }

    pub(super) fn part_count(&self) -> usize {
        self.placed().map(|(level, _)| level.parts.len()).sum()
    }

    /// The parts in the world, at the slots from `first_slot` on.
    pub(super) fn drawables(&self, first_slot: u32) -> impl Iterator<Item = (Drawable, WorldTransform)> {
        let parts =
            self.placed().flat_map(|(level, at)| (0..).zip(&level.parts).map(move |part| (level.first, part, at)));
        (first_slot..).zip(parts).map(|(slot, ((mesh, material), (index, part), transform))| {
            let drawable = Drawable {
                slot,
                mesh: MeshId(mesh.0 + index),
                material: MaterialId(material.0 + index),
                bounds: part.bounds,
                tint: Vec3::ONE,
                casts_shadow: part.is_opaque,
                mirrored: transform.matrix3.determinant() < 0.0,
                is_decal: false,
                is_aside: false,
                deformed: None,
                range: None,
            };
            (drawable, WorldTransform(*transform))
        })
    }
}
