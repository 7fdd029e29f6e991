//! Fog, its shafts and the glow around point lights, against sums along each pixel's ray.

use std::f64::consts::PI;

use ashlight::Scene;
use glam::{DVec3, UVec2, dvec3};

use crate::support::{Camera, Lab, Lamp, Solids, Tolerance, With, pixels, ron, scene, sun};

const DENSITY: f64 = 0.15;
const TO_SUN: DVec3 = dvec3(0.36, 0.8, -0.48);

/// The floor fills its view.
fn camera() -> Camera {
    Camera::new([0.0, 4.0, 5.0], DVec3::ZERO).sized(81, 45)
}

/// The floor is unlit, so that only the air changes it.
fn over_floor(material: &str, entities: &str) -> Scene {
    let floor = r#"(shape: Plane(size: (90, 90)), material: "floor", casts_shadow: false)"#;
    scene(&format!(r#"materials: {{"floor": (unlit: true, {material})}}, entities: [{floor}, {entities}]"#))
}

/// By the midpoint rule, over the distance from 0 to `length`.
fn integral(length: f64, steps: u32, value: impl Fn(f64) -> f64) -> f64 {
    let step = length / f64::from(steps);
    (0..steps).map(|index| value((f64::from(index) + 0.5) * step) * step).sum()
}

/// A `height` of 0 is the same everywhere.
fn density_at(point: DVec3, height: f64) -> f64 {
    DENSITY * if height > 0.0 { (-point.y / height).exp() } else { 1.0 }
}

fn transmittance(eye: DVec3, ray: DVec3, distance: f64, height: f64) -> f64 {
    (-integral(distance, 24, |along| density_at(eye + ray * along, height))).exp()
}

#[test]
fn only_the_fog_that_the_sun_reaches_scatters_its_light() {
    // Out of view, with its shadow across it.
    let roof = Solids::default().cuboid([1.0, 6.0, -2.0], [4.0, 0.1, 7.0], 15.0);
    let mut scene = over_floor("color: (0, 0, 0)", &format!("{}, {}", sun(TO_SUN, 3.0), roof.entities("")));
    scene.with("fog.density", DENSITY).with("fog.albedo", 0.8).with("fog.anisotropy", 0.3).with("shadows.size", 512);
    let camera = camera().sized(160, 90);
    let lab = &mut Lab::new(camera);
    for (technique, height) in [("off", 0.0), ("pcf", 0.0), ("variance", 2.0), ("virtual", 0.0), ("volume", 2.0)] {
        let image = lab.render(scene.with("shadows.technique", technique).with("fog.height", height));
        let mut darkest = 1.0_f64;
        // The 128 samples of a block of pixels are blurred together. Unshadowed fog has a radiance of up to 0.1.
        let tolerance = if technique == "off" { Tolerance::HALF_FLOAT } else { Tolerance::absolute(0.005) };
        image.assert_matches(tolerance, |pixel| {
            let point = camera.on_plane(pixel, DVec3::Y).filter(|_| pixel % 4 == UVec2::splat(2))?;
            let (ray, distance) = (point - camera.eye).normalize_and_length();
            let scattered = |casters: &Solids| {
                integral(distance, 200, |along| {
                    let point = camera.eye + ray * along;
                    let is_lit = Lamp::Sun(TO_SUN).reaches(casters, point, TO_SUN) == Some(true);
                    f64::from(is_lit) * density_at(point, height) * transmittance(camera.eye, ray, along, height)
                })
            };
            let (open, shadowed) = (scattered(&Solids::default()), scattered(&roof));
            darkest = darkest.min(shadowed / open);
            // Henyey and Greenstein's phase function.
            let phase = (1.0 - 0.09) / (4.0 * PI * (1.09 - 0.6 * ray.dot(TO_SUN)).powf(1.5));
            Some(DVec3::splat(3.0 * 0.8 * phase * if technique == "off" { open } else { shadowed }))
        });
        assert!(darkest < 0.5, "the roof takes only {} of the light", 1.0 - darkest);
    }
}

#[test]
fn a_glow_is_the_inverse_square_summed_up_to_the_surface() {
    let (lab, camera, color) = (&mut Lab::new(camera()), camera(), dvec3(1.0, 0.5, 0.25));
    let (on_the_middle_ray, under_the_floor, behind_the_camera) =
        (0.5 * camera.eye, dvec3(1.0, -1.0, 0.0), 1.2 * camera.eye);
    for lamp in [dvec3(-1.0, 1.0, 0.5), on_the_middle_ray, under_the_floor, behind_the_camera, camera.eye] {
        let light = format!("(position: {}, light: Point(color: {}, candela: 20))", ron(lamp), ron(color));
        let image =
            lab.render(over_floor("color: (0, 0, 0)", &light).with("glow.density", 0.2).with("glow.radius", 0.1));
        image.assert_matches(Tolerance::HALF_FLOAT, |pixel| {
            let (ray, distance) = (camera.on_plane(pixel, DVec3::Y)? - camera.eye).normalize_and_length();
            // No ray comes nearer to the light than its radius.
            let (nearest_at, miss) = ((lamp - camera.eye).dot(ray), (lamp - camera.eye).cross(ray).length().max(0.1));
            let sum = integral(distance, 1000, |along| ((along - nearest_at).powi(2) + miss * miss).recip());
            Some(color * 20.0 * 0.2 / (4.0 * PI) * sum)
        });
    }
}

#[test]
fn glow_and_fog_scatter_a_lamp_only_where_it_reaches() {
    let (position, camera) = (dvec3(0.3, 2.6, -0.5), camera().sized(160, 90));
    let shade = Solids::default().cuboid([1.0, 2.0, -0.5], [1.4, 0.05, 3.0], 0.0);
    let lab = &mut Lab::new(camera);
    for (lamp, technique, glow, fog) in
        [(Lamp::Point(position), "pcf", 0.1, 0.0), (Lamp::Spot(position), "rays", 0.0, DENSITY)]
    {
        // A black veil just over the floor has the same air before it.
        let pane = r#"(position: (0, 0.01, 0), shape: Plane(size: (3, 90)), material: "pane", casts_shadow: false)"#;
        let mut scene = scene(&format!(
            r#"materials: {{"black": (unlit: true, color: (0, 0, 0)),
                "pane": (unlit: true, color: (0, 0, 0), alpha: 0.9)}},
            entities: [(shape: Plane(size: (90, 90)), material: "black"), {pane}, {}, {}]"#,
            lamp.entity(""),
            shade.entities(r#"material: "black""#)
        ));
        scene.with("glow.density", glow).with("fog.density", fog).with("fog.anisotropy", 0).with("fog.albedo", 1);
        let image = lab.render(scene.with("shadows.technique", technique).with("shadows.size", 512));
        let (mut error, mut shadowed, mut open) = (0.0, 0.0, 0.0);
        for pixel in pixels(camera.size).filter(|pixel| pixel % 4 == UVec2::splat(2)) {
            let Some(point) = shade.floor_at(&camera, pixel) else { continue };
            let (ray, distance) = (point - camera.eye).normalize_and_length();
            let [with_shade, without] = [&shade, &Solids::default()].map(|casters| {
                integral(distance, 200, |along| {
                    let point = camera.eye + ray * along;
                    let is_lit = lamp.reaches(casters, point, (position - point).normalize()) == Some(true);
                    f64::from(is_lit) * 40.0 / point.distance_squared(position) * (glow + fog) / (4.0 * PI)
                        * (-fog * along).exp()
                })
            });
            (error, shadowed, open) =
                (error + (image.at(pixel).x - with_shade).abs(), shadowed + with_shade, open + without);
        }
        println!("{lamp:?}: an error of {}, where the shade takes {}", error / shadowed, 1.0 - shadowed / open);
        assert!(error < 0.06 * shadowed && shadowed < 0.85 * open);
    }
}
