//! Virtual maps, by brute force and adaptive.

use ashlight::Scene;
use glam::DVec3;

use super::{FLOOR, LAMPS, random_boxes, shadow_view, yard, yard_camera};
use crate::support::{Camera, Lab, Mask, Solids, Tolerance, With};

fn tiled(entities: &str, size: u32, tiles: u32) -> Scene {
    let mut scene = shadow_view(LAMPS[0], entities);
    scene.with("shadows.technique", "virtual").with("shadows.size", size).with("shadows.virtual.tiles", tiles);
    // The same share of this picture as the default is of 1280x720.
    scene.with("shadows.virtual.threshold", 4);
    scene
}

/// By brute force and then adaptively: how many of the floor's pixels are wrong, and how many tiles were drawn.
fn errors_and_tiles(lab: &mut Lab, solids: &Solids, size: u32, tiles: u32) -> [(usize, u32); 2] {
    let mut scene = tiled(&format!("{FLOOR}, {}", solids.entities("")), size, tiles);
    let mask = Mask::on_floor(solids, &lab.camera, LAMPS[0], 0);
    [false, true].map(|is_adaptive| {
        let errors = mask.errors(&lab.render(scene.with("shadows.virtual.adaptive", is_adaptive)));
        let drawn = lab.stats().shadow_tiles;
        println!("{tiles} tiles of {size} a side, adaptive {is_adaptive}: {errors} errors, {drawn} drawn");
        (errors, drawn)
    })
}

#[test]
fn n_by_n_tiles_match_one_map_n_times_the_size() {
    let lab = &mut Lab::new(yard_camera()).in_full_detail();
    for tiles in [2, 3, 8] {
        let mut scene = tiled(&yard().entities(""), 64, tiles);
        let pieced = lab.render(scene.with("shadows.virtual.adaptive", false));
        scene.with("shadows.technique", "hard").with("shadows.cascades", 1);
        let [whole, coarse] = [64 * tiles, 64].map(|size| lab.render(scene.with("shadows.size", size)));
        let [differences, gain] = [whole, coarse].map(|one| pieced.differences(&one, Tolerance::EXACT));
        // Rounding may move a few pixels to the next texel.
        assert!(differences < 10 && gain > 300, "{tiles} tiles: {differences} differ, and {gain} from a single tile");
    }
}

#[test]
fn the_error_falls_with_each_level() {
    let lab = &mut Lab::new(yard_camera());
    let levels = [1, 2, 4].map(|tiles| errors_and_tiles(lab, &random_boxes(1), 64, tiles));
    for mode in 0..2 {
        // Wrong pixels lie in a band along the edges, which halves with the texels.
        assert!(levels.windows(2).all(|pair| 10 * pair[1][mode].0 < 7 * pair[0][mode].0), "{levels:?}");
    }
}

#[test]
fn adaptive_maps_need_half_the_tiles_for_about_the_same_error() {
    // The saving is where few pixels show an edge: here, on the way to the far posts.
    let lab = &mut Lab::new(Camera::new([1.0, 2.5, 5.5], DVec3::ZERO).sized(320, 180));
    for seed in [1, 2] {
        let post = |solids: Solids, x| solids.cuboid([x, 1.0, -30.0], [1.0, 2.0, 1.0], 0.0);
        let solids = [-15.0, 15.0].into_iter().fold(random_boxes(seed), post);
        let [(least_errors, all), (errors, drawn)] = errors_and_tiles(lab, &solids, 256, 8);
        assert!(drawn > 0 && 2 * drawn <= all, "{drawn} tiles of {all}");
        assert!(10 * errors <= 11 * least_errors, "{errors} errors against {least_errors}");
    }
}
