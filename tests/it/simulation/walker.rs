//! The walker on its route. Its eye is found from the depths of three far planes, which it never reaches.

use ashlight::Scene;
use glam::{DVec3, UVec2, dvec3};

use super::{FLOOR, GRAVITY, STEP, assert_at, poses};
use crate::process::Folder;
use crate::support::{Camera, Lab, assert_near, ron, scene};

const EYE_HEIGHT: f64 = 0.92 * 1.8;
const RADIUS: f64 = 0.3;
const SPEED: f64 = 3.5;

/// At x = 60, y = -30 and z = -100. They are the first three drawables.
const PLANES: &str = "
    (shape: Plane(size: (900, 900)), position: (60, 0, 0), rotation: (0, 0, 90)),
    (shape: Plane(size: (900, 900)), position: (0, -30, 0)),
    (shape: Plane(size: (900, 900)), position: (0, 0, -100), rotation: (90, 0, 0))";

/// The camera's near plane is a thousandth of this.
const GAZE: f64 = 100.0;

struct Walk {
    lab: Lab,
    scene: Scene,
}

impl Walk {
    /// From the origin towards a far goal, at full speed.
    fn towards(direction: DVec3, entities: &str) -> Self {
        Self::there_and_back(direction * 5000.0, 40.0, entities, "")
    }

    /// It always looks along -Z. Entities with the material "unseen" leave no depth.
    fn there_and_back(goal: DVec3, period: f64, entities: &str, actions: &str) -> Self {
        let stop = |feet: DVec3| {
            let eye = feet + DVec3::Y * EYE_HEIGHT;
            format!("eye: {}, target: {}", ron(eye), ron(eye - DVec3::Z * GAZE))
        };
        let scene = scene(&format!(
            r#"camera: ({}, path: [({})], period: {period}, fov: 120), walk: (follows_path: true),
            materials: {{"unseen": (alpha: 0)}}, entities: [{PLANES}, {entities}], actions: [{actions}]"#,
            stop(DVec3::ZERO),
            stop(goal),
        ));
        Self { lab: Lab::new(Camera { fov_degrees: 120.0, ..Camera::front(GAZE).sized(9, 9) }), scene }
    }

    fn feet_at(&mut self, time: f64) -> DVec3 {
        self.lab.render_own_view(&mut self.scene, time);
        let (positions, eye) = (self.lab.positions(), self.lab.camera.eye);
        let [right, down, ahead] = [(8, 4), (4, 8), (4, 4)].map(|pixel| positions.at(UVec2::from(pixel)) - eye);
        dvec3(60.0 - right.x, -30.0 - down.y - EYE_HEIGHT, -100.0 - ahead.z)
    }
}

fn block(middle: [f64; 3], size: [f64; 3], fields: &str) -> String {
    let (middle, size) = (ron(middle.into()), ron(size.into()));
    format!("(position: {middle}, body: (kind: Fixed, collider: Box(size: {size})), {fields})")
}

#[test]
fn it_walks_at_its_speed_and_falls_off_an_edge_as_a_stone_does() {
    let mut walk = Walk::towards(DVec3::NEG_Z, &block([0.0, -1.0, 0.0], [8.0, 2.0, 8.0], ""));
    let start = walk.feet_at(0.5);
    assert_at(walk.feet_at(1.0 + STEP / 2.0) - start, DVec3::NEG_Z * SPEED * (0.5 + STEP / 2.0), 1e-3);
    assert_near(start.y, 0.0, 1e-3);
    let [a, b, c] = [1.6, 2.1, 2.6].map(|time| walk.feet_at(time).y);
    assert_near((a - 2.0 * b + c) / (0.5 * 0.5), -GRAVITY, 0.02);
}

#[test]
fn it_climbs_a_stair_up_to_its_step_and_is_stopped_by_a_higher_one() {
    for (rise, climbs) in [(0.34, true), (0.45, false)] {
        let stairs = (1..=4).map(|stair| {
            block([0.0, 0.0, -22.0 - 0.4 * f64::from(stair - 1)], [4.0, 2.0 * rise * f64::from(stair), 40.0], "")
        });
        let feet =
            Walk::towards(DVec3::NEG_Z, &format!("{FLOOR}, {}", stairs.collect::<Vec<_>>().join(","))).feet_at(3.0);
        if climbs {
            assert_at(feet, [0.0, 4.0 * rise, -3.0 * SPEED], 0.15);
        } else {
            assert!(feet.y.abs() < 1e-3 && (-2.0..-1.7).contains(&feet.z), "{feet}");
        }
    }
}

#[test]
fn it_climbs_a_slope_up_to_its_limit() {
    for (degrees, climbs) in [(40.0f64, true), (50.0, false)] {
        let ramp = format!(
            r#"(shape: Plane(size: (9, 90)), material: "unseen", position: (0, 0, -2), rotation: ({degrees}, 0, 0),
            body: (kind: Fixed))"#
        );
        let feet = Walk::towards(DVec3::NEG_Z, &format!("{FLOOR}, {ramp}")).feet_at(3.0);
        if climbs {
            assert_near(feet.z, -3.0 * SPEED, 0.15);
            assert_near(feet.y, (-2.0 - feet.z) * degrees.to_radians().tan(), 0.1);
        } else {
            assert!(feet.y.abs() < 1e-3 && feet.z > -2.3, "{feet}");
        }
    }
}

#[test]
fn it_slides_along_the_wall_of_an_imported_room_into_the_corner() {
    let folder = Folder::new();
    let floor = "v -9 0 -2\nv 9 0 -2\nv 9 0 9\nv -9 0 9\nf 4 3 2 1\n";
    folder.write("room.obj", &format!("{floor}v -9 3 -2\nv 9 3 -2\nv 9 3 9\nf 1 2 6 5\nf 2 3 7 6\n"));
    let room = format!(r#"(model: File({:?}), material: "unseen", body: (kind: Fixed))"#, folder.path("room.obj"));
    let mut walk = Walk::towards(dvec3(0.6, 0.0, -0.8), &room);
    let [first, second] = [2.0, 3.0].map(|time| walk.feet_at(time));
    // It keeps the part of its velocity that lies along the wall.
    assert_at(second - first, DVec3::X * 0.6 * SPEED, 0.05);
    assert_near(first.z, RADIUS - 2.0, 0.005);
    assert_at(walk.feet_at(8.0), [9.0 - RADIUS, 0.0, RADIUS - 2.0], 0.005);
}

#[test]
fn a_lift_carries_it() {
    let lift = "(
        position: (0, -0.5, 0), body: (kind: Kinematic, collider: Box(size: (4, 1, 4))),
        motion: [Sway(offset: (0, 3, 0), period: 16)],
    )";
    assert_at(Walk::towards(DVec3::ZERO, lift).feet_at(4.0), [0.0, 3.0, 0.0], 0.01);
}

#[test]
fn it_pushes_a_light_box_and_not_a_heavy_one() {
    for (mass, gives_way) in [(10, true), (1000, false)] {
        let cube = format!(
            r#"(shape: Box(size: (2, 1, 2)), material: "unseen", position: (0, 0.5, -3), body: (mass: {mass}))"#
        );
        let mut walk = Walk::towards(DVec3::NEG_Z, &format!("{cube}, {FLOOR}"));
        let (feet, [.., cube]) = (walk.feet_at(3.0), poses::<4>(&mut walk.lab, &mut walk.scene, 3.0));
        assert!(if gives_way { cube.place.z < -6.0 } else { cube.place.z > -3.01 }, "{cube:?}");
        assert!(feet.z > cube.place.z + 1.0 + 0.9 * RADIUS, "{feet} is inside {cube:?}");
    }
}

#[test]
fn a_touch_fires_once_at_each_contact_and_at_its_place() {
    // The route is a smooth step to z = -4 in 4 s and back. The walker meets the wall halfway, at 2 s and at 10 s.
    let wall = block([0.0, 0.0, -2.8], [9.0, 9.0, 1.0], r#"name: "wall""#);
    let other = block([5.0, 0.0, 0.0], [1.0, 9.0, 1.0], r#"name: "other""#);
    let mark = r#"do: Spawn((shape: Sphere(radius: 0.01), material: "unseen"))"#;
    let mut walk = Walk::there_and_back(
        DVec3::NEG_Z * 4.0,
        8.0,
        &format!("{FLOOR}, {wall}, {other}"),
        &format!(r#"(on: [Touch("wall")], {mark}), (on: [Touch("other")], {mark})"#),
    );
    walk.scene.set("culling", "off").unwrap();
    for (time, marks) in [(1.95, 0), (2.05, 1), (9.95, 1), (10.05, 2)] {
        assert_near(walk.feet_at(time).z, -2.0, 0.1);
        assert_eq!(walk.lab.stats().instances, 3 + marks, "at {time} s");
    }
    let [.., mark] = poses::<5>(&mut walk.lab, &mut walk.scene, 11.0);
    assert_at(mark.place.with_y(0.0), [0.0, 0.0, -2.3], 1e-3);
}

#[test]
fn a_sensor_notices_it_and_lets_it_through() {
    let gate = r#"(name: "gate", position: (0, 1, -2.8), body: (kind: Sensor, collider: Box(size: (2, 2, 1))))"#;
    let action = r#"(on: [Touch("gate")], do: Spawn((shape: Sphere(radius: 0.01), material: "unseen")))"#;
    let mut walk = Walk::there_and_back(DVec3::NEG_Z * 4.0, 8.0, &format!("{FLOOR}, {gate}"), action);
    walk.scene.set("culling", "off").unwrap();
    for (time, z, marks) in [(1.9, -1.85, 0), (2.1, -2.15, 1), (4.0, -4.0, 1), (6.0, -2.0, 2)] {
        assert_at(walk.feet_at(time), [0.0, 0.0, z], 0.005);
        assert_eq!(walk.lab.stats().instances, 3 + marks, "at {time} s");
    }
}
