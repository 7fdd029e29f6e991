//! Tells a mesh that is hidden by its scale from one that is only small.

use glam::Affine3A;

use super::Aabb;

/// Exporters hide a node by scaling it to nothing, or to less than this share of the others.
const NEGLIGIBLE: f32 = 1e-3;
/// In metres. Anything larger is meant to be seen, however large a floor or a sky is beside it.
const NEGLIGIBLE_RADIUS: f32 = 0.005;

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

    pub fn is_negligible_beside(self, largest: Self) -> bool {
        self.scale <= NEGLIGIBLE * largest.scale && self.size <= NEGLIGIBLE_RADIUS.min(NEGLIGIBLE * largest.size)
    }
}
