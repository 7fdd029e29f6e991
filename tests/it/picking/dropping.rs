//! Where a dropped object comes to rest, against exact boxes and balls.

use ashlight::Scene;
use glam::{DMat3, DVec3, Vec3};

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

#[derive(Clone, Copy)]
enum Shape {
    Box { half: DVec3, axes: DMat3 },
    Ball { radius: f64 },
}

/// Between two shapes at their centres; negative where they overlap.
fn gap((center, shape): (DVec3, Shape), (other_center, other): (DVec3, Shape)) -> f64 {
    let offset = other_center - center;
    match (shape, other) {
        (Shape::Ball { radius }, Shape::Ball { radius: other }) => offset.length() - radius - other,
        (Shape::Box { half, axes }, Shape::Ball { radius }) | (Shape::Ball { radius }, Shape::Box { half, axes }) => {
            let beyond = (axes.transpose() * offset).abs() - half;
            beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0) - radius
        }
        // The widest gap along any of the 15 axes that can separate two boxes.
        (Shape::Box { half, axes }, Shape::Box { half: other_half, axes: other_axes }) => {
            let [ours, theirs] = [axes, other_axes].map(|axes| [axes.x_axis, axes.y_axis, axes.z_axis]);
            let across_edges = ours.into_iter().flat_map(|edge| theirs.map(|other| edge.cross(other)));
            let reach = |half: DVec3, axes: DMat3, along: DVec3| (axes.transpose() * along).abs().dot(half);
            (ours.into_iter().chain(theirs).chain(across_edges).filter_map(DVec3::try_normalize))
                .map(|along| offset.dot(along).abs() - reach(half, axes, along) - reach(other_half, other_axes, along))
                .fold(f64::MIN, f64::max)
        }
    }
}

fn surroundings() -> (Solids, Vec<(DVec3, Shape)>) {
    let solids = BOXES.iter().fold(Solids::default(), |all, &(center, size, turn)| all.cuboid(center, size, turn));
    let boxes = BOXES.map(|(center, size, turn)| {
        let axes = DMat3::from_rotation_y(f64::from(turn).to_radians());
        (center.into(), Shape::Box { half: DVec3::from(size) / 2.0, axes })
    });
    let ball = (BALL.0.into(), Shape::Ball { radius: BALL.1.into() });
    (solids.ball(BALL.0, BALL.1), boxes.into_iter().chain([ball]).collect())
}

#[test]
fn a_dropped_object_touches_what_is_under_the_pointer_and_overlaps_nothing() {
    let (solids, shapes) = surroundings();
    let (lab, start) = (&mut overlooking(), DVec3::new(0.0, 3.5, 3.0));
    let tilt = DMat3::from_rotation_y(25f64.to_radians()) * DMat3::from_rotation_x(20f64.to_radians());
    let half = DVec3::new(0.4, 0.3, 0.25);
    let objects = [
        ("Box(size: (0.8, 0.6, 0.5))", Shape::Box { half, axes: DMat3::IDENTITY }),
        ("Box(size: (0.8, 0.6, 0.5)), rotation: (20, 25, 0)", Shape::Box { half, axes: tilt }),
        ("Sphere(radius: 0.35, segments: 32)", Shape::Ball { radius: 0.35 }),
    ];
    for (round, (fields, shape)) in (0..).zip(objects) {
        let it = format!(r#"(name: "it", position: {}, shape: {fields})"#, ron(start));
        let scene = &mut scene(&format!("entities: [{it}, {}]", solids.entities("")));
        lab.render(scene);
        assert_eq!(click(scene, &lab.camera, start).unwrap(), "it");
        let mut goals = [0; 6];
        for pixel in pixels(lab.camera.size).filter(|it| it.x % 13 == 2 + round && it.y % 11 == 4 + round) {
            let Some(Some(hit)) = solids.seen(&lab.camera, pixel) else { continue };
            drop_on(scene, &lab.camera, hit.point);
            let place = position_of(scene, "it");
            let gaps: Vec<_> = shapes.iter().map(|&other| gap((place, shape), other)).collect();
            let context = format!("{fields} at {pixel}");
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
