//! Glass, against the laws of Snell and of reflection, in surroundings whose colour tells the direction.

use glam::{DVec3, dvec3};

use super::TILE;
use crate::support::brdf::schlick;
use crate::support::noise::fractal;
use crate::support::{Camera, Lab, Lamp, Panorama, Solids, Tolerance, With, assert_near, ron, scene, scene_with};

const TINT: DVec3 = dvec3(0.9, 0.6, 0.3);

fn fresnel(ior: f64, cosine: f64) -> f64 {
    schlick(((ior - 1.0) / (ior + 1.0)).powi(2), cosine)
}

/// For a ray that meets a surface with this normal.
fn radiance(ray: DVec3, normal: DVec3, ior: f64, surroundings: impl Fn(DVec3) -> DVec3) -> DVec3 {
    let along = ray.reject_from(normal);
    let refracted = along / ior - normal * (1.0 - (along / ior).length_squared()).sqrt();
    (TINT * surroundings(refracted)).lerp(surroundings(2.0 * along - ray), fresnel(ior, -ray.dot(normal)))
}

#[test]
fn a_pane_mixes_the_reflected_and_the_refracted_ray_by_fresnel() {
    let (lab, panorama) = (&mut Lab::new(Camera::front(1.0)), Panorama::new(Panorama::compass));
    for ior in [1.2, 1.5, 4.0] {
        let mut scene = scene_with(&format!("glass: (), ior: {ior}, color: {}", ron(TINT)), TILE);
        scene.with("environment", &panorama).with("probe.size", 0);
        // From straight above to 5° over the pane.
        for eye in [[0.1, 1.5, 0.2], [-1.0, 0.6, 0.7], [0.2, 0.15, -1.0]] {
            lab.camera = Camera::new(eye, DVec3::ZERO);
            lab.render(&mut scene).assert_matches(Tolerance::ALBEDO, |pixel| {
                lab.camera.on_plane(pixel, DVec3::Y).filter(|point| point.abs().max_element() < 0.95)?;
                Some(radiance(lab.camera.ray(pixel), DVec3::Y, ior, Panorama::compass))
            });
        }
    }
}

#[test]
fn a_ball_shows_the_scene_on_all_sides_through_the_probe() {
    const MIDDLE: DVec3 = dvec3(1.0, 2.0, -0.5);
    const IOR: f64 = 4.0;
    let ball = Solids::default().ball(MIDDLE, 0.5);
    // A dome of 4 m, whose pattern has no symmetry to hide a face that is turned or mirrored.
    let dome = |direction: DVec3| DVec3::splat(0.5 + 0.7 * fractal((MIDDLE + 4.0 * direction) / 5.0, 1));
    let mut scene = scene(&format!(
        r#"materials: {{
            "glass": (glass: (), ior: {IOR}, color: {}),
            "dome": (
                unlit: true, double_sided: true,
                solid: (colors: [(0, 0, 0), (1, 1, 1)], size: 5, octaves: 1, turbulence: 1.4),
            ),
        }},
        entities: [{}, (shape: Sphere(radius: 4, segments: 64), position: {}, material: "dome")]"#,
        ron(TINT),
        ball.entities(r#"material: "glass""#),
        ron(MIDDLE)
    ));
    let lab = &mut Lab::new(Camera::front(1.0));
    for side in [dvec3(1.0, 0.9, 0.8), dvec3(-1.0, -0.9, -0.8)] {
        lab.camera = Camera::new(MIDDLE + side, MIDDLE).sized(128, 128);
        // The ball's curve makes each pixel see a cone a few degrees wide.
        lab.render(scene.with("probe.size", 64)).assert_matches(Tolerance::absolute(0.015), |pixel| {
            let (ray, normal) = (lab.camera.ray(pixel), ball.seen(&lab.camera, pixel)??.normal);
            (ray.dot(normal) < -0.5).then(|| radiance(ray, normal, IOR, dome))
        });
    }
}

#[test]
fn a_rainbow_bends_blue_more_than_red() {
    const IOR: f64 = 2.0;
    // Below the pane, the grey is the sine of a ray's angle to the normal. Above it there is nothing to reflect.
    let panorama = Panorama::new(|direction| DVec3::splat(if direction.y < 0.0 { direction.x.abs() } else { 0.0 }));
    let lab = &mut Lab::new(Camera::new([-1.0, 1.0, 0.0], DVec3::ZERO).sized(33, 33));
    let [plain, half, full] = [0.0, 0.5, 1.0].map(|rainbow| {
        let mut scene = scene_with(&format!("glass: (rainbow: {rainbow}), ior: {IOR}"), TILE);
        let through = lab.render(scene.with("environment", &panorama).with("probe.size", 0)).middle();
        // Snell's law gives each channel's index.
        0.5_f64.sqrt() * (1.0 - fresnel(IOR, 0.5_f64.sqrt())) / through
    });
    assert_near((plain - IOR).abs().max_element(), 0.0, 0.01);
    assert!(full.x < IOR - 0.04 && full.z > IOR + 0.04, "the indices are {full}");
    assert_near(full.y, IOR, 0.02);
    assert_near(half.z - half.x, (full.z - full.x) / 2.0, 0.01);
}

#[test]
fn a_pane_tints_every_kind_of_light_with_its_colour() {
    // The camera is under the pane, and sees only floor that the pane covers.
    let lab = &mut Lab::new(Camera::new([0.1, 1.8, 0.5], DVec3::ZERO));
    let pane = r#"(shape: Plane(size: (6, 6)), position: (0, 2, 0), material: "it")"#;
    let floor = "(shape: Plane(size: (40, 40)), casts_shadow: false)";
    for lamp in Lamp::each_kind(dvec3(0.4, 4.0, 0.3)) {
        let entities = format!("{pane}, {floor}, {}", lamp.entity(""));
        let mut scene = scene_with(&format!("glass: (), color: {}", ron(TINT)), &entities);
        scene.with("view", "shadow").with("shadows.size", 128).with("shadows.technique", "pcf");
        // It counts as one face of a solid, and reflects 4%.
        for (transparency, light) in [("sorted", TINT), ("exact", 0.96 * TINT.powf(0.5))] {
            lab.render(scene.with("transparency", transparency)).assert_matches(Tolerance::ALBEDO, |_| Some(light));
        }
    }
}
