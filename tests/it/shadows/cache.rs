//! Which maps the cache keeps.

use glam::DVec3;

use crate::support::{Camera, Lab, Tolerance, With, scene};

const SWAY: &str = "motion: [Sway(offset: (0.4, 0, 0), period: 8)]";

/// Two lights of a kind, each over a box of its own. The first light and its box get extra fields.
/// Returns how many of the lights have maps drawn in a second frame.
#[track_caller]
fn redrawn(labs: &mut [Lab; 2], technique: &str, light: &str, [light_fields, box_fields]: [&str; 2]) -> usize {
    let corner = |x: f64, light_fields: &str, box_fields: &str| {
        format!(
            "(position: ({x}, 3, 0), rotation: (-90, 0, 0), light: {light}, {light_fields}),
            (position: ({x}, 1, 0), shape: Box(size: (0.6, 0.6, 0.6)), {box_fields})"
        )
    };
    let (first, second) = (corner(-4.0, light_fields, box_fields), corner(4.0, "", ""));
    // The ball moves all the time, but it casts nothing.
    let ball = format!("(position: (4, 0.3, 1), shape: Sphere(radius: 0.3), casts_shadow: false, {SWAY})");
    let fields = format!("entities: [(shape: Plane(size: (20, 20))), {first}, {second}, {ball}]");
    let [cached, uncached] = [(0, true), (1, false)].map(|(index, cache)| {
        let (lab, mut scene) = (&mut labs[index], scene(&fields));
        lab.render(scene.with("shadows.technique", technique).with("shadows.size", 128).with("shadows.cache", cache));
        lab.renderer.reset_timings().unwrap();
        lab.render_at(&mut scene, 2.0)
    });
    cached.assert_same(&uncached, Tolerance::EXACT);
    let [with_cache, without] = labs.each_mut().map(|lab| (lab.has_run("shadow.lamps"), lab.stats().draw_calls));
    assert!(without.0);
    usize::from(with_cache.0) + usize::from(with_cache.1 == without.1)
}

#[test]
fn a_map_is_drawn_again_only_when_its_light_or_a_caster_in_it_moves() {
    let labs = &mut [(); 2].map(|()| Lab::new(Camera::new([0.0, 6.0, 6.0], DVec3::ZERO)));
    let spot = "Spot(candela: 20, cone: (30, 40), shadows: true)";
    let point = "Point(candela: 20, range: 4, shadows: true)";
    for (technique, light) in [("pcf", spot), ("variance", spot), ("pcf", point), ("variance", point)] {
        let counts = [["", ""], [SWAY, ""], ["", SWAY]].map(|moving| redrawn(labs, technique, light, moving));
        assert_eq!(counts, [0, 1, 1], "{light} under {technique}");
    }
}
