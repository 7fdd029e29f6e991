//! Punctual lights on a floor in glTF's units, light from an environment, and fog.

use std::f64::consts::PI;

use glam::{DVec3, dvec3};
use image::{Rgb, Rgb32FImage};

use crate::cli::check::lab::{Lab, scene, scratch_folder};
use crate::cli::check::reference::area::{AreaLight, Shape};
use crate::cli::check::reference::brdf::Material;
use crate::cli::check::reference::{Camera, Solids, Tolerance, ron, sun};
use crate::error::{Error, Result};
use crate::scene::Scene;

const LIGHT: DVec3 = dvec3(0.4, 1.2, -0.5);

fn floor(material: &str, lights: &str) -> Result<Scene> {
    let floor = r#"(shape: Plane(size: (90, 90)), material: "it")"#;
    scene(&format!(r#"materials: {{"it": ({material})}}, entities: [{floor}, {lights}]"#), &[])
}

/// `arriving` gives the direction to the light and its illuminance, for a point on the floor.
fn expect_lit(
    lab: &mut Lab,
    case: &str,
    material: Material,
    light: &str,
    arriving: impl Fn(DVec3) -> (DVec3, DVec3),
) -> Result<()> {
    let camera = Camera::new([0.5, 3.0, 4.0], DVec3::ZERO).sized(80, 45);
    let image = lab.render(&mut floor(&material.fields(), light)?, camera, 0.0)?;
    lab.expect_image(case, &image, lab.rounding(Tolerance::ALBEDO), |pixel| {
        let (to_light, lux) = arriving(camera.on_plane(pixel, DVec3::Y)?);
        Some(material.radiance(DVec3::Y, to_light, -camera.ray(pixel)) * lux)
    });
    Ok(())
}

/// Under a directional light.
pub fn brdf(lab: &mut Lab) -> Result<()> {
    let (to_sun, base) = (dvec3(0.36, 0.48, -0.8), Material::default());
    let mut expect = |case: String, it| expect_lit(lab, &case, it, &sun(to_sun, 3.0), |_| (to_sun, DVec3::splat(3.0)));
    for (metallic, roughness) in [(0.0, 0.2), (0.0, 0.4), (0.0, 1.0), (1.0, 0.2), (1.0, 0.8), (0.6, 0.4)] {
        expect(format!("metallic {metallic}, roughness {roughness}"), Material { metallic, roughness, ..base })?;
    }
    for (ior, specular) in [(1.0, 1.0), (2.4, 1.0), (1.5, 0.0), (1.8, 0.5)] {
        expect(format!("ior {ior}, specular {specular}"), Material { ior, specular, ..base })?;
    }
    for (clearcoat, clearcoat_roughness) in [(1.0, 0.2), (0.5, 0.5)] {
        expect(format!("clearcoat {clearcoat}"), Material { clearcoat, clearcoat_roughness, roughness: 0.8, ..base })?;
    }
    Ok(())
}

/// The inverse square, in the window of `KHR_lights_punctual`.
fn attenuation(distance: f64, range: f64) -> f64 {
    (1.0 - (distance / range).powi(4)).max(0.0) / distance.powi(2)
}

pub fn point_light(lab: &mut Lab) -> Result<()> {
    let color = dvec3(1.0, 0.5, 0.25);
    [("", f64::INFINITY), ("range: 3", 3.0)].into_iter().try_for_each(|(field, range)| {
        let light = format!("(position: {}, light: Point(color: {}, candela: 5, {field}))", ron(LIGHT), ron(color));
        expect_lit(lab, &format!("range {range}"), Material::default(), &light, |point| {
            let (to_light, distance) = (LIGHT - point).normalize_and_length();
            (to_light, color * 5.0 * attenuation(distance, range))
        })
    })
}

pub fn spot_light(lab: &mut Lab) -> Result<()> {
    let aim = dvec3(-0.3, 0.0, 0.2);
    let light = format!("(position: {}, look_at: {}, light: Spot(candela: 5, cone: (20, 40)))", ron(LIGHT), ron(aim));
    let [inner, outer] = [20.0, 40.0].map(|degrees: f64| degrees.to_radians().cos());
    expect_lit(lab, "between two cones", Material::default(), &light, |point| {
        let (to_light, distance) = (LIGHT - point).normalize_and_length();
        let share = ((to_light.dot((LIGHT - aim).normalize()) - outer) / (inner - outer)).clamp(0.0, 1.0);
        (to_light, DVec3::splat(5.0 * (share / distance).powi(2)))
    })
}

/// 300 lights, against their sum: spread out, and so crowded that the clusters' lists have no room for them.
pub fn clustered_lights(lab: &mut Lab) -> Result<()> {
    const OVERFLOWED: u32 = u32::MAX;
    let camera = Camera::new([0.0, 3.0, 4.0], DVec3::ZERO).sized(80, 45);
    for (case, step, height, range) in [("spread", 0.9, 0.4, 1.0), ("crowded", 0.1, 2.0, 7.0)] {
        let lights = format!(
            "(position: (0, {height}, 0), copies: Grid(count: (20, 1, 15), step: ({step}, 0, {step})),
              light: Point(candela: 0.05, range: {range}))"
        );
        let image = lab.render(&mut floor("specular: 0", &lights)?, camera, 0.0)?;
        let ranges: Vec<[u32; 2]> = bytemuck::pod_collect_to_vec(&lab.renderer.read_buffer("clusters.ranges")?);
        if ranges.iter().any(|&[start, _]| start == OVERFLOWED) != (case == "crowded") {
            return Err(Error::failure(format!("{case}: only the crowded lights should overflow a cluster")));
        }
        // On a software driver, one light in 300 is more than this tolerance.
        lab.expect_image(case, &image, lab.rounding(Tolerance::HALF_FLOAT), |pixel| {
            let point = camera.on_plane(pixel, DVec3::Y)?;
            let light = |n: u32| dvec3(step * (f64::from(n % 20) - 9.5), height, step * (f64::from(n / 20) - 7.0));
            let lux = |distance: f64| 0.05 * attenuation(distance, range) * height / distance;
            Some(DVec3::splat((0..300).map(|n| lux(light(n).distance(point))).sum::<f64>() / PI))
        });
    }
    Ok(())
}

/// A material that neither loses light nor makes any vanishes in an even white environment.
pub fn white_furnace(lab: &mut Lab) -> Result<()> {
    let folder = scratch_folder()?;
    let path = folder.path().join("white.hdr");
    Rgb32FImage::from_pixel(256, 128, Rgb([1.0; 3])).save(&path).map_err(|error| Error::in_file(&path, error))?;
    let settings = [("environment", &*path.to_string_lossy()), ("lod.error", "0")];
    let ball = Solids::default().ball(DVec3::ZERO, 1.0).entities(r#"material: "it""#);
    let camera = Camera::new([1.0, 1.5, 2.5], DVec3::ZERO).sized(96, 96);
    let metals = (0..=10).map(|tenths| format!("metallic: 1, roughness: {}", f64::from(tenths) / 10.0));
    let others = ["roughness: 0.1", "roughness: 1", "ior: 2", "clearcoat: 1", "sheen: (1, 1, 1)", "transmission: 1"];
    for material in metals.chain(others.map(String::from)) {
        let mut scene = scene(&format!(r#"materials: {{"it": ({material})}}, entities: [{ball}]"#), &settings)?;
        let image = lab.render(&mut scene, camera, 0.0)?;
        lab.expect_image(material, &image, Tolerance::absolute(0.03), |_| Some(DVec3::ONE));
    }
    Ok(())
}

/// Beer's law over an unlit floor, in fog that is even and in fog that thins with height.
pub fn fog(lab: &mut Lab) -> Result<()> {
    const DENSITY: f64 = 0.15;
    let camera = Camera::new([0.0, 4.0, 5.0], DVec3::ZERO).sized(81, 45);
    for (material, alpha) in [("unlit: true", 1.0), ("unlit: true, alpha: 0.5", 0.5)] {
        for height in [0.0, 1.5] {
            let mut scene = floor(material, "")?;
            scene.set("fog.density", &DENSITY.to_string())?;
            scene.set("fog.height", &height.to_string())?;
            let image = lab.render(&mut scene, camera, 0.0)?;
            // The mean of exp(-y / height) between the floor and the eye.
            let mean = if height > 0.0 { height / camera.eye.y * (1.0 - (-camera.eye.y / height).exp()) } else { 1.0 };
            let case = format!("alpha {alpha}, height {height}");
            lab.expect_image(case, &image, lab.rounding(Tolerance::HALF_FLOAT), |pixel| {
                let distance = camera.on_plane(pixel, DVec3::Y)?.distance(camera.eye);
                Some(DVec3::splat(alpha * (-DENSITY * mean * distance).exp()))
            });
        }
    }
    Ok(())
}

/// Some reach under the floor, which gets only the light of what is above it. One is so small that rounding would show.
pub fn area_lights(lab: &mut Lab) -> Result<()> {
    let camera = Camera::new([0.0, 4.0, 3.0], DVec3::ZERO).sized(64, 36);
    let shapes = [Shape::Rectangle(2.0, 0.5), Shape::Rectangle(0.002, 0.001), Shape::Disc(0.7), Shape::Sphere(0.5)];
    for (shape, height) in shapes.into_iter().flat_map(|shape| [(shape, 1.5), (shape, 0.1)]) {
        let light =
            AreaLight { shape, position: dvec3(0.4, height, -1.0), target: dvec3(-0.5, 0.0, 1.0), candela: 5.0 };
        let image = lab.render(&mut floor("specular: 0", &light.entity("visible: false"))?, camera, 0.0)?;
        lab.expect_image(format!("{shape:?} at {height} m"), &image, Tolerance::relative(0.02), |pixel| {
            let point = camera.on_plane(pixel, DVec3::Y).filter(|point| point.distance(light.position) > 1.3)?;
            (pixel.element_sum() % 3 == 0).then(|| DVec3::splat(light.on_floor(point, 48, |_| true)))
        });
    }
    Ok(())
}
