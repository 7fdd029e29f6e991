//! Rigid bodies, against schoolbook mechanics.

use glam::{DVec3, dvec3};

use super::{FLOOR, GRAVITY, STEP, assert_at, poses, tiny_lab};
use crate::process::Folder;
use crate::support::{assert_near, scene};

/// Ten cubes of half a metre on the floor.
const STACK: &str = "(
    shape: Box(size: (0.5, 0.5, 0.5)), body: (),
    position: (0, 2.5, 0), copies: Grid(count: (1, 10, 1), step: (0, 0.5, 0)),
)";

/// How far a body at rest may sink into what holds it.
const SINKING: f64 = 0.005;

#[test]
fn a_thrown_body_follows_its_parabola_also_between_steps() {
    let (lab, velocity) = (&mut tiny_lab(), dvec3(3.0, 4.0, -1.0));
    for (field, gravity) in [("", GRAVITY), ("gravity: 1.62,", 1.62)] {
        let scene =
            &mut scene(&format!("{field} entities: [(shape: Sphere(radius: 1), body: (velocity: (3, 4, -1)))]"));
        for time in [0.0, 0.5, 0.5 + STEP / 3.0, 2.0 + STEP / 2.0] {
            let [ball] = poses(lab, scene, time);
            assert_at(ball.place.with_y(0.0), (velocity * time).with_y(0.0), 1e-4);
            // Euler's method is ahead by g t h / 2, and rapier's h is a quarter of a step.
            let error = gravity * time * STEP / 8.0;
            assert_near(ball.place.y, velocity.y * time - gravity * time * time / 2.0, 1.1 * error + 1e-4);
        }
    }
}

#[test]
fn a_stack_rests() {
    let (lab, scene) = (&mut tiny_lab(), &mut scene(&format!("entities: [{STACK}, {FLOOR}]")));
    let settled = poses::<10>(lab, scene, 10.0);
    for (level, cube) in settled.iter().enumerate() {
        assert_at(cube.place, DVec3::Y * (0.25 + 0.5 * level as f64), SINKING * (level + 1) as f64);
    }
    assert_eq!(poses(lab, scene, 60.0 + STEP / 2.0), settled);
}

#[test]
fn a_shot_topples_the_stack_unless_it_misses() {
    let lab = &mut tiny_lab();
    for (aim, topples) in [(0.0, true), (0.5, false)] {
        let scene = &mut scene(&format!(
            "camera: (eye: (0, 1.5, 6), target: (0, 1.5, 0)), entities: [{STACK}, {FLOOR}], actions: [(
                on: [Time(at: 2)],
                do: Shoot(entity: (shape: Sphere(radius: 0.3), body: (mass: 60)), speed: 30, aim: ({aim}, 0)),
            )]"
        ));
        let height = poses::<10>(lab, scene, 8.0).iter().map(|cube| cube.place.y + 0.25).fold(0.0, f64::max);
        assert!(if topples { height < 2.0 } else { height > 4.95 }, "it is {height} m high");
    }
}

#[test]
fn a_shot_leaves_the_eye_through_the_point_that_it_is_aimed_at() {
    let scene = &mut scene(
        "gravity: 0, camera: (eye: (1, 2, 3), target: (1, 2, 0), fov: 90), actions: [(
            on: [Time(at: 1)], do: Shoot(entity: (shape: Sphere(radius: 0.1), body: ()), speed: 10, aim: (0.9, 0.5)),
        )]",
    );
    let [ball] = poses(&mut tiny_lab(), scene, 1.5);
    assert_at(ball.place, dvec3(1.0, 2.0, 3.0) + 5.0 * dvec3(0.9 * 16.0 / 9.0, 0.5, -1.0).normalize(), 1e-3);
}

#[test]
fn a_fast_shot_passes_through_neither_a_thin_wall_nor_a_thin_board() {
    let lab = &mut tiny_lab();
    for wall in ["kind: Fixed", "mass: 1000"] {
        let scene = &mut scene(&format!(
            "gravity: 0, entities: [
                (shape: Sphere(radius: 0.05), position: (0, 0, 10), body: (velocity: (0, 0, -400))),
                (shape: Box(size: (4, 4, 0.02)), body: ({wall})),
            ]"
        ));
        let [ball, wall] = poses(lab, scene, 0.25);
        assert!(ball.place.z > wall.place.z, "{ball:?} is behind {wall:?}");
    }
}

#[test]
fn friction_stops_a_sliding_box_at_the_distance_that_coulomb_gives() {
    let block = "(shape: Box(size: (1, 0.2, 1)), position: (0, 0.1, 0), body: (velocity: (6, 0, 0), friction: 0.2))";
    let [block] = poses(&mut tiny_lab(), &mut scene(&format!("entities: [{block}, {FLOOR}]")), 3.0);
    let friction = (0.2 + 0.6) / 2.0;
    assert_near(block.place.x, 6.0 * 6.0 / (2.0 * friction * GRAVITY), 0.1);
}

#[test]
fn an_elastic_collision_shares_momentum_by_mass() {
    let scene = &mut scene(
        "gravity: 0, entities: [
            (shape: Sphere(radius: 0.5), position: (-2, 0, 0), body: (mass: 1, velocity: (2, 0, 0), restitution: 1)),
            (shape: Sphere(radius: 0.5), body: (mass: 3)),
        ]",
    );
    let lab = &mut tiny_lab();
    let [before, after] = [1.0, 2.0].map(|time| poses::<2>(lab, scene, time));
    assert_at(after[0].place - before[0].place, [-1.0, 0.0, 0.0], 0.02);
    assert_at(after[1].place - before[1].place, [1.0, 0.0, 0.0], 0.02);
}

#[test]
fn a_kinematic_platform_carries_a_box_and_its_child() {
    let scene = &mut scene(
        "entities: [
            (shape: Box(size: (1, 1, 1)), position: (0, 0.5, 0), body: (), children: [
                (shape: Sphere(radius: 0.1), position: (0, 2, 0)),
            ]),
            (
                shape: Box(size: (4, 1, 4)), position: (0, -0.5, 0), body: (kind: Kinematic),
                motion: [Sway(offset: (0, 1, 0), period: 8)],
            ),
        ]",
    );
    let [cube, child, _] = poses(&mut tiny_lab(), scene, 2.0);
    assert_at(cube.place, [0.0, 1.5, 0.0], SINKING);
    assert_at(child.place, [0.0, 3.5, 0.0], 2.0 * SINKING);
}

/// A groove along Z with walls at 45°, and its bottom at y = 0.
const GROOVE: &str = "v -2 2 -2\nv 0 0 -2\nv 2 2 -2\nv -2 2 2\nv 0 0 2\nv 2 2 2\nf 1 4 5 2\nf 2 5 6 3\n";

#[test]
fn an_imported_model_collides_as_its_triangles_or_as_its_hull() {
    let (lab, folder) = (&mut tiny_lab(), Folder::new());
    folder.write("groove.obj", GROOVE);
    let model = format!("model: File({:?})", folder.path("groove.obj"));
    let ball = "(shape: Sphere(radius: 0.5), position: (0.5, 4, 0), body: (damping: (1, 5)))";
    for (fields, rest) in [
        ("body: (kind: Fixed)", [0.0, 0.5 * 2f64.sqrt(), 0.0]),
        ("body: (kind: Fixed), stretch: (1, 0.75, 1)", [0.0, 0.5 * 1.25, 0.0]),
        ("body: (kind: Fixed, collider: Hull)", [0.5, 2.5, 0.0]),
    ] {
        let [ball] = poses(lab, &mut scene(&format!("entities: [{ball}, ({model}, {fields})]")), 10.0);
        assert_at(ball.place, rest, 2.0 * SINKING);
    }

    // As a dynamic body it is a prism, which tips off its edge onto a side.
    let prism = format!("({model}, position: (0, 0.1, 0), rotation: (0, 0, 10), body: ())");
    let [prism] = poses(lab, &mut scene(&format!("entities: [{prism}, {FLOOR}]")), 10.0);
    assert_at(prism.up, dvec3(-1.0, 1.0, 0.0).normalize(), 0.01);
    assert_near(prism.place.y, 0.0, SINKING);
}

#[test]
fn a_body_that_falls_out_of_the_world_is_removed() {
    let ball = "(shape: Sphere(radius: 1), body: ())";
    let (lab, scene) = (&mut tiny_lab(), &mut scene(&format!("entities: [{ball}, (shape: Sphere(radius: 1))]")));
    scene.set("culling", "off").unwrap();
    // It has fallen 100 m after 4.5 s.
    for (time, drawn) in [(4.0, 2), (5.0, 1), (0.0, 2)] {
        lab.render_at(scene, time);
        assert_eq!(lab.stats().instances, drawn);
    }
}
