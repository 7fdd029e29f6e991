//! Ordered dither: the share of the pixels that are kept is alpha.

use glam::{DVec3, UVec2, dvec3};

use crate::support::{
    Camera, Image, Lab, Lamp, Map, Mask, SHADOW_TECHNIQUES, Solids, Tolerance, With, assert_near, pixels, scene_with,
};

const SIDE: u32 = 8;
const LEVEL: f64 = 1.0 / (SIDE * SIDE) as f64;
const WALL: &str = r#"(shape: Plane(size: (8, 8)), rotation: (90, 0, 0), material: "it")"#;
const FLOOR: &str = "(shape: Plane(size: (40, 40)), casts_shadow: false)";

/// The mean of each whole block of the pattern.
fn coverage(image: &Image) -> Image {
    assert!(image.pixels().all(|(_, color)| color.x == 0.0 || color.x > 0.999), "a pixel is blended");
    let block = |at: UVec2| pixels(UVec2::splat(SIDE)).map(|step| image.at(at * SIDE + step)).sum::<DVec3>() * LEVEL;
    Image::of(image.size / SIDE, block)
}

#[test]
fn every_block_keeps_a_share_of_alpha() {
    let lab = &mut Lab::new(Camera::front(3.0));
    for alpha in [0.0, 0.03, 0.33, 0.5, 0.71, 0.98, 1.0] {
        let image = lab.render(&mut scene_with(&format!("unlit: true, dither: true, alpha: {alpha}"), WALL));
        coverage(&image).assert_matches(Tolerance::absolute(LEVEL / 2.0), |_| Some(DVec3::splat(alpha)));
    }
}

#[test]
fn an_opacity_map_multiplies_alpha() {
    let (lab, map) = (&mut Lab::new(Camera::front(3.0)), Map::red(256, |uv| if uv.x < 0.5 { 0.2 } else { 0.8 }));
    let material = format!("unlit: true, dither: true, alpha: 0.75, opacity_map: {map}, repeat: 8");
    let image = lab.render(&mut scene_with(&material, WALL));
    coverage(&image).assert_matches(Tolerance::absolute(LEVEL), |block| match block.x {
        ..9 => Some(DVec3::splat(0.75 * 0.2)),
        11.. => Some(DVec3::splat(0.75 * 0.8)),
        _ => None,
    });
}

#[test]
fn a_shadow_keeps_the_light_that_alpha_lets_through() {
    // The camera is under the roof, and sees only floor that the roof covers.
    let lab = &mut Lab::new(Camera::new([0.1, 1.8, 0.5], DVec3::ZERO));
    let roof = r#"(shape: Plane(size: (6, 6)), position: (0, 2, 0), material: "it")"#;
    for lamp in Lamp::each_kind(dvec3(0.4, 4.0, 0.3)) {
        for alpha in [0.2, 0.65] {
            let entities = format!("{roof}, {FLOOR}, {}", lamp.entity(""));
            let mut scene = scene_with(&format!("dither: true, alpha: {alpha}"), &entities);
            for technique in ["hard", "pcf", "virtual"] {
                println!("{lamp:?}, {technique}");
                scene.with("view", "shadow").with("shadows.size", 512).with("shadows.technique", technique);
                assert_near(lab.render(&mut scene).mean().x, 1.0 - alpha, LEVEL);
            }
        }
    }
}

#[test]
fn the_camera_fade_thins_a_surface_from_its_distance_down_to_half_of_that() {
    let lab = &mut Lab::new(Camera::front(1.0));
    let mut scene = scene_with("unlit: true", WALL);
    for (distance, kept) in [(1.9, 0.0), (2.5, 0.25), (3.4, 0.7), (4.1, 1.0)] {
        lab.camera = Camera { fov_degrees: 3.0, ..Camera::front(distance) };
        let image = lab.render(scene.with("camera.fade", 4));
        coverage(&image).assert_matches(Tolerance::absolute(LEVEL), |_| Some(DVec3::splat(kept)));
    }
}

#[test]
fn the_camera_fade_leaves_shadows_alone() {
    let (lab, lamp) = (&mut Lab::new(Camera::new([0.0, 3.0, 2.0], DVec3::ZERO)), Lamp::Sun(dvec3(0.5, 3.0, 2.0)));
    let blocker = Solids::default().cuboid([0.0, 2.0, 1.3], [1.0, 0.2, 0.8], 30.0);
    // The blocker fills the middle of the view, but is so near that all of the floor shows.
    let reaches = |pixel| lamp.reaches(&blocker, lab.camera.on_plane(pixel, DVec3::Y)?, DVec3::Y);
    let mask = Mask::of(lab.camera.size, reaches).inset(4);
    let mut scene = scene_with("", &format!("{}, {FLOOR}, {}", blocker.entities(""), lamp.entity("")));
    scene.with("view", "shadow").with("shadows.size", 256).with("camera.fade", 6);
    for technique in SHADOW_TECHNIQUES {
        println!("{technique}");
        mask.assert_shown_by(&lab.render(scene.with("shadows.technique", technique)));
    }
}
