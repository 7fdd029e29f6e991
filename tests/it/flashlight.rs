//! A spot light that projects a picture, held by the camera.

use std::f64::consts::PI;

use glam::{DVec2, DVec3, dvec3};
use image::RgbImage;
use tempfile::NamedTempFile;

use crate::support::{Camera, Lab, Lamp, MATTE, Mask, Solids, Tolerance, With, linear_from_srgb, scene};

/// In rows, from the top left.
const QUARTERS: [[u8; 3]; 4] = [[255, 40, 40], [40, 255, 40], [40, 40, 255], [200, 200, 90]];
const WALL: &str = r#"(rotation: (90, 0, 0), shape: Plane(size: (60, 60)), material: "matte")"#;

fn cookie() -> NamedTempFile {
    let file = NamedTempFile::with_suffix(".png").unwrap();
    RgbImage::from_fn(64, 64, |x, y| QUARTERS[(y / 32 * 2 + x / 32) as usize].into()).save(file.path()).unwrap();
    file
}

/// `place` runs from -1 to 1, rightwards and down. Filtering mixes the quarters where they meet.
fn color_at(place: DVec2) -> Option<DVec3> {
    let quarter = 2 * usize::from(place.y > 0.0) + usize::from(place.x > 0.0);
    (place.abs().min_element() > 0.025).then(|| linear_from_srgb(QUARTERS[quarter]))
}

#[test]
fn the_picture_lands_where_it_is_projected_and_fades_with_the_square_of_distance() {
    let (cookie, post) = (cookie(), Solids::default().cuboid([0.2, 0.0, 1.2], [0.25, 0.6, 0.1], 0.0));
    let light = format!(
        "Spot(candela: 30, cone: (24, 25), shadows: true, projects: File({:?}), on_camera: true)",
        cookie.path()
    );
    let held = format!("(position: (0.9, -0.3, 0), light: {light})");
    let mut scene = scene(&format!("{MATTE}, entities: [{WALL}, {held}, {}]", post.entities("")));
    let lab = &mut Lab::new(Camera::front(1.0));
    for eye in [dvec3(0.0, 0.0, 4.0), dvec3(-2.0, 1.5, 5.0)] {
        let camera = Camera::new(eye, DVec3::ZERO).sized(320, 180);
        let torch = eye + camera.axes() * dvec3(0.9, 0.3, 0.0);
        let mask = Mask::of(camera.size, |pixel| {
            let point = camera.on_plane(pixel, DVec3::Z).filter(|_| matches!(post.seen(&camera, pixel), Some(None)))?;
            Lamp::Point(torch).reaches(&post, point, DVec3::Z)
        });
        let mask = mask.inset(2);
        println!("{} pixels are shadowed", mask.count(false));
        lab.camera = camera;
        let image = lab.render(scene.with("shadows.technique", "pcf").with("shadows.size", 512));
        image.assert_matches(Tolerance::ALBEDO, |pixel| {
            let offset = camera.on_plane(pixel, DVec3::Z)? - torch;
            let (seen, degrees) =
                (camera.axes().transpose() * offset, offset.angle_between(camera.forward()).to_degrees());
            let in_cone = (!(23.9..25.1).contains(&degrees)).then_some(degrees < 24.0)?;
            let lux = f64::from(in_cone && mask.at(pixel)?) * 30.0 * -offset.z / offset.length().powi(3);
            Some(color_at(seen.truncate() / seen.z / 25_f64.to_radians().tan())? * lux / PI)
        });
    }
}

#[test]
fn nothing_is_projected_backwards() {
    let lab = &mut Lab::new(Camera::front(4.0));
    // It shines to the right, along the wall, with the widest cone there is.
    let light =
        "(position: (0, 0, 0.5), look_at: (1, 0, 0.5), light: Spot(candela: 30, cone: (89, 90), projects: Window))";
    let image = lab.render(&mut scene(&format!("{MATTE}, entities: [{WALL}, {light}]")));
    assert!(image.lit().count() > 1000 && image.lit().all(|(pixel, _)| pixel.x >= image.size.x / 2));
}
