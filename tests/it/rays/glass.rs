//! Mirrors, refraction, absorption and the lens.

use std::f64::consts::PI;

use glam::{DVec3, dvec3};
use serde_json::json;

use super::traced;
use crate::support::{Camera, Gltf, Lab, Panorama, Tolerance, With, assert_near, moments, scene, scene_with, sun};

fn schlick(cosine: f64) -> f64 {
    0.04 + 0.96 * (1.0 - cosine).powi(5)
}

#[test]
#[ignore = "takes a minute"]
fn long_a_slab_absorbs_by_its_true_thickness_with_every_inner_reflection() {
    let glass = "transmission: 1, thickness: 9, roughness: 0, attenuation: ((1, 0.5, 0.25), 1)";
    let mut scene = scene_with(glass, r#"(shape: Box(size: (50, 50, 2)), material: "it")"#);
    let behind = Panorama::new(|direction| DVec3::splat(f64::from(direction.z < 0.0)));
    let mut lab = Lab::new(Camera { fov_degrees: 5.0, ..Camera::front(5.0).sized(16, 16) });
    let found = lab.render(traced(scene.with("environment", &behind), 64, 16)).mean();
    let kept = dvec3(1.0, 0.5, 0.25).powf(2.0);
    let expected = 0.96 * 0.96 * kept / (1.0 - 0.04 * 0.04 * kept * kept);
    assert!((found / expected).abs_diff_eq(DVec3::ONE, 0.015), "{found}, not {expected}");
}

#[test]
fn a_ball_bends_rays_by_snells_law() {
    let mut scene =
        scene_with("glass: (), roughness: 0", r#"(shape: Sphere(radius: 1, segments: 128), material: "it")"#);
    let mut lab = Lab::new(Camera { fov_degrees: 14.0, ..Camera::front(5.0).sized(16, 16) });
    let (camera, compass) = (lab.camera, Panorama::new(Panorama::compass));
    // Two surfaces, and so no reflection inside.
    lab.render(traced(scene.with("environment", &compass), 256, 1)).assert_matches(
        Tolerance::absolute(0.025),
        |pixel| {
            let ray = camera.ray(pixel);
            let ahead = -camera.eye.dot(ray);
            let normal = camera.eye + ray * (ahead - (1.0 - (camera.eye + ray * ahead).length_squared()).sqrt());
            let inside = ray.refract(normal, 1.0 / 1.5);
            let far_normal = normal - 2.0 * inside * inside.dot(normal);
            let reflected = schlick(-ray.dot(normal));
            let through = Panorama::compass(inside.refract(-far_normal, 1.5)) * (1.0 - reflected).powi(2);
            Some(through + reflected * Panorama::compass(ray.reflect(normal)))
        },
    );
}

#[test]
#[ignore = "takes a minute"]
fn long_balls_of_every_material_that_loses_no_light_vanish_in_a_furnace() {
    let glass = |rest: &str| format!("transmission: 1, {rest}");
    let materials = [
        "roughness: 0".to_owned(),
        "metallic: 1, roughness: 0.7".into(),
        "sheen: (1, 1, 1), clearcoat: 1".into(),
        "alpha: 0.5".into(),
        glass("roughness: 0"),
        glass("roughness: 0.6"),
        glass("thickness: 1, roughness: 0"),
        glass("thickness: 1, roughness: 0.6"),
    ];
    let each = |part: fn(usize, &str) -> String| {
        materials.iter().enumerate().map(|(index, it)| part(index, it)).collect::<String>()
    };
    let listed = each(|index, fields| format!(r#""{index}": ({fields}),"#));
    let balls = each(|index, _| {
        format!(r#"(shape: Sphere(radius: 1), position: ({}, 0, 0), material: "{index}"),"#, 100 * index)
    });
    let (mut scene, white) =
        (scene(&format!("materials: {{{listed}}}, entities: [{balls}]")), Panorama::new(|_| DVec3::ONE));
    let mut lab = Lab::new(Camera::front(1.0));
    for (index, material) in materials.iter().enumerate() {
        let center = DVec3::X * 100.0 * index as f64;
        lab.camera = Camera { fov_degrees: 20.0, ..Camera::new(center + DVec3::Z * 5.0, center).sized(16, 16) };
        println!("{material}");
        assert_near(lab.render(traced(scene.with("environment", &white), 64, 64)).mean().x, 1.0, 0.015);
    }
}

#[test]
fn a_mirror_whose_normal_map_leans_from_the_viewer_is_not_black() {
    let mut file = Gltf::default();
    let leaning = file.texture(1, json!({}), |_, _| [235, 128, 196, 255]);
    let mirror = json!({"pbrMetallicRoughness": {"roughnessFactor": 0}, "normalTexture": {"index": leaning}});
    file.show_square(mirror, json!({"scale": [9, 9, 9]}));
    let (mut scene, white) = (file.open(), Panorama::new(|_| DVec3::ONE));
    let image = Lab::new(Camera::front(2.0).sized(16, 16)).render(traced(scene.with("environment", &white), 16, 1));
    assert_near(image.mean().x, 1.0, 0.015);
}

#[test]
fn the_sun_shines_through_a_pane_in_its_colour_without_noise() {
    let materials =
        r#"materials: {"matte": (specular: 0), "pane": (color: (1, 0.5, 0.25), transmission: 1, roughness: 0.05)}"#;
    let entities = r#"(shape: Plane(size: (50, 50)), material: "matte"),
        (shape: Plane(size: (50, 50)), material: "pane", position: (0, 3, 0))"#;
    let mut scene = scene(&format!("{materials}, entities: [{entities}, {}]", sun(dvec3(0.6, 0.8, 0.0), PI)));
    let image = Lab::new(Camera::new([0.0, 1.5, 0.6], DVec3::ZERO).sized(16, 9)).render(traced(&mut scene, 1, 0));
    image.assert_matches(Tolerance::absolute(0.005), |_| Some(0.8 * dvec3(1.0, 0.5, 0.25) * (1.0 - schlick(0.8))));
}

#[test]
fn a_speck_blurs_by_the_thin_lens_formula_and_keeps_its_light() {
    const APERTURE: f64 = 0.8;
    let mut scene = scene_with("unlit: true", r#"(shape: Sphere(radius: 0.15), material: "it")"#);
    let mut lab = Lab::new(Camera::front(4.0).sized(48, 48));
    let sharp = lab.render(traced(&mut scene, 128, 0));
    scene.with("dof.enabled", true).with("dof.aperture", APERTURE);
    for focus in [2.0f64, 4.0, 12.0] {
        let blurred = lab.render(scene.with("dof.focus", focus));
        let radius = APERTURE / 2.0 * (0.25 - focus.recip()).abs() * lab.camera.focal_length();
        // A disc's variance along an axis is a quarter of its radius squared.
        let added = (moments(&blurred).1 - moments(&sharp).1).element_sum() / 2.0;
        assert_near(added, radius * radius / 4.0, 0.1 + 0.03 * added);
        assert_near(blurred.sum().x / sharp.sum().x, 1.0, 0.04);
    }
}
