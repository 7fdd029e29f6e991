//! Summed waves, against their closed form.

use ashlight::Scene;
use glam::{DVec2, DVec3, UVec2, Vec3Swizzles, dvec3};

use super::formulas::Sea;
use crate::support::{Camera, Image, Lab, Panorama, Tolerance, With, pixels, scene_with};

const SEA: Sea = Sea { amplitude: 0.08, wavelength: 5.0, shortest: 1.2, count: 5, steepness: 0.8 };
const ROUGHNESS: f64 = 0.08;

/// A mirror. Its deformer also gets the `extra` fields.
fn water(shape: &str, extra: &str) -> Scene {
    let entity = format!(r#"(shape: {shape}, material: "it", deform: Waves({}, {extra}))"#, SEA.fields());
    scene_with(&format!("metallic: 1, roughness: {ROUGHNESS}"), &entity)
}

fn surface(calm: DVec2, time: f64) -> DVec3 {
    dvec3(calm.x, 0.0, calm.y) + SEA.offset(calm, time)
}

/// The point of the surface that is straight above or below `near`, and its normal by finite differences.
fn surface_at(near: DVec3, time: f64) -> (DVec3, DVec3) {
    let calm = (0..12).fold(near.xz(), |calm, _| near.xz() - SEA.offset(calm, time).xz());
    let [along_x, along_z] =
        DVec2::AXES.map(|axis| surface(calm + 1e-5 * axis, time) - surface(calm - 1e-5 * axis, time));
    (surface(calm, time), along_z.cross(along_x).normalize())
}

/// One pixel in four of those that show water.
fn point_at(positions: &Image, pixel: UVec2) -> Option<DVec3> {
    Some(positions.at(pixel)).filter(|&point| point != DVec3::ZERO && pixel % 2 == UVec2::ZERO)
}

fn lab() -> Lab {
    Lab::new(Camera::new([1.0, 3.0, 2.0], DVec3::ZERO))
}

#[test]
fn height_and_normal_match_the_closed_form() {
    let (lab, mut scene) = (&mut lab(), water("Grid(size: (6, 6), segments: 128)", ""));
    for time in [0.0, 1.3, 600.0] {
        let normals = lab.render_at(scene.with("view", "normal"), time);
        let positions = lab.positions();
        let expected = |pixel| Some(surface_at(point_at(&positions, pixel)?, time));
        // Flat triangles cut about a millimetre off the crests.
        positions.assert_matches(Tolerance::absolute(0.002), |pixel| Some(expected(pixel)?.0));
        normals.assert_matches(Tolerance::absolute(0.004), |pixel| Some(0.5 + 0.5 * expected(pixel)?.1));
    }
}

#[test]
fn the_waves_mirror_the_sky() {
    let (lab, panorama) = (&mut lab(), Panorama::new(Panorama::compass));
    let image = lab.render(water("Grid(size: (6, 6), segments: 128)", "").with("environment", &panorama));
    let positions = lab.positions();
    image.assert_matches(Tolerance::absolute(0.015), |pixel| {
        let (_, normal) = surface_at(point_at(&positions, pixel)?, 0.0);
        Some(Panorama::compass(lab.camera.ray(pixel).reflect(normal)))
    });
}

#[test]
fn waves_that_are_too_short_for_a_pixel_become_roughness() {
    // GGX's α² is the mean squared slope. That is measured over a wide patch.
    let slope = |at: UVec2| {
        let place = at.as_dvec2() * 0.737;
        let rise = |axis: DVec2| (SEA.offset(place + 1e-6 * axis, 0.0).y - SEA.offset(place, 0.0).y) / 1e-6;
        DVec2::from(DVec2::AXES.map(rise)).length_squared()
    };
    let mean_squared_slope = pixels(UVec2::splat(100)).map(slope).sum::<f64>() / 1e4;
    let (lab, mut scene) = (&mut lab(), water("Grid(size: (2000, 2000), segments: 2)", "fade: 0.001"));
    // From the second height, a pixel is as wide as the longest wave.
    for (height, lost) in [(3.0, 0.0), (550.0, mean_squared_slope)] {
        lab.camera = Camera::new(height * dvec3(0.0, 1.0, 0.1), DVec3::ZERO);
        let expected = DVec3::splat((ROUGHNESS.powi(4) + lost).powf(0.25));
        lab.render(scene.with("view", "roughness")).assert_matches(Tolerance::absolute(0.004), |_| Some(expected));
    }
    lab.render(scene.with("view", "normal")).assert_matches(Tolerance::HALF_FLOAT, |_| Some(dvec3(0.5, 1.0, 0.5)));
}

#[test]
fn vertices_lie_calm_beyond_the_fade_while_pixels_keep_their_normals() {
    let lab = &mut Lab::new(Camera::new([21.0, 3.0, 2.0], [20.0, 0.0, 0.0]));
    let normals = lab.render(water("Sea(radius: 40, inner: 0.5, segments: 64)", "fade: 2").with("view", "normal"));
    let camera = lab.camera;
    lab.positions().assert_matches(Tolerance::absolute(1e-3), |pixel| camera.on_plane(pixel, DVec3::Y));
    normals.assert_matches(Tolerance::absolute(0.004), |pixel| {
        let (_, normal) = surface_at(surface(camera.on_plane(pixel, DVec3::Y)?.xz(), 0.0), 0.0);
        Some(0.5 + 0.5 * normal)
    });
}
