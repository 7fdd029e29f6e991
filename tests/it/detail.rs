//! Levels of detail, against true spheres.

use glam::{DVec3, UVec2, dvec3};
use serde_json::json;

use crate::support::{Camera, Gltf, Lab, MATTE, With, ron, scene, sun};

const RADIUS: f64 = 0.5;
const TO_SUN: DVec3 = dvec3(-0.36, 0.8, 0.48);

fn ball(more: &str) -> ashlight::Scene {
    let ball = format!(r#"(shape: Sphere(radius: {RADIUS}), material: "matte", {more})"#);
    scene(&format!("{MATTE}, entities: [{ball}, {}]", sun(TO_SUN, std::f64::consts::PI)))
}

/// In pixels, from the outline of a ball at the origin; negative inside.
fn outside(camera: &Camera, pixel: UVec2, radius: f64) -> f64 {
    (camera.ray(pixel).angle_between(-camera.eye) - (radius / camera.eye.length()).asin()) * camera.focal_length()
}

#[test]
fn a_ball_loses_triangles_with_distance_and_keeps_its_outline_to_a_pixel() {
    let (lab, mut counts) = (&mut Lab::new(Camera::front(1.0)), Vec::new());
    for (distance, scale) in [(1.6, 1.0), (8.0, 1.0), (25.0, 1.0), (16.0, 10.0)] {
        lab.camera = Camera::front(distance).sized(640, 360);
        lab.render(&mut ball(&format!("scale: {scale}")));
        for (pixel, depth) in lab.image("gbuffer.depth").pixels() {
            let outside = outside(&lab.camera, pixel, RADIUS * scale);
            assert!(if depth.x > 0.0 { outside < 0.05 } else { outside > -1.0 }, "{outside} at {distance} m");
        }
        counts.push(lab.stats().triangles);
    }
    lab.render(ball("").with("lod.error", 0));
    let full = lab.stats().triangles;
    assert!(counts[0] == counts[3] && counts[1] <= full / 2 && counts[2] < counts[1], "{counts:?} of {full}");
}

#[test]
fn a_coarse_ball_does_not_shadow_itself() {
    let lab = &mut Lab::new(Camera::new(TO_SUN * 5.0 + DVec3::X, DVec3::ZERO));
    let unshadowed = lab.render(&mut ball(""));
    let triangles = lab.stats().triangles;
    for technique in ["hard", "pcf", "virtual", "volume"] {
        let shadowed = lab.render(ball("").with("shadows.technique", technique));
        assert_eq!(lab.stats().triangles, triangles, "{technique} keeps the level");
        let well_lit: Vec<_> = unshadowed.pixels().filter(|(_, light)| light.x > 0.5).collect();
        assert!(well_lit.len() > 100);
        assert!(well_lit.iter().all(|&(pixel, light)| shadowed.at(pixel).x > 0.85 * light.x), "{technique}");
    }
}

#[test]
fn instances_at_every_level_are_each_drawn_once_with_or_without_culling() {
    let lab = &mut Lab::new(Camera::new([0.0, 1.5, 62.0], [0.0, 0.0, 50.0]).sized(320, 180));
    let row = &mut ball(&format!("copies: Grid(count: (1, 1, 70), step: {})", ron(DVec3::Z * 1.7)));
    let culled = lab.render(row);
    assert!(culled.pixels().eq(lab.render(row.with("culling", "off")).pixels()));
    let stats = lab.stats();
    lab.render(row.with("lod.error", 0));
    assert!(stats.instances == 70 && stats.triangles < lab.stats().triangles / 3, "{stats:?}");
}

#[test]
fn a_shell_hides_what_is_just_under_it_at_any_distance() {
    let materials = r#"materials: {"core": (color: (1, 0, 0), unlit: true), "shell": (color: (0, 1, 0), unlit: true)}"#;
    let core = r#"(shape: Sphere(radius: 1, segments: 96), material: "core")"#;
    let shell = r#"(shape: Sphere(radius: 1.004, segments: 80), material: "shell", rotation: (20, 0, 30))"#;
    let (lab, both) =
        (&mut Lab::new(Camera::front(1.0)), &mut scene(&format!("{materials}, entities: [{core}, {shell}]")));
    for distance in [3.0, 6.0, 15.0, 40.0] {
        lab.camera = Camera::front(distance);
        let shown = lab.render(both).sum();
        assert!(shown.x <= 1.0 && shown.y > 10.0, "{shown} at {distance} m");
    }
}

#[test]
fn so_does_one_that_a_clip_brings_into_place() {
    let mut gltf = Gltf::default();
    let mut ball = |radius: f32, rings: u16, color| {
        let point = |ring: u16, step: u16| {
            let [tilt, turn] = [ring, step].map(|it| f32::from(it) * std::f32::consts::PI / f32::from(rings));
            glam::vec3(tilt.sin() * turn.sin(), tilt.cos(), tilt.sin() * turn.cos())
        };
        let width = 2 * rings + 1;
        let normals = Vec::from_iter((0..(rings + 1) * width).map(|it| point(it / width, it % width)));
        let corners = (0..rings * width).filter(|it| it % width < width - 1);
        let indices = corners.flat_map(|it| [0, width, 1, 1, width, width + 1].map(|step| [it + step]));
        let [positions, normals] = [radius, 1.0]
            .map(|length| gltf.floats(&Vec::from_iter(normals.iter().map(|it| (*it * length).to_array()))));
        let indices = gltf.shorts(&Vec::from_iter(indices));
        let primitive = json!({"attributes": {"POSITION": positions, "NORMAL": normals}, "indices": indices});
        gltf.show(primitive, Gltf::unlit(color), json!({}))
    };
    let [_, shell] = [ball(1.0, 48, [1.0, 0.0, 0.0, 1.0]), ball(1.004, 40, [0.0, 1.0, 0.0, 1.0])];
    gltf.clip((shell, "scale"), "LINEAR", &[0.0, 1.0, 2.0], &[[0.0; 3], [1.0; 3], [1.0; 3]]);
    let shown = Lab::new(Camera::front(6.0)).render_at(&mut gltf.open(), 1.5).sum();
    assert!(shown.x <= 1.0 && shown.y > 10.0, "{shown}");
}

#[test]
fn a_coarse_ball_has_no_notches_where_the_light_grazes_it() {
    let lab = &mut Lab::new(Camera::new(TO_SUN.any_orthonormal_vector() * 6.0, DVec3::ZERO));
    let unshadowed = lab.render(&mut ball(""));
    for technique in ["hard", "pcf", "virtual"] {
        let shadowed = lab.render(ball("").with("shadows.technique", technique));
        let darkest = unshadowed.pixels().map(|(pixel, light)| light.x - shadowed.at(pixel).x).fold(0.0, f64::max);
        assert!(darkest < 0.15, "{darkest} under {technique}");
    }
}
