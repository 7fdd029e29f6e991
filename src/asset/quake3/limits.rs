//! The most that a map may ask for. `docs/quake3.md` lists the same figures.

use crate::asset::import::limits::Limit;

pub const FILE_BYTES: Limit = Limit { most: 256 << 20, unit: "bytes in an unpacked file" };
pub const UNPACKED_BYTES: Limit = Limit { most: 2 << 30, unit: "bytes unpacked for one map" };
pub const SCRIPT_BYTES: Limit = Limit { most: 32 << 20, unit: "bytes of shader scripts" };
pub const BATCHES: Limit = Limit { most: 4096, unit: "pairs of a shader and a fog" };
pub const IMAGES: Limit = Limit { most: 4096, unit: "textures" };
pub const LIGHTMAPS: Limit = Limit { most: 4096, unit: "lightmaps" };
/// Faces may share their ranges of the file, so its size bounds none of the next three.
pub const VERTICES: Limit = Limit { most: 4_000_000, unit: "vertices" };
pub const TRIANGLES: Limit = Limit { most: 4_000_000, unit: "triangles" };
pub const LISTED: Limit = Limit { most: 4_000_000, unit: "items in all such lists" };
/// Finding a brush's faces takes time that grows with the square of its sides.
pub const SIDE_PAIRS: Limit = Limit { most: 50_000_000, unit: "pairs of sides within brushes" };

/// In map units, from the origin. The game's own editor stops at half of this.
pub const FARTHEST: f32 = 131_072.0;
