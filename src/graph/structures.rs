//! Handles to acceleration structures.

use std::rc::Rc;

use ash::vk;

use super::Buffer;
use crate::gpu::{AccelerationStructure, Primitives};

/// What a structure is built over.
#[derive(Clone)]
pub enum Shapes {
    Triangles {
        positions: Buffer,
        indices: Buffer,
        change: bool,
    },
    /// Of Vulkan's `VkAccelerationStructureInstanceKHR`.
    Instances(Buffer),
}

impl Shapes {
    pub(super) fn primitives(&self) -> Primitives {
        let address = |buffer: &Buffer| buffer.state.raw.address() + buffer.offset;
        match self {
            Self::Triangles { positions, indices, change } => Primitives::Triangles {
                vertices: address(positions),
                vertex_count: positions.capacity::<[f32; 3]>() as u32,
                indices: address(indices),
                count: indices.capacity::<[u32; 3]>() as u32,
                change: *change,
            },
            Self::Instances(instances) => Primitives::Instances {
                instances: address(instances),
                count: instances.capacity::<vk::AccelerationStructureInstanceKHR>() as u32,
            },
        }
    }

    pub(super) fn buffers(&self) -> [&Buffer; 2] {
        match self {
            Self::Triangles { positions, indices, .. } => [positions, indices],
            Self::Instances(instances) => [instances; 2],
        }
    }
}

/// Structures in one buffer. The last handle frees them.
#[derive(Clone)]
pub struct Structures {
    pub(super) members: Rc<[(AccelerationStructure, Shapes)]>,
    pub(super) storage: Buffer,
}

impl Structures {
    pub fn address(&self, index: usize) -> u64 {
        self.members[index].0.address
    }
}
