//! Shadows and ambient occlusion, against rays.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use glam::{DVec2, DVec3, UVec2, dvec3};
use rayon::prelude::*;
use serde_json::json;

use crate::cli::check::lab::{Lab, scene, scratch_folder};
use crate::cli::check::reference::gltf::append;
use crate::cli::check::reference::{Camera, Gltf, Hit, Lamp, Mask, Solids, Tolerance, pixels, random_boxes};
use crate::error::{Error, Result};

/// Of ambient occlusion, in metres.
const RADIUS: f64 = 0.8;

/// Boxes on a floor under one light, and what shadow rays make of it.
struct Case {
    name: String,
    fields: String,
    /// Up to a pixel from a shadow's edge, and up to four.
    sharp: Mask,
    blurred: Mask,
}

/// All techniques share the rays, which cost more than their frames.
static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let places = [(1, dvec3(-2.4, 5.0, -1.8)), (2, dvec3(6.0, 3.5, 1.0))];
    let lights = places.map(|(seed, place)| Lamp::each_kind(place).map(|light| (seed, light)));
    let case = |&(seed, light): &(u64, Lamp)| {
        let boxes = random_boxes(seed);
        let [sharp, blurred] = [1, 4].map(|margin| Mask::on_floor(&boxes, &camera(), light, margin));
        // The floor casts too, or it could not have acne.
        let fields =
            format!("entities: [{}, {}, (shape: Plane(size: (30, 30)))]", light.entity(""), boxes.entities(""));
        Case { name: format!("{} light {seed}", light.kind()), fields, sharp, blurred }
    };
    lights.as_flattened().par_iter().map(case).collect()
});

fn camera() -> Camera {
    Camera::new([1.0, 4.5, 5.5], DVec3::ZERO).sized(640, 360)
}

/// With the default settings, under each kind of light.
pub fn among_boxes(lab: &mut Lab, technique: &str) -> Result<()> {
    for Case { name, fields, sharp, blurred } in &*CASES {
        let mut scene = scene(fields, &[("view", "shadow"), ("shadows.technique", technique)])?;
        let image = lab.render(&mut scene, camera(), 0.0)?;
        let [leaks, acne] = if matches!(technique, "volume" | "rays") { sharp } else { blurred }.leaks_and_acne(&image);
        lab.expect_near(format!("{name}, share of the shadow that leaks"), leaks, 0.0, Mask::ACCEPTABLE[0]);
        lab.expect_near(format!("{name}, share of the light that is lost"), acne, 0.0, Mask::ACCEPTABLE[1]);
    }
    Ok(())
}

/// Over rays that are spread by the cosine. What a ray hits counts less with distance, and not at all at the radius.
fn openness(solids: &Solids, hit: Hit) -> f64 {
    const STEPS: UVec2 = UVec2::new(12, 16);
    let (a, b) = hit.normal.any_orthonormal_pair();
    let open = |step: UVec2| {
        let at = (step.as_dvec2() + 0.5) / STEPS.as_dvec2();
        let across = DVec2::from_angle(TAU * at.y) * at.x.sqrt();
        let ray = a * across.x + b * across.y + hit.normal * (1.0 - at.x).sqrt();
        let blocker = solids.cast(hit.point + hit.normal * 1e-3, ray);
        blocker.map_or(1.0, |it| (it.point.distance(hit.point) / RADIUS).min(1.0))
    };
    pixels(STEPS).map(open).sum::<f64>() / f64::from(STEPS.element_product())
}

/// Where two walls meet a floor.
pub fn ambient_occlusion(lab: &mut Lab) -> Result<()> {
    let solids = Solids::default()
        .cuboid([0.0, -0.5, 0.0], [80.0, 1.0, 80.0], 0.0)
        .cuboid([-0.5, 0.0, 0.0], [1.0, 40.0, 40.0], 0.0)
        .cuboid([0.0, 0.0, -0.5], [40.0, 40.0, 1.0], 0.0);
    let settings = [("ssao.enabled", "true"), ("ssao.radius", &RADIUS.to_string()), ("view", "ao")];
    let mut scene = scene(&format!("entities: [{}]", solids.entities("")), &settings)?;
    let (camera, mut errors) = (Camera::new([3.5, 3.0, 4.0], [0.0, 0.3, 0.0]), Vec::new());
    let image = lab.render(&mut scene, camera, 0.0)?;
    // A block of pixels has 128 samples, good to about 0.05. The blur lightens the crease itself by up to 0.1.
    lab.expect_image("a corner", &image, Tolerance::absolute(0.15), |pixel| {
        let expected = openness(&solids, solids.seen(&camera, pixel)?.filter(|hit| hit.point.length() < 1.8)?);
        errors.push((image.at(pixel).x - expected).abs());
        Some(DVec3::splat(expected))
    });
    lab.expect_near("the mean error", errors.iter().sum::<f64>() / errors.len() as f64, 0.0, 0.03);
    Ok(())
}

/// The mean error of a floor under 60 lamps of a glTF file, as a share of its light.
pub fn many_lamps(lab: &mut Lab) -> Result<()> {
    let (boxes, camera, mut gltf) = (random_boxes(3), camera().sized(160, 90), Gltf::default());
    let lamps = Vec::from_iter((0..60).map(f64::from).map(|number| {
        let place = DVec2::from_angle(2.4 * number) * 0.6 * (number + 0.5).sqrt();
        (dvec3(place.x, 2.1 + (0.37 * number).fract(), place.y), 0.2 + (0.618 * number).fract())
    }));
    for (position, candela) in &lamps {
        let lights = &mut gltf.json["extensions"]["KHR_lights_punctual"]["lights"];
        let light = append(lights, json!({"type": "point", "intensity": candela}));
        gltf.add("nodes", json!({"translation": position, "extensions": {"KHR_lights_punctual": {"light": light}}}));
    }
    let folder = scratch_folder()?;
    let path = folder.path().join("lamps.gltf");
    std::fs::write(&path, gltf.text()).map_err(|error| Error::in_file(&path, error))?;
    let fields = format!(
        r#"materials: {{"matte": (specular: 0)}},
        entities: [(model: File({path:?})), (shape: Plane(size: (30, 30)), material: "matte"), {}]"#,
        boxes.entities("")
    );
    let radiance = |point: DVec3| -> f64 {
        let from_lamp = |&(position, candela): &(DVec3, f64)| {
            let (l, distance) = (position - point).normalize_and_length();
            f64::from(boxes.is_clear(point + DVec3::Y * 1e-4, l, distance)) * candela * l.y / (PI * distance * distance)
        };
        lamps.iter().map(from_lamp).sum()
    };
    let floor = pixels(camera.size).filter(|pixel| pixel.element_sum() % 3 == 0).par_bridge();
    let floor: Vec<_> = floor.filter_map(|pixel| Some((pixel, radiance(boxes.floor_at(&camera, pixel)?)))).collect();
    for (technique, tolerance) in [("hard", 0.04), ("pcf", 0.04), ("variance", 0.04), ("volume", 0.04), ("rays", 0.025)]
    {
        let mut scene = scene(&fields, &[("shadows.technique", technique), ("shadows.size", "512")])?;
        let image = lab.render(&mut scene, camera, 0.0)?;
        let error: f64 = floor.iter().map(|&(pixel, expected)| (image.at(pixel).x - expected).abs()).sum();
        lab.expect_near(technique, error / floor.iter().map(|(_, expected)| expected).sum::<f64>(), 0.0, tolerance);
    }
    Ok(())
}
