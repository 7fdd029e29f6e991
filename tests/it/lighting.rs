//! Punctual lights on a floor, in glTF's units, through the deferred and the forward pass.

use std::f64::consts::PI;

use ashlight::Scene;
use glam::{DVec3, dvec3};

use crate::support::brdf::{Material, schlick};
use crate::support::{Camera, Lab, Tolerance, With, ron, scene, scene_with, sun};

const TO_SUN: DVec3 = dvec3(0.36, 0.48, -0.8);

/// The floor fills its view.
fn lab() -> Lab {
    Lab::new(Camera::new([0.5, 3.0, 4.0], DVec3::ZERO).sized(80, 45))
}

fn floor(material: &str, lights: &str) -> Scene {
    scene(&format!(
        r#"materials: {{"floor": ({material})}},
        entities: [(shape: Plane(size: (60, 60)), material: "floor"), {lights}]"#
    ))
}

#[test]
fn a_white_matte_floor_under_pi_lux_is_white() {
    let image = lab().render(&mut floor("specular: 0", &sun(DVec3::Y, PI)));
    image.assert_matches(Tolerance::HALF_FLOAT, |_| Some(DVec3::ONE));
}

#[test]
fn a_blended_surface_at_alpha_one_equals_the_deferred_one() {
    let others = r##"(position: (0, 1, 0), shape: Box(size: (1, 0.2, 1))),
        (position: (0, 0.5, 0), copies: Ring(count: 12, radius: 2), tints: ["#ff8040", "#4080ff"],
         light: Point(candela: 1, range: 2))"##;
    let lab = &mut lab();
    let [deferred, forward] = ["", "alpha: 1"].map(|alpha| {
        let material = format!("{}, {alpha}", Material::default().fields());
        let mut scene = floor(&material, &format!("{}, {others}", sun(TO_SUN, 3.0)));
        let image = lab.render(scene.with("shadows.technique", "pcf").with("environment", "sky"));
        assert_eq!(lab.has_run("forward.see_through"), !alpha.is_empty());
        image
    });
    // In a penumbra, a position rebuilt from depth is a hundredth of a texel from the interpolated one.
    forward.assert_same(&deferred, Tolerance { relative: 0.01, absolute: 0.005 });
}

#[test]
fn a_clearcoat_dims_the_emission_under_it() {
    let lab = &mut lab();
    lab.render(&mut floor("emissive: (1, 1, 1), clearcoat: 1", "")).assert_matches(Tolerance::HALF_FLOAT, |pixel| {
        Some(DVec3::splat(1.0 - schlick(0.04, -lab.camera.ray(pixel).y)))
    });
}

#[test]
fn sheen_on_black_is_the_charlie_lobe() {
    let (lab, color, roughness) = (&mut lab(), dvec3(0.9, 0.5, 0.2), 0.7_f64);
    let material = format!("color: (0, 0, 0), specular: 0, sheen: {}, sheen_roughness: {roughness}", ron(color));
    let l = dvec3(0.8, 0.6, 0.0);
    lab.render(&mut floor(&material, &sun(l, 10.0))).assert_matches(Tolerance::HALF_FLOAT, |pixel| {
        let v = -lab.camera.ray(pixel);
        let (sine, alpha) = ((l + v).angle_between(DVec3::Y).sin(), roughness.powi(2));
        let distribution = (2.0 + 1.0 / alpha) * sine.powf(1.0 / alpha) / (2.0 * PI);
        // The simpler of the two visibility terms that KHR_materials_sheen offers.
        Some(color * 10.0 * l.y * distribution / (4.0 * (l.y + v.y - l.y * v.y)))
    });
}

#[test]
fn a_sun_of_100_000_lux_does_not_overflow() {
    let (lab, material) = (&mut lab(), Material { metallic: 1.0, roughness: 0.2, ..Material::default() });
    let (mut scene, camera) = (floor(&material.fields(), &sun(TO_SUN, 1e5)), lab.camera);
    let truth = |pixel| material.radiance(DVec3::Y, TO_SUN, -camera.ray(pixel)) * 1e5;
    let fixed = lab.render(scene.with("exposure", 1e-4));
    assert!(fixed.pixels().any(|(_, color)| color.x / 1e-4 > 1e6), "the highlight is far past the half floats");
    fixed.assert_matches(Tolerance::ALBEDO, |pixel| Some(truth(pixel) * 1e-4));

    let metered = lab.render(scene.with("exposure", "auto"));
    let exposure = metered.middle().x / truth(camera.size / 2).x;
    metered.assert_matches(Tolerance::ALBEDO, |pixel| Some(truth(pixel) * exposure));

    // `render` fails on an infinity.
    lab.render(scene.with("exposure", 1));
    assert_eq!(lab.picture().middle(), DVec3::splat(255.0));
}

#[test]
fn a_dielectrics_own_reflectance_needs_no_second_draw() {
    let (lab, to_sun) = (&mut Lab::new(Camera::new([0.0, 3.0, 4.0], [0.0; 3])), dvec3(0.0, 0.6, -0.8));
    let entities = format!(r#"(shape: Plane(size: (90, 90)), material: "it"), {}"#, sun(to_sun, 3.0));
    for (ior, specular, is_forward) in [(1.5, 0.0, false), (1.5, 0.4, false), (1.9, 1.0, false), (1.9, 0.4, true)] {
        let material = Material { ior, specular, metallic: 0.0, roughness: 0.4, ..Material::default() };
        lab.render(&mut scene_with(&material.fields(), &entities)).assert_matches(Tolerance::ALBEDO, |pixel| {
            lab.camera.on_plane(pixel, DVec3::Y)?;
            Some(3.0 * material.radiance(DVec3::Y, to_sun, -lab.camera.ray(pixel)))
        });
        assert_eq!(lab.has_run("forward.layered"), is_forward, "an index of {ior}, times {specular}");
    }
}
