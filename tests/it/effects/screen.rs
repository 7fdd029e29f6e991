//! Tiles, bad television and haze.

use glam::{DVec2, DVec3, UVec2, dvec3};

use super::patchwork;
use crate::support::{Camera, Image, Lab, Map, Tolerance, With, assert_near, pixels, ron, scene_with};

fn lab() -> Lab {
    Lab::new(Camera::front(3.0))
}

#[test]
fn each_tile_has_its_centres_colour_and_a_grey_edge() {
    let (lab, scene) = (&mut Lab::new(Camera::front(3.0).sized(157, 83)), &mut patchwork(""));
    lab.render(scene);
    let plain = lab.picture();
    for side in [2, 7, 16, 200] {
        lab.render(scene.with("tiles.size", side).with("output.dither", true).with("aa", "fxaa"));
        lab.picture().assert_matches(Tolerance::EXACT, |pixel| {
            let center = (pixel / side * side + side / 2).min(plain.size - 1);
            Some(if (pixel % side).min_element() == 0 { DVec3::splat(128.0) } else { plain.at(center) })
        });
    }
}

fn television(lab: &mut Lab, strength: f64, seed: u32, time: f64) -> Image {
    lab.render_at(patchwork("").with("bad_tv.strength", strength).with("bad_tv.seed", seed), time)
}

fn mean_gap(a: &Image, b: &Image) -> f64 {
    a.map(|pixel, color| (color - b.at(pixel)).abs()).mean().max_element()
}

#[test]
fn bad_television_fades_to_nothing_with_its_strength() {
    let lab = &mut lab();
    let clean = lab.render(&mut patchwork(""));
    television(lab, 0.0, 5, 2.0).assert_same(&clean, Tolerance::EXACT);
    let [faint, strong] = [0.001, 0.8].map(|strength| mean_gap(&television(lab, strength, 5, 2.0), &clean));
    assert!(faint < 0.002 && strong > 0.05, "{faint}, {strong}");
}

#[test]
fn bad_television_depends_on_the_seed_and_the_time_alone() {
    let (first, other) = (television(&mut lab(), 0.8, 5, 2.0), &mut lab());
    assert!(mean_gap(&television(other, 0.8, 6, 2.0), &first) > 0.02);
    assert!(mean_gap(&television(other, 0.8, 5, 2.5), &first) > 0.02);
    television(other, 0.8, 5, 2.0).assert_same(&first, Tolerance::EXACT);
}

#[test]
fn bad_television_looks_the_same_at_another_size() {
    let coarse = |factor: u32, seed| {
        let image = television(&mut Lab::new(Camera::front(3.0).sized(16 * factor, 9 * factor)), 0.8, seed, 2.0);
        let cell = |at: UVec2| pixels(UVec2::splat(factor)).map(|step| image.at(at * factor + step)).sum::<DVec3>();
        Image::of(UVec2::new(16, 9), |at| cell(at) / f64::from(factor * factor))
    };
    let small = coarse(12, 5);
    assert!(mean_gap(&small, &coarse(20, 5)) < 0.25 * mean_gap(&small, &coarse(20, 6)));
}

/// How far each pixel's light has moved, found from a far wall whose colour tells the place.
fn displacement(lab: &mut Lab, haze: DVec3, radius: f64, others: &str) -> Image {
    let ramp = Map::new(256, |uv| uv.extend(0.0).extend(1.0));
    let wall = r#"(position: (0, 0, -30), rotation: (90, 0, 0), shape: Plane(size: (60, 60)), material: "it")"#;
    let [plain, hazy] = [0, 1].map(|strength| {
        let haze = format!("(position: {}, haze: (radius: {radius:?}, strength: {strength}))", ron(haze));
        let material = format!("unlit: true, color_map: {ramp}, repeat: 60");
        lab.render(&mut scene_with(&material, &format!("{wall}, {haze}, {others}")))
    });
    hazy.map(
        |pixel, color| {
            if (color - plain.at(pixel)).abs().max_element() > 1e-3 { color - plain.at(pixel) } else { DVec3::ZERO }
        },
    )
}

#[test]
fn haze_is_a_lens_about_its_projection() {
    let (lab, place) = (&mut Lab::new(Camera::front(3.0).sized(320, 180)), dvec3(-0.7, 0.4, -1.0));
    let moved = displacement(lab, place, 0.8, "");
    let (center, radius) = (lab.camera.project(place), 0.8 / 4.0 * lab.camera.focal_length());
    let changed: Vec<DVec2> = moved.lit().map(|(pixel, _)| pixel.as_dvec2() + 0.5).collect();
    let (min, max) = changed.iter().fold((DVec2::MAX, DVec2::MIN), |(min, max), it| (min.min(*it), max.max(*it)));
    assert_near(((min + max) / 2.0).distance(center), 0.0, 1.5);
    assert_near(changed.iter().map(|it| it.distance(center)).fold(0.0, f64::max) / radius, 0.9, 0.1);
    // It magnifies: a pixel on the right shows what was further left.
    assert!(moved.at((center + DVec2::X * radius / 3.0).as_uvec2()).x < 0.0);
    assert!(moved.at((center - DVec2::X * radius / 3.0).as_uvec2()).x > 0.0);
}

#[test]
fn haze_weakens_with_distance_and_is_not_seen_from_behind_or_through_things() {
    let lab = &mut lab();
    let mut amount = |z, others| displacement(lab, DVec3::Z * z, 0.5, others).map(|_, it| it.abs()).sum().x;
    let [near, far] = [amount(1.0, ""), amount(-3.0, "")];
    assert!(far > 0.0 && far < near / 9.0, "{near}, {far}");
    assert_eq!(amount(5.0, ""), 0.0);
    assert_eq!(amount(-3.0, r#"(shape: Box(size: (2, 2, 0.1)), material: "it")"#), 0.0);
}
