//! Frustum culling and batching change the cost of a picture, never the picture.

use ashlight::Scene;
use glam::{DVec3, dvec3};

use crate::support::{Camera, Lab, Tolerance, With, ron, scene, sun};

const TO_SUN: DVec3 = dvec3(0.6, 0.8, 0.0);

/// Returns how many instances were drawn without culling and with it.
#[track_caller]
fn assert_culling_changes_nothing(lab: &mut Lab, scene: &mut Scene, time: f64) -> [u64; 2] {
    let [(all, before), (culled, after)] =
        ["off", "frustum"].map(|mode| (lab.render_at(scene.with("culling", mode), time), lab.stats().instances));
    culled.assert_same(&all, Tolerance::EXACT);
    [before, after]
}

/// `kinds` pairs of a mesh and a material, each on a level of its own, so that no two faces coincide.
fn field(kinds: usize, side: usize) -> Scene {
    let materials: String = (0..kinds).map(|kind| format!(r#""{kind}": (roughness: 0.{}),"#, kind + 1)).collect();
    let entity = |kind| {
        format!(
            r#"(position: (0, -{kind}, 0), shape: Box(size: (0.5, 0.{}, 0.5)), material: "{kind}", rotation: (0, 30, 9),
                copies: Grid(count: ({side}, 1, {side}), step: (1, 0, 1))),"#,
            kind + 1
        )
    };
    let entities: String = (0..kinds).map(entity).collect();
    scene(&format!("materials: {{{materials}}}, entities: [{entities} {}]", sun(TO_SUN, 3.0)))
}

#[test]
fn over_half_of_100_000_instances_are_skipped_unseen() {
    let lab = &mut Lab::new(Camera::new([0.3, 4.0, 0.2], [5.0, 0.0, -8.0]));
    let [all, drawn] = assert_culling_changes_nothing(lab, &mut field(10, 100), 0.0);
    assert!(all == 100_000 && drawn < all / 2, "{drawn} of {all}");
    assert_eq!(lab.stats().triangles, 12 * drawn);
}

#[test]
fn a_box_around_the_camera_or_larger_than_the_view_is_drawn() {
    let lab = &mut Lab::new(Camera::front(3.0));
    let around_the_camera = "shape: Box(size: (20, 20, 20))";
    let wider_than_the_view = "position: (0, 0, -5), shape: Box(size: (900, 900, 1))";
    let mostly_behind = "position: (1, -1, 400), rotation: (0, 0, 20), shape: Box(size: (1, 1, 810))";
    let mirrored = "position: (-30, 0, 0), stretch: (-60, 1, 1), shape: Box(size: (1, 1, 1))";
    for shape in [around_the_camera, wider_than_the_view, mostly_behind, mirrored] {
        for alpha in ["", "alpha: 0.5"] {
            let mut scene = scene(&format!(
                r#"materials: {{"it": (unlit: true, double_sided: true, {alpha})}},
                entities: [({shape}, material: "it")]"#
            ));
            assert_culling_changes_nothing(lab, &mut scene, 0.0);
        }
    }
}

#[test]
fn moving_instances_are_culled_where_they_are_now() {
    let ring = "(copies: Ring(count: 9, radius: 5), motion: [Orbit(period: 10)], shape: Sphere(radius: 0.8))";
    let mut scene = scene(&format!("entities: [{ring}, {}]", sun(TO_SUN, 3.0)));
    let lab = &mut Lab::new(Camera::new(DVec3::ZERO, DVec3::NEG_Z));
    for time in [0.0, 0.4, 3.0, 6.1] {
        let [all, drawn] = assert_culling_changes_nothing(lab, &mut scene, time);
        assert!(drawn < all / 2);
    }
}

#[test]
fn a_caster_outside_the_view_still_casts() {
    let caster = "(position: (60, 80, 0), shape: Sphere(radius: 0.5))";
    let mut scene = scene(&format!("entities: [(shape: Plane(size: (200, 200))), {caster}, {}]", sun(TO_SUN, 3.0)));
    let lab = &mut Lab::new(Camera::new([0.0, 3.0, 3.0], DVec3::ZERO));
    assert_eq!(assert_culling_changes_nothing(lab, scene.with("shadows.technique", "pcf"), 0.0), [2, 1]);
    assert_eq!(lab.render(&mut scene).middle(), DVec3::ZERO);
    assert_ne!(lab.render(scene.with("shadows.technique", "off")).middle(), DVec3::ZERO);
}

#[test]
fn draw_calls_grow_with_meshes_and_materials_not_with_instances() {
    let lab = &mut Lab::new(Camera::new([0.0, 5.0, 30.0], DVec3::ZERO));
    let mut draw_calls = |kinds, side| {
        lab.render(&mut field(kinds, side));
        lab.stats().draw_calls
    };
    // The first frame also draws a table that later ones keep.
    draw_calls(1, 1);
    let [few, many, varied] = [(2, 2), (2, 60), (7, 2)].map(|(kinds, side)| draw_calls(kinds, side));
    assert_eq!((many, varied), (few, few + 5));
}

#[test]
fn a_still_scene_of_100_000_instances_uploads_next_to_nothing() {
    let (lab, field) = (&mut Lab::new(Camera::new([0.3, 4.0, 0.2], [5.0, 0.0, -8.0])), &mut field(10, 100));
    lab.render(field);
    assert!(lab.stats().upload_bytes > 100_000 * 48);
    lab.render_at(field, 1.0);
    assert!(lab.stats().upload_bytes < 16 << 10, "{}", lab.stats().upload_bytes);
}

#[test]
fn joined_parts_each_keep_their_place_and_colour_as_some_leave_the_view() {
    // No two have the same mesh.
    let center = |part: u32| dvec3(f64::from(part % 10) - 4.5, f64::from(part / 10) - 4.5, 0.0);
    let color = |part: u32| dvec3(f64::from(part % 10), f64::from(part / 10), 9.0) / 9.0;
    let material = |part| format!(r#""{part}": (color: {}, unlit: true),"#, ron(color(part)));
    let entity = |part: u32| {
        let (width, position) = (0.6 + 0.002 * f64::from(part), ron(center(part)));
        format!(r#"(shape: Box(size: ({width}, 0.6, 0.01)), material: "{part}", position: {position}),"#)
    };
    let (materials, entities): (String, String) = (0..100).map(|part| (material(part), entity(part))).unzip();
    let parts = &mut scene(&format!("materials: {{{materials}}}, entities: [{entities}]"));
    let lab = &mut Lab::new(Camera::new([2.2, -1.4, 8.0], [2.2, -1.4, 0.0]).sized(180, 180));
    let [all, drawn] = assert_culling_changes_nothing(lab, parts, 0.0);
    assert!(all == 100 && (30..70).contains(&drawn) && lab.stats().triangles == 12 * drawn, "{:?}", lab.stats());
    let image = lab.render(parts);
    let places = (0..100).map(|part| (part, lab.camera.project(center(part))));
    let seen = Vec::from_iter(places.filter(|(_, place)| place.min_element() > 0.0 && place.max_element() < 180.0));
    assert!(seen.len() > 25);
    for (part, place) in seen {
        assert!(image.at(place.as_uvec2()).distance(color(part)) < 0.01, "part {part}");
    }
    let filled = lab.buffer::<[u32; 5]>("camera.draws").iter().filter(|draw| draw[0] > 0 && draw[1] > 0).count();
    assert!(filled > 0 && 2 * filled < drawn as usize, "{filled} draws");
}
