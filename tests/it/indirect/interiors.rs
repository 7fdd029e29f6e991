//! How a bare model opens, if it is a room.

use ashlight::Scene;
use glam::{DQuat, DVec3, dvec3};
use serde_json::json;

use crate::process::Folder;
use crate::support::{Camera, Gltf, Lab, With, assert_near};

/// A box of squares around the origin, whose ceiling has that radiance.
fn shell(half_size: DVec3, faces_inwards: bool, glow: f64) -> Scene {
    let mut gltf = Gltf::default();
    for outwards in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let turn = DQuat::from_rotation_arc(DVec3::Z, if faces_inwards { -outwards } else { outwards });
        let node = json!({
            "translation": (outwards * half_size).to_array(), "rotation": turn.to_array(),
            "scale": (turn.inverse() * half_size).abs().to_array(),
        });
        let (glow, matte) =
            (glow * outwards.y.max(0.0), json!({"metallicFactor": 0, "baseColorFactor": [0.6, 0.6, 0.6, 1]}));
        gltf.show_square(json!({"pbrMetallicRoughness": matte, "emissiveFactor": [glow, glow, glow]}), node);
    }
    Scene::open(gltf.save().path()).unwrap()
}

#[test]
fn a_room_opens_from_inside_with_its_exposure_metered_and_stays_so_once_saved() {
    let (lab, scene) = (&mut Lab::new(Camera::front(1.0).sized(48, 27)), &mut shell(dvec3(2.0, 1.4, 3.0), true, 0.01));
    lab.render_own_view(scene.with("settle", 1), 0.0);
    assert!(lab.image("gbuffer.depth").pixels().all(|(_, depth)| depth.x > 0.0), "the sky shows");
    assert_near(lab.picture().mean().y, 125.0, 35.0);
    let folder = Folder::new();
    scene.save(&folder.path("room.ron")).unwrap();
    let saved = folder.read("room.ron");
    assert!(saved.contains("eye: (") && saved.contains(r#""exposure": "auto""#), "{saved}");
    assert!(!saved.contains(r#""ground": true"#), "{saved}");
}

#[test]
fn a_large_crate_and_a_dolls_room_are_objects() {
    let lab = &mut Lab::new(Camera::front(1.0).sized(48, 27));
    for (half_size, faces_inwards) in [(dvec3(2.0, 1.4, 3.0), false), (dvec3(0.2, 0.14, 0.3), true)] {
        lab.render_own_view(shell(half_size, faces_inwards, 0.0).with("quality", "fast"), 0.0);
        assert!(lab.image("gbuffer.depth").pixels().any(|(_, depth)| depth.x == 0.0), "no sky shows");
    }
}

#[test]
fn a_sealed_room_without_a_light_is_not_black() {
    let lab = &mut Lab::new(Camera::front(1.0).sized(48, 27));
    lab.render_own_view(shell(dvec3(2.0, 1.4, 3.0), true, 0.0).with("settle", 1), 0.0);
    assert_near(lab.picture().mean().y, 125.0, 35.0);
}
