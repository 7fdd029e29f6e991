//! Caustics lie only below the water line, water absorbs by Beer's law, and only a camera in it sees the view sway.

use std::f64::consts::PI;

use ashlight::Scene;
use glam::{DVec3, UVec2, dvec3};

use crate::support::{Camera, Lab, MATTE, Tolerance, With, assert_near, ron, scene, sun};

const TO_SUN: DVec3 = dvec3(0.36, 0.8, 0.48);

/// Its line is y = 0, and it absorbs nothing.
const CLEAR_WATER: &str = "(water: (size: (40, 9, 40), attenuation: ((1, 1, 1), 1), caustics_size: 0.5))";

fn sunlit(entities: &str) -> Scene {
    scene(&format!("{MATTE}, entities: [{}, {entities}]", sun(TO_SUN, PI)))
}

fn floor_at(y: f64) -> String {
    format!(r#"(shape: Plane(size: (30, 30)), material: "matte", position: (0, {y:?}, 0))"#)
}

#[test]
fn caustics_move_light_about_only_below_the_water_line() {
    let camera = Camera::new([0.0, 0.5, 6.0], [0.0, -0.8, 0.0]).sized(320, 180);
    let lab = &mut Lab::new(camera);
    let scene = &mut sunlit(&format!(
        r#"{CLEAR_WATER}, (shape: Plane(size: (30, 16)), material: "matte", rotation: (90, 0, 0))"#
    ));
    let height = |pixel| camera.on_plane(pixel, DVec3::Z).unwrap().y;
    let [first, later] = [0.0, 1.0].map(|time| lab.render_at(scene, time));
    for image in [&first, &later] {
        image.assert_matches(Tolerance::HALF_FLOAT, |pixel| (height(pixel) > 0.0).then_some(DVec3::splat(TO_SUN.z)));
        let deep = image.pixels().filter(|&(pixel, _)| height(pixel) < -0.5);
        let factors: Vec<_> = deep.map(|(_, color)| color / TO_SUN.z).collect();
        let share = |test: fn(f64) -> bool| {
            factors.iter().filter(|factor| test(factor.y)).count() as f64 / factors.len() as f64
        };
        // Thin bright lines on a darker ground, and as much light as before.
        assert!(share(|factor| factor > 2.0) > 0.03 && share(|factor| factor < 0.8) > 0.4);
        for mean in (factors.iter().sum::<DVec3>() / factors.len() as f64).to_array() {
            assert_near(mean, 1.0, 0.05);
        }
    }
    assert!(first.differences(&later, Tolerance::relative(0.1)) > 10_000);
    let switched_off = lab.render(scene.with("water.caustics", false));
    switched_off.assert_matches(Tolerance::HALF_FLOAT, |_| Some(DVec3::splat(TO_SUN.z)));
}

#[test]
fn caustics_are_cast_along_the_light() {
    let lab = &mut Lab::new(Camera::front(1.0));
    let mut floor_around = |middle: DVec3| {
        lab.camera = Camera::new(middle + dvec3(0.0, 4.0, 1.0), middle);
        lab.render(&mut sunlit(&format!("{CLEAR_WATER}, {}", floor_at(middle.y))))
    };
    let shallow = floor_around(-TO_SUN);
    floor_around(-3.0 * TO_SUN).assert_same(&shallow, Tolerance::relative(0.02));
    assert!(floor_around(-TO_SUN - DVec3::Y).differences(&shallow, Tolerance::relative(0.1)) > 5000);
}

#[test]
fn light_is_absorbed_on_its_way_down_and_on_its_way_to_the_eye() {
    const DEPTH: f64 = 1.5;
    let kept_per_metre = dvec3(0.5, 0.8, 0.95);
    // Turned and scaled, it spans 60 m along X and 4 m along Z.
    let water = format!(
        "(rotation: (0, 90, 0), scale: 2, water: (size: (2, 2, 30), color: (0, 0, 0), attenuation: ({}, 1), \
         caustics: 0, distortion: 0, blur: 0))",
        ron(kept_per_metre)
    );
    let scene = &mut sunlit(&format!("{water}, {}", floor_at(-DEPTH)));
    let lab = &mut Lab::new(Camera::front(1.0));
    for eye_height in [4.0, -0.3] {
        let camera = Camera::new([0.0, eye_height, 0.5], [0.0, -DEPTH, 0.0]);
        lab.camera = camera;
        lab.render(scene).assert_matches(Tolerance::relative(0.004), |pixel| {
            let ray = camera.ray(pixel);
            let z = camera.eye.z + ray.z * (DEPTH + eye_height) / -ray.y;
            let travelled = DEPTH / TO_SUN.y + (DEPTH + eye_height.min(0.0)) / -ray.y;
            // Farther out, a ray crosses a side of the box.
            (-1.9..1.0).contains(&z).then(|| kept_per_metre.powf(travelled) * TO_SUN.y)
        });
    }
}

#[test]
fn the_view_sways_and_blurs_only_with_the_camera_in_the_water() {
    let scene = &mut scene(&format!(
        r#"materials: {{"board": (unlit: true, pattern: Checker())}},
        entities: [{CLEAR_WATER}, (shape: Plane(size: (90, 90)), material: "board", position: (0, -3, 0))]"#
    ));
    // Just above the line, just below it, and below it beside the box.
    for (eye, is_in_water) in [([0.0, 0.01, 0.0], false), ([0.0, -0.01, 0.0], true), ([20.1, -0.01, 0.0], false)] {
        let lab = &mut Lab::new(Camera::new(eye, DVec3::from(eye) - dvec3(1.0, 2.0, 0.5)).sized(320, 180));
        let calm = lab.render(scene.with("water.wobble", false));
        let [first, later] = [0.0, 1.0].map(|time| lab.render_at(scene.with("water.wobble", true), time));
        assert_eq!(lab.has_run("underwater"), is_in_water);
        for changed in [first.differences(&calm, Tolerance::ALBEDO), first.differences(&later, Tolerance::ALBEDO)] {
            assert!(if is_in_water { changed > 2000 } else { changed == 0 }, "{changed} pixels changed at {eye:?}");
        }
        assert_near(first.mean().x, calm.mean().x, 0.005);
    }
}

#[test]
fn from_below_the_world_shows_only_through_snells_window() {
    const IOR: f64 = 1.33;
    let camera = Camera::new([0.0, -1.0, 0.0], [0.0, 0.0, -1.0]);
    let image = Lab::new(camera).render(&mut scene(&format!(
        r#"materials: {{
            "water": (transmission: 1, ior: {IOR}, roughness: 0, double_sided: true),
            "ceiling": (unlit: true, double_sided: true),
        }},
        entities: [
            (
                water: (size: (40, 9, 40), attenuation: ((1, 1, 1), 1), distortion: 0, blur: 0),
                shape: Grid(size: (40, 40), segments: 2), material: "water", deform: Waves(amplitude: 0, wavelength: 1),
            ),
            (shape: Plane(size: (4.2, 4.2)), material: "ceiling", position: (0, 0.5, 0)),
        ]"#
    )));
    image.assert_matches(Tolerance::absolute(0.01), |pixel: UVec2| {
        let inside = camera.ray(pixel).y.acos();
        let outside = (IOR * inside.sin()).asin();
        let (sum, difference) = (inside + outside, inside - outside);
        let reflectance = ((difference.sin() / sum.sin()).powi(2) + (difference.tan() / sum.tan()).powi(2)) / 2.0;
        // The critical angle is 48.8 degrees.
        match inside.to_degrees() {
            ..44.0 => Some(DVec3::splat(1.0 - reflectance)),
            50.0.. => Some(DVec3::ZERO),
            _ => None,
        }
    });
}
