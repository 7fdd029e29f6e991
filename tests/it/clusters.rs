//! Clustered lights give the picture that looking at every light gives.

use ashlight::Scene;
use glam::DVec3;

use crate::support::{Camera, Lab, Tolerance, With, scene};

/// Marks a cluster whose list found no room.
const OVERFLOWED: u32 = u32::MAX;

/// The two add the same terms in another order, which can round to the next half float.
#[track_caller]
fn assert_clustering_changes_nothing(lab: &mut Lab, scene: &mut Scene, time: f64) {
    let brute_force = lab.render_at(scene.with("lights.clustered", false), time);
    assert!(!lab.renderer.buffer_names().contains(&"clusters.ranges".into()));
    lab.render_at(scene.with("lights.clustered", true), time).assert_same(&brute_force, Tolerance::HALF_FLOAT);
}

fn ranges(lab: &mut Lab) -> Vec<[u32; 2]> {
    lab.buffer("clusters.ranges")
}

#[test]
fn a_thousand_moving_lights_equal_brute_force() {
    let mut scene = scene(
        r##"materials: {"veil": (alpha: 0.5)}, entities: [
            (shape: Plane(size: (60, 60))),
            (copies: Scatter(count: 30, radius: (2, 15)), shape: Box(size: (1, 3, 1))),
            (position: (0, 1, 0), shape: Sphere(radius: 1), material: "veil"),
            (copies: Scatter(count: 512, radius: (0, 20), height: 2, seed: 1), tints: ["#ff8040", "#4080ff"],
             motion: [Wander(reach: (1, 0.2, 1), period: 9)], light: Point(candela: 0.5, range: 1.5)),
            (copies: Scatter(count: 256, radius: (0, 20), height: 2, seed: 2), rotation: (-40, 0, 0),
             motion: [Orbit(period: 40)], light: Spot(candela: 3, range: 4, cone: (10, 25))),
            (copies: Scatter(count: 256, radius: (0, 20), height: 2, seed: 3), rotation: (-20, 0, 0),
             motion: [Spin(axis: (0, 1, 0), period: 5)], light: Spot(candela: 1, range: 2, cone: (50, 80))),
        ]"##,
    );
    // From above and among the lights. Neither size is a whole number of tiles.
    let above = Camera::new([0.0, 14.0, 24.0], DVec3::ZERO).sized(123, 67);
    let among = Camera { fov_degrees: 100.0, ..Camera::new([1.0, 0.8, 3.0], [0.0, 0.5, 0.0]).sized(61, 95) };
    let lab = &mut Lab::new(above);
    for (camera, time) in [(above, 0.0), (among, 2.7)] {
        lab.camera = camera;
        assert_clustering_changes_nothing(lab, &mut scene, time);
        assert!(ranges(lab).iter().all(|&[start, count]| start != OVERFLOWED && count < 256));
    }
}
