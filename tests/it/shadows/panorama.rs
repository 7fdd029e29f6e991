//! The suns of a panorama cast shadows, and their light stays what it was.

use std::f64::consts::PI;

use glam::{DQuat, DVec3, dvec3};

use super::yard_camera;
use crate::support::{Lab, Lamp, MATTE, Mask, Panorama, Solids, Tolerance, With, scene};

const SKY: f64 = 0.2;

#[test]
fn two_suns_cast_where_the_turned_panorama_has_them_and_keep_their_light() {
    // The second lies across the panorama's seam. Each falls off smoothly, so that texels sample it well.
    let suns =
        [(dvec3(0.5, 0.7, 0.3), dvec3(900.0, 700.0, 500.0)), (dvec3(-0.7, 0.6, 0.0), dvec3(100.0, 200.0, 300.0))];
    const WIDTH: f64 = 0.03;
    let of_suns = |at: DVec3| suns.map(|(to, peak)| peak * (-(at.angle_between(to) / WIDTH).powi(2)).exp());
    let panorama = Panorama::new(|direction| SKY + of_suns(direction).iter().sum::<DVec3>());
    let slab = Solids::default().cuboid([0.0, 1.2, 0.0], [1.6, 0.05, 1.6], 0.0);
    let floor = r#"(shape: Plane(size: (90, 90)), material: "matte", casts_shadow: false)"#;
    let mut scene = scene(&format!("{MATTE}, entities: [{floor}, {}]", slab.entities("")));
    scene.with("environment", &panorama).with("environment.rotation", 40).with("environment.intensity", 0.5);
    let (lab, camera) = (&mut Lab::new(yard_camera()), yard_camera());
    let image = lab.render(scene.with("shadows.technique", "pcf").with("shadows.size", 512));

    let turned = suns.map(|(to, peak)| (DQuat::from_rotation_y(40f64.to_radians()) * to.normalize(), peak));
    let masks = turned.map(|(to, _)| Mask::on_floor(&slab, &camera, Lamp::Sun(to), 4));
    assert!(masks.iter().all(|mask| mask.count(false) > 200));
    image.assert_matches(Tolerance::relative(0.03), |pixel| {
        let lux =
            |sun: usize| Some(turned[sun].1 * PI * WIDTH * WIDTH * turned[sun].0.y * f64::from(masks[sun].at(pixel)?));
        Some(0.5 * (SKY + (lux(0)? + lux(1)?) / PI))
    });

    // The background still shows them.
    lab.camera.target = lab.camera.eye + turned[0].0;
    assert!(lab.render(&mut scene).middle().x > 0.4 * suns[0].1.x);
}
