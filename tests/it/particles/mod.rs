//! Particles that live in compute shaders.

mod births;
mod looks;
mod rain;

use ashlight::Scene;
use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3, dvec3};

use crate::support::{Camera, Lab, Tolerance, With, assert_near, scene};

const SOURCE: DVec3 = dvec3(0.5, -1.0, 0.25);

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
struct Particle {
    position: Vec3,
    age: f32,
    velocity: Vec3,
    lifetime: f32,
}

fn lab() -> Lab {
    Lab::new(Camera::front(12.0))
}

fn emitter(fields: &str) -> Scene {
    scene(&format!("entities: [(position: (0.5, -1, 0.25), emitter: ({fields}))]"))
}

fn living(lab: &mut Lab) -> Vec<Particle> {
    let mut particles = lab.buffer::<Particle>("particles.0.0");
    particles.retain(|particle| particle.age < particle.lifetime);
    assert!(!particles.is_empty());
    particles
}

fn greatest(values: impl Iterator<Item = f64>) -> f64 {
    values.max_by(f64::total_cmp).unwrap()
}

#[test]
fn positions_follow_the_ballistic_closed_form() {
    let (lab, gravity) = (&mut lab(), dvec3(1.0, -9.81, 0.0));
    lab.render_at(&mut emitter("rate: 5000, speed: (6, 6), spread: 30, gravity: (1, -9.81, 0)"), 3.0);
    let launch = |it: &Particle| it.velocity.as_dvec3() - gravity * f64::from(it.age);
    let error = |it: &Particle| {
        let age = f64::from(it.age);
        it.position.as_dvec3().distance(SOURCE + launch(it) * age + gravity * age * age / 2.0)
    };
    let particles = living(lab);
    // 120 steps, each rounded to single precision.
    assert_near(greatest(particles.iter().map(error)), 0.0, 2e-4);
    assert_near(greatest(particles.iter().map(|it| (launch(it).length() - 6.0).abs())), 0.0, 2e-4);
    assert_near(greatest(particles.iter().map(|it| launch(it).angle_between(DVec3::Y).to_degrees())), 30.0, 0.05);
}

#[test]
fn births_are_evenly_spaced_within_a_step() {
    let lab = &mut lab();
    lab.render_at(&mut emitter("rate: 500"), 1.0);
    let mut ages: Vec<_> = living(lab).iter().map(|it| f64::from(it.age)).collect();
    ages.sort_by(f64::total_cmp);
    assert_near(greatest(ages.windows(2).map(|pair| (pair[1] - pair[0] - 0.002).abs())), 0.0, 1e-5);
}

#[test]
fn drag_slows_a_particle_exponentially() {
    let lab = &mut lab();
    lab.render(&mut emitter("speed: (6, 6), gravity: (0, 0, 0), drag: 1"));
    let error = |it: &Particle| f64::from(it.velocity.length() / (6.0 * (-it.age).exp()) - 1.0).abs();
    // A first-order step h is off by at most k²ht / 2.
    assert_near(greatest(living(lab).iter().map(error)), 0.0, 0.017);
}

#[test]
fn the_living_number_rate_times_lifetime() {
    let lab = &mut lab();
    let mut alive = |fields: &str, time| {
        lab.render_at(&mut emitter(fields), time);
        assert_eq!(living(lab).len() as u64, lab.stats().particles_alive);
        lab.stats().particles_alive as f64
    };
    // One may be born, and one may die, at this very moment.
    assert_near(alive("rate: 3000, lifetime: (1.5, 1.5)", 0.0), 4500.0, 1.0);
    assert_near(alive("rate: 3000, lifetime: (1.5, 1.5)", 80_000.0), 4500.0, 1.0);
    assert_near(alive("rate: 3000, lifetime: (1.5, 1.5), warm: false", 0.5), 1500.0, 1.0);
    // Four standard deviations: the variance is a sixth of the births over the spread of lifetimes.
    assert_near(alive("rate: 30000, lifetime: (0.5, 1.5)", 2.0), 30_000.0, 4.0 * 5000_f64.sqrt());
}

#[test]
fn the_count_changes_neither_the_upload_nor_the_brightness() {
    let lab = &mut Lab::new(Camera::front(12.0).sized(320, 180));
    let mut scene = scene(
        "entities: [(rotation: (90, 0, 0), emitter: (rate: 4000, lifetime: (0.25, 0.25), intensity: 0.5,
            radius: (0, 4.5), speed: (0, 0), gravity: (0, 0, 0)))]",
    );
    let [few, many] = [1000, 1_000_000].map(|count| {
        lab.render(scene.with("particles.count", count));
        let light = lab.render_at(&mut scene, 1.0 / 60.0).sum().x;
        assert_near(lab.stats().particles_alive as f64, count.into(), 2.0);
        // Each adds its radiance to one pixel. Up to 50 share one, and each sum can lose a step of a half float.
        assert_near(light, 500.0, 500.0 * 25.0 / 1024.0);
        (lab.stats().upload_bytes, lab.stats().draw_calls)
    });
    assert_eq!(few, many);
    assert!(many.0 < 5000, "{} bytes", many.0);
}

#[test]
fn seeking_equals_playing() {
    let fields = "entities: [(motion: [Sway(offset: (2, 0, 0), period: 3)], emitter: (rate: 777, lifetime: (0.3, 0.9),
        speed: (1, 4), radius: (0.1, 0.5), drag: 2, swirl: 0.5, turbulence: 2))]";
    let (lab, mut played) = (&mut lab(), scene(fields));
    let mut state_at = |scene: &mut Scene, time| (lab.render_at(scene, time), living(lab));
    // At a rate that is out of step with the simulation's.
    for frame in 0..47 {
        state_at(&mut played, f64::from(frame) / 23.0);
    }
    let (expected_image, expected) = state_at(&mut played, 2.04);
    state_at(&mut played, 5.0);
    for (image, particles) in [state_at(&mut played, 2.04), state_at(&mut scene(fields), 2.04)] {
        assert!(particles == expected);
        image.assert_same(&expected_image, Tolerance::EXACT);
    }
}

#[test]
fn a_surface_hides_a_particle() {
    let source = "(emitter: (rate: 0.1, warm: false, speed: (3, 3), spread: 0, gravity: (4, -2, 0)))";
    let wall = "(position: (0, 0, 1), shape: Box(size: (30, 30, 0.1)))";
    let lab = &mut lab();
    let lit =
        ["", wall].map(|wall| lab.render_at(&mut scene(&format!("entities: [{source}, {wall}]")), 1.205).lit().count());
    assert_eq!(lit, [1, 0]);
}
