//! Several flares at once. `ashlight check occlusion-queries` proves that a halo fades as its source is covered.

use ashlight::Scene;

use crate::support::{Camera, Lab, Tolerance, scene_with};

/// A flare at the origin, and a black shutter at z = 2 that ends at x = -1.
fn shuttered(other_entities: &str) -> Scene {
    let flare = "(light: Point(candela: 1, flare: (size: 1.5, source: 0.5, radiance: 2)))";
    let shutter = r#"(position: (-6, 0, 2), shape: Box(size: (10, 10, 0.001)), material: "it")"#;
    scene_with("color: (0, 0, 0), unlit: true", &format!("{flare}, {shutter}, {other_entities}"))
}

#[test]
fn each_flare_has_its_own_count_and_its_bulb_does_not_cover_it() {
    let lab = &mut Lab::new(Camera::front(5.0));
    let hidden = "(position: (-2.8, 0, 0), light: Point(candela: 1, flare: (size: 1, source: 0.2, radiance: 2)))";
    let bulb = r#"(shape: Sphere(radius: 0.45), material: "it")"#;
    let alone = lab.render_at(&mut shuttered(""), 3.0);
    lab.render_at(&mut shuttered(&format!("{hidden}, {bulb}")), 3.0).assert_same(&alone, Tolerance::EXACT);
}
