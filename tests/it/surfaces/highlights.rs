//! Specular anti-aliasing, which roughens a surface by how much its normal turns within a pixel.

use glam::{DVec3, UVec2};

use crate::support::{Camera, Lab, Solids, Tolerance, With, scene_with};

#[test]
fn a_small_ball_is_roughened_by_its_curvature_and_a_flat_face_is_not() {
    const ROUGHNESS: f64 = 0.2;
    let solids = Solids::default().ball([0.6, 0.0, 0.0], 0.3).cuboid([-0.8, 0.0, 0.0], [1.0, 1.0, 1.0], 20.0);
    let lab = &mut Lab::new(Camera::front(3.0));
    let mut scene = scene_with(&format!("roughness: {ROUGHNESS}"), &solids.entities(r#"material: "it""#));
    for (is_on, strength) in [(false, 0.0), (true, 0.3)] {
        let image = lab.render(scene.with("view", "roughness").with("aa.specular", is_on));
        let camera = lab.camera;
        for solid in [0, 1] {
            let normal_at = |pixel| Some(solids.seen(&camera, pixel)?.filter(|hit| hit.solid == solid)?.normal);
            // Devices differ in which neighbours they compare. The ball's roughness rises by about 0.1.
            image.assert_matches(Tolerance::absolute(0.015), |pixel| {
                normal_at(pixel).filter(|normal| normal.dot(-camera.ray(pixel)) > 0.8)?;
                let turn = |step| Some(normal_at(pixel + step)?.distance_squared(normal_at(pixel - step)?) / 4.0);
                let variance = turn(UVec2::X)? + turn(UVec2::Y)?;
                Some(DVec3::splat((ROUGHNESS.powi(4) + strength * variance).powf(0.25)))
            });
        }
    }
}
