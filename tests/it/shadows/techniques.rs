//! What holds for every technique and every kind of light.

use std::f64::consts::PI;

use glam::{DVec3, dvec3};

use super::{FITTING_SIZE, FLOOR, LAMPS, TECHNIQUES, margin, random_boxes, shadow_view, yard, yard_camera};
use crate::support::{Lab, Lamp, MATTE, Mask, Solids, Tolerance, With, ron, scene};

/// Prints the shares of wrong pixels under each technique, and returns the lines that are not acceptable.
fn failures(case: &str, mut measure: impl FnMut(&str) -> [f64; 2]) -> Vec<String> {
    let failure = |technique| {
        let shares = measure(technique);
        let [leaks, acne] = shares.map(|share| 100.0 * share);
        let line = format!("{case}, {technique}: {leaks:.3}% of the shadow leaks, {acne:.3}% of the light is lost");
        println!("{line}");
        (!Mask::is_acceptable(shares)).then_some(line)
    };
    TECHNIQUES.into_iter().filter_map(failure).collect()
}

#[test]
fn a_vertical_light_or_a_tiny_or_huge_scene_needs_no_tuning() {
    let (camera, oblique) = (yard_camera(), LAMPS[0].position());
    let (lab, mut failed) = (&mut Lab::new(camera), Vec::new());
    for (place, scale) in [(5.0 * DVec3::Y, 1.0), (oblique, 1e-4), (oblique, 1e3)] {
        lab.camera.eye = camera.eye * scale;
        for (lamp, scaled) in Lamp::each_kind(place).into_iter().zip(Lamp::each_kind(place * scale)) {
            let mut scene = shadow_view(scaled, &format!("(scale: {scale}, children: [{}])", yard().entities("")));
            scene.with("shadows.size", FITTING_SIZE);
            let mask = Mask::on_solids(&yard(), &camera, lamp);
            failed.extend(failures(&format!("{} at {place}, scale {scale}", lamp.kind()), |technique| {
                let image = lab.render(scene.with("shadows.technique", technique));
                mask.inset(margin(technique)).leaks_and_acne(&image)
            }));
        }
    }
    assert!(failed.is_empty(), "{failed:#?}");
}

/// High enough for its shadow to be black under `variance` too.
fn table_top() -> Solids {
    Solids::default().cuboid([0.0, 1.2, 0.0], [1.4, 0.05, 1.1], 20.0)
}

#[test]
fn four_lights_each_cast_a_shadow_of_their_own() {
    let lamps = [
        (Lamp::Point(dvec3(3.0, 4.0, -1.0)), DVec3::X),
        (Lamp::Spot(dvec3(-3.0, 5.0, -1.0)), DVec3::Y),
        (Lamp::Sun(dvec3(0.0, 4.0, -3.0)), DVec3::Z),
        (Lamp::Point(dvec3(1.5, 4.0, -3.0)), DVec3::splat(0.5)),
    ];
    let lights = lamps.map(|(lamp, color)| lamp.entity(&format!("color: {}", ron(color)))).join(", ");
    let floor = r#"(shape: Plane(size: (20, 20)), material: "matte")"#;
    let mut scene = scene(&format!("{MATTE}, entities: [{lights}, {floor}, {}]", table_top().entities("")));
    let (lab, camera) = (&mut Lab::new(yard_camera()), yard_camera());
    let masks = lamps.map(|(lamp, _)| Mask::on_floor(&table_top(), &camera, lamp, 4));
    for technique in TECHNIQUES {
        println!("{technique}");
        let image = lab.render(scene.with("shadows.technique", technique).with("shadows.size", FITTING_SIZE));
        image.assert_matches(Tolerance::ALBEDO, |pixel| {
            let point = camera.on_plane(pixel, DVec3::Y).filter(|point| point.length() < 4.0)?;
            let share = |((lamp, color), mask): (&(Lamp, DVec3), &Mask)| {
                Some(color * f64::from(mask.at(pixel)?) * lamp.lux_on_floor(point)? / PI)
            };
            lamps.iter().zip(&masks).map(share).sum()
        });
    }
}

#[test]
fn a_blended_surface_receives_shadows() {
    let veil = r#"materials: {"veil": (specular: 0, alpha: 0.5)}"#;
    let floor = r#"(shape: Plane(size: (90, 90)), material: "veil", casts_shadow: false)"#;
    let (lab, camera) = (&mut Lab::new(yard_camera()), yard_camera());
    for lamp in LAMPS {
        let entities = format!("{}, {floor}, {}", lamp.entity(""), table_top().entities(""));
        let mut scene = scene(&format!("{veil}, entities: [{entities}]"));
        let mask = Mask::on_floor(&table_top(), &camera, lamp, 4);
        println!("{lamp:?}: {} shadowed", mask.count(false));
        for technique in TECHNIQUES {
            let image = lab.render(scene.with("shadows.technique", technique).with("shadows.size", 512));
            image.assert_matches(Tolerance::ALBEDO, |pixel| {
                let lux = lamp.lux_on_floor(camera.on_plane(pixel, DVec3::Y)?)?;
                Some(DVec3::splat(0.5 * f64::from(mask.at(pixel)?) * lux / PI))
            });
        }
    }
}

#[test]
fn switching_to_a_technique_equals_starting_with_it() {
    let camera = yard_camera().sized(160, 90);
    let open = || {
        let others = [LAMPS[1].entity(""), Lamp::Point(dvec3(2.0, 3.0, 1.0)).entity(""), FLOOR.into()].join(", ");
        let mut scene = shadow_view(LAMPS[0], &format!("{others}, {}", random_boxes(3).entities("")));
        scene.with("view", "final").with("shadows.size", 128).with("shadows.cache", true);
        scene
    };
    let fresh =
        TECHNIQUES.map(|technique| Lab::on_new_device(camera).render(open().with("shadows.technique", technique)));
    let (lab, mut scene) = (&mut Lab::new(camera), open());
    for next in [0, 1, 2, 3, 4, 2, 0, 4, 3, 1] {
        lab.render(scene.with("shadows.technique", TECHNIQUES[next])).assert_same(&fresh[next], Tolerance::EXACT);
        assert!(fresh[next].differences(&fresh[(next + 1) % fresh.len()], Tolerance::ALBEDO) > 50);
    }
}
