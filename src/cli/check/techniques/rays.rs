//! Rays against parry's, and the path tracer and penumbras against closed forms.

use std::f64::consts::PI;

use glam::{DVec3, dvec3};

use crate::cli::check::lab::{Lab, scene};
use crate::cli::check::reference::{Camera, Image, Tolerance, pixels, random_boxes, sun};
use crate::error::Result;
use crate::render::Ray;

/// A device without ray queries answers `query` in compute too.
pub fn among_boxes(lab: &mut Lab, kind: &str) -> Result<()> {
    let (boxes, camera) = (random_boxes(3), Camera::new([1.0, 3.5, 5.5], DVec3::ZERO));
    let mut scene = scene(&format!("entities: [{}]", boxes.entities("")), &[("rays", kind), ("view", "normal")])?;
    lab.render(&mut scene, camera, 0.0)?;
    let origin = camera.eye.as_vec3().into();
    let ray = |pixel| Ray { origin, direction: camera.ray(pixel).as_vec3().into(), reach: f32::INFINITY };
    let hits = lab.renderer.nearest_hits(&mut scene, 0.0, &Vec::from_iter(pixels(camera.size).map(ray)))?;
    let mut offsets = hits
        .iter()
        .map(|hit| hit.map_or(DVec3::ZERO, |it| DVec3::from(it.normal.map(f64::from)) * f64::from(it.distance)));
    let found = Image::of(camera.size, |_| offsets.next().expect("a ray for each pixel"));
    lab.expect_image("normal times distance", &found, Tolerance::absolute(1e-3), |pixel| {
        Some(boxes.seen(&camera, pixel)?.map_or(DVec3::ZERO, |hit| hit.normal * hit.point.distance(camera.eye)))
    });
    Ok(())
}

/// Inside a closed surface that emits 1 and has an albedo of a, radiance is 1 + a + a² and so on.
pub fn closed_sphere(lab: &mut Lab) -> Result<()> {
    let albedo = dvec3(0.2, 0.5, 0.8);
    let fields = r#"materials: {"wall": (color: (0.2, 0.5, 0.8), specular: 0, emissive: (1, 1, 1), double_sided: true)},
        entities: [(shape: Sphere(radius: 3), material: "wall")]"#;
    for bounces in [0, 2, 256] {
        let settings = [("renderer", "path"), ("path.samples", "16"), ("path.bounces", &bounces.to_string())];
        let image = lab.render(&mut scene(fields, &settings)?, Camera::front(1.0).sized(64, 36), 0.0)?;
        // Direct light has met one surface.
        let expected = (1.0 - albedo.powf(f64::from(bounces + 2))) / (1.0 - albedo);
        let ratio = image.sum() / f64::from(64 * 36) / expected;
        lab.expect_near(format!("{bounces} bounces, the worst channel"), (ratio - 1.0).abs().max_element(), 0.0, 0.01);
    }
    Ok(())
}

/// A straight edge hides a segment of the sun's disc.
pub fn penumbra(lab: &mut Lab) -> Result<()> {
    const HEIGHT: f64 = 4.0;
    const DEGREES: f64 = 16.0;
    let light = sun(dvec3(0.0, 1.0, 1e-4), 1.0).replace("lux:", &format!("angle: {DEGREES}, lux:"));
    let roof = format!("(shape: Plane(size: (20, 20)), position: (-10, {HEIGHT}, 0))");
    let fields = format!("entities: [{light}, {roof}, (shape: Plane(size: (20, 20)))]");
    let mut scene =
        scene(&fields, &[("view", "shadow"), ("shadows.technique", "rays"), ("shadows.penumbra_rays", "64")])?;
    let camera = Camera::new([0.0, 1.5, 0.5], DVec3::ZERO);
    let image = lab.render(&mut scene, camera, 0.0)?;
    // 64 points cover a segment to within about three.
    lab.expect_image("under an edge", &image, Tolerance::absolute(0.06), |pixel| {
        let x = (camera.on_plane(pixel, DVec3::Y)?.x / (HEIGHT * (DEGREES / 2.0).to_radians().tan())).clamp(-1.0, 1.0);
        Some(DVec3::splat(1.0 - (x.acos() - x * (1.0 - x * x).sqrt()) / PI))
    });
    Ok(())
}
