//! Where a dropped object comes to rest, against parry's exact boxes and balls.

use ashlight::Scene;
use glam::{DVec3, Quat, Vec3};
use parry3d::math::Pose;
use parry3d::query::{contact, distance};
use parry3d::shape::SharedShape;

use super::{click, deselect, drag, drop_on, overlooking, position_of};
use crate::support::{Camera, Lab, Solids, Tolerance, With, assert_near, pixels, ron, scene, sun};

const FLOOR: &str = "(shape: Box(size: (40, 1, 40)), position: (0, -0.5, 0))";

/// Centre, size and degrees about Y: a floor, a wall, a crate, a low step and a thin post.
const BOXES: [([f64; 3], [f64; 3], f32); 5] = [
    ([0.0, -0.5, 0.0], [40.0, 1.0, 40.0], 0.0),
    ([0.0, 2.0, -3.0], [30.0, 4.0, 1.0], 0.0),
    ([-2.5, 0.75, 0.0], [2.0, 1.5, 2.0], 30.0),
    ([0.5, 0.1, 2.0], [2.0, 0.2, 1.0], -15.0),
    ([0.3, 1.0, -0.5], [0.15, 2.0, 0.15], 0.0),
];
const BALL: ([f64; 3], f32) = ([3.0, 0.5, 0.0], 1.2);

fn surroundings() -> (Solids, Vec<(Pose, SharedShape)>) {
    let solids = BOXES.iter().fold(Solids::default(), |all, &(center, size, turn)| all.cuboid(center, size, turn));
    let pose =
        |center, turn: f32| Pose::from_parts(DVec3::from(center).as_vec3(), Quat::from_rotation_y(turn.to_radians()));
    let cuboid = |[x, y, z]: [f64; 3]| SharedShape::cuboid(x as f32 / 2.0, y as f32 / 2.0, z as f32 / 2.0);
    let boxes = BOXES.map(|(center, size, turn)| (pose(center, turn), cuboid(size)));
    (solids.ball(BALL.0, BALL.1), boxes.into_iter().chain([(pose(BALL.0, 0.0), SharedShape::ball(BALL.1))]).collect())
}

#[test]
fn a_dropped_object_touches_what_is_under_the_pointer_and_overlaps_nothing() {
    let (solids, shapes) = surroundings();
    let (lab, start) = (&mut overlooking(), DVec3::new(0.0, 3.5, 3.0));
    let tilt = Quat::from_rotation_y(25f32.to_radians()) * Quat::from_rotation_x(20f32.to_radians());
    let objects = [
        ("Box(size: (0.8, 0.6, 0.5))", SharedShape::cuboid(0.4, 0.3, 0.25), Quat::IDENTITY),
        ("Box(size: (0.8, 0.6, 0.5)), rotation: (20, 25, 0)", SharedShape::cuboid(0.4, 0.3, 0.25), tilt),
        ("Sphere(radius: 0.35, segments: 32)", SharedShape::ball(0.35), Quat::IDENTITY),
    ];
    for (round, (fields, shape, rotation)) in (0..).zip(objects) {
        let it = format!(r#"(name: "it", position: {}, shape: {fields})"#, ron(start));
        let scene = &mut scene(&format!("entities: [{it}, {}]", solids.entities("")));
        lab.render(scene);
        assert_eq!(click(scene, &lab.camera, start).unwrap(), "it");
        let mut goals = [0; 6];
        for pixel in pixels(lab.camera.size).filter(|it| it.x % 13 == 2 + round && it.y % 11 == 4 + round) {
            let Some(Some(hit)) = solids.seen(&lab.camera, pixel) else { continue };
            drop_on(scene, &lab.camera, hit.point);
            let place = position_of(scene, "it");
            let pose = Pose::from_parts(place.as_vec3(), rotation);
            let gap = |(other_pose, other): &(Pose, SharedShape)| {
                // parry finds no contact for some pairs that are apart.
                let apart = distance(&pose, &*shape.0, other_pose, &*other.0).unwrap().distance;
                let depth = || contact(&pose, &*shape.0, other_pose, &*other.0, 99.0).unwrap().unwrap().dist;
                if apart > 0.0 { apart } else { depth() }
            };
            let (gaps, context): (Vec<_>, _) = (shapes.iter().map(gap).collect(), format!("{fields} at {pixel}"));
            // The triangles of the two balls lie up to 1.3 and 3.4 mm inside them. Flat faces are exact.
            let slack = |solid| 1e-5 + if solid == 5 { 0.0014 } else { 0.0 } + if round == 2 { 0.0035 } else { 0.0 };
            assert!((0..6).all(|solid| gaps[solid] > -slack(solid)), "{context} overlaps: {gaps:?}");
            assert!(gaps[hit.solid] < 0.002, "{context} is off solid {}: {gaps:?}", hit.solid);
            assert!(place.distance(hit.point) < 1.4, "{context} is at {place}, far from {}", hit.point);
            goals[hit.solid] += 1;
        }
        assert!(goals.iter().filter(|&&count| count > 0).count() >= 5, "{goals:?}");
    }
}

#[test]
fn on_an_open_floor_it_stands_right_at_the_pointer_at_any_scale() {
    for size in [0.001, 1.0, 1000.0] {
        let lab = &mut Lab::new(Camera::new(DVec3::new(0.0, 5.0, 8.0) * size, DVec3::ZERO));
        let scene = &mut scene(&format!(
            r#"entities: [(name: "it", position: (0, {size}, 0), shape: Cone(radius: 0.5, height: 2), scale: {size}),
                (shape: Disc(radius: 1000), scale: {size})]"#
        ));
        lab.render(scene);
        drag(scene, &lab.camera, DVec3::Y * size, DVec3::new(2.0, 0.0, 1.0) * size);
        let place = position_of(scene, "it") / size;
        assert!(place.abs_diff_eq(DVec3::new(2.0, 1.0008, 1.0), 0.0008), "{place} at scale {size}");
    }
}

#[test]
fn it_stays_where_it_is_over_the_sky_and_where_it_does_not_fit() {
    let lab = &mut Lab::new(Camera::new([0.0, 0.3, 8.0], [0.0, 0.0, 0.0]));
    let scene = &mut scene(&format!(
        r#"entities: [(name: "it", position: (3, 0.5, 3), shape: Box(size: (1, 1, 1))), {FLOOR},
            (shape: Box(size: (9, 9, 9)), position: (-2.5, 5, -2))]"#
    ));
    lab.render(scene);
    for goal in [[4.0, 3.0, 0.0], [-1.0, 0.0, -1.0]] {
        drag(scene, &lab.camera, [3.0, 0.5, 3.0], goal);
        assert_eq!(position_of(scene, "it"), DVec3::new(3.0, 0.5, 3.0), "dropped at {goal:?}");
    }
}

/// Drags the object at the origin, and compares each later frame with that of a file that has it at the new place.
fn assert_moves_as_if_written(entity: &str, setting: (&str, &str)) {
    let (lab, light) = (&mut overlooking(), sun(DVec3::new(-1.0, 2.0, 1.0), 2.0));
    let open = |place: DVec3| -> Scene {
        let it = entity.replace("PLACE", &format!(r#"name: "it", position: {}"#, ron(place)));
        let mut scene = scene(&format!("entities: [{it}, {FLOOR}, {light}]"));
        scene.with("shadows.technique", "hard").with("shadows.size", 256).with(setting.0, setting.1);
        scene
    };
    let dragged = &mut open(DVec3::Y);
    let before = lab.render(dragged);
    assert_eq!(drag(dragged, &lab.camera, DVec3::Y, [2.5, 0.0, 1.0]), "it");
    let later = [0.0, 0.3, 0.0].map(|time| (time, lab.render_at(dragged, time)));
    let written = &mut open(position_of(dragged, "it"));
    for (time, image) in later {
        // The two reach the same place by sums in another order.
        let differences = lab.render_at(written, time).differences(&image, Tolerance::ALBEDO);
        assert!(differences <= 4, "{entity}: {differences} pixels differ at {time}");
        assert!(image.differences(&before, Tolerance::ALBEDO) > 100, "{entity} has not moved");
    }
}

#[test]
fn all_that_an_object_carries_goes_with_it() {
    let cube = "shape: Box(size: (1, 1, 1))";
    let still = format!("(PLACE, {cube}, children: [(position: (0, 1, 0), light: Point(candela: 2))])");
    assert_moves_as_if_written(&still, ("shadows.cache", "true"));
    assert_moves_as_if_written(&still, ("culling", "occlusion"));
    let entities = [
        format!(
            "(rotation: (0, 40, 0), scale: 1.1, children: [(PLACE, {cube}, motion: [Orbit(period: 3), Spin(axis: (0, 1, 0), period: 2)])])"
        ),
        format!(r#"(PLACE, {cube}, children: [(model: Figure(Robot()), clip: "run", position: (0, 0.5, 0))])"#),
        format!(
            "(PLACE, {cube}, emitter: (rate: 50, gravity: (0, 0, 0), speed: (1, 2), lifetime: (1, 1), warm: false))"
        ),
        format!(
            "(PLACE, {cube}, body: (kind: Fixed), children: [(shape: Sphere(radius: 0.3), position: (0, 1, 0), body: ())])"
        ),
        format!(
            "(PLACE, {cube}, children: [(position: (0, 1.5, 0), cloth: (size: (1, 1), nodes: (4, 4), pins: [Row(0)]))])"
        ),
    ];
    entities.iter().for_each(|entity| assert_moves_as_if_written(entity, ("culling", "frustum")));
}

#[test]
fn baked_shadows_are_made_again_after_a_drop() {
    let lab = &mut overlooking();
    let open = |place: DVec3| {
        let mut scene = scene(&format!(
            r#"entities: [(name: "it", position: {}, shape: Box(size: (1, 1, 1))), (shape: Plane(size: (12, 12)), lightmap: 32),
                (position: (-2, 5, 0), light: Point(candela: 40, baked: (radius: 0.2)))]"#,
            ron(place)
        ));
        scene.with("shadows.technique", "hard").with("shadows.size", 128).with("lightmap.samples", 4);
        scene
    };
    let dragged = &mut open(DVec3::Y);
    lab.render(dragged);
    drag(dragged, &lab.camera, DVec3::Y, [2.5, 0.0, 1.0]);
    let image = lab.render(dragged);
    assert!(lab.render(&mut open(position_of(dragged, "it"))).differences(&image, Tolerance::ALBEDO) <= 4);
}

#[test]
fn the_timeline_drags_to_the_same_place_at_any_frame_rate_until_the_user_clicks() {
    let lab = &mut overlooking();
    let text = format!(
        r#"entities: [(name: "it", position: (-2, 0.5, 0), shape: Box(size: (1, 1, 1))), {FLOOR},
            (shape: Box(size: (2, 1, 2)), position: (2, 0.5, 0))],
        actions: [
            (on: [Time(at: 0)], do: Select("it")),
            (on: [Time(at: 1)], do: Drag(over: (2, 9, 0), seconds: 1)),
            (on: [Time(at: 3)], do: Drag(over: (0, 9, 3))),
        ]"#
    );
    let (stepped, jumped) = (&mut scene(&text), &mut scene(&text));
    for time in [0.5, 1.1, 1.23] {
        lab.render_at(stepped, time);
    }
    let [halfway, twin] = [&mut *stepped, jumped].map(|scene| lab.render_at(scene.with("view", "normal"), 1.5));
    halfway.assert_same(&twin, Tolerance::EXACT);
    assert!(lab.render_at(jumped, 2.5).differences(&halfway, Tolerance::ALBEDO) > 100);
    deselect(stepped);
    lab.render_at(stepped, 4.0);
    let place = position_of(stepped, "it");
    assert!(place.as_vec3().abs_diff_eq(Vec3::new(2.0, 1.5, 0.0), 0.001), "{place}");
    lab.render_at(jumped, 4.0);
    deselect(jumped);
    assert_near(position_of(jumped, "it").z, 3.0, 0.001);
}

/// The courtyard's floor is at height 0.
#[test]
fn a_map_is_a_surface_to_drop_on_and_hides_what_is_behind_it() {
    let ball = |name, position| format!(r#"(name: "{name}", position: {position}, shape: Sphere(radius: 0.3))"#);
    let balls = [ball("near", "(-9, 1, 3)"), ball("buried", "(-8, -2, 2)")].join(", ");
    let scene = &mut scene(&format!("entities: [(map: Cloister), {balls}]"));
    let lab = &mut Lab::new(Camera::new([-9.4, 1.6, 6.2], [-9.0, 0.0, 3.0]));
    lab.render(scene);
    assert_eq!(click(scene, &lab.camera, [-8.0, -2.0, 2.0]), None);
    assert_eq!(drag(scene, &lab.camera, [-9.0, 1.0, 3.0], [-9.5, 0.0, 4.0]), "near");
    let rest = position_of(scene, "near");
    assert!(rest.distance(DVec3::new(-9.5, 0.3, 4.0)) < 0.01, "{rest}");
}
