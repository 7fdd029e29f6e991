//! How particles are drawn, blended and lit.

use std::f64::consts::PI;

use ashlight::Scene;
use glam::{DVec2, DVec3, UVec2, dvec3, uvec2};

use super::{Particle, emitter, lab, living};
use crate::support::{Camera, Lab, Solids, Tolerance, With, assert_near, pixels, scene};

/// One particle that stands at its emitter for a second.
const LONE: &str = "bursts: (count: 1), warm: false, lifetime: (1, 1), speed: (0, 0), gravity: (0, 0, 0)";

fn lone(fields: &str, others: &str) -> Scene {
    scene(&format!("entities: [(emitter: ({LONE}, {fields})), {others}]"))
}

/// The profile of a round particle, by its distance from the middle in radii.
fn blob(distance: f64) -> f64 {
    (1.0 - distance * distance).max(0.0).powi(2)
}

/// A pixel's distance from a point, in metres at that point's depth.
fn apart(camera: &Camera, pixel: UVec2, point: DVec3) -> DVec2 {
    (pixel.as_dvec2() + 0.5 - camera.project(point)) * (point - camera.eye).dot(camera.forward())
        / camera.focal_length()
}

/// The draws that an emitter adds to a frame.
fn draws_of(lab: &mut Lab, fields: &str) -> u64 {
    let [without, with] = [scene("entities: []"), emitter(fields)].map(|mut scene| {
        lab.render(&mut scene);
        lab.render(&mut scene);
        lab.stats().draw_calls
    });
    with - without
}

#[test]
fn a_sprite_shrinks_with_distance_and_all_are_one_draw() {
    let (lab, scene) = (&mut lab(), &mut lone("draw: Sprites, size: Metres(1)", ""));
    for distance in [3.0, 6.0, 12.0] {
        lab.camera = Camera::front(distance);
        let (image, radius) = (lab.render(scene), 0.5 * lab.camera.focal_length() / distance);
        assert_near(image.sum().x / (PI * radius * radius / 3.0), 1.0, 0.02);
        let columns = || image.lit().map(|(pixel, _)| f64::from(pixel.x));
        assert_near(columns().fold(0.0, f64::max) - columns().fold(1e9, f64::min) + 1.0, 2.0 * radius, 1.5);
    }
    assert_eq!(draws_of(lab, "rate: 5000, draw: Sprites"), 1);
}

#[test]
fn size_colour_and_opacity_follow_age() {
    let fields = "draw: Billboards, size: Metres(2), growth: (1, 3, 2), opacity: (1, 0.5, 0),
        colors: ((1, 0, 0), (0, 1, 0), (0, 0, 1))";
    let (lab, scene) = (&mut lab(), &mut lone(fields, ""));
    for (time, radius, color) in [(0.25, 2.0, dvec3(0.5, 0.5, 0.0) * 0.75), (0.8, 2.4, dvec3(0.0, 0.4, 0.6) * 0.2)] {
        let (image, camera) = (lab.render_at(scene, time), lab.camera);
        let expected = |pixel| Some(color * blob(apart(&camera, pixel, DVec3::ZERO).length() / radius));
        image.assert_matches(Tolerance::absolute(0.002), expected);
    }
}

#[test]
fn a_streak_trails_its_particle() {
    let fields = "bursts: (count: 1), warm: false, speed: (4, 4), spread: 0, gravity: (0, 0, 0), draw: Streaks(0.75),
        size: Metres(1)";
    let lab = &mut lab();
    let (image, camera) = (lab.render_at(&mut scene(&format!("entities: [(emitter: ({fields}))]")), 0.5), lab.camera);
    // Its head is at 2 and its tail at -1, and each end has half its width more.
    let expected = |pixel| DVec3::splat(blob((apart(&camera, pixel, DVec3::Y * 0.5) / DVec2::new(0.5, 2.0)).length()));
    image.assert_matches(Tolerance::absolute(0.02), |pixel| Some(expected(pixel)));
}

#[test]
fn the_slice_follows_age_and_all_are_one_draw() {
    let lab = &mut Lab::new(Camera::front(4.0).sized(129, 129));
    let scene = &mut lone("draw: Slices, size: Metres(2)", "");
    let mut totals = Vec::new();
    for slice in [1, 15, 30] {
        let image = lab.render_at(scene, f64::from(slice) / 31.0);
        let volume = lab.image("particles.puff");
        let side = volume.size.x;
        let mean = pixels(UVec2::splat(side)).map(|at| volume.at(at + uvec2(0, slice * side)).x).sum::<f64>();
        // The mean does not depend on how the particle is turned.
        let expected = mean / f64::from(side * side) * (2.0 * lab.camera.focal_length() / 4.0).powi(2);
        assert_near(image.sum().x / expected, 1.0, 0.01);
        totals.push(expected);
    }
    assert!(totals.windows(2).all(|pair| pair[1] < 0.9 * pair[0]), "the slices are too alike to tell: {totals:?}");
    assert_eq!(draws_of(lab, "rate: 50, draw: Slices"), 1);
}

#[test]
fn a_soft_particle_fades_by_its_distance_from_the_surface_behind() {
    let slope = "(position: (0, 0, -0.5), rotation: (90, 30, 0), shape: Plane(size: (30, 30)))";
    let (lab, normal) = (&mut lab(), dvec3(0.5, 0.0, 0.75_f64.sqrt()));
    let (image, camera) = (lab.render(&mut lone("draw: Billboards, size: Metres(8), soft: 1.5", slope)), lab.camera);
    image.assert_matches(Tolerance::absolute(0.003), |pixel| {
        let ray = camera.ray(pixel);
        let behind = camera.eye + ray * (DVec3::Z * -0.5 - camera.eye).dot(normal) / ray.dot(normal);
        Some(DVec3::splat(blob(apart(&camera, pixel, DVec3::ZERO).length() / 4.0) * (-behind.z / 1.5).clamp(0.0, 1.0)))
    });
}

#[test]
fn blended_particles_cover_each_other_from_back_to_front() {
    let fields = "rate: 700, lifetime: (0.5, 1), shape: Box(6, 4, 6), speed: (0, 0), gravity: (0, 0, 0), blend: Alpha,
        draw: Billboards, size: Metres(2), opacity: (0.8, 0.8, 0.8), colors: ((1, 0, 0), (0.5, 0, 0.5), (0, 0, 1))";
    let (lab, scene) = (&mut lab(), &mut emitter(fields));
    for eye in [dvec3(3.0, 2.0, 11.0), dvec3(-9.0, -1.0, -7.0)] {
        lab.camera = Camera::new(eye, DVec3::ZERO).sized(96, 54);
        let (image, camera, mut particles) = (lab.render(scene), lab.camera, living(lab));
        particles.sort_by_key(|it| (-1e9 * it.position.as_dvec3().dot(camera.forward())) as i64);
        image.assert_matches(Tolerance::absolute(0.02), |pixel| {
            Some(particles.iter().fold(DVec3::ZERO, |behind, it| {
                let color = DVec3::X.lerp(DVec3::Z, f64::from(it.age / it.lifetime));
                behind.lerp(color, 0.8 * blob(apart(&camera, pixel, it.position.as_dvec3()).length()))
            }))
        });
    }
}

/// The counts fill part of a block, and several spans of the scan. In the thin box, thousands share each key.
#[test]
fn the_sort_is_that_of_a_stable_sort_by_depth() {
    const BITS_LEFT_OUT: u32 = 7;
    let lab = &mut Lab::new(Camera::front(12.0).sized(32, 18));
    for (count, thickness) in [(100, 6.0), (70_001, 20.0), (70_001, 0.002)] {
        lab.render(&mut emitter(&format!(
            "bursts: (count: {count}), warm: false, shape: Box(6, 4, {thickness}), speed: (0, 0), gravity: (0, 0, 0),
            blend: Alpha"
        )));
        let particles = lab.buffer::<Particle>("particles.0.0");
        let depth = |slot: u32| (12.0 - particles[slot as usize].position.z).to_bits() >> BITS_LEFT_OUT;
        let mut expected = Vec::from_iter(0..particles.len() as u32);
        expected.sort_by_key(|&slot| std::cmp::Reverse(depth(slot)));
        assert!(particles.len() >= count && !expected.is_sorted());
        assert!(lab.buffer::<u32>("particles.0.order").starts_with(&expected), "{count} in {thickness} m");
    }
}

#[test]
fn lit_particles_are_dark_where_rays_to_the_light_are_blocked() {
    let (light, blocker) = (dvec3(0.0, 4.0, 0.0), Solids::default().cuboid([0.3, 2.5, 0.0], [1.2, 0.1, 1.5], 0.0));
    let scene = &mut scene(&format!(
        "entities: [{}, (position: (0, 4, 0), light: Point(candela: 200, shadows: true)), (position: (0, -1, 0), emitter:
            (bursts: (count: 700), warm: false, shape: Box(12, 5, 2), speed: (0, 0), gravity: (0, 0, 0), lit: true))]",
        blocker.entities("")
    ));
    let lab = &mut Lab::new(Camera::front(12.0).sized(320, 180));
    for technique in ["hard", "pcf", "variance", "volume"] {
        let (image, camera) = (lab.render(scene.with("shadows.technique", technique)), lab.camera);
        let points: Vec<_> = living(lab).iter().map(|it| it.position.as_dvec3()).collect();
        let is_clear = |point: DVec3| blocker.is_clear(point, (light - point).normalize(), point.distance(light));
        let mut dark = 0;
        image.assert_matches(Tolerance::relative(0.01), |pixel| {
            let mut near = points.iter().filter(|it| camera.project(**it).distance(pixel.as_dvec2() + 0.5) < 1.0);
            let point = *near.next().filter(|_| near.next().is_none())?;
            let is_centred = (camera.project(point) - pixel.as_dvec2() - 0.5).abs().max_element() < 0.45;
            let sides = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z];
            (is_centred && sides.iter().all(|side| is_clear(point + 0.15 * side) == is_clear(point))).then(|| {
                dark += usize::from(!is_clear(point));
                DVec3::splat(f64::from(is_clear(point)) * 200.0 / point.distance_squared(light) / (4.0 * PI))
            })
        });
        assert!(dark > 50, "{dark}");
    }
}

#[test]
fn splats_add_each_particle_to_its_pixel_unless_it_is_hidden() {
    let wall = Solids::default().cuboid([-2.0, 0.0, 4.0], [3.0, 20.0, 0.1], 0.0);
    let scene = &mut scene(&format!(
        "entities: [{}, (emitter: (rate: 100000, lifetime: (0.4, 0.4), spread: 180, draw: Splats,
            colors: ((0.02, 0.01, 0), (0.02, 0.01, 0), (0.02, 0.01, 0))))]",
        wall.entities("")
    ));
    let lab = &mut lab();
    let (image, camera) = (lab.render(scene), lab.camera);
    let mut counts = std::collections::HashMap::new();
    for particle in living(lab) {
        *counts.entry(camera.project(particle.position.as_dvec3()).as_uvec2()).or_insert(0.0) += 1.0;
    }
    // A particle on a pixel's border may fall on either side.
    image.assert_matches(Tolerance { relative: 0.002, absolute: 0.021 }, |pixel| {
        let count = wall.seen(&camera, pixel)?.map_or(counts.get(&pixel).copied().unwrap_or(0.0), |_| 0.0);
        Some(dvec3(0.02, 0.01, 0.0) * count)
    });
    assert!(lab.has_run("particles.splat") && !lab.has_run("particles.draw"));
}
