//! Geometry, with one array per attribute.

use glam::{Affine3A, BVec3, Vec2, Vec3, Vec3A, Vec4};

use super::hierarchy::KeptHierarchy;

/// Odd, with bits that look random.
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The most that the maps of one material can read.
pub const UV_SETS: usize = 14;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topology {
    #[default]
    Triangles,
    Lines,
    Points,
}

impl Topology {
    /// Of one primitive.
    pub fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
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
    /// As in glTF: the bitangent is `cross(normal, xyz) * w`. For normal maps and anisotropy; needs normals.
    pub tangents: Vec<Vec4>,
    /// The origin is an image's top left corner.
    pub uvs: [Vec<Vec2>; UV_SETS],
    /// Linear, from 0 to 1.
    pub colors: Vec<Vec4>,
    /// Indices into the joints of every skin that this mesh is used with. Each vertex has `influence_sets` in a row.
    pub joints: Vec<[u16; 4]>,
    /// Laid out as `joints` is. Those of a vertex sum to 1.
    pub weights: Vec<Vec4>,
    pub morph_targets: Vec<MorphTarget>,
    /// From an archive, or once levels of detail have been made.
    pub hierarchy: KeptHierarchy,
}

impl Mesh {
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.positions.iter().copied())
    }

    /// How many times four joints each vertex has.
    pub fn influence_sets(&self) -> usize {
        self.joints.len().checked_div(self.positions.len()).unwrap_or(0)
    }

    /// Joints and their weights.
    pub fn influences(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> {
        let sets = vertex * self.influence_sets()..(vertex + 1) * self.influence_sets();
        sets.flat_map(|set| self.joints[set].map(usize::from).into_iter().zip(self.weights[set].to_array()))
    }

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
    pub uvs: [Vec<Vec2>; UV_SETS],
    pub colors: Vec<Vec4>,
}

impl MorphTarget {
    pub fn moves_paint(&self) -> bool {
        !self.colors.is_empty() || self.uvs.iter().any(|uvs| !uvs.is_empty())
    }
}

/// The first of a mesh's UV sets, with none after them.
pub fn uv_sets(first: impl IntoIterator<Item = Vec<Vec2>>) -> [Vec<Vec2>; UV_SETS] {
    let mut first = first.into_iter();
    std::array::from_fn(|_| first.next().unwrap_or_default())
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
