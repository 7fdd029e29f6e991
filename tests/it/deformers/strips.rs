//! A translucent strip that flutters by vertex texture fetch, and the coloured shadow that it casts.

use glam::{DVec3, UVec2, dvec3};

use super::formulas::{Deformer, Moment, Vertex};
use super::{FLOOR, sheet};
use crate::support::{Camera, Lab, Lamp, Mask, Solids, Tolerance, With, assert_near, pixels, ron, scene_with};

const ROOT: DVec3 = dvec3(0.2, 0.5, -0.3);
const WIDTH: f64 = 0.8;
const LENGTH: f64 = 1.5;
const SEGMENTS: u32 = 12;
const FLUTTER: Deformer = Deformer::Flutter { amplitude: 0.5, length: LENGTH, wavelength: 4.0 };
const TIMES: [f64; 3] = [0.0, 1.0, 2.3];

fn entity() -> String {
    let shape = format!("Strip(size: ({WIDTH}, {LENGTH}), segments: {SEGMENTS})");
    format!(r#"(shape: {shape}, position: {}, material: "it", {})"#, ron(ROOT), FLUTTER.field())
}

fn triangles(moment: &Moment) -> Solids {
    sheet(UVec2::new(1, SEGMENTS), |place| {
        let (x, height) = (WIDTH * (place.x - 0.5), LENGTH * (1.0 - place.y));
        moment.moved(Vertex { position: ROOT + dvec3(x, height, 0.0), normal: DVec3::Z, height })
    })
}

#[test]
fn the_root_stays_where_it_is_while_the_tip_moves() {
    let lab = &mut Lab::new(Camera::new(ROOT + dvec3(0.0, 0.7, 3.0), ROOT + 0.7 * DVec3::Y).sized(180, 180));
    let mut scene = scene_with("double_sided: true", &entity());
    let tips = TIMES.map(|time| {
        lab.render_at(&mut scene, time);
        let points: Vec<_> = lab.positions().lit().map(|(_, point)| point - ROOT).collect();
        let mean_of = |is_chosen: fn(&&DVec3) -> bool| {
            points.iter().filter(is_chosen).sum::<DVec3>() / points.iter().filter(is_chosen).count() as f64
        };
        // A pixel is 14 mm.
        assert_near(mean_of(|point| point.y < 0.03).with_y(0.0).length(), 0.0, 0.008);
        mean_of(|point| point.y > 0.85 * LENGTH)
    });
    assert!(tips.windows(2).all(|pair| pair[0].distance(pair[1]) > 0.05), "the tip is at {tips:?}");
}

#[test]
fn the_floor_takes_the_strips_colour_where_its_shadow_is_now() {
    let (color, alpha, lamp) = (dvec3(0.9, 0.3, 0.1), 0.7, Lamp::Point(dvec3(0.0, 4.0, -3.0)));
    let lab = &mut Lab::new(Camera::new([2.5, 3.5, 3.5], [0.3, 0.0, 1.2]).sized(240, 135));
    let material = format!("color: {}, alpha: {alpha}, double_sided: true", ron(color));
    let mut scene = scene_with(&material, &format!("{}, {FLOOR}, {}", entity(), lamp.entity("")));
    scene.with("view", "shadow").with("shadows.technique", "pcf").with("shadows.cache", true);
    scene.with("shadows.size", 128).with("shadows.tint_size", 512).with("transparency", "sorted");
    let masks = TIMES.map(|time| {
        let image = lab.render_at(&mut scene, time);
        let mask = Mask::on_floor(&triangles(&FLUTTER.at(time, lab)), &lab.camera, lamp, 3);
        println!("{} pixels are tinted", mask.count(false));
        image.assert_matches(Tolerance::ALBEDO, |pixel| {
            Some(if mask.at(pixel)? { DVec3::ONE } else { DVec3::ONE.lerp(color, alpha) })
        });
        mask
    });
    for pair in masks.windows(2) {
        let has_changed = |&pixel: &UVec2| pair[0].at(pixel).zip(pair[1].at(pixel)).is_some_and(|(a, b)| a != b);
        assert!(pixels(lab.camera.size).filter(has_changed).count() > 20, "the shadow hardly moves");
    }
}
