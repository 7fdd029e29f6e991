//! The sun's shadow maps, against shadow rays.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use ashlight::Scene;
use glam::{DQuat, DVec3, dvec3};
use serde_json::json;

use super::{yard, yard_camera};
use crate::support::{Camera, Gltf, Hit, Image, Lab, Solids, Tolerance, With, pixels, ron, scene, sun};

const HIGH_SUN: DVec3 = dvec3(-0.48, 0.8, -0.36);
/// 16° above the horizon.
const LOW_SUN: DVec3 = dvec3(0.96, 0.28, 0.0);

/// One map over the yard is at most this wide, in metres.
const YARD_WIDTH: f64 = 12.0;

/// Posts along 200 m of ground, which takes every cascade.
fn avenue() -> Solids {
    let ground = Solids::default().cuboid([0.0, -0.5, -90.0], [200.0, 1.0, 200.0], 0.0);
    (0..12).fold(ground, |solids, post| {
        let size = 1.4_f64.powi(post);
        let side = if post % 2 == 0 { -0.7 } else { 0.4 };
        solids.cuboid([side * size, 0.15 * size, -2.0 * size], dvec3(0.2, 0.3, 0.2) * size, 20.0 * post as f32)
    })
}

fn avenue_camera() -> Camera {
    Camera::new([0.0, 2.0, 1.0], [0.0, 0.0, -5.0]).sized(320, 180)
}

/// The solids, scaled and then moved.
fn mask_scene(solids: &Solids, to_sun: DVec3, scale: f64, offset: DVec3) -> Scene {
    let (children, offset, sun) = (solids.entities(""), ron(offset), sun(to_sun, 3.0));
    let mut scene = scene(&format!("entities: [{sun}, (position: {offset}, scale: {scale}, children: [{children}])]"));
    scene.with("view", "shadow").with("shadows.technique", "pcf");
    scene
}

/// Whether the sun reaches a point; `None` if a shadow's edge is within `margin`, as the sun sees it.
fn is_sunlit(solids: &Solids, hit: Hit, to_sun: DVec3, margin: f64) -> Option<bool> {
    let facing = hit.normal.dot(to_sun);
    // Boxes stand upright. The triangles of a ball's coarser levels lean away from the sphere.
    let is_on_box = (hit.normal.y - hit.normal.y.round()).abs() < 1e-5;
    let grazing = if is_on_box { 0.1 } else { 0.3 };
    if facing < grazing {
        return (facing < -grazing).then_some(false);
    }
    let is_open = |across: DVec3| {
        let on_surface = hit.point + across - to_sun * across.dot(hit.normal) / facing;
        solids.cast(on_surface + hit.normal * 1e-3, to_sun).is_none()
    };
    let around =
        |step: u32| DQuat::from_axis_angle(to_sun, TAU * f64::from(step) / 8.0) * to_sun.any_orthonormal_vector();
    let open = is_open(DVec3::ZERO);
    (0..8).all(|step| [0.5, 1.0].iter().all(|part| is_open(around(step) * margin * part) == open)).then_some(open)
}

/// For each pixel, what the rays say. `margin` is given the distance from the camera.
fn traced_mask(solids: &Solids, camera: &Camera, to_sun: DVec3, margin: impl Fn(f64) -> f64) -> Vec<Option<bool>> {
    let trace = |pixel| {
        let hit = solids.seen(camera, pixel)??;
        is_sunlit(solids, hit, to_sun, margin(hit.point.distance(camera.eye)))
    };
    let mask: Vec<_> = pixels(camera.size).map(trace).collect();
    assert!([true, false].iter().all(|&lit| mask.iter().filter(|&&it| it == Some(lit)).count() > 1000));
    mask
}

/// Acne would darken a lit pixel, and a detached shadow would light one at the foot of a wall.
#[track_caller]
fn assert_mask(image: &Image, mask: &[Option<bool>]) {
    image.assert_matches(Tolerance::HALF_FLOAT, |pixel| {
        mask[(pixel.y * image.size.x + pixel.x) as usize].map(|lit| DVec3::splat(lit.into()))
    });
}

#[test]
fn one_hard_map_agrees_with_shadow_rays() {
    let lab = &mut Lab::new(yard_camera());
    for to_sun in [HIGH_SUN, LOW_SUN] {
        let mut scene = mask_scene(&yard(), to_sun, 1.0, DVec3::ZERO);
        scene.with("shadows.technique", "hard").with("shadows.cascades", 1).with("shadows.size", 512);
        let image = lab.render(&mut scene);
        // An edge moves by up to a texel in the map, and by another through the bias.
        assert_mask(&image, &traced_mask(&yard(), &lab.camera, to_sun, |_| 2.0 * YARD_WIDTH / 512.0));
        assert!(image.lit().all(|(_, color)| color == DVec3::ONE), "the edges are not hard");
    }
}

#[test]
fn filtered_shadows_have_no_acne_or_gap_at_any_scale_or_place() {
    let (camera, far) = (yard_camera(), dvec3(20_000.0, 1000.0, -30_000.0));
    let lab = &mut Lab::new(camera);
    for to_sun in [HIGH_SUN, LOW_SUN] {
        // The filter reaches a little over two texels, and the bias adds two more.
        let mask = traced_mask(&yard(), &camera, to_sun, |_| 5.0 * YARD_WIDTH / 2048.0);
        for (scale, offset) in [(1.0, DVec3::ZERO), (1e-4, DVec3::ZERO), (1e3, DVec3::ZERO), (1.0, far)] {
            println!("scale {scale}, at {offset}");
            lab.camera = Camera { eye: camera.eye * scale + offset, target: offset, ..camera };
            let image = lab.render(&mut mask_scene(&yard(), to_sun, scale, offset));
            assert_mask(&image, &mask);
            assert!(image.lit().any(|(_, color)| color.x < 1.0), "the edges are not filtered");
        }
    }
}

#[test]
fn cascades_are_sharp_nearby_and_reach_far() {
    let lab = &mut Lab::new(avenue_camera());
    // One map for everything has texels of 13 cm, which would fail this near the camera.
    let mask = traced_mask(&avenue(), &lab.camera, HIGH_SUN, |distance| 0.03 + 0.015 * distance);
    assert_mask(&lab.render(&mut mask_scene(&avenue(), HIGH_SUN, 1.0, DVec3::ZERO)), &mask);
}

/// In `view=cascades`, a cascade has a hue, and shadow darkens it.
fn hue(color: DVec3) -> [i64; 3] {
    (color.normalize_or_zero() * 5.0).round().as_i64vec3().into()
}

#[test]
fn the_cascades_view_shows_one_band_for_each() {
    let lab = &mut Lab::new(avenue_camera());
    let mut scene = mask_scene(&avenue(), HIGH_SUN, 1.0, DVec3::ZERO);
    for count in 1..=4 {
        let image =
            lab.render(scene.with("view", "cascades").with("shadows.size", 256).with("shadows.cascades", count));
        assert_eq!(image.lit().map(|(_, color)| hue(color)).collect::<BTreeSet<_>>().len(), count);
    }
}

#[test]
fn a_small_move_or_turn_leaves_the_shadows_where_they_were() {
    let (solids, first) = (avenue(), avenue_camera());
    let mut scene = mask_scene(&solids, HIGH_SUN, 1.0, DVec3::ZERO);
    // Texels are many pixels wide, so a map that slid by part of one would show.
    scene.with("view", "cascades").with("shadows.technique", "hard").with("shadows.size", 128);
    let lab = &mut Lab::new(first);
    let before = lab.render(&mut scene);
    let (step, stride) = (dvec3(0.05, 0.01, -0.04), dvec3(-0.23, 0.0, -0.31));
    for (eye, target) in [(step, step), (stride, stride), (DVec3::ZERO, dvec3(0.3, 0.1, 0.0))] {
        lab.camera = Camera { eye: first.eye + eye, target: first.target + target, ..first };
        let after = lab.render(&mut scene);
        let ground = |camera: &Camera, pixel| solids.seen(camera, pixel)?.filter(|hit| hit.solid == 0);
        after.assert_matches(Tolerance::EXACT, |pixel| {
            let was_at = first.project(ground(&lab.camera, pixel)?.point);
            // Farther off, a texel is foreshortened to less than a pixel.
            ground(&first, was_at.as_uvec2()).filter(|hit| hit.point.z > -7.0)?;
            before.flat_around(was_at).filter(|&color| hue(color) == hue(after.at(pixel)))
        });
    }
}

#[test]
fn the_cache_changes_no_pixel() {
    let fields = format!(
        r#"entities: [{}, {}], actions: [
            (on: [Time(at: 1)], do: Spawn((position: (0, 2, 0), shape: Sphere(radius: 0.4)))),
            (on: [Time(at: 2)], do: Spawn((position: (0, 0, 2), model: Figure(Robot()), clip: "walk"))),
        ]"#,
        sun(HIGH_SUN, 3.0),
        yard().entities("")
    );
    let camera = yard_camera().sized(160, 90);
    let [mut cached, mut uncached] = [true, false].map(|cache| {
        let mut scene = scene(&fields);
        scene.with("shadows.technique", "pcf").with("shadows.size", 512).with("shadows.cache", cache);
        (Lab::new(camera), scene)
    });
    // The time, the camera's sideways move, and whether the maps can stay.
    let steps = [(0.0, 0.0, false), (0.5, 0.0, true), (1.0, 0.0, false), (1.5, 2.0, false), (2.0, 0.0, false)];
    for (time, sideways, is_kept) in steps.into_iter().chain([(2.3, 0.0, false), (0.5, 0.0, false)]) {
        let [found, expected] = [&mut cached, &mut uncached].map(|(lab, scene)| {
            lab.renderer.reset_timings().unwrap();
            lab.camera.eye.x = camera.eye.x + sideways;
            lab.render_at(scene, time)
        });
        found.assert_same(&expected, Tolerance::EXACT);
        assert_eq!(cached.0.has_run("shadow.0"), !is_kept, "at {time} s");
    }
}

#[test]
fn a_cut_out_casts_only_where_it_is_solid() {
    let mut gltf = Gltf::default();
    // Behind the camera.
    gltf.show_half_square(json!({"translation": [0, 0, 6]}));
    gltf.show_square(json!({}), json!({"scale": [2, 2, 2]}));
    gltf.sun(DVec3::Z, 3.0);
    let lab = &mut Lab::new(Camera::front(3.0));
    let image = lab.render(gltf.open().with("view", "shadow").with("shadows.technique", "hard"));
    image.assert_matches(Tolerance::EXACT, |pixel| {
        let u = Gltf::square_uv_at(&lab.camera, pixel).filter(|uv| (uv.x - 0.5).abs() > 0.01)?.x;
        Some(DVec3::splat((u < 0.5).into()))
    });
}
