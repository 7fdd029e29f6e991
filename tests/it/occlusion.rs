//! Occlusion culling changes the cost of a picture, never the picture.

use ashlight::Scene;
use glam::{DVec3, dvec3};

use crate::support::{Camera, Lab, Tolerance, With, scene, sun};

/// Ten by ten blocks, 6 m apart, each with balls at its foot. Streets run along the axes, and a ball drives down one.
fn city(culling: &str) -> Scene {
    let mut scene = scene(&format!(
        "entities: [
            {}, (shape: Plane(size: (90, 90))),
            (copies: Grid(count: (10, 1, 10), step: (6, 0, 6)), children: [
                (position: (0, 4, 0), shape: Box(size: (4, 8, 4))),
                (position: (0, 0.4, 0), copies: Ring(count: 4, radius: 2.4), shape: Sphere(radius: 0.3, segments: 24)),
            ]),
            (position: (0, 1, -6), shape: Sphere(radius: 0.5), motion: [Sway(offset: (20, 0, 0), period: 8)]),
        ]",
        sun(dvec3(0.3, 0.8, 0.5), 3.0)
    ));
    // Only live frames have the last one's pyramid.
    scene.with("culling", culling).with("shadows.size", 256).with("settle", 0);
    scene
}

/// Renders each view each way. Returns how many triangles the last takes with a frustum, queries and a pyramid.
#[track_caller]
fn assert_same_along(technique: &str, views: impl IntoIterator<Item = (DVec3, DVec3)>) -> [u64; 3] {
    let mut twins = ["frustum", "occlusion", "pyramid"].map(|culling| (Lab::new(Camera::front(1.0)), city(culling)));
    for (frame, (eye, target)) in (0..).zip(views) {
        let [expected, found @ ..] = twins.each_mut().map(|(lab, scene)| {
            lab.camera = Camera::new(eye, target);
            lab.render_at(scene.with("shadows.technique", technique), 0.5 * f64::from(frame))
        });
        found.iter().for_each(|found| found.assert_same(&expected, Tolerance::EXACT));
    }
    twins.map(|(mut lab, _)| lab.stats().triangles)
}

#[test]
fn a_walk_down_a_street_looks_the_same_with_most_triangles_skipped() {
    let walk = (0..8).map(|step| (dvec3(0.2, 1.6, 28.0 - f64::from(step)), dvec3(f64::from(step) - 4.0, 1.0, 0.0)));
    let [all, by_queries, by_pyramid] = assert_same_along("off", walk);
    assert!(2 * by_queries < all && 2 * by_pyramid < all, "{by_queries} and {by_pyramid} triangles of {all}");
}

#[test]
fn what_comes_into_sight_is_never_a_frame_late() {
    let at_a_wall = (dvec3(3.0, 3.0, 30.0), dvec3(3.0, 3.0, 0.0));
    let from_above = (dvec3(5.0, 40.0, 30.0), DVec3::ZERO);
    // Inside the box of a group, with a ball right before the near plane.
    let among_the_balls = (dvec3(3.4, 0.5, 5.6), dvec3(-9.0, 0.4, 5.6));
    let far_side = (dvec3(-6.0, 1.6, -29.0), dvec3(-5.0, 1.0, 0.0));
    // What the camera cannot see still casts.
    assert_same_along("pcf", [at_a_wall, at_a_wall, from_above, at_a_wall, among_the_balls, far_side, among_the_balls]);
}

#[test]
fn a_pyramid_hides_the_clusters_behind_a_wall_and_brings_them_back_at_once() {
    // The wall covers the left half of the ball at first, and slides away.
    let fields = format!(
        "entities: [(shape: Sphere(radius: 1, segments: 256)), {},
            (shape: Box(size: (2, 3, 0.1)), position: (-1, 0, 1.2), motion: [Sway(offset: (-2, 0, 0), period: 4)])]",
        sun(dvec3(0.3, 0.8, 0.5), 3.0)
    );
    let mut twins = ["frustum", "pyramid"].map(|it| (Lab::new(Camera::front(3.0).sized(317, 181)), scene(&fields), it));
    let shares = [0.0, 0.0, 1.0, 3.0, 3.0, 0.0].map(|time| {
        let [(expected, all), (found, drawn)] = twins.each_mut().map(|(lab, scene, culling)| {
            (
                lab.render_at(scene.with("culling", *culling).with("settle", 0).with("lod.error", 0.3), time),
                lab.stats().triangles,
            )
        });
        found.assert_same(&expected, Tolerance::EXACT);
        drawn as f64 / all as f64
    });
    assert!(shares[0] == 1.0 && (0.3..0.9).contains(&shares[1]) && shares[2] > 0.9 && shares[4] < 0.9, "{shares:?}");
}
