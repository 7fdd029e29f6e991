//! Tells what a scene is about from what only lies around it. The fitted camera, the ground and the shadow maps go by
//! the first alone.

use glam::{Affine3A, Vec3Swizzles};

use crate::asset::{Aabb, AlphaMode, Material};

/// A floor is at most this thick, as a share of its width.
const FLOOR_THICKNESS: f32 = 0.01;
/// It is at least this many times as wide as all that stands on it.
const FLOOR_WIDTH: f32 = 64.0;
/// Exporters hide a node by scaling it to nothing, or to less than this share of the others.
const SPECK: f32 = 1e-3;
/// In metres. Anything larger is meant to be seen, however large a floor or a sky is beside it.
const SPECK_RADIUS: f32 = 0.005;

/// Around the boxes that could not be floors.
pub struct Standing(Aabb);

impl Standing {
    pub fn among(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        Self(boxes.into_iter().filter(|bounds| !is_flat(*bounds)).fold(Aabb::EMPTY, Aabb::union))
    }

    /// Whether the box is a floor, and so wide that it would leave the rest a dot.
    pub fn is_dwarfed_by(&self, bounds: Aabb) -> bool {
        let is_wide = bounds.half_size().xz().min_element() >= FLOOR_WIDTH * self.0.half_size().length();
        is_flat(bounds) && is_wide && bounds.max.y < self.0.max.y
    }

    /// By more than a model that is sunk into the floor a little.
    pub fn reaches_under(&self, floor: Aabb) -> bool {
        self.0.min.y + 0.2 * self.0.half_size().y < floor.min.y
    }
}

fn is_flat(bounds: Aabb) -> bool {
    bounds.half_size().y < FLOOR_THICKNESS * bounds.half_size().xz().min_element()
}

/// How much a transform enlarges a mesh, and how large the mesh then is.
#[derive(Clone, Copy, Default)]
pub struct Presence {
    scale: f32,
    size: f32,
}

impl Presence {
    pub fn of(bounds: Aabb, transform: &Affine3A) -> Self {
        // The second longest axis, since a mesh that is squeezed to a line shows nothing either.
        let mut axes = [0, 1, 2].map(|axis| transform.matrix3.col(axis).length());
        axes.sort_by(f32::total_cmp);
        Self { scale: axes[1], size: axes[1] * bounds.half_size().length() }
    }

    pub fn max(self, other: Self) -> Self {
        Self { scale: self.scale.max(other.scale), size: self.size.max(other.size) }
    }

    pub fn is_speck_beside(self, largest: Self) -> bool {
        self.scale <= SPECK * largest.scale && self.size <= SPECK_RADIUS.min(SPECK * largest.size)
    }
}

pub fn is_invisible(material: &Material) -> bool {
    let is_clear = match material.alpha_mode {
        AlphaMode::Mask(cutoff) => material.base_color.w < cutoff,
        mode => mode != AlphaMode::Opaque && material.base_color.w == 0.0,
    };
    is_clear && !material.is_styled()
}
