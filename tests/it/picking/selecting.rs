//! What a click selects, and the line around it.

use std::collections::BTreeSet;

use glam::{DVec3, UVec2};

use super::{LINE, click, click_pixel, deselect, overlooking};
use crate::support::{Camera, Image, Lab, Tolerance, With, pixels, scene};

/// Each object's colour is its own corner of the RGB cube. The plane in front of all faces away, and is not drawn.
const CROWD: &str = r#"materials: {"flat": (unlit: true)}, entities: [
    (name: "floor", shape: Disc(radius: 4), material: "flat"),
    (name: "ring", shape: Torus(radius: 1.2, tube: 0.3), rotation: (70, 0, 20), position: (0.5, 1.3, 2), material: "flat",
        tints: [(1, 0, 0)]),
    (name: "box", shape: Box(size: (1, 2, 1)), position: (0, 1, -1), stretch: (-1.5, 1, 1), material: "flat",
        copies: Grid(count: (2, 1, 1), step: (3, 0, 0)), tints: [(0, 1, 0), (0, 0, 1)]),
    (name: "robot", model: Figure(Robot()), clip: "run", scale: 3, position: (-3, 0, 1.5), material: "flat",
        tints: [(1, 1, 0)]),
    (motion: [Orbit(period: 9)], children: [
        (name: "moon", shape: Sphere(radius: 0.7), position: (3.5, 1, 2), material: "flat", tints: [(1, 0, 1)]),
    ]),
    (shape: Plane(size: (9, 9)), position: (0, 3, 5), rotation: (-90, 0, 0), material: "flat", tints: [(0, 1, 1)]),
]"#;

fn name_of(color: DVec3) -> Option<&'static str> {
    match color.to_array().map(|channel| u8::from(channel > 0.0)) {
        [0, 0, 0] => None,
        [1, 1, 1] => Some("floor"),
        [1, 0, 0] => Some("ring"),
        [0, 1, 0] => Some("box, copy 0"),
        [0, 0, 1] => Some("box, copy 1"),
        [1, 1, 0] => Some("robot"),
        [1, 0, 1] => Some("moon"),
        other => panic!("nothing that is drawn has the colour {other:?}"),
    }
}

#[test]
fn the_picked_object_is_the_one_drawn_at_that_pixel() {
    let (lab, scene) = (&mut overlooking().in_full_detail(), &mut scene(CROWD));
    let (image, mut seen, mut wrong) = (lab.render_at(scene, 0.4), BTreeSet::new(), Vec::new());
    for pixel in pixels(lab.camera.size).filter(|pixel| (pixel.x + 3 * pixel.y) % 11 == 0) {
        let (picked, drawn) = (click_pixel(scene, &lab.camera, pixel), name_of(image.at(pixel)));
        seen.insert(drawn);
        wrong.extend((picked.as_deref() != drawn).then_some((pixel, picked, drawn)));
        deselect(scene);
    }
    assert_eq!(seen.len(), 7);
    // Of 1,300 pixels, edges included. The rasteriser snaps vertices to 1/256 of a pixel.
    assert!(wrong.len() <= 2, "{wrong:?}");
}

#[test]
fn more_clicks_select_what_holds_the_object_and_then_nothing() {
    let (lab, scene) = (
        &mut overlooking(),
        &mut scene(
            r#"entities: [(name: "set", children: [(name: "holder", children: [(name: "cup", shape: Sphere(radius: 1))]),
            (shape: Sphere(radius: 1), position: (3, 0, 0))])]"#,
        ),
    );
    lab.render(scene.with("ground", true));
    let names = [(); 4].map(|()| click(scene, &lab.camera, DVec3::ZERO));
    assert_eq!(names.each_ref().map(Option::as_deref), [Some("cup"), Some("set"), None, Some("cup")]);
    assert_eq!(click(scene, &lab.camera, [3.0, 0.0, 0.0]).unwrap(), "entity 3");
    assert_eq!(click(scene, &lab.camera, [-3.0, -1.0, 0.0]), None, "the ground is no object");
}

fn distance_to_lit(image: &Image, pixel: UVec2) -> f64 {
    image.lit().map(|(other, _)| other.as_dvec2().distance(pixel.as_dvec2())).fold(f64::MAX, f64::min)
}

#[test]
fn the_outline_is_a_band_of_two_pixels_around_the_silhouette_and_costs_nothing_otherwise() {
    let lab = &mut Lab::new(Camera::front(5.0).sized(96, 54)).in_full_detail();
    let scene = &mut scene(
        r#"materials: {"flat": (unlit: true)},
        entities: [(shape: Torus(radius: 1.2, tube: 0.2), rotation: (60, 0, 30), material: "flat", children: [
            (shape: Box(size: (0.3, 0.3, 0.3)), copies: Ring(count: 3, radius: 1.9), material: "flat"),
        ])]"#,
    );
    let radiance = lab.render(scene);
    let bare = lab.picture();
    assert!(!lab.has_run("outline"));
    let on_the_ring =
        radiance.lit().map(|(pixel, _)| pixel).min_by_key(|it| it.as_ivec2().distance_squared([48, 27].into()));
    assert_eq!(click_pixel(scene, &lab.camera, on_the_ring.unwrap()).unwrap(), "entity 0");

    lab.render(scene).assert_same(&radiance, Tolerance::EXACT);
    let mut line = 0;
    for (pixel, color) in lab.picture().pixels() {
        let distance = distance_to_lit(&radiance, pixel);
        let share = if distance == 0.0 { 0.0 } else { (3.0 - distance).clamp(0.0, 1.0) };
        // The row's distance is stored in 8 bits, as a share of 4 pixels.
        assert!(color.abs_diff_eq(bare.at(pixel).lerp(LINE, share), 3.0), "{color} at {pixel}, {distance} away");
        line += usize::from(share == 1.0);
    }
    assert!(line > 300);
    deselect(scene);
    lab.render(scene);
    lab.picture().assert_same(&bare, Tolerance::EXACT);
}

#[test]
fn the_outline_shows_in_every_view_and_with_the_camera_inside_the_selection() {
    let lab = &mut Lab::new(Camera::new([0.0, 1.0, 3.0], [0.0, 1.0, 0.0]).sized(64, 36));
    let scene = &mut scene(
        r#"entities: [(name: "road", shape: Box(size: (1, 0.1, 50)))],
        actions: [(on: [Time(at: 0)], do: Select("road"))]"#,
    );
    for (view, supersample) in [("final", 2), ("wireframe", 1), ("normal", 3)] {
        lab.render(scene.with("view", view).with("supersample", supersample));
        let line = lab.picture().pixels().filter(|(_, color)| color.abs_diff_eq(LINE, 3.0)).count();
        assert!(line > 30, "{view}: {line} pixels");
    }
}
