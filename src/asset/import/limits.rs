//! The most that one file may ask for. `docs/models.md` lists the same figures.

use super::cause::Result;

pub const FILE_BYTES: Limit = Limit { most: u32::MAX as usize, unit: "bytes in a file" };
/// Everything that is read and decoded for one model, together.
pub const LOADED_BYTES: Limit = Limit { most: 16 << 30, unit: "bytes of loaded data" };
/// What a model's geometry, or its animation, declares. It is added up before any of it is decoded.
pub const DECLARED_BYTES: Limit = Limit { most: 4 << 30, unit: "bytes of geometry or animation" };
pub const IMAGE_SIDE: Limit = Limit { most: 16_384, unit: "pixels along an image's side" };
pub const TRIANGLES: Limit = Limit { most: 100_000_000, unit: "triangles in a primitive" };
/// Making tangents takes time that grows with the square of this.
pub const TRIANGLES_AT_VERTEX: Limit = Limit { most: 16_384, unit: "triangles around a vertex that needs a tangent" };
pub const POLYGON_CORNERS: Limit = Limit { most: 16_384, unit: "corners in a concave polygon" };
/// Such an accessor costs the file nothing, so the file's size does not bound it.
pub const IMPLICIT_ELEMENTS: Limit = Limit { most: 1 << 24, unit: "elements without a buffer view" };
pub const NODES: Limit = Limit { most: 2_000_000, unit: "nodes" };
/// Each primitive counts once for every node and instance that shows it.
pub const PLACED_PRIMITIVES: Limit = Limit { most: 8_000_000, unit: "placed primitives" };
pub const MORPH_TARGETS: Limit = Limit { most: 4096, unit: "morph targets" };
pub const JOINTS: Limit = Limit { most: 1 << 16, unit: "joints" };

// `docs/archives.md` lists these.
pub const TABLE_BYTES: Limit = Limit { most: 512 << 20, unit: "bytes in an archive's table" };
pub const TABLE_OBJECTS: Limit = Limit { most: 5_000_000, unit: "objects in an archive's table" };
pub const UV_SETS: Limit = Limit { most: crate::asset::UV_SETS, unit: "UV sets in a mesh" };
pub const PACKED_MATERIALS: Limit = Limit { most: 250_000, unit: "materials in an archive" };

pub struct Limit {
    pub most: usize,
    pub unit: &'static str,
}

impl Limit {
    pub fn check(&self, amount: usize) -> Result<()> {
        if amount > self.most {
            return Err(format!("`{amount}` is over the limit of {} {}", self.most, self.unit));
        }
        Ok(())
    }
}
