//! Tells what a scene is about from what only lies around it. The fitted camera, the ground and the shadow maps go by
//! the first alone.

use glam::Vec3Swizzles;

use crate::asset::{Aabb, AlphaMode, Material};

/// A floor is at most this thick, as a share of its width.
const FLOOR_THICKNESS: f32 = 0.01;
/// It is at least this many times as wide as all that stands on it.
const FLOOR_WIDTH: f32 = 64.0;

/// Around the boxes that could not be floors.
pub struct Standing(Aabb);

impl Standing {
    pub fn among(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        let boxes = Vec::from_iter(boxes);
        let widest = boxes.iter().filter(|bounds| is_flat(**bounds)).map(|it| half_width(*it)).fold(0.0, f32::max);
        let stands = |bounds: &Aabb| !is_flat(*bounds) || FLOOR_WIDTH * bounds.half_size().length() <= widest;
        Self(boxes.into_iter().filter(stands).fold(Aabb::EMPTY, Aabb::union))
    }

    /// Whether the box is a floor, and so wide that it would leave the rest a dot.
    pub fn is_dwarfed_by(&self, bounds: Aabb) -> bool {
        let is_wide = half_width(bounds) >= FLOOR_WIDTH * self.0.half_size().length();
        is_flat(bounds) && is_wide && bounds.max.y < self.0.max.y
    }

    /// By more than a model that is sunk into the floor a little.
    pub fn reaches_under(&self, floor: Aabb) -> bool {
        self.0.min.y + 0.2 * self.0.half_size().y < floor.min.y
    }
}

fn half_width(bounds: Aabb) -> f32 {
    bounds.half_size().xz().min_element()
}

pub fn is_flat(bounds: Aabb) -> bool {
    bounds.half_size().y < FLOOR_THICKNESS * half_width(bounds)
}

pub fn is_invisible(material: &Material) -> bool {
    let is_clear = match material.alpha_mode {
        AlphaMode::Mask(cutoff) => material.base_color.w < cutoff,
        mode => mode != AlphaMode::Opaque && material.base_color.w == 0.0,
    };
    is_clear && !material.is_styled()
}
