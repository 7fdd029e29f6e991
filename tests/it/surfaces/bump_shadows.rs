//! Horizon maps: a step of height H casts a shadow H / tan(elevation) long.

use glam::{DVec2, DVec3, Vec3Swizzles, dvec3};

use super::TILE;
use crate::support::{Camera, Lab, Map, Tolerance, With, assert_near, scene_with, sun};

const HEIGHT: f64 = 0.15;
const TEXEL: f64 = 2.0 / 256.0;

/// The step is at 45° to the light, where an error in the azimuth changes the shadow most.
#[track_caller]
fn assert_shadow(lab: &mut Lab, azimuth: f64, elevation: f64) {
    println!("azimuth {azimuth}, elevation {elevation}");
    let [heading, uphill] = [azimuth, azimuth + 45.0].map(|degrees| DVec2::from_angle(degrees.to_radians()));
    let (rise, length) = (elevation.to_radians().tan(), HEIGHT / elevation.to_radians().tan());
    let step = Map::normal(DVec3::Z, |uv| ((uv - 0.5).dot(uphill) > 0.0).into());
    let mut scene = scene_with(
        &format!("normal_map: {step}, repeat: 2, height: (depth: {HEIGHT}, mode: Flat, shadows: true)"),
        &format!("{TILE}, {}", sun(dvec3(heading.x, rise, heading.y), 3.0)),
    );
    let [open, shadowed] = [false, true].map(|shadows| lab.render(scene.with("height.shadows", shadows)));
    let light = shadowed.map(|pixel, color| color / open.at(pixel));
    // How far a pixel has to go towards the light to reach the step, in lengths of the shadow.
    let reach = |pixel| {
        let place = lab.camera.on_plane(pixel, DVec3::Y)?.xz();
        (place.length() < 0.5).then(|| -place.dot(uphill) / heading.dot(uphill) / length)
    };
    light.assert_matches(Tolerance::absolute(0.01), |pixel| match reach(pixel)? {
        0.1..0.7 => Some(DVec3::ZERO),
        ..-0.1 | 1.35.. => Some(DVec3::ONE),
        _ => None,
    });
    let half_lit = light.pixels().filter(|(_, light)| (0.3..0.7).contains(&light.x));
    let edge: Vec<_> = half_lit.filter_map(|(pixel, _)| reach(pixel).filter(|&reach| reach > 0.1)).collect();
    // Each error shortens it: the search ends within 4% of the step, azimuths between slices lose up to 2%, and
    // filtering sets the step's top back by up to a texel.
    let most_lost = 0.06 + TEXEL / heading.dot(uphill) / length;
    assert_near(edge.iter().sum::<f64>() / edge.len() as f64, 1.0 - most_lost / 2.0, most_lost / 2.0);
}

fn lab() -> Lab {
    Lab::new(Camera::new([0.0, 1.3, 0.1], DVec3::ZERO).sized(128, 128))
}

#[test]
fn a_step_casts_its_height_over_the_tangent_of_the_elevation() {
    let lab = &mut lab();
    for (azimuth, elevation) in [(90.0, 20.0), (214.0, 35.0)] {
        assert_shadow(lab, azimuth, elevation);
    }
}

#[test]
fn the_shadow_holds_from_the_last_azimuth_to_the_first() {
    let lab = &mut lab();
    for azimuth in [337.5, 346.0, 352.0, 0.0] {
        assert_shadow(lab, azimuth, 25.0);
    }
}
