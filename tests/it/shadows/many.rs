//! More lights than a mask has channels for. `ashlight check shadows.many` has the error of each technique.

use std::f64::consts::PI;

use ashlight::Scene;
use glam::{DVec3, UVec2, dvec3};

use crate::support::{Camera, Lab, MATTE, Tolerance, With, pixels, scene};

const CANDELA: f64 = 0.1;
const RANGE: f64 = 0.5;
const HEIGHT: f64 = 0.2;

/// A lamp in each square metre, which lights only that. A wall beside it hides the floor beyond x = 0.1.
fn cells(side: u32, more: &str) -> Scene {
    scene(&format!(
        r#"{MATTE}, entities: [(shape: Plane(size: (99, 99)), material: "matte"), {more}
            (copies: Grid(count: ({side}, 1, {side}), step: (1, 0, 1)), children: [
                (position: (0, {HEIGHT}, 0), light: Point(candela: {CANDELA}, range: {RANGE}, shadows: true)),
                (position: (0.08, 0.12, 0), shape: Box(size: (0.04, 0.24, 0.8))),
            ]),
        ]"#
    ))
}

/// From so far above that the walls hide nothing.
fn from_above(side: u32, pixels_per_cell: u32) -> Camera {
    let camera = Camera::new([0.0, 300.0, 0.3], DVec3::ZERO).sized(side * pixels_per_cell, side * pixels_per_cell);
    Camera { fov_degrees: 2.0 * (f64::from(side) / 600.0).atan().to_degrees(), ..camera }
}

#[test]
fn each_of_1024_lamps_casts_even_when_the_atlas_has_one_small_page() {
    let (camera, mut scene) = (from_above(32, 8), cells(32, ""));
    let lab = &mut Lab::new(camera);
    scene.with("shadows.size", 256).with("shadows.pages", 1);
    for technique in ["pcf", "rays"] {
        let (image, mut counts) = (lab.render(scene.with("shadows.technique", technique)), [0, 0]);
        image.assert_matches(Tolerance { relative: 0.03, absolute: 0.005 }, |pixel| {
            let point = camera.on_plane(pixel, DVec3::Y)?;
            let offset = point - dvec3(point.x.floor() + 0.5, HEIGHT, point.z.floor() + 0.5);
            let window = (1.0 - (offset.length() / RANGE).powi(4)).max(0.0);
            let is_lit = (offset.x < -0.1 || offset.x > 0.15).then_some(offset.x < 0.0)?;
            counts[usize::from(is_lit)] += usize::from(window > 0.5);
            Some(DVec3::splat(f64::from(is_lit) * CANDELA * window * HEIGHT / (PI * offset.length().powi(3))))
        });
        assert!(counts.iter().all(|&count| count >= 4 * 1024), "{counts:?}");
    }
}

#[test]
fn only_the_maps_near_what_moves_are_drawn_again() {
    let ball =
        "(position: (0.3, 0.1, 0.5), shape: Sphere(radius: 0.05), motion: [Sway(offset: (0, 0, 1), period: 4)]),";
    let labs = &mut [(); 2].map(|()| Lab::new(from_above(8, 16)));
    let mut scenes = [true, false].map(|cache| {
        let mut scene = cells(8, ball);
        scene.with("shadows.technique", "pcf").with("shadows.size", 512).with("shadows.cache", cache);
        scene
    });
    let mut step = |time: f64, nearer: f64, settle: &str| {
        [0, 1].map(|index| {
            labs[index].camera.eye = dvec3(0.0, 6.0 - nearer, 5.0);
            labs[index].camera.fov_degrees = 60.0;
            (labs[index].render_at(scenes[index].with("settle", settle), time), labs[index].stats().draw_calls)
        })
    };
    step(0.0, 0.0, "auto");
    // It passes through a lamp's reach, leaves it for the next, and comes back.
    for time in [0.1, 1.0, 2.0] {
        let [(cached, few), (redrawn, all)] = step(time, 0.0, "auto");
        cached.assert_same(&redrawn, Tolerance::EXACT);
        assert!(all > 300 && few < all / 10, "{few} of {all} draws");
    }
    // Some maps change their size, and the others stay in their tiles.
    let [(cached, few), (redrawn, all)] = step(2.0, 0.4, "0");
    assert!(few < all / 3, "{few} of {all} draws");
    assert!(cached.differences(&redrawn, Tolerance::ALBEDO) < 10);
}

#[test]
fn a_lamp_gets_finer_maps_the_more_of_the_picture_it_covers() {
    let mut scene = cells(3, "");
    scene.with("shadows.technique", "hard").with("shadows.size", 1024).with("shadows.cache", false);
    let [near, far] = [2.0, 8.0].map(|distance| {
        let lab = &mut Lab::new(Camera::new([0.0, distance, 0.01], DVec3::ZERO).sized(160, 160));
        lab.camera.fov_degrees = 90.0;
        lab.render(&mut scene);
        // The words of a light's six tiles follow 20 others, and a tile's level is in bits 18 to 21.
        let rows = lab.buffer::<[u32; 28]>("shadow.casters");
        let levels = pixels(UVec2::new(6, 9)).map(|at| rows[at.y as usize][20 + at.x as usize]).filter(|&it| it != 0);
        levels.map(|word| 1024 >> (word >> 18 & 15)).max().unwrap()
    });
    assert_eq!([near, far], [128, 32]);
}
