//! Rain, which follows the camera and stops at surfaces.

use ashlight::Scene;
use glam::{DVec3, dvec3};

use crate::support::{Camera, Lab, Solids, Tolerance, assert_near, ron, scene};

const STREAKS: &str = "size: Metres(0.01), rain: (radius: 5, velocity: (0, -8, 0))";

fn rain(fields: &str, others: &str) -> Scene {
    scene(&format!(
        "entities: [(emitter: (rate: 40000, lifetime: (0.25, 0.25), draw: Streaks(0.02), {fields})), {others}]"
    ))
}

#[test]
fn it_falls_around_the_camera_and_nowhere_else() {
    let mut lights = Vec::new();
    for eye in [DVec3::ZERO, dvec3(3000.0, -500.0, 71.0)] {
        let lab = &mut Lab::new(Camera::new(eye, eye - DVec3::Z));
        // An umbrella far out of view leaves only the rain that is farther away than its rim.
        let [inside, beyond] = [2.5, 5.05].map(|radius| {
            let umbrella = format!("(position: {}, shape: Disc(radius: {radius}))", ron(eye + DVec3::Y * 400.0));
            lab.render(&mut rain(STREAKS, &umbrella)).sum().x
        });
        assert!(inside > 10.0 && beyond == 0.0, "{inside}, {beyond}");
        lights.push(inside);
    }
    assert_near(lights[1] / lights[0], 1.0, 0.25);
}

#[test]
fn a_roof_out_of_view_keeps_its_lee_dry() {
    // The wind carries the edge of the dry patch from x = -2 at the roof to the camera, and on.
    let roof = "(position: (-22, 8, 0), shape: Box(size: (40, 0.01, 40)), casts_shadow: false)";
    let lab = &mut Lab::new(Camera::new(DVec3::ZERO, DVec3::NEG_Z));
    let image = lab.render(&mut rain("size: Metres(0.01), rain: (radius: 5, velocity: (2, -8, 0))", roof));
    let from_edge = |pixel| lab.camera.ray(pixel).dot(dvec3(4.0, 1.0, 0.0).normalize()) * lab.camera.focal_length();
    image.assert_matches(Tolerance::EXACT, |pixel| (from_edge(pixel) < -3.0).then_some(DVec3::ZERO));
    assert!(image.lit().filter(|(pixel, _)| (0.0..12.0).contains(&from_edge(*pixel))).count() > 30);
}

#[test]
fn splashes_lie_on_the_surfaces_that_rain_reaches() {
    let solids = Solids::default().cuboid([-1.3, 0.0, 0.0], [1.2, 0.6, 1.0], 20.0).ball([1.2, 0.0, 0.0], 0.6).cuboid(
        [-1.3, -1.0, 0.0],
        [0.6, 0.2, 0.5],
        0.0,
    );
    // The drops themselves are too thin to see.
    let fields = "size: Metres(0.000001), rain: (radius: 6, velocity: (0, -8, 0), splash: 0.06)";
    let (lab, scene) = (
        &mut Lab::new(Camera::new([0.0, 1.2, 3.5], [0.0, -0.2, 0.0]).sized(320, 180)),
        &mut rain(fields, &solids.entities("")),
    );
    let (camera, mut wet) = (lab.camera, [0; 3]);
    for time in [0.0, 0.4, 0.8, 1.2] {
        for (pixel, _) in lab.render_at(scene, time).lit().filter(|(_, light)| light.x > 0.02) {
            let nearby =
                (0..81).map(|index| (pixel + glam::uvec2(index % 9, index / 9)).saturating_sub(glam::UVec2::splat(4)));
            let mut hits = nearby.filter_map(|near| solids.cast(camera.eye, camera.ray(near)));
            let open =
                hits.find(|hit| solids.is_clear(hit.point + hit.normal * 0.02, DVec3::Y, 9.0) && hit.normal.y > 0.01);
            wet[open.unwrap_or_else(|| panic!("nothing at {pixel} is open to the sky")).solid] += 1;
        }
    }
    assert!(wet[0] > 20 && wet[1] > 20 && wet[2] == 0, "{wet:?}");
}
