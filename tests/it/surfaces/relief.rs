//! Relief mapping, against rays that march through the same heights.

use std::f64::consts::TAU;

use glam::{DVec3, UVec2, dvec3};

use super::{TILE, is_well_inside, tile_uv, uv_chart, uvs_shown_by};
use crate::support::{Camera, Image, Lab, Lamp, Map, Mask, SHADOW_TECHNIQUES, Solids, Tolerance, With, scene_with};

const DEPTH: f64 = 0.25;

/// Steep enough to hide each other.
fn hills() -> Map {
    Map::red(64, |uv| 0.5 + 0.45 * (3.0 * TAU * uv.x).sin() * (4.0 * TAU * uv.y).cos())
}

/// `None` where the ray only grazes a hill, which any search of a few steps may miss.
fn first_hit(heights: &Map, camera: &Camera, pixel: UVec2) -> Option<DVec3> {
    const STEPS: u32 = 2000;
    let entry = camera.on_plane(pixel, DVec3::Y).filter(|&point| is_well_inside(tile_uv(point)))?;
    let ray = camera.ray(pixel);
    let at = |step: u32| entry + ray / -ray.y * DEPTH * f64::from(step) / f64::from(STEPS);
    let clearance = |step: u32| at(step).y + DEPTH * (1.0 - heights.data(tile_uv(at(step))).x);
    let hit = (0..=STEPS).find(|&step| clearance(step) <= 0.0)?;
    let (before, after) = (hit.saturating_sub(STEPS / 8), hit + STEPS / 4);
    let is_clean = (0..before).all(|step| clearance(step) > 0.002) && (hit..after).all(|step| clearance(step) <= 0.0);
    Some(at(hit)).filter(|&point| is_clean && is_well_inside(tile_uv(point)))
}

#[test]
fn depth_and_uvs_are_those_of_the_displaced_surface() {
    let (chart, heights, lab) = (uv_chart(), hills(), &mut Lab::new(Camera::new([0.5, 1.1, 1.4], DVec3::ZERO)));
    let height = format!("height: (depth: {DEPTH}, mode: Relief, map: {heights})");
    let image = lab.render(&mut scene_with(&format!("unlit: true, color_map: {chart}, repeat: 2, {height}"), TILE));
    let hits = Image::of(image.size, |pixel| first_hit(&heights, &lab.camera, pixel).unwrap_or_default());
    let hit_at = |pixel| Some(hits.at(pixel)).filter(|&hit| hit != DVec3::ZERO);
    assert!(hits.lit().count() > 5000);
    // Three halvings narrow a step of two texels down to 8 mm.
    lab.positions().assert_matches(Tolerance::absolute(0.008), hit_at);
    // A sampler may round filtered heights to 8 bits.
    uvs_shown_by(&image)
        .assert_matches(Tolerance::absolute(0.005 + DEPTH / 255.0), |pixel| Some(tile_uv(hit_at(pixel)?).extend(0.0)));
}

#[test]
fn what_lies_in_a_relief_shows_only_in_its_valleys() {
    const LEVEL: f64 = -0.5 * DEPTH;
    let (heights, lab) = (hills(), &mut Lab::new(Camera::new([0.5, 1.1, 1.4], DVec3::ZERO)));
    let water = format!("(shape: Plane(size: (3, 3)), position: (0, {LEVEL}, 0))");
    // The second is shaded in the forward pass.
    for shading in ["", "phong: ()"] {
        let material = format!(
            "emissive: (1, 1, 1), repeat: 2, height: (depth: {DEPTH}, mode: Relief, map: {heights}), {shading}"
        );
        lab.render(&mut scene_with(&material, &format!("{TILE}, {water}"))).assert_matches(Tolerance::EXACT, |pixel| {
            let hit = first_hit(&heights, &lab.camera, pixel).filter(|hit| (hit.y - LEVEL).abs() > 0.005)?;
            Some(DVec3::splat((hit.y > LEVEL).into()))
        });
    }
}

#[test]
fn a_relief_takes_the_shadows_of_others_but_not_of_its_own_polygon() {
    let (heights, lab) = (hills(), &mut Lab::new(Camera::new([0.5, 3.0, 3.0], DVec3::ZERO)));
    let slab = Solids::default().cuboid([0.0, -0.25, 0.0], [8.0, 0.5, 8.0], 0.0);
    let blocker = Solids::default().cuboid([-1.0, 1.5, -0.8], [1.2, 0.1, 1.0], 20.0);
    let entities = format!("{}, {}", slab.entities(r#"material: "it""#), blocker.entities(""));
    let [sun, spot, point] = Lamp::each_kind(dvec3(-2.4, 5.0, -1.8));
    // Phong's model is shaded in the forward pass.
    for (lamp, shading) in [(sun, ""), (sun, "phong: ()"), (spot, ""), (point, "phong: ()")] {
        let mask = Mask::on_floor(&blocker, &lab.camera, lamp, 4);
        println!("{} lit and {} shadowed", mask.count(true), mask.count(false));
        let material = format!("repeat: 2, height: (depth: 0.1, mode: Relief, map: {heights}), {shading}");
        let mut scene = scene_with(&material, &format!("{entities}, {}", lamp.entity("")));
        let open = lab.render(scene.with("shadows.size", 512).with("shadows.cascades", 1));
        for technique in SHADOW_TECHNIQUES {
            println!("{lamp:?}, {technique}, {shading}");
            lab.render(scene.with("shadows.technique", technique)).assert_matches(Tolerance::ALBEDO, |pixel| {
                lab.camera.on_plane(pixel, DVec3::Y).filter(|point| point.abs().max_element() < 3.8)?;
                Some(open.at(pixel) * f64::from(mask.at(pixel)?))
            });
        }
    }
}
