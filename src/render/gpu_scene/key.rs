//! What decides how an instance is drawn.

use std::ops::Range;

use ash::vk;

use crate::asset::Aabb;
use crate::graph::Call;
use crate::render::shaders::DrawCommand;
use crate::scene::{DeformerId, MaterialId, MeshId};

/// Which pass shades a material, in the order that they run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Phase {
    Deferred,
    /// Opaque, so it is in the G-buffer, but with layers that the G-buffer cannot hold.
    Layered,
    Transmissive,
    Blended,
    /// Not shaded at all, but projected onto the G-buffer. That depends on the entity and not on its material.
    Decal,
    /// A part of a Quake level, as lights and rays see it. The camera sees it through its own shader's stages.
    Level,
}

impl Phase {
    pub fn is_opaque(self) -> bool {
        self <= Self::Layered
    }

    pub fn is_transparent(self) -> bool {
        matches!(self, Self::Transmissive | Self::Blended)
    }
}

/// All that decides a draw's pipeline and bindings.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunKey {
    pub phase: Phase,
    /// Open meshes sort last. They are mostly floors and walls, whose hidden pixels the depth test then spares.
    pub open: bool,
    pub deformer: Option<DeformerId>,
    /// If materials are merged, it stands for all of its class.
    pub material: MaterialId,
    pub double_sided: bool,
    pub topology: vk::PrimitiveTopology,
    /// The bits of `lib/mesh_attributes.glsl`.
    pub attributes: u32,
    pub has_levels: bool,
    /// Its vertices know their slots, so that one draw can serve many meshes; see `joined.rs`.
    pub is_joined: bool,
    pub thinned: bool,
    pub posed: bool,
    pub moves: bool,
    pub mirrored: bool,
    pub casts_shadow: bool,
}

impl RunKey {
    /// A deformer may be the material's snippet.
    pub fn deforms_like(&self, other: &Self) -> bool {
        self.deformer == other.deformer && (self.deformer.is_none() || self.material == other.material)
    }

    /// Its vertices can be somewhere else at another time.
    pub fn changes(&self) -> bool {
        self.moves || self.deformer.is_some()
    }

    pub fn has(&self, attribute: u32) -> bool {
        self.attributes & attribute != 0
    }

    pub fn is_triangles(&self) -> bool {
        self.topology == vk::PrimitiveTopology::TRIANGLE_LIST
    }
}

/// One drawable.
#[derive(Clone, Copy)]
pub struct Entry {
    pub key: RunKey,
    pub draw: DrawCommand,
    pub slot: u32,
    /// `None` for a part of a Quake level.
    pub(super) entity: Option<hecs::Entity>,
    pub mesh: MeshId,
    /// In the world; empty if it is to be in no occlusion group.
    pub bounds: Aabb,
}

impl Entry {
    /// Draws it alone, with its slot at that place in the stream of slots.
    pub fn call(&self, first_instance: u32) -> Call {
        self.call_for(first_instance..first_instance + 1)
    }

    /// Draws its mesh for each slot at those places.
    pub fn call_for(&self, places: Range<u32>) -> Call {
        let DrawCommand { index_count, first_index, vertex_offset, .. } = self.draw;
        Call::Indexed(vk::DrawIndexedIndirectCommand {
            index_count,
            instance_count: places.len() as u32,
            first_index,
            vertex_offset,
            first_instance: places.start,
        })
    }

    /// The same for all that one draw can serve.
    pub fn batch(&self) -> (RunKey, u32, i32) {
        (self.key, self.draw.first_index, self.draw.vertex_offset)
    }
}
