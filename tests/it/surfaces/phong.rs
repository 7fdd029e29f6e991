//! Phong's model, against its closed form.

use std::f64::consts::{PI, TAU};

use glam::{DVec3, dvec3};

use super::{TILE, is_well_inside, tile_uv};
use crate::support::{Camera, Lab, Lamp, Map, Tolerance, ron, scene_with};

const COLOR: DVec3 = dvec3(0.5, 0.25, 0.1);
const SPECULAR: DVec3 = dvec3(0.2, 0.3, 0.4);

/// The tile's normal map leans this way, and its gloss rises along u.
#[track_caller]
fn assert_closed_form(lab: &mut Lab, lamp: Lamp, shininess: f64, lean: DVec3) {
    let (normals, gloss) = (Map::normal(lean, |_| 1.0), Map::red(16, |uv| 0.5 + 0.5 * uv.x));
    let (color, specular, n) = (ron(COLOR), ron(SPECULAR), normals.normal_on_floor());
    let material = format!(
        "color: {color}, phong: (shininess: {shininess}, specular: {specular}),
        normal_map: {normals}, gloss_map: {gloss}, repeat: 2"
    );
    let image = lab.render(&mut scene_with(&material, &format!("{TILE}, {}", lamp.entity(""))));
    // A driver may filter the gloss in 8 bits, and it is at least a half.
    image.assert_matches(Tolerance::relative(0.01), |pixel| {
        let point = lab.camera.on_plane(pixel, DVec3::Y).filter(|&point| is_well_inside(tile_uv(point)))?;
        let ((l, _), v) = (lamp.seen_from(point)?, -lab.camera.ray(pixel));
        let mirrored = 2.0 * n.dot(l) * n - l;
        let lobe = (shininess + 2.0) / TAU * mirrored.dot(v).max(0.0).powf(shininess);
        let brdf = COLOR / PI + SPECULAR * gloss.data(tile_uv(point)).x * lobe;
        Some(brdf * n.dot(l).max(0.0) * lamp.lux_on_floor(point)? / l.y)
    });
}

fn lab() -> Lab {
    Lab::new(Camera::new([0.0, 1.5, 1.8], DVec3::ZERO))
}

#[test]
fn radiance_matches_the_closed_form_with_normal_and_gloss_maps() {
    let lab = &mut lab();
    for (lamp, shininess) in Lamp::each_kind(dvec3(0.5, 1.6, -2.2)).into_iter().zip([60.0, 8.0, 300.0]) {
        assert_closed_form(lab, lamp, shininess, dvec3(0.12, 0.08, 1.0));
    }
}

#[test]
fn both_dot_products_are_clamped() {
    let lab = &mut lab();
    // The light is mirrored away from the camera, and an even power would hide the sign.
    assert_closed_form(lab, Lamp::Sun(dvec3(0.0, 1.0, 3.0)), 2.0, DVec3::Z);
    // The light is behind the mapped normal on the near part of the tile, yet mirrored towards the camera.
    assert_closed_form(lab, Lamp::Point(dvec3(0.0, 0.8, -2.0)), 2.0, dvec3(0.0, -0.4, 1.0));
}
