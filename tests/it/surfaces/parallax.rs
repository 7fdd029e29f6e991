//! Offset mapping: the look-up moves away from the viewer by the depth under the polygon times the view's slope.

use glam::{DAffine3, DQuat, DVec2, DVec3, dvec3};

use super::{is_well_inside, tile_uv, uv_chart, uvs_shown_by};
use crate::support::{Camera, Lab, Map, Tolerance, With, ron, scene_with};

const DEPTH: f64 = 0.2;
const STEEPEST_SLOPE: f64 = 3.0;

fn height(uv: DVec2) -> f64 {
    0.1 + 0.5 * uv.x + 0.3 * uv.y
}

/// The tile is turned about Y and stretched, which changes its UVs' directions and scale but not its depth.
#[track_caller]
fn assert_shift(lab: &mut Lab, (degrees, stretch): (f64, DVec3), mode: &str, depth: f64) {
    let (chart, heights) = (uv_chart(), Map::normal(DVec3::Z, height));
    let mut scene = scene_with(
        &format!("unlit: true, color_map: {chart}, normal_map: {heights}, repeat: 2, height: (depth: {DEPTH})"),
        &format!(
            r#"(shape: Plane(size: (2, 2)), material: "it", rotation: (0, {degrees}, 0), stretch: {})"#,
            ron(stretch)
        ),
    );
    let turn = DQuat::from_rotation_y(degrees.to_radians());
    let to_tile = DAffine3::from_scale_rotation_translation(stretch, turn, DVec3::ZERO).inverse();
    let uv_at = |point| Some(tile_uv(to_tile.transform_point3(point))).filter(|&uv| is_well_inside(uv));
    // The chart has 256 levels, and the shift is about 20 of them. A sampler may round filtered heights to 8 bits.
    let tolerance = Tolerance::absolute(0.005 + DEPTH * STEEPEST_SLOPE / 255.0 / 2.0);
    uvs_shown_by(&lab.render(scene.with("height.mode", mode))).assert_matches(tolerance, |pixel| {
        let (point, ray) = (lab.camera.on_plane(pixel, DVec3::Y)?, lab.camera.ray(pixel));
        let slope = (ray.with_y(0.0) / -ray.y).clamp_length_max(STEEPEST_SLOPE);
        Some(uv_at(point + (1.0 - height(uv_at(point)?)) * depth * slope)?.extend(0.0))
    });
}

#[test]
fn the_uv_shift_is_the_depth_times_the_views_slope() {
    let lab = &mut Lab::new(Camera::new([0.6, 1.3, 1.5], DVec3::ZERO));
    for placement in [(0.0, DVec3::ONE), (70.0, dvec3(1.5, 3.0, 0.8)), (-20.0, dvec3(-1.0, 1.0, 1.0))] {
        assert_shift(lab, placement, "auto", DEPTH);
    }
    assert_shift(lab, (0.0, DVec3::ONE), "flat", 0.0);
}

#[test]
fn the_shift_is_limited_at_a_grazing_angle() {
    let camera = Camera { fov_degrees: 15.0, ..Camera::new([0.3, 0.6, 3.0], DVec3::ZERO) };
    assert_shift(&mut Lab::new(camera), (0.0, DVec3::ONE), "auto", DEPTH);
}
