//! What blended and transmissive casters let through.

use glam::{DVec3, dvec3};
use serde_json::json;

use super::{FLOOR, yard_camera};
use crate::support::{Gltf, Lab, Lamp, Mask, Solids, Tolerance, With, ron, scene};

const COLOR: DVec3 = dvec3(0.9, 0.5, 0.2);

#[test]
fn a_translucent_ball_tints_every_kind_of_light_behind_it_and_nothing_before_it() {
    let ball = Solids::default().ball([0.0, 1.0, 0.0], 0.7);
    let shelf = Solids::default().cuboid([0.0, 1.9, 0.0], [1.2, 0.02, 0.8], 0.0);
    let (lab, camera) = (&mut Lab::new(yard_camera()), yard_camera());
    let floor_at = |pixel| shelf.floor_at(&camera, pixel).and(ball.floor_at(&camera, pixel));
    // What each of its two surfaces lets through, when sorted and when exact.
    let (blended, glass) = ("alpha: 0.6", "transmission: 0.8, specular: 0, roughness: 0");
    let (stained, covered) = (DVec3::ONE.lerp(COLOR, 0.6), 0.4 * (1.0 - 0.6 * (0.9 - COLOR)));
    let [sun, spot, point] = Lamp::each_kind(dvec3(0.3, 3.0, -0.2));
    for (lamp, technique, material, transparency, each_surface) in [
        (point, "pcf", blended, "sorted", stained),
        (point, "volume", glass, "sorted", 0.8 * COLOR),
        (spot, "pcf", blended, "exact", covered),
        (sun, "pcf", blended, "exact", covered),
        (sun, "virtual", glass, "exact", 0.8 * COLOR),
        (sun, "rays", blended, "exact", covered),
    ] {
        println!("{lamp:?}, {technique}, {material}, {transparency}");
        let entities =
            [lamp.entity(""), FLOOR.into(), ball.entities(r#"material: "it""#), shelf.entities("casts_shadow: false")];
        let materials = format!(r#"materials: {{"it": (color: {}, {material})}}"#, ron(COLOR));
        let mut scene = scene(&format!("{materials}, entities: [{}]", entities.join(", ")));
        scene.with("view", "shadow").with("shadows.size", 256).with("shadows.tint_size", 128);
        let image = lab.render(scene.with("shadows.technique", technique).with("transparency", transparency));
        let mask = Mask::of(camera.size, |pixel| lamp.reaches(&ball, floor_at(pixel)?, DVec3::Y)).inset(4);
        assert!(mask.count(false) > 100);
        let through = each_surface * each_surface;
        image.assert_matches(Tolerance::ALBEDO, |pixel| Some(through.max(DVec3::splat(mask.at(pixel)?.into()))));
        image.assert_matches(Tolerance::HALF_FLOAT, |pixel| {
            shelf.seen(&camera, pixel)?.filter(|hit| hit.normal.y > 0.9).map(|_| DVec3::ONE)
        });
    }
}

#[test]
fn a_table_between_two_panes_takes_the_tint_of_the_upper_one_alone_and_follows_its_edits() {
    let table = Solids::default().cuboid([0.0, 0.5, 0.0], [3.0, 0.1, 3.0], 0.0);
    let mut scene = scene(&format!(
        r#"materials: {{"upper": (color: {}, transmission: 1, specular: 0), "lower": (alpha: 0.8)}}, entities: [
            {}, {}, (shape: Plane(size: (4, 4)), position: (0, 9, 0), material: "upper"),
            (shape: Plane(size: (4, 4)), material: "lower")]"#,
        ron(COLOR),
        Lamp::Sun(dvec3(0.01, 9.0, 0.0)).entity(""),
        table.entities("")
    ));
    scene.with("view", "shadow").with("shadows.technique", "pcf").with("shadows.size", 256).with("shadows.cache", true);
    let (lab, camera) = (&mut Lab::new(yard_camera()), yard_camera());
    for share in [1.0, 0.5] {
        scene.set_material("upper", "transmission", &share.to_string()).unwrap();
        lab.render(&mut scene).assert_matches(Tolerance::ALBEDO, |pixel| {
            table.seen(&camera, pixel)?.filter(|hit| hit.point.abs().max_element() < 1.3).map(|_| COLOR * share)
        });
    }
}

#[test]
fn where_alpha_is_1_a_blended_surface_looks_and_casts_as_a_cut_out_does() {
    let lab = &mut Lab::new(yard_camera().sized(160, 90));
    for technique in ["pcf", "volume"] {
        let [blended, masked] = ["BLEND", "MASK"].map(|mode| {
            let mut gltf = Gltf::default();
            gltf.sun(dvec3(1.0, 2.0, 1.0), 3.0);
            gltf.show_square(json!({}), json!({"rotation": [-0.5f64.sqrt(), 0, 0, 0.5f64.sqrt()], "scale": [9, 9, 9]}));
            let alpha = gltf.texture(2, json!({"magFilter": 9728}), |x, _| [255, 0, 0, 255 * x as u8]);
            let factors = json!({"baseColorTexture": {"index": alpha}, "metallicFactor": 0});
            let node = json!({"translation": [0, 1, 0], "scale": [2, 2, 2]});
            gltf.show_square(json!({"alphaMode": mode, "pbrMetallicRoughness": factors}), node);
            let mut scene = gltf.open();
            lab.render(scene.with("shadows.technique", technique).with("shadows.size", 256))
        });
        // The G-buffer rounds the normal of one of them, which may turn a tap.
        assert!(masked.lit().count() > 5000 && blended.differences(&masked, Tolerance::ALBEDO) <= 2);
    }
}
