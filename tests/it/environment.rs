//! Light from a panorama.

use std::f64::consts::{PI, TAU};

use ashlight::Scene;
use glam::{DQuat, DVec3, UVec2, dvec3};
use image::Rgb32FImage;
use tempfile::NamedTempFile;

use crate::support::brdf::schlick;
use crate::support::{Camera, Image, Lab, Solids, Tolerance, With, assert_near, scene};

const SIZE: UVec2 = UVec2::new(256, 128);

/// As glTF viewers lay a panorama out: +X in the middle, +Z to its right, and +Y at the top.
fn direction_of(texel: UVec2) -> DVec3 {
    let uv = (texel.as_dvec2() + 0.5) / SIZE.as_dvec2();
    let (longitude, latitude) = (TAU * (uv.x - 0.5), PI * (0.5 - uv.y));
    dvec3(longitude.cos() * latitude.cos(), latitude.sin(), longitude.sin() * latitude.cos())
}

fn panorama(extension: &str, radiance: impl Fn(UVec2) -> DVec3) -> NamedTempFile {
    let file = NamedTempFile::with_suffix(extension).unwrap();
    let texel = |x, y| radiance(UVec2::new(x, y)).as_vec3().to_array().into();
    Rgb32FImage::from_fn(SIZE.x, SIZE.y, texel).save(file.path()).unwrap();
    file
}

/// Its colour tells the direction.
fn compass(direction: DVec3) -> DVec3 {
    1.0 + 0.5 * direction
}

fn ball() -> Solids {
    Solids::default().ball(DVec3::ZERO, 1.0)
}

fn ball_in(panorama: &NamedTempFile, material: &str) -> Scene {
    let ball = ball().entities(r#"material: "it""#);
    let mut scene = scene(&format!(r#"materials: {{"it": ({material})}}, entities: [{ball}]"#));
    scene.with("environment", panorama.path().display());
    scene
}

/// `expected` is given the normal and the direction to the camera.
#[track_caller]
fn assert_ball(image: &Image, camera: &Camera, tolerance: Tolerance, expected: impl Fn(DVec3, DVec3) -> Option<DVec3>) {
    let ball = ball();
    image.assert_matches(tolerance, |pixel| expected(ball.seen(camera, pixel)??.normal, -camera.ray(pixel)));
}

fn lab() -> Lab {
    Lab::new(Camera::new([1.0, 1.5, 2.5], DVec3::ZERO).sized(96, 96)).in_full_detail()
}

#[test]
fn smooth_black_dielectrics_reflect_by_fresnel() {
    let (lab, furnace) = (&mut lab(), panorama(".hdr", |_| DVec3::ONE));
    let cases = [("", 0.04, 1.0), ("ior: 3", 0.25, 1.0), ("specular: 0.5", 0.04, 0.5)];
    for (fields, f0, weight) in cases.into_iter().chain([("specular: 0, clearcoat: 1", 0.04, 1.0)]) {
        let image = lab.render(&mut ball_in(&furnace, &format!("color: (0, 0, 0), roughness: 0, {fields}")));
        // The table is interpolated. At the outline, Fresnel is so steep that the ball's triangles would show.
        assert_ball(&image, &lab.camera, Tolerance::relative(0.02), |n, v| {
            (n.dot(v) > 0.3).then(|| DVec3::splat(weight * schlick(f0, n.dot(v))))
        });
    }
}

#[test]
fn the_background_shows_the_panorama_the_right_way_round() {
    let lab = &mut lab();
    for (extension, degrees) in [(".hdr", 0.0), (".exr", 0.0), (".hdr", 70.0_f64)] {
        let file = panorama(extension, |texel| compass(direction_of(texel)));
        let mut scene = scene("");
        scene.with("environment", file.path().display()).with("environment.rotation", degrees);
        // The second looks at the seam, and the third has the pole in view.
        for target in [DVec3::X, DVec3::NEG_X, dvec3(0.0, 2.0, 1.0)] {
            lab.camera = Camera { fov_degrees: 90.0, ..Camera::new(DVec3::ZERO, target) };
            // RGBE keeps 7 or 8 bits of the largest channel.
            lab.render(scene.with("environment.intensity", 2)).assert_matches(Tolerance::absolute(0.025), |pixel| {
                Some(2.0 * compass(DQuat::from_rotation_y(-degrees.to_radians()) * lab.camera.ray(pixel)))
            });
        }
        assert_eq!(lab.render(scene.with("environment.visible", false)).lit().count(), 0);
    }
}

#[test]
fn mirrors_and_matte_surfaces_are_lit_from_the_right_side() {
    let (lab, file) = (&mut lab(), panorama(".exr", |texel| compass(direction_of(texel))));
    let (turn, tolerance) = (DQuat::from_rotation_y(-PI / 2.0), Tolerance::absolute(0.01));
    let mirror = lab.render(ball_in(&file, "metallic: 1, roughness: 0").with("environment.rotation", 90));
    assert_ball(&mirror, &lab.camera, tolerance, |n, v| Some(compass(turn * (-v).reflect(n))));
    // The cosine lobe keeps two thirds of a linear term.
    let matte = lab.render(ball_in(&file, "specular: 0").with("environment.rotation", 90));
    assert_ball(&matte, &lab.camera, tolerance, |n, _| Some(compass(turn * n * 2.0 / 3.0)));
}

/// One texel of a million, in a dim sky. Returns the direction to it and its illuminance too.
fn panorama_with_sun() -> (NamedTempFile, DVec3, f64) {
    let (sun, radiance) = (UVec2::new(171, 40), 1_048_576.0);
    let to_sun = direction_of(sun);
    let solid_angle = TAU * PI / f64::from(SIZE.element_product()) * to_sun.with_y(0.0).length();
    (panorama(".hdr", |texel| DVec3::splat(if texel == sun { radiance } else { 0.5 })), to_sun, radiance * solid_angle)
}

#[test]
fn a_sun_past_the_half_floats_keeps_its_energy() {
    let (lab, (file, to_sun, lux)) = (&mut lab(), panorama_with_sun());
    let image = lab.render(&mut ball_in(&file, "specular: 0"));
    // Irradiance is summed over texels that are 11° wide. Across one, solid angle varies by a tenth either way,
    // and the sun moves by up to 8°: a sine of 0.14.
    assert_near(image.at(lab.camera.project(to_sun).as_uvec2()).x / (0.5 + lux / PI), 1.0, 0.1);
    assert_ball(&image, &lab.camera, Tolerance::absolute(0.14 * lux / PI), |n, _| {
        Some(DVec3::splat(0.5 + lux / PI * n.dot(to_sun).max(0.0)))
    });
}

#[test]
fn a_sun_past_the_half_floats_leaves_no_speckles_or_seams() {
    let (lab, (file, to_sun, _)) = (&mut lab(), panorama_with_sun());
    for roughness in [0.0, 0.1, 0.2, 0.35, 0.5, 0.7, 1.0] {
        let image = lab.render(&mut ball_in(&file, &format!("metallic: 1, roughness: {roughness}")));
        // Away from the highlight and the outline, a pixel is close to the mean of its neighbours.
        let (ball, camera) = (ball(), lab.camera);
        println!("roughness {roughness}");
        image.assert_matches(Tolerance::relative(0.25), |pixel| {
            let (n, v) = (ball.seen(&camera, pixel)??.normal, -camera.ray(pixel));
            let neighbours = || [pixel - UVec2::X, pixel + UVec2::X, pixel - UVec2::Y, pixel + UVec2::Y];
            let is_clear = n.dot(v) > 0.5 && (-v).reflect(n).angle_between(to_sun) > 0.4;
            is_clear.then(|| neighbours().map(|it| image.at(it)).iter().sum::<DVec3>() / 4.0)
        });
    }
}

#[test]
fn the_sky_is_blue_and_lights_a_floor_less_than_its_sun() {
    let lab = &mut Lab::new(Camera::new(DVec3::Y, [0.0, 1.0, -1.0]));
    let floor = r#"materials: {"it": (specular: 0)}, entities: [(shape: Plane(size: (99, 99)), material: "it")]"#;
    let image = lab.render(scene(floor).with("environment", "sky"));
    let [sky, floor] = [0, image.size.y - 1].map(|y| image.at(UVec2::new(80, y)));
    assert!(sky.z > sky.y && sky.y > sky.x, "{sky}");
    assert!(floor.min_element() > 0.02 && floor.max_element() < 3.0 / PI, "{floor}");
}
