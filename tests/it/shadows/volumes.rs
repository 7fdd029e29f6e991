//! Stencil volumes, which are exact but for the pixels on an edge.

use glam::{DVec2, DVec3, dvec2, dvec3};
use serde_json::json;

use super::{FLOOR, LAMPS, random_boxes, shadow_view, yard_camera};
use crate::support::{Camera, Gltf, Lab, Lamp, Mask, Solids, With};

#[test]
fn faces_that_stand_on_others_or_cross_them_agree_with_shadow_rays() {
    let solids = random_boxes(4).cuboid([0.0, -0.1, 0.0], [8.0, 0.2, 8.0], 0.0);
    let lab = &mut Lab::new(yard_camera());
    for lamp in LAMPS {
        let image = lab.render(shadow_view(lamp, &solids.entities("")).with("shadows.technique", "volume"));
        Mask::on_solids(&solids, &lab.camera, lamp).inset(1).assert_shown_by(&image);
    }
}

/// Upright sheets from y = 0.5 to 1.5, each between two points of the floor: as one mesh, and for rays.
fn sheets(ends: &[[DVec2; 2]]) -> (Gltf, Solids) {
    let (mut gltf, mut solids, mut positions) = (Gltf::default(), Solids::default(), Vec::new());
    for &[from, to] in ends {
        positions.extend(Gltf::SQUARE.map(|[x, y, _]| {
            let end = if x < 0.0 { from } else { to }.as_vec2();
            [end.x, 1.0 + y / 2.0, end.y]
        }));
        let (middle, degrees) = (from.midpoint(to), -(to - from).to_angle().to_degrees());
        solids = solids.cuboid([middle.x, 1.0, middle.y], [from.distance(to), 1.0, 1e-4], degrees as f32);
    }
    let primitive = json!({"attributes": {"POSITION": gltf.floats(&positions)}});
    gltf.show(primitive, json!({"doubleSided": true}), json!({}));
    (gltf, solids)
}

#[test]
fn open_and_non_manifold_meshes_agree_with_shadow_rays() {
    let [a, b, c, d, hub] = [dvec2(-1.0, -1.0), dvec2(1.0, -1.0), dvec2(1.0, 1.0), dvec2(-1.0, 1.0), dvec2(0.2, 0.0)];
    let meshes: [(&str, &[[DVec2; 2]]); 5] = [
        ("a sheet that faces the light", &[[b, d]]),
        ("a sheet that faces away", &[[d, b]]),
        ("a tube with one side wound the other way", &[[a, b], [b, c], [d, c], [d, a]]),
        ("four fins on one edge", &[[hub, a], [hub, b], [c, hub], [hub, d]]),
        ("a sheet three times over", &[[b, d], [b, d], [d, b]]),
    ];
    let lab = &mut Lab::new(yard_camera());
    for (name, ends) in meshes {
        let (gltf, solids) = sheets(ends);
        let file = gltf.save();
        for lamp in LAMPS {
            println!("{name}, {lamp:?}");
            let mut scene = shadow_view(lamp, &format!("{FLOOR}, (model: File({:?}))", file.path()));
            let image = lab.render(scene.with("shadows.technique", "volume"));
            Mask::on_floor(&solids, &lab.camera, lamp, 1).assert_shown_by(&image);
        }
    }
}

#[test]
fn the_camera_may_be_inside_a_volume_or_on_its_side() {
    let roof = Solids::default().cuboid([0.0, 2.0, 0.0], [2.0, 0.1, 2.0], 0.0);
    let lab = &mut Lab::new(yard_camera());
    for lamp in LAMPS {
        let mut scene = shadow_view(lamp, &format!("{FLOOR}, {}", roof.entities("")));
        // Behind the roof's middle, and behind an edge of its outline, where the near plane cuts the volume.
        for on_roof in [dvec3(0.0, 2.0, 0.0), dvec3(-1.0, 1.95, 0.0)] {
            let eye = on_roof - 0.8 * lamp.seen_from(on_roof).unwrap().0;
            lab.camera = Camera { fov_degrees: 70.0, ..Camera::new(eye, eye + dvec3(0.3, -1.0, -0.8)) };
            let image = lab.render(scene.with("shadows.technique", "volume"));
            Mask::on_floor(&roof, &lab.camera, lamp, 1).assert_shown_by(&image);
        }
    }
}

#[test]
fn an_orthographic_camera_sees_the_same_shadows() {
    // The second square is behind the camera, so its volume crosses the near plane.
    let places = [dvec3(-1.5, 0.5, 1.0), dvec3(2.0, 1.0, 5.0)];
    let solids = places.iter().fold(Solids::default(), |solids, &at| solids.cuboid(at, [1.0, 1.0, 1e-4], 0.0));
    let (lab, from) = (&mut Lab::new(Camera::front(1.0)), dvec3(2.5, 2.0, 10.0));
    for lamp in [Lamp::Sun(from), Lamp::Point(from)] {
        let mut gltf = Gltf::default();
        gltf.show_square(json!({}), json!({"scale": [9, 9, 9]}));
        for place in places {
            gltf.show_square(json!({}), json!({"translation": place, "scale": [0.5, 0.5, 0.5]}));
        }
        let lens = json!({"type": "orthographic", "orthographic": {"xmag": 3.2, "ymag": 1.8, "znear": 0, "zfar": 9}});
        let camera = gltf.add("cameras", lens);
        gltf.add("nodes", json!({"camera": camera, "translation": [0, 0, 4]}));
        let light = gltf.sun(from, 3.0);
        gltf.json["nodes"][light]["translation"] = json!(from);
        gltf.json["extensions"]["KHR_lights_punctual"]["lights"][0]["type"] = lamp.kind().to_lowercase().into();

        let mask = Mask::of(lab.camera.size, |pixel| {
            let on_wall = dvec3(f64::from(pixel.x) - 79.5, 44.5 - f64::from(pixel.y), 0.0) / 25.0;
            solids.is_clear(on_wall, DVec3::Z, 4.0).then(|| lamp.reaches(&solids, on_wall, DVec3::Z))?
        });
        let image = lab.render_own_view(gltf.open().with("view", "shadow").with("shadows.technique", "volume"), 0.0);
        mask.inset(1).assert_shown_by(&image);
    }
}
