//! What the GPU counts: instances in the frustum, clusters, and samples that pass an occlusion query.

use std::f64::consts::TAU;

use glam::{DVec3, dvec3};

use crate::cli::check::lab::{Lab, scene};
use crate::cli::check::reference::{Camera, Tolerance, moments};
use crate::error::Result;

/// The boxes are so small that their centres decide.
pub fn frustum_culling(lab: &mut Lab) -> Result<()> {
    let boxes = "(shape: Box(size: (0.0001, 0.0001, 0.0001)), copies: Grid(count: (41, 1, 41), step: (1, 0, 1)))";
    let camera = Camera::new([0.3, 4.0, 0.2], [5.0, 0.0, -8.0]);
    lab.render(&mut scene(&format!("entities: [{boxes}]"), &[])?, camera, 0.0)?;
    let in_view = |&point: &DVec3| {
        let place = camera.project(point) / camera.size.as_dvec2();
        (point - camera.eye).dot(camera.forward()) > 0.0 && (place - 0.5).abs().max_element() < 0.5
    };
    let centers = (-20..=20).flat_map(|x| (-20..=20).map(move |z| dvec3(x.into(), 0.0, z.into())));
    let drawn = lab.renderer.stats()?.instances as f64;
    lab.expect_near("instances drawn", drawn, centers.filter(in_view).count() as f64, 0.0);
    Ok(())
}

/// A dense ball comes out from behind a wall. Its clusters have no cracks, and none comes a frame late.
pub fn clusters(lab: &mut Lab) -> Result<()> {
    let fields = "entities: [(shape: Sphere(radius: 1, segments: 192)),
        (shape: Box(size: (1, 3, 0.01)), position: (-0.5, 0, 1.2), motion: [Sway(offset: (-9, 0, 0), period: 4)])]";
    // In so small a picture, the ball would otherwise be drawn whole.
    let settings = [("culling", "pyramid"), ("settle", "0"), ("lod.error", "0.2")];
    let (ball, camera) = (&mut scene(fields, &settings)?, Camera::front(2.6));
    for time in [0.0, 0.0, 1.0] {
        lab.render(ball, camera, time)?;
    }
    let (positions, pixel_metres) = (camera.unproject(&lab.depths()?), camera.eye.length() / camera.focal_length());
    lab.expect_image("positions", &positions, Tolerance::absolute(pixel_metres), |pixel| {
        let ray = camera.ray(pixel);
        let (nearest, miss) = (-camera.eye.dot(ray), camera.eye.cross(ray).length());
        let on_ball = || camera.eye + ray * (nearest - (1.0 - miss * miss).sqrt());
        if miss > 1.0 { Some(DVec3::ZERO) } else { (miss < 0.9).then(on_ball) }
    });
    let share = lab.renderer.stats()?.triangles as f64 / (192.0 * 190.0);
    lab.expect_near("share of the triangles drawn", share, 0.0, 0.7);
    Ok(())
}

/// A flare's halo is as bright as its source is uncovered, in that very frame.
pub fn occlusion_queries(lab: &mut Lab) -> Result<()> {
    const SOURCE: f64 = 0.5;
    // The shutter, at z = 2, ends at x = 0 and sways by a metre in four seconds.
    let fields = format!(
        r#"materials: {{"black": (color: (0, 0, 0), unlit: true)}}, entities: [
            (light: Point(candela: 1, flare: (size: 1.5, source: {SOURCE}, radiance: 2))),
            (position: (-5, 0, 2), shape: Box(size: (10, 10, 0.001)), material: "black",
             motion: [Sway(offset: (1, 0, 0), period: 4)]),
        ]"#
    );
    for distance in [5.0, 9.0] {
        let camera = Camera::front(distance).sized(320, 180);
        let (open, mut scene) = (lab.render(&mut scene(&fields, &[])?, camera, 3.0)?, scene(&fields, &[])?);
        let off_center = moments(&open).0.distance(camera.project(DVec3::ZERO));
        lab.expect_near(format!("from {distance} m, pixels off centre"), off_center, 0.0, 0.1);
        // Each is far from the one before, so the count of an earlier frame would be wrong.
        for time in [0.0, 1.0, 3.0, 4.1, 6.9, 8.0, 9.0, 10.1] {
            let edge = (TAU * time / 4.0).sin() * distance / (distance - 2.0);
            let uncovered = (0.5 - edge / (2.0 * SOURCE)).clamp(0.0, 1.0);
            // The shutter and the source each end on a whole pixel.
            let one_column = distance / camera.focal_length() / (2.0 * SOURCE);
            let tolerance = if time.fract() == 0.0 { 0.002 } else { one_column };
            let share = lab.render(&mut scene, camera, time)?.sum().x / open.sum().x;
            lab.expect_near(format!("from {distance} m at {time} s, share of the halo"), share, uncovered, tolerance);
        }
    }
    Ok(())
}
