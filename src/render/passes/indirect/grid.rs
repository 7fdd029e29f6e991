//! Where the probes lie.

use glam::{UVec3, Vec3};

use crate::asset::Aabb;
use crate::scene::Camera;

/// A large scene has probes within this many of the camera's distances from its subject, or these metres if that is more.
const REACH_IN_DISTANCES: f32 = 3.0;
const LEAST_REACH: f32 = 16.0;

/// Spacings are powers of this, and probes lie at fixed places for each, so what moves a little leaves them alone.
const SPACING_STEP: f32 = 1.090_507_7;

/// Of a spacing. Walls and floors often lie at round numbers, and a probe in their plane would see both sides.
const OFFSET: f32 = 0.47;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub first: Vec3,
    pub spacing: f32,
    pub counts: UVec3,
}

/// The part of `scene` that needs probes.
pub fn wanted(scene: Aabb, camera: &Camera) -> Aabb {
    if scene.is_empty() {
        return Aabb { min: camera.eye - camera.distance, max: camera.eye + camera.distance };
    }
    let reach = Vec3::splat((REACH_IN_DISTANCES * camera.distance).max(LEAST_REACH));
    let size = (scene.max - scene.min).min(2.0 * reach);
    let min = (camera.eye - reach).min(scene.max - size).max(scene.min);
    Aabb { min, max: min + size }
}

impl Grid {
    /// The finest that has `bounds` among its probes, and no more than `most` of them, which is at least 27.
    pub fn around(bounds: Aabb, most: u32) -> Self {
        let magnitude = bounds.min.abs().max(bounds.max.abs()).max_element();
        let finest = (2.0 * bounds.half_size().max_element() / most as f32).max(1e-5 * magnitude).max(1e-12);
        let with_spacing = |power: i32| {
            let spacing = SPACING_STEP.powi(power);
            let (low, high) = ((bounds.min / spacing - OFFSET).floor(), (bounds.max / spacing - OFFSET).floor() + 1.0);
            Self { first: (low + OFFSET) * spacing, spacing, counts: (high - low + 1.0).as_uvec3().max(UVec3::splat(2)) }
        };
        let fits = |grid: &Self| grid.counts.as_vec3().element_product() <= most as f32;
        let first = finest.log(SPACING_STEP).floor() as i32;
        (first..).map(with_spacing).find(fits).expect("a spacing of the box's size needs three a side")
    }

    pub fn len(&self) -> u32 {
        self.counts.element_product()
    }

    /// Whether a live frame can go on with it. Tracing a new one takes many frames' time.
    pub fn serves_as(&self, other: &Self) -> bool {
        let last = |it: &Self| it.first + (it.counts - 1).as_vec3() * it.spacing;
        let slack = self.spacing.max(0.15 * (last(other) - other.first).max_element());
        self.spacing < 1.5 * other.spacing
            && (self.first - slack).cmple(other.first).all()
            && (last(self) + slack).cmpge(last(other)).all()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_grid_holds_its_box_within_its_budget_and_wastes_little(
            corner in prop::array::uniform3(-10.0..10.0f32),
            size in prop::array::uniform3(prop_oneof![Just(0.0), 0.01..10.0f32]),
            scale in prop::sample::select(vec![1e-3, 1.0, 1e3f32]),
            most in 27..8192u32,
        ) {
            let min = Vec3::from(corner) * scale;
            let bounds = Aabb { min, max: min + Vec3::from(size) * scale };
            let grid = Grid::around(bounds, most);
            let (last, rounding) = (grid.first + (grid.counts - 1).as_vec3() * grid.spacing, 1e-5 * scale);
            prop_assert!(grid.len() <= most && grid.counts.min_element() >= 2, "{grid:?}");
            prop_assert!((grid.first - rounding).cmple(bounds.min).all() && (last + rounding).cmpge(bounds.max).all());
            prop_assert!(size == [0.0; 3] || 4 * grid.len() > most, "{grid:?}");
        }
    }
}
