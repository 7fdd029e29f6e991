//! Geometry, with one array per attribute.

use glam::{Affine3A, BVec3, Vec2, Vec3, Vec3A, Vec4};

/// Odd, with bits that look random.
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topology {
    #[default]
    Triangles,
    Lines,
    Points,
}

/// Every attribute is either empty or as long as `positions`, and finite. Indices are in range, not empty, and a
/// whole number of primitives. Front faces wind counter-clockwise.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub topology: Topology,
    pub indices: Vec<u32>,
    pub positions: Vec<Vec3>,
    /// Unit length. Without normals, triangles are shaded flat, and lines and points are unlit.
    pub normals: Vec<Vec3>,
    /// As in glTF: the bitangent is `cross(normal, xyz) * w`. Needed only under a normal map, and only with normals.
    pub tangents: Vec<Vec4>,
    /// The origin is an image's top left corner.
    pub uvs: [Vec<Vec2>; 2],
    /// Linear, from 0 to 1.
    pub colors: Vec<Vec4>,
    /// Indices into the joints of every skin that this mesh is used with.
    pub joints: Vec<[u16; 4]>,
    /// They sum to 1. Present exactly when `joints` is.
    pub weights: Vec<Vec4>,
    pub morph_targets: Vec<MorphTarget>,
}

impl Mesh {
    /// Whether it encloses a volume with its front faces outside, so that from outside they hide all back faces.
    pub fn is_closed(&self) -> bool {
        // Adding 0 makes the two zeros one.
        let digest = |point: Vec3| {
            let mix =
                |sum: u64, value: f32| (sum ^ u64::from((value + 0.0).to_bits())).wrapping_mul(MIXER).rotate_left(29);
            point.to_array().into_iter().fold(MIXER, mix)
        };
        // An edge and its reverse cancel.
        let edge = |a: u64, b: u64| a.wrapping_mul(b.rotate_left(32)).wrapping_sub(b.wrapping_mul(a.rotate_left(32)));
        let (mut unmatched, mut volume) = (0u64, 0.0);
        for triangle in self.indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| self.positions[index as usize]);
            let [a, b, c] = corners.map(digest);
            unmatched = [edge(a, b), edge(b, c), edge(c, a)].into_iter().fold(unmatched, u64::wrapping_add);
            let [a, b, c] = corners.map(|corner| corner - self.positions[0]);
            volume += f64::from(a.dot(b.cross(c)));
        }
        self.topology == Topology::Triangles && unmatched == 0 && volume > 0.0
    }
}

/// Offsets from the base mesh. Each array is either empty or as long as the mesh's positions.
#[derive(Clone, Debug, Default)]
pub struct MorphTarget {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec3>,
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    pub fn is_empty(self) -> bool {
        self.min.x > self.max.x
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn center(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    pub fn half_size(self) -> Vec3 {
        (self.max - self.min) * 0.5
    }

    pub fn corners(self) -> [Vec3; 8] {
        let corner =
            |bits: usize| Vec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), self.max, self.min);
        std::array::from_fn(corner)
    }

    /// 0 for an empty box.
    pub fn farthest_from(self, point: Vec3) -> f32 {
        if self.is_empty() { 0.0 } else { ((self.center() - point).abs() + self.half_size()).length() }
    }

    /// The smallest box around this one after `transform`.
    pub fn transformed(self, transform: &Affine3A) -> Self {
        if self.is_empty() {
            return self;
        }
        let center = transform.transform_point3a(self.center().into());
        let reach = transform.matrix3.abs() * Vec3A::from(self.half_size());
        Self { min: (center - reach).into(), max: (center + reach).into() }
    }
}
