//! Meshes that are drawn in clusters, against true shapes and against the full mesh.

use std::collections::BTreeSet;

use ashlight::Scene;
use glam::{DVec3, IVec2, dvec3};

use crate::process::Folder;
use crate::support::{Camera, Image, Lab, MATTE, Tolerance, With, ron, scene, sun};

const TO_SUN: DVec3 = dvec3(-0.36, 0.8, 0.48);
/// 65,000 triangles.
const BALL: &str = "shape: Sphere(radius: 1, segments: 256)";
const CORAL: &str = "shape: Coral(radius: 1, ridges: 30, segments: 80)";

fn lit(entities: &str) -> Scene {
    scene(&format!("{MATTE}, entities: [{entities}, {}]", sun(TO_SUN, std::f64::consts::PI)))
}

fn mean_difference(a: &Image, b: &Image) -> f64 {
    a.pixels().map(|(pixel, light)| (light - b.at(pixel)).abs().x).sum::<f64>() / b.sum().x
}

#[test]
fn a_ball_seen_from_just_above_it_has_no_crack_where_its_levels_meet() {
    // It is mirrored, and stretched unevenly.
    let (stretch, eye) = (dvec3(-1.0, 0.8, 1.3), dvec3(0.3, 0.4, 1.75));
    let ball = &mut lit("(shape: Sphere(radius: 1, segments: 400), stretch: (-1, 0.8, 1.3))");
    let lab = &mut Lab::new(Camera::new(eye, [0.5, 0.3, 0.0]).sized(320, 180));
    lab.render(ball);
    let (camera, mut covered) = (lab.camera, 0);
    let meets = |pixel: IVec2| {
        let (start, way) = (eye / stretch, (camera.ray(pixel.max(IVec2::ZERO).as_uvec2()) / stretch).normalize());
        start.dot(way) < 0.0 && start.cross(way).length() < 1.0
    };
    for (pixel, depth) in lab.image("gbuffer.depth").pixels() {
        let around = [[0, 0], [-2, 0], [2, 0], [0, -2], [0, 2]].map(|step| meets(pixel.as_ivec2() + IVec2::from(step)));
        assert!(if depth.x > 0.0 { around.contains(&true) } else { around.contains(&false) }, "at {pixel}");
        covered += u32::from(depth.x > 0.0);
    }
    assert!(covered > 10_000 && lab.stats().triangles < 40_000, "{covered} pixels, {:?}", lab.stats());
    // Shading keeps a level's hue.
    let hue = |(_, color): (_, DVec3)| (color / color.max_element() * 4.0).round().as_ivec3().to_array();
    let hues = BTreeSet::from_iter(lab.render(ball.with("view", "detail")).lit().map(hue));
    assert!(hues.len() >= 3, "{hues:?}");
}

#[test]
fn sixteen_times_the_triangles_in_the_same_view_draw_under_twice_as_many() {
    let lab = &mut Lab::new(Camera::front(3.5).sized(320, 180));
    let [few, many] = [128, 512].map(|segments| {
        lab.render(&mut lit(&format!("(shape: Sphere(radius: 1, segments: {segments}))")));
        lab.stats().triangles
    });
    assert!(many < 2 * few && many < 512 * 512 / 16, "{few} and {many}");
}

#[test]
fn walking_up_to_a_coral_never_leaves_the_full_mesh_s_picture() {
    let mut twins =
        [1, 0].map(|error| (Lab::new(Camera::front(1.0)), lit(&format!(r#"({CORAL}, material: "matte")"#)), error));
    let mut counts = BTreeSet::new();
    for step in 0..12 {
        let [coarse, full] = twins.each_mut().map(|(lab, scene, error)| {
            lab.camera = Camera::front(12.0 * 0.84f64.powi(step));
            lab.render(scene.with("lod.error", *error))
        });
        counts.insert(twins[0].0.stats().triangles);
        let difference = mean_difference(&coarse, &full);
        assert!(difference < 0.16, "{difference} at step {step}");
    }
    assert!(counts.len() >= 5 && *counts.last().unwrap() < 12 * 80 * 80, "{counts:?}");
}

#[test]
fn clusters_that_face_away_or_lie_outside_the_view_go_with_no_change_to_the_picture() {
    let lab = &mut Lab::new(Camera::new([0.3, 0.4, 2.4], [0.9, 0.0, 0.0]).sized(320, 180));
    let ground = "(shape: Plane(size: (9, 9)), position: (0, -1, 0))";
    for (material, most) in [("", 0.65), (r#"material: "both""#, 0.999)] {
        let fields = format!(
            r#"materials: {{"both": (double_sided: true)}}, entities: [({BALL}, {material}), {ground}, {}]"#,
            sun(TO_SUN, 3.0)
        );
        let ball = &mut scene(&fields);
        ball.with("shadows.technique", "pcf").with("shadows.size", 512);
        let [(all, uncut), (culled, cut)] =
            ["off", "frustum"].map(|it| (lab.render(ball.with("culling", it)), lab.stats()));
        culled.assert_same(&all, Tolerance::EXACT);
        let share = cut.triangles as f64 / uncut.triangles as f64;
        assert!(share < most && cut.instances == 2, "{share} of them with `{material}`");
    }
}

#[test]
fn the_inside_of_a_double_sided_ball_shows() {
    let ball =
        &mut scene(&format!(r#"materials: {{"both": (double_sided: true)}}, entities: [({BALL}, material: "both")]"#));
    let lab = &mut Lab::new(Camera::front(0.2).sized(320, 180));
    lab.render(ball);
    assert!(lab.positions().pixels().all(|(_, position)| (position.length() - 1.0).abs() < 0.01));
}

#[test]
fn a_dense_ball_casts_a_true_ball_s_shadow_and_none_on_itself() {
    let lamp = 6.0 * TO_SUN;
    let lights = [
        (sun(TO_SUN, 3.0), 1e6 * TO_SUN),
        (format!("(position: {}, light: Point(candela: 90, shadows: true))", ron(lamp)), lamp),
    ];
    let lab = &mut Lab::new(Camera::new([2.5, 3.0, 2.5], [0.4, -0.8, -0.5]).sized(320, 180));
    for (light, source) in lights {
        let ground = "(shape: Plane(size: (9, 9)), position: (0, -1.2, 0))";
        let both = &mut scene(&format!("entities: [({BALL}), {ground}, {light}]"));
        let (unshadowed, positions) = (lab.render(both), lab.positions());
        let (shadowed, mut dark) = (lab.render(both.with("shadows.technique", "pcf").with("shadows.size", 1024)), 0);
        for (pixel, light) in unshadowed.lit() {
            let (position, share) = (positions.at(pixel), shadowed.at(pixel).x / light.x);
            let to_light = (source - position).normalize();
            let miss = if position.dot(to_light) > 0.3 { 2.0 } else { position.cross(to_light).length() };
            dark += u32::from(miss < 0.9);
            assert!((miss > 0.9 || share < 0.05) && (miss < 1.1 || share > 0.95), "{share} at {position}");
        }
        assert!(dark > 500, "{dark}");
    }
}

#[test]
fn a_dense_shell_hides_a_dense_core_just_under_it() {
    let materials = r#"materials: {"core": (color: (1, 0, 0), unlit: true), "shell": (color: (0, 1, 0), unlit: true)}"#;
    let shell = r#"(shape: Sphere(radius: 1.0005, segments: 220), material: "shell", rotation: (20, 0, 30))"#;
    let both = &mut scene(&format!(r#"{materials}, entities: [({BALL}, material: "core"), {shell}]"#));
    let lab = &mut Lab::new(Camera::front(1.0));
    for distance in [1.5, 3.0, 8.0, 30.0] {
        lab.camera = Camera::front(distance);
        let shown = lab.render(both).sum();
        assert!(shown.x <= 2.0 && shown.y > 10.0, "{shown} at {distance} m");
    }
}

#[test]
fn instances_without_room_for_their_clusters_are_drawn_whole() {
    // Each has a thousand candidates at this error. The field has more than there is room for, but little of it shows.
    let field = &mut lit(&format!("({BALL}, copies: Grid(count: (1, 1, 300), step: (0, 0, 0.01)))"));
    let lab = &mut Lab::new(Camera::new([0.0, 0.0, 40.0], DVec3::ZERO).sized(16, 9));
    let [one, all] = [&mut lit(&format!("({BALL})")), field].map(|scene| {
        lab.render(scene.with("lod.error", 1e-4).with("culling", "frustum"));
        lab.stats()
    });
    // Clusters lose those that face away, and whole balls do not.
    let whole = (all.triangles as f64 - 300.0 * one.triangles as f64) / (256.0 * 254.0 - one.triangles as f64);
    assert!(all.instances == 300 && (20.0..150.0).contains(&whole), "{whole} of {} are whole", all.instances);
}

#[test]
fn an_archive_holds_the_levels_and_draws_the_same() {
    let folder = Folder::new();
    let corners = (0..120 * 120).map(|it| (f64::from(it % 120) / 60.0 - 1.0, f64::from(it / 120) / 60.0 - 1.0));
    let mut text =
        String::from_iter(corners.map(|(x, z)| format!("v {x} {} {z}\n", 0.2 * (5.0 * x).sin() * (4.0 * z).cos())));
    text.extend(
        (1..119 * 120).filter(|it| it % 120 > 0).map(|it| format!("f {it} {} {} {}\n", it + 120, it + 121, it + 1)),
    );
    folder.write("hills.obj", &text);
    folder.run("pack hills.obj --output hills.ashpack");
    let bytes = std::fs::read(folder.path("hills.ashpack")).unwrap();
    assert!(bytes.windows(12).filter(|it| it == b"group_errors").count() >= 4);
    let [source, packed] =
        ["obj", "ashpack"].map(|it| folder.render(&format!("hills.{it} --size 96x54 --plain --set view=detail")));
    assert!(source == packed);
}
