//! Rigid bodies, cloth and the walker. Where things are is read back from what the GPU draws.

mod bodies;
mod cloth;
mod refusals;
mod timing;
mod walker;

use ashlight::Scene;
use glam::{DVec3, DVec4, Vec4};

use crate::support::{Camera, Lab};

const GRAVITY: f64 = 9.81;
const STEP: f64 = 1.0 / 60.0;

/// Its top is the plane y = 0. Nothing draws it.
const FLOOR: &str = "(position: (0, -1, 0), body: (kind: Fixed, collider: Box(size: (400, 2, 400))))";

/// For tests that read buffers and no picture.
fn tiny_lab() -> Lab {
    Lab::new(Camera::front(10.0).sized(8, 8))
}

/// A drawable's transform.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Pose {
    place: DVec3,
    up: DVec3,
}

/// Those of the first `N` drawables, in the order of their spawning.
fn poses<const N: usize>(lab: &mut Lab, scene: &mut Scene, time: f64) -> [Pose; N] {
    lab.render_own_view(scene, time);
    let instances = lab.buffer::<[Vec4; 5]>("instances");
    std::array::from_fn(|slot| {
        let column = |axis: DVec4| DVec3::from([0, 1, 2].map(|row| instances[slot][row].as_dvec4().dot(axis)));
        Pose { place: column(DVec4::W), up: column(DVec4::Y) }
    })
}

#[track_caller]
fn assert_at(found: DVec3, expected: impl Into<DVec3>, tolerance: f64) {
    let expected = expected.into();
    println!("found {found:.4}, expected {expected:.4}");
    assert!(found.distance(expected) <= tolerance, "found {found:.4}, expected {expected:.4} ± {tolerance}");
}
