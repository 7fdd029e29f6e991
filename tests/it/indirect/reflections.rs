//! Reflections and refraction, against the path tracer.

use super::{LAMP, inside, room_with, truth};
use crate::support::{Camera, Lab, With, assert_near, block_error};

/// The errors without rays and with them.
fn errors(material: &str, entity: &str, camera: Camera) -> [f64; 2] {
    let glow = r#"(shape: Box(size: (0.3, 2, 0.3)), material: "red", position: (0.3, -0.5, -1.2))"#;
    let (lab, scene) = (&mut Lab::new(camera), &mut room_with(material, &format!("{LAMP}, {glow}, {entity}"), ""));
    let truth = truth(lab, scene);
    ["environment", "rays"].map(|kind| block_error(&lab.render(scene.with("reflections", kind)), &truth))
}

#[test]
fn a_metal_floor_shows_the_lit_room_at_every_roughness() {
    let floor = r#"(shape: Plane(size: (2.9, 2.9)), material: "it", position: (0, -1.4, 0))"#;
    for roughness in [0.05, 0.25, 0.5] {
        let camera = Camera::new([0.0, -0.8, 1.2], [0.0, -1.4, 0.0]).sized(128, 72);
        let [without, with] = errors(&format!("metallic: 1, roughness: {roughness}"), floor, camera);
        assert!(with < 0.12 && with < 0.7 * without, "{with} against {without} at {roughness}");
    }
}

#[test]
fn a_ball_of_glass_turns_the_room_round() {
    let ball = r#"(shape: Sphere(radius: 0.4), material: "it", position: (0, 0, 0.2), casts_shadow: false)"#;
    let camera = Camera::new([0.0, 0.0, 1.4], [0.0; 3]).sized(72, 72);
    let [without, with] = errors("transmission: 1, thickness: 0.8, roughness: 0", ball, camera);
    assert!(with < 0.12 && with < 0.6 * without, "{with} against {without}");
}

#[test]
fn no_mirror_or_varnish_shows_the_sky_indoors() {
    let ball = r#"(shape: Sphere(radius: 0.6), material: "it", position: (0, -0.5, -0.5))"#;
    for material in ["metallic: 1, roughness: 0", "clearcoat: 1"] {
        let (lab, scene) = (&mut inside(), &mut room_with(material, ball, ""));
        let brightest = |lab: &mut Lab, scene| lab.render(scene).pixels().map(|it| it.1.z).fold(0.0, f64::max);
        assert_near(brightest(lab, scene.with("environment", "sky").with("reflections", "rays")), 0.0, 0.002);
    }
}
