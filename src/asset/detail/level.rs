//! One coarser version of a mesh.

pub const COARSER_LEVELS: usize = 3;

pub struct Level {
    pub indices: Vec<u32>,
    /// How far it strays, or the size of the patch of another layer that it would let through, in the mesh's units.
    /// It grows from level to level.
    pub error: f32,
}
