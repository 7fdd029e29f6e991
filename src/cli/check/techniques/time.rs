//! Motion vectors, and the two ways of averaging over a pixel and over a shutter.

use glam::{DVec3, UVec2, dvec3};

use crate::cli::check::lab::{Lab, model, scene};
use crate::cli::check::reference::arm::{bending_arm, bent};
use crate::cli::check::reference::moment::{Moment, TENTH_OF_A_PIXEL, shown_motion};
use crate::cli::check::reference::{Camera, Gltf, Tolerance, ron};
use crate::error::Result;

const FRAME_SECONDS: f64 = 1.0 / 60.0;

/// A skinned mesh bends while the camera moves.
pub fn motion_vectors(lab: &mut Lab) -> Result<()> {
    let mut gltf = bending_arm();
    gltf.json["materials"][0]["doubleSided"] = true.into();
    let mut scene = model(&gltf)?;
    scene.set("view", "motion")?;
    let mut render = |time: f64, eye: DVec3| {
        let camera = Camera::new(eye, DVec3::ZERO);
        let triangles = Gltf::SQUARE.map(|rest| bent(rest, time).1).as_chunks().0.to_vec();
        lab.render(&mut scene, camera, time).map(|image| (image, Moment { camera, triangles }))
    };
    let (_, then) = render(0.7, dvec3(0.0, 0.0, 5.0))?;
    let (image, now) = render(0.7 + FRAME_SECONDS, dvec3(0.4, 0.2, 4.6))?;
    lab.expect_image("vectors", &image, TENTH_OF_A_PIXEL, |pixel| now.motion_since(&then, pixel).map(shown_motion));
    Ok(())
}

/// A white bar that is `width` pixels wide and taller than the view, with its middle at `place`, and its fields.
fn bar(camera: &Camera, place: f64, width: f64, fields: &str) -> String {
    let metres = camera.eye.z / camera.focal_length();
    let position = ron(DVec3::X * (place - f64::from(camera.size.x) / 2.0) * metres);
    format!(
        r#"materials: {{"it": (unlit: true)}}, entities: [(position: {position}, {fields} children: [
            (shape: Plane(size: ({}, 9)), rotation: (90, 0, 0), material: "it")])]"#,
        width * metres
    )
}

fn coverage(pixel: UVec2, place: f64, width: f64) -> f64 {
    let left = f64::from(pixel.x);
    ((left + 1.0).min(place + width / 2.0) - left.max(place - width / 2.0)).max(0.0)
}

/// A wire that is a third of a pixel wide, and lies across two.
pub fn taa(lab: &mut Lab) -> Result<()> {
    let (camera, place, width) = (Camera::front(3.0).sized(48, 12), 20.07, 0.33);
    for (case, settle, frames) in [("settled", "auto", 1), ("live", "0", 40)] {
        let mut scene = scene(&bar(&camera, place, width, ""), &[("aa", "taa"), ("settle", settle)])?;
        (0..frames).try_for_each(|frame| lab.render(&mut scene, camera, f64::from(frame) * FRAME_SECONDS).map(drop))?;
        let image = lab.radiance()?;
        lab.expect_image(case, &image, Tolerance::absolute(1.0 / 16.0), |it| {
            Some(DVec3::splat(coverage(it, place, width)))
        });
    }
    Ok(())
}

/// A bar at a steady speed.
pub fn motion_blur(lab: &mut Lab) -> Result<()> {
    const MOMENTS: u32 = 500;
    let (camera, start, width, speed, shutter) = (Camera::front(3.0).sized(64, 96), 14.0, 12.0, 10.0, 0.8);
    // So slow a sine is straight.
    let (period, metres) = (100.0, camera.eye.z / camera.focal_length());
    let offset = speed * metres / FRAME_SECONDS * period / std::f64::consts::TAU;
    let fields = bar(&camera, start, width, &format!("motion: [Sway(offset: ({offset}, 0, 0), period: {period})],"));
    let exposed = |pixel| {
        let place = |moment| start + speed * (1.0 + shutter * (f64::from(moment) + 0.5) / f64::from(MOMENTS));
        (0..MOMENTS).map(|moment| coverage(pixel, place(moment), width)).sum::<f64>() / f64::from(MOMENTS)
    };
    for (case, settle, tolerance) in [("settled", "auto", 0.07), ("live", "0", 0.12)] {
        let mut scene = scene(&fields, &[("motion_blur.shutter", &shutter.to_string()), ("settle", settle)])?;
        lab.render(&mut scene, camera, 0.0)?;
        let image = lab.render(&mut scene, camera, FRAME_SECONDS)?;
        lab.expect_image(case, &image, Tolerance::absolute(tolerance), |pixel| Some(DVec3::splat(exposed(pixel))));
    }
    Ok(())
}
