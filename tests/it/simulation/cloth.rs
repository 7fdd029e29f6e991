//! Cloth, from the vertices that the GPU draws.

use std::f64::consts::TAU;

use ashlight::Scene;
use glam::{DVec3, IVec2, UVec2, Vec3, dvec3};

use super::{FLOOR, GRAVITY, STEP, assert_at, poses, tiny_lab};
use crate::support::{
    Camera, FRAME, Lab, Lamp, MATTE, Mask, SHADOW_TECHNIQUES, Solids, With, assert_near, grid_triangles, moment,
    pixels, scene, sun,
};

/// The nodes of a square cloth that is its scene's first drawable, in the world.
struct Sheet {
    side: u32,
    nodes: Vec<DVec3>,
}

impl Sheet {
    fn at(lab: &mut Lab, scene: &mut Scene, time: f64, side: u32) -> Self {
        let [origin] = poses(lab, scene, time);
        let vertices = lab.buffer::<Vec3>("posed.positions").into_iter().take((side * side) as usize);
        Self { side, nodes: vertices.map(|vertex| origin.place + vertex.as_dvec3()).collect() }
    }

    fn node(&self, cell: impl Into<UVec2>) -> DVec3 {
        let cell = cell.into();
        self.nodes[(cell.y * self.side + cell.x) as usize]
    }

    /// The longest thread between neighbours, as a multiple of its length at rest.
    fn stretch(&self, size: f64) -> f64 {
        let threads = pixels(UVec2::new(self.side - 1, self.side))
            .flat_map(|UVec2 { x, y }| [((x, y), (x + 1, y)), ((y, x), (y, x + 1))]);
        let longest = threads.map(|(a, b)| self.node(a).distance(self.node(b))).fold(0.0, f64::max);
        longest * f64::from(self.side - 1) / size
    }

    fn nearest(&self, point: DVec3) -> f64 {
        assert!(self.nodes.iter().all(|node| node.is_finite()));
        self.nodes.iter().map(|node| node.distance(point)).fold(f64::MAX, f64::min)
    }
}

const RADIUS: f64 = 0.5;

/// A curtain of 2 m with 24 nodes a side, in a wind. A ball swings through where it would hang.
fn curtain() -> Scene {
    scene(&format!(
        "entities: [
            (
                position: (0, 1, 0), rotation: (90, 0, 0),
                cloth: (size: (2, 2), nodes: (24, 24), pins: [Row(0)], wind: (0.5, 0, 1)),
            ),
            (
                shape: Sphere(radius: {RADIUS}), position: (0, 0.8, -0.7), body: (kind: Kinematic),
                motion: [Sway(offset: (0, 0, 1), period: 4)],
            ),
        ]"
    ))
}

fn ball_at(time: f64) -> DVec3 {
    dvec3(0.0, 0.8, -0.7 + (TAU * time / 4.0).sin())
}

#[test]
fn no_node_enters_a_moving_ball_and_no_thread_stretches_far() {
    let (lab, scene) = (&mut tiny_lab(), &mut curtain());
    let mut touching = 0;
    for time in (0..100).map(|frame| f64::from(frame) * 0.087) {
        let sheet = Sheet::at(lab, scene, time, 24);
        let (gap, stretch) = (sheet.nearest(ball_at(time)) - RADIUS, sheet.stretch(2.0));
        assert!(gap > 0.0 && stretch < 1.1, "at {time} s the gap is {gap} and the stretch {stretch}");
        touching += u32::from(gap < 0.04);
    }
    assert!(touching > 20, "the ball touches it in only {touching} frames");
}

#[test]
fn it_is_stable_for_10_000_steps() {
    let (lab, scene) = (&mut tiny_lab(), &mut curtain());
    for time in (1..=20).map(|part| f64::from(part) * 500.0 * STEP) {
        let [sheet, next] = [time, time + STEP].map(|time| Sheet::at(lab, scene, time, 24));
        let speed = sheet.nodes.iter().zip(&next.nodes).map(|(a, &b)| a.distance(b) / STEP).fold(0.0, f64::max);
        let (gap, stretch) = (sheet.nearest(ball_at(time)) - RADIUS, sheet.stretch(2.0));
        // A node that falls the cloth's whole length reaches 6.3 m/s.
        assert!(gap > 0.0 && stretch < 1.1 && speed < 6.3, "at {time} s: {gap} m, {stretch} times, {speed} m/s");
        assert_at(sheet.node((23, 0)), [1.0, 2.0, 0.0], 1e-5);
    }
}

#[test]
fn it_sinks_at_the_speed_where_drag_equals_weight() {
    let (lab, scene) = (&mut tiny_lab(), &mut scene("entities: [(cloth: (nodes: (4, 4), mass: 2))]"));
    let [before, after] = [4.0, 5.0].map(|time| Sheet::at(lab, scene, time, 4).node((1, 1)));
    let speed = (2.0 * GRAVITY / 0.7).sqrt();
    // The implicit drag acts on the velocity that a step starts with, which costs up to g h.
    assert_at(after - before, DVec3::NEG_Y * speed, GRAVITY * STEP);
}

#[test]
fn it_hangs_from_pins_that_follow_the_entity_and_leans_with_the_wind() {
    let lab = &mut tiny_lab();
    let mut hem = |wind: f64, motion: &str| {
        let cloth = format!("(nodes: (9, 9), pins: [Row(0)], wind: (0, 0, {wind}), gusts: 0)");
        let scene = &mut scene(&format!("entities: [(rotation: (90, 0, 0), cloth: {cloth}, motion: [{motion}])]"));
        let sheet = Sheet::at(lab, scene, 30.0, 9);
        (sheet.node((4, 0)), sheet.node((4, 8)) - sheet.node((4, 0)))
    };
    let (pin, drop) = hem(0.0, "Sway(offset: (0, 2, 0), period: 120)");
    assert_at(pin, [0.0, 2.5, 0.0], 1e-4);
    assert_at(drop, DVec3::NEG_Y, 0.01);

    // Across the cloth, the weight's share sin(a) balances the drag's share cos(a).
    let lean = (0.7 * 2.0 * 2.0 / (0.25 * GRAVITY)).atan();
    let (_, drop) = hem(2.0, "");
    assert_near(drop.z.atan2(-drop.y), lean, 0.06);
}

#[test]
fn it_comes_to_rest_on_a_mesh_collider_and_hangs_over_its_edges() {
    let cloth = "(position: (0, 1.3, 0), cloth: (size: (2, 2), nodes: (21, 21), thickness: 0.03))";
    let table = "(shape: Box(size: (1, 1, 1)), position: (0, 0.5, 0), body: (kind: Fixed, collider: Mesh))";
    let sheet = Sheet::at(&mut tiny_lab(), &mut scene(&format!("entities: [{cloth}, {table}, {FLOOR}]")), 6.0, 21);
    assert_at(sheet.node((10, 10)), [0.0, 1.03, 0.0], 0.02);
    assert_near(sheet.node((0, 10)).y, 0.55, 0.1);
    assert!(sheet.nodes.iter().all(|node| (node - DVec3::Y * 0.5).abs().max_element() > 0.5));
}

#[test]
fn both_sides_are_lit_by_the_normals_of_its_present_shape() {
    for side in [1.0, -1.0] {
        // A hammock, whose normals at rest all point up.
        let cloth = r#"(material: "matte", cloth: (
            size: (2, 2), nodes: (17, 17), pins: [Column(0), Column(16)], stiffness: 0.01, shear: 0, bend: 0,
        ))"#;
        let to_sun = dvec3(1.0, side, 0.0).normalize();
        let scene = &mut scene(&format!("{MATTE}, entities: [{cloth}, {}]", sun(to_sun, TAU / 2.0)));
        let lab = &mut Lab::new(Camera::new([0.0, 4.0 * side, 0.5], DVec3::ZERO).sized(320, 180));
        let picture = lab.render_at(scene, 10.0);
        let sheet = Sheet::at(lab, scene, 10.0, 17);
        let lights = pixels(UVec2::splat(13)).map(|cell| {
            let near = |x, y| sheet.node((cell.as_ivec2() + 2 + IVec2::new(x, y)).as_uvec2());
            let normal = side * (near(0, 1) - near(0, -1)).cross(near(1, 0) - near(-1, 0)).normalize();
            let found = picture.at(lab.camera.project(near(0, 0)).as_uvec2()).x;
            // The pixel's middle is up to a tenth of a cell from the node.
            assert_near(found, normal.dot(to_sun).max(0.0), 0.025);
            found
        });
        let (darkest, brightest) = lights.fold((1.0, 0.0), |(low, high), light| (light.min(low), light.max(high)));
        assert!(brightest - darkest > 0.15, "it is too flat to tell: {darkest} to {brightest}");
    }
}

#[test]
fn it_casts_from_where_it_has_fallen_under_every_technique() {
    // It starts level, and ends hanging from its far edge.
    let cloth = "(position: (0, 2.3, 1), cloth: (size: (2, 2), nodes: (8, 8), pins: [Row(0)], bend: 0))";
    let hanging = Solids::default().cuboid([0.0, 1.3, 0.0], [2.0, 2.0, 1e-4], 0.0);
    let lab = &mut Lab::new(Camera::new([3.0, 4.5, 5.5], DVec3::Z).sized(320, 180));
    for lamp in Lamp::each_kind(dvec3(-1.0, 6.0, -4.0)) {
        let floor = "(shape: Plane(size: (400, 400)), casts_shadow: false)";
        let scene = &mut scene(&format!("entities: [{cloth}, {floor}, {}]", lamp.entity("")));
        scene.with("view", "shadow").with("shadows.size", 1024).with("shadows.cache", true);
        // The margin also covers what is left of its swing.
        let mask = Mask::on_floor(&hanging, &lab.camera, lamp, 4).inset(2);
        for technique in SHADOW_TECHNIQUES {
            println!("{lamp:?}, {technique}");
            let level = lab.render(scene.with("shadows.technique", technique));
            assert!(mask.errors(&level) > 100);
            mask.assert_shown_by(&lab.render_at(scene, 60.0));
        }
    }
}

#[test]
fn motion_vectors_follow_a_cloth() {
    // From this side the curtain hides the ball.
    let (lab, scene) = (&mut Lab::new(Camera::new([0.0, 1.0, 3.5], [0.0, 1.0, 0.0]).sized(96, 96)), &mut curtain());
    let moments = [0.6 - FRAME, 0.6].map(|time| {
        let sheet = Sheet::at(lab, scene, time, 24);
        moment::Moment { camera: lab.camera, triangles: grid_triangles(UVec2::splat(23), |at| sheet.node(at)) }
    });
    let longest = lab.assert_moves(scene, 0.6, moments.each_ref());
    assert!(longest > 0.3, "it moves only {longest} pixels");
}
