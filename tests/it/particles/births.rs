//! Where and when particles are born, and how noise moves them.

use glam::{DVec3, dvec3};

use super::{SOURCE, emitter, greatest, lab, living};
use crate::support::assert_near;

const STILL: &str = "speed: (0, 0), gravity: (0, 0, 0), lifetime: (1, 1), warm: false";

fn offsets(fields: &str, time: f64) -> Vec<DVec3> {
    let lab = &mut lab();
    lab.render_at(&mut emitter(&format!("{STILL}, {fields}")), time);
    living(lab).iter().map(|it| it.position.as_dvec3() - SOURCE).collect()
}

fn share(points: &[DVec3], counts: impl Fn(&&DVec3) -> bool) -> f64 {
    points.iter().filter(counts).count() as f64 / points.len() as f64
}

#[test]
fn a_box_and_a_shell_are_filled_evenly() {
    let in_box = offsets("bursts: (count: 20000), shape: Box(4, 2, 1)", 0.0);
    assert_near(greatest(in_box.iter().map(|it| (it / dvec3(2.0, 1.0, 0.5)).abs().max_element())), 1.0, 1e-3);
    assert_near(share(&in_box, |it| it.x > 1.0 && it.y < 0.0 && it.z > 0.0), 1.0 / 16.0, 0.007);

    let in_shell = offsets("bursts: (count: 20000), shape: Sphere, radius: (1, 2)", 0.0);
    assert_near(greatest(in_shell.iter().map(|it| (it.length() - 1.5).abs())), 0.5, 1e-3);
    assert_near(share(&in_shell, |it| it.length() < 1.5), (1.5_f64.powi(3) - 1.0) / 7.0, 0.014);
    assert_near(share(&in_shell, |it| it.y > 0.5 * it.length()), 0.25, 0.014);
}

#[test]
fn bursts_come_whole_and_on_time() {
    let lab = &mut lab();
    lab.render_at(&mut emitter("bursts: (count: 300, every: 0.41), lifetime: (1, 1)"), 5.0);
    let particles = living(lab);
    assert_eq!(particles.len(), 900);
    for birth in [10.0, 11.0, 12.0] {
        let is_of_that_burst = |age: f32| (f64::from(age) - (5.0 - 0.41 * birth)).abs() < 1e-4;
        assert_eq!(particles.iter().filter(|it| is_of_that_burst(it.age)).count(), 300);
    }
    let mut once = emitter("bursts: (count: 300), lifetime: (1.5, 1.5)");
    let alive = [0.0, 1.4, 1.6, 3.0].map(|time| {
        lab.render_at(&mut once, time);
        lab.stats().particles_alive
    });
    assert_eq!(alive, [300, 300, 0, 0]);
}

#[test]
fn curl_noise_stirs_particles_without_clumping_them() {
    let fields = "bursts: (count: 64000), shape: Box(4, 4, 4), drag: 60, curl: 0.4, eddy_size: 1.5";
    let (before, after) = (offsets(fields, 0.0), offsets(fields, 0.9));
    let moved = before.iter().zip(&after).map(|(a, b)| a.distance(*b)).sum::<f64>() / 64000.0;
    assert_near(moved, 0.4 * 0.9, 0.15);
    // A flow without divergence keeps the counts of cells Poisson's: their variance is their mean.
    let mut cells = [0.0_f64; 512];
    for cell in after.iter().filter(|it| it.abs().max_element() < 1.0).map(|it| ((it + 1.0) * 4.0).as_uvec3()) {
        cells[(cell.x + 8 * cell.y + 64 * cell.z) as usize] += 1.0;
    }
    let mean = 64000.0 / 4096.0;
    assert_near(cells.iter().map(|count| (count - mean).powi(2)).sum::<f64>() / 512.0 / mean, 1.0, 0.25);
}

#[test]
fn what_cannot_be_drawn_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bad.ron");
    for (fields, cause) in [
        ("bursts: (count: 50000001)", "outside the range 1 to 50000000"),
        ("rate: 10000000, lifetime: (6, 6)", "the limit is 50000000"),
        ("rate: 3000000, blend: Alpha", "`blend: Alpha` needs"),
        ("draw: Splats, lit: true", "`Splats` cannot be"),
        ("draw: Splats, size: Pixels(3)", "at most 2 pixels"),
        ("draw: Billboards, rain: (radius: 5, velocity: (0, 0, 0))", "`velocity` of `rain`"),
    ] {
        std::fs::write(&path, format!("Scene(version: 1, entities: [(emitter: ({fields}))])")).unwrap();
        let rendered = ashlight::Scene::open(&path)
            .and_then(|mut scene| ashlight::Renderer::new(&Default::default())?.render(&mut scene, 0.0, [8, 8]));
        let message = rendered.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
