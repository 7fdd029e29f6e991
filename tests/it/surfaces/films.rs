//! Soap bubbles: interference in a thin film, blending in order, and the wobble of a sphere.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, dvec3};

use super::TILE;
use crate::support::brdf::schlick;
use crate::support::{Camera, Lab, Panorama, Tolerance, With, ron, scene, scene_with};

const IOR: f64 = 1.33;

/// Wavelengths in nanometres, and what each adds to white.
const SPECTRUM: [(f64, [f64; 3]); 7] = [
    (420.0, [0.05, 0.0, 0.33]),
    (460.0, [0.0, 0.02, 0.55]),
    (500.0, [0.0, 0.25, 0.12]),
    (540.0, [0.0, 0.48, 0.0]),
    (580.0, [0.3, 0.25, 0.0]),
    (620.0, [0.48, 0.0, 0.0]),
    (660.0, [0.17, 0.0, 0.0]),
];

fn film(thickness: f64) -> String {
    format!("film: (thickness: ({thickness}, {thickness})), ior: {IOR}")
}

/// Adds up the waves that leave after 0, 1, 2... round trips inside the film.
fn reflectance(thickness: f64, cosine: f64) -> DVec3 {
    let once = schlick(((IOR - 1.0) / (IOR + 1.0)).powi(2), cosine).sqrt();
    let round_trip = 2.0 * IOR * thickness * (cosine.acos().sin() / IOR).asin().cos();
    let band = |(wavelength, color): (f64, [f64; 3])| {
        let wave = |trips: i32| {
            let amplitude = (1.0 - once * once) * once.powi(2 * trips - 1);
            amplitude * DVec2::from_angle(TAU * f64::from(trips) * round_trip / wavelength)
        };
        // The first reflection, at the denser medium, is half a turn out of phase.
        DVec3::from(color) * ((1..20).map(wave).sum::<DVec2>() - once * DVec2::X).length_squared()
    };
    SPECTRUM.map(band).iter().sum()
}

/// What a level film makes of the light behind it.
fn over(behind: DVec3, thickness: f64, ray: DVec3) -> DVec3 {
    let reflectance = reflectance(thickness, ray.y.abs());
    let kept = 1.0 - reflectance.dot(dvec3(0.2126, 0.7152, 0.0722));
    reflectance * Panorama::compass(ray.with_y(-ray.y)) + kept * behind
}

#[test]
fn a_film_reflects_the_environment_in_the_colours_of_interference() {
    let (lab, panorama) = (&mut Lab::new(Camera::front(1.0)), Panorama::new(Panorama::compass));
    for (thickness, height) in [(0.0, 0.5), (100.0, 0.5), (320.0, 0.3), (550.0, -0.5)] {
        lab.camera = Camera::new([0.3, height, 1.0], DVec3::ZERO);
        let mut scene = scene_with(&film(thickness), TILE);
        scene.with("environment", &panorama).with("environment.visible", false).with("probe.size", 0);
        // A layer's channels share one exponent.
        lab.render(&mut scene).assert_matches(Tolerance { absolute: 0.001, ..Tolerance::ALBEDO }, |pixel| {
            lab.camera.on_plane(pixel, DVec3::Y).filter(|point| point.abs().max_element() < 0.95)?;
            Some(over(DVec3::ZERO, thickness, lab.camera.ray(pixel)))
        });
    }
}

#[test]
fn films_blend_from_back_to_front_whatever_the_order_of_spawning() {
    // Each is a level and a thickness, from the bottom up.
    const FILMS: [(f64, f64); 3] = [(-0.2, 100.0), (-0.1, 300.0), (0.0, 480.0)];
    let camera = Camera { fov_degrees: 5.0, ..Camera::new([0.0, 1.0, 4.0], DVec3::ZERO) };
    let (lab, panorama) = (&mut Lab::new(camera), Panorama::new(Panorama::compass));
    let materials = FILMS.map(|(_, thickness)| format!(r#""{thickness}": ({})"#, film(thickness))).join(", ");
    for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0]] {
        let sheets = order.map(|index| FILMS[index]).map(|(level, thickness)| {
            format!(r#"(shape: Plane(size: (6, 6)), position: (0, {level}, 0), material: "{thickness}")"#)
        });
        let mut scene = scene(&format!("materials: {{{materials}}}, entities: [{}]", sheets.join(", ")));
        let image = lab.render(scene.with("environment", &panorama).with("probe.size", 0));
        image.assert_matches(Tolerance::relative(0.005), |pixel| {
            let ray = camera.ray(pixel);
            Some(FILMS.iter().fold(Panorama::compass(ray), |behind, &(_, thickness)| over(behind, thickness, ray)))
        });
    }
}

#[test]
fn a_bubble_wobbles_along_its_normals() {
    const MIDDLE: DVec3 = dvec3(0.4, 1.0, -0.3);
    let (amplitude, wavelength, period) = (0.2, 1.7, 3.0);
    let bubble = format!(
        r#"(shape: Sphere(radius: 0.5, segments: 96), scale: 2, position: {}, material: "it",
            deform: Wobble(amplitude: {amplitude}, wavelength: {wavelength}, period: {period}))"#,
        ron(MIDDLE)
    );
    let (lab, mut scene) = (&mut Lab::new(Camera::new([1.0, 2.0, 2.5], MIDDLE)), scene_with(&film(300.0), &bubble));
    for time in [0.0, 1.1] {
        // The views put blended surfaces into the depth buffer too.
        lab.render_at(scene.with("view", "depth"), time);
        let positions = lab.positions();
        // Flat triangles cut up to 2 mm off the bumps.
        positions.assert_matches(Tolerance::absolute(0.003), |pixel| {
            let outward = (Some(positions.at(pixel)).filter(|&point| point != DVec3::ZERO)? - MIDDLE).normalize();
            let turns = (MIDDLE + outward) / wavelength + dvec3(1.0, 2.0, -1.0) * time / period;
            Some(MIDDLE + outward * (1.0 + amplitude * (TAU * turns).map(f64::sin).element_sum() / 3.0))
        });
    }
}
