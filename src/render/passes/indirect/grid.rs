//! Where the probes lie.

use glam::{UVec3, Vec3};

use crate::asset::Aabb;
use crate::scene::Camera;

/// A large scene has probes within this many of the camera's distances from its subject, or these metres if that is
/// more.
const REACH_IN_DISTANCES: f32 = 3.0;
const LEAST_REACH: f32 = 16.0;

/// Spacings are powers of this, and the grid's middle lies at whole quarters of one, so what moves a little leaves it
/// alone.
const SPACING_STEP: f32 = 1.044_273_8;

/// Of a spacing. Walls and floors often lie at round numbers, and a probe in their plane would see both sides.
const OFFSET: f32 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub first: Vec3,
    pub spacing: f32,
    pub counts: UVec3,
    is_inside: bool,
}

impl Grid {
    /// The finest of no more than `most` probes, which is at least 27. If the camera is in the scene, they all are too:
    /// one outside a room would bring daylight to its walls.
    pub fn of(scene: Aabb, camera: &Camera, most: u32) -> Self {
        let Camera { eye, distance, .. } = *camera;
        let scene = if scene.is_empty() { Aabb { min: eye - distance, max: eye + distance } } else { scene };
        let reach = Vec3::splat((REACH_IN_DISTANCES * distance).max(LEAST_REACH));
        let size = (scene.max - scene.min).min(2.0 * reach);
        let center = (eye - reach).min(scene.max - size).max(scene.min) + 0.5 * size;
        let is_inside = scene.min.cmplt(eye).all() && scene.max.cmpgt(eye).all();
        let margin = if is_inside { 0.0 } else { 2.0 };
        let with_spacing = |power: i32| {
            let spacing = SPACING_STEP.powi(power);
            let counts = ((size / spacing).round() + margin).max(Vec3::splat(2.0));
            let middle = (4.0 * center / spacing).round() / 4.0 + OFFSET;
            Self { first: (middle - 0.5 * (counts - 1.0)) * spacing, spacing, counts: counts.as_uvec3(), is_inside }
        };
        let finest = (size.max_element() / most as f32).max(1e-5 * center.abs().max_element()).max(1e-12);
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
        self.is_inside == other.is_inside
            && self.spacing < 1.5 * other.spacing
            && (self.first - slack).cmple(other.first).all()
            && (last(self) + slack).cmpge(last(other)).all()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn a_grid_serves_its_box_within_its_budget_and_stays_in_a_room(
            corner in prop::array::uniform3(-10.0..10.0f32),
            size in prop::array::uniform3(prop_oneof![Just(0.0), 1.0..10.0f32]),
            scale in prop::sample::select(vec![1e-3, 1.0, 1e3f32]),
            most in 27..8192u32,
            away in prop::sample::select(vec![0.3, 2.0f32]),
        ) {
            let (min, size) = (Vec3::from(corner) * scale, Vec3::from(size) * scale);
            let camera = Camera::look_at(min + away * size, min + 20.0 * scale, 1.0);
            let grid = Grid::of(Aabb { min, max: min + size }, &camera, most);
            let last = grid.first + (grid.counts - 1).as_vec3() * grid.spacing;
            prop_assert!(grid.len() <= most && grid.counts.min_element() >= 2, "{grid:?}");
            prop_assert!((grid.first - grid.spacing).cmple(min).all() && (last + grid.spacing).cmpge(min + size).all());
            prop_assert!(size == Vec3::ZERO || 4 * grid.len() > most, "{grid:?}");
            let is_room = away < 1.0 && size.min_element() > 1.5 * grid.spacing;
            prop_assert!(!is_room || (grid.first.cmpgt(min).all() && last.cmplt(min + size).all()), "{grid:?}");
        }
    }
}
