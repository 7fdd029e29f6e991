//! Screen-space ambient occlusion. `ashlight check ssao` compares it with rays.

use ashlight::Scene;
use glam::{DVec3, dvec3};

use crate::support::{Camera, Lab, Solids, Tolerance, With, scene, sun};

const RADIUS: f64 = 0.8;

fn floor() -> Solids {
    Solids::default().cuboid([0.0, -0.5, 0.0], [80.0, 1.0, 80.0], 0.0)
}

/// Two walls meet the floor at the origin.
fn corner() -> Solids {
    floor().cuboid([-0.5, 0.0, 0.0], [1.0, 40.0, 40.0], 0.0).cuboid([0.0, 0.0, -0.5], [40.0, 40.0, 1.0], 0.0)
}

fn lab() -> Lab {
    Lab::new(Camera::new([3.5, 3.0, 4.0], [0.0, 0.3, 0.0]))
}

fn occluded(solids: &Solids) -> Scene {
    let mut scene = scene(&format!("entities: [{}, {}]", sun(dvec3(1.0, 2.0, 1.5), 3.0), solids.entities("")));
    scene.with("ssao.enabled", true).with("ssao.radius", RADIUS).with("view", "ao");
    scene
}

#[test]
fn a_plane_does_not_occlude_itself() {
    let lab = &mut lab();
    for eye in [dvec3(0.5, 6.0, 1.0), dvec3(3.0, 0.4, 4.0)] {
        lab.camera = Camera::new(eye, DVec3::ZERO);
        let image = lab.render(&mut occluded(&floor()));
        image.assert_matches(Tolerance::EXACT, |pixel| floor().seen(&lab.camera, pixel)?.map(|_| DVec3::ONE));
    }
}

#[test]
fn nothing_bleeds_over_an_edge_in_depth() {
    // A card hangs before the crease, too far from it to occlude or be occluded.
    let (lab, solids) = (&mut lab(), corner().cuboid([2.3, 2.0, 2.6], [0.4, 0.32, 0.001], 40.0));
    let image = lab.render(&mut occluded(&solids));
    image.assert_matches(Tolerance::EXACT, |pixel| {
        let hit = solids.cast(lab.camera.eye, lab.camera.ray(pixel))?;
        // The blur reaches two pixels farther than the samples do.
        let is_far_from_creases = hit.point.cmpgt(DVec3::splat(RADIUS + 0.2)).bitmask().count_ones() >= 2;
        is_far_from_creases.then_some(DVec3::ONE)
    });
}

#[test]
fn it_scales_the_light_of_the_environment_and_no_other() {
    let (lab, mut scene) = (&mut lab(), occluded(&corner()));
    let openness = lab.render(&mut scene);
    scene.with("view", "final");
    let [direct, direct_occluded] = [false, true].map(|it| lab.render(scene.with("ssao.enabled", it)));
    direct_occluded.assert_same(&direct, Tolerance::EXACT);
    scene.with("environment", "sky");
    let [all, all_occluded] = [false, true].map(|it| lab.render(scene.with("ssao.enabled", it)));
    all_occluded.assert_matches(Tolerance::HALF_FLOAT, |pixel| {
        Some(direct.at(pixel).lerp(all.at(pixel), openness.at(pixel).x))
    });
    assert!(all_occluded.differences(&all, Tolerance::ALBEDO) > 500);
}
