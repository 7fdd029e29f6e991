//! Instanced cards: their sway, their coverage far away, and their thinning.

use std::f64::consts::PI;

use glam::{DVec2, DVec3, DVec4, UVec2, dvec3};

use super::FLOOR;
use super::formulas::{Deformer, Vertex};
use crate::support::noise::simplex;
use crate::support::{Camera, Image, Lab, Map, Tolerance, With, assert_near, scene_with, sun};

/// In pixels, the middle of what a row shows.
fn middle_of_row(image: &Image, y: u32) -> f64 {
    let columns: Vec<_> = (0..image.size.x).filter(|&x| image.at(UVec2::new(x, y)) != DVec3::ZERO).collect();
    f64::from(columns.iter().sum::<u32>()) / columns.len() as f64
}

#[test]
fn each_copys_roots_stay_fixed_and_its_tips_follow_the_gusts() {
    // Gusts are so long that both corners of a card's top move alike.
    let sway = Deformer::Sway { offset: dvec3(0.4, 0.0, 0.0), length: 0.5, period: 4.0, wavelength: 1e5 };
    let cards = |fields: &str| {
        let copies = "position: (0, 3, 0), copies: Grid(count: (1, 2, 1), step: (0, 1.5, 0))";
        scene_with(
            "unlit: true",
            &format!(r#"(shape: Tuft(size: (0.5, 1), cards: 1), {copies}, material: "it", {fields})"#),
        )
    };
    let lab = &mut Lab::new(Camera::front(1.0));
    for root in [2.25, 3.75] {
        let middle = DVec3::Y * (root + 0.5);
        lab.camera = Camera { fov_degrees: 1.5, ..Camera::new(middle + 50.0 * DVec3::Z, middle) };
        let (resting, mut scene) = (lab.render(&mut cards("")), cards(&sway.field()));
        let rows = || resting.lit().map(|(pixel, _)| pixel.y);
        let (top, bottom) = (rows().min().unwrap(), rows().max().unwrap());
        for time in [0.0, 1.0, 3.0] {
            let image = lab.render_at(&mut scene, time);
            let tip = sway.at(time, lab).moved(Vertex { position: DVec3::ZERO, normal: DVec3::Y, height: 1.0 });
            for (row, metres) in [(bottom, 0.0), (top, tip.x)] {
                let shift = middle_of_row(&image, row) - middle_of_row(&resting, row);
                assert_near(shift, metres * lab.camera.focal_length() / 50.0, 1.0);
            }
        }
    }
}

#[test]
fn thin_blades_cover_as_much_far_away_as_near() {
    const SIDE: u32 = 256;
    let is_blade = |uv: DVec2| simplex(dvec3(30.0 * uv.x, 4.0 * uv.y, 0.0)) > 0.25;
    let blades = Map::new(SIDE, |uv| DVec4::new(1.0, 1.0, 1.0, is_blade(uv).into()));
    let texels =
        Image::of(UVec2::splat(SIDE), |at| DVec3::splat(is_blade((at.as_dvec2() + 0.5) / f64::from(SIDE)).into()));
    let wall = r#"(shape: Plane(size: (40, 40)), rotation: (90, 0, 0), material: "it")"#;
    let mut scene = scene_with(&format!("unlit: true, color_map: {blades}, cutoff: 0.5"), wall);
    let lab = &mut Lab::new(Camera::front(1.0));
    // From 2 to 28 texels to a pixel. Blades are about 4 wide, and plain mips would lose nearly all of them.
    for distance in [1.2, 2.5, 4.0, 7.0, 12.0, 17.0] {
        lab.camera = Camera::front(distance).sized(128, 128);
        assert_near(lab.render(&mut scene).mean().x / texels.mean().x, 1.0, 0.12);
    }
}

#[test]
fn thinning_keeps_a_share_of_its_distance_over_the_copies_own() {
    const COUNT: f64 = 4000.0;
    let tufts = format!("(shape: Tuft(size: (0.1, 0.1)), copies: Scatter(count: {COUNT}, radius: (0, 1)), thin: 10)");
    let (lab, mut scene) = (&mut Lab::new(Camera::front(1.0)), scene_with("", &tufts));
    // Chance accounts for three times 0.008, and a copy's range is rounded up by as much as 4%.
    for (distance, share, tolerance) in [(8.0, 1.0, 0.0), (20.0, 0.5, 0.04), (80.0, 0.125, 0.02)] {
        lab.camera = Camera::new(distance * dvec3(0.0, 0.6, 0.8), DVec3::ZERO);
        lab.render(&mut scene);
        assert_near(lab.stats().instances as f64 / COUNT, share, tolerance);
    }
}

#[test]
fn thinned_copies_keep_their_shadows() {
    let roofs = |fields: &str| {
        let copies = "position: (0, 30, 0), copies: Grid(count: (6, 1, 6), step: (1, 0, 1))";
        let mut scene = scene_with(
            "",
            &format!(
                "(shape: Plane(size: (0.6, 0.6)), {copies}, {fields}), {FLOOR}, {}",
                sun(DVec3::new(0.01, 1.0, 0.02), 3.0)
            ),
        );
        scene.with("view", "shadow").with("shadows.size", 512).with("shadows.cascades", 1);
        scene
    };
    let lab = &mut Lab::new(Camera::new([0.0, 4.0, 2.0], DVec3::ZERO));
    for technique in ["hard", "volume"] {
        let [all, thinned] =
            ["", "thin: 0.1"].map(|fields| lab.render(roofs(fields).with("shadows.technique", technique)));
        assert!((0.5..0.8).contains(&all.mean().x), "{} of the floor is lit", all.mean().x);
        thinned.assert_same(&all, Tolerance::EXACT);
    }
}

#[test]
fn a_field_is_culled_and_its_frame_asks_the_same_of_the_cpu_at_any_count() {
    let sway = Deformer::Sway { offset: dvec3(0.1, 0.0, 0.0), length: 0.4, period: 3.0, wavelength: 9.0 };
    let lab = &mut Lab::new(Camera::new([0.0, 1.0, 0.0], [0.0, 0.5, -10.0]).sized(64, 36));
    let [few, many] = [2000, 20_000].map(|count| {
        let copies = format!("copies: Scatter(count: {count}, radius: (50, 100)), thin: 200");
        let mut scene = scene_with("", &format!("(shape: Tuft(size: (0.3, 0.4)), {copies}, {})", sway.field()));
        for time in [0.0, 0.1] {
            lab.render_at(&mut scene, time);
        }
        let stats = lab.stats();
        let wedge = (32.0 / lab.camera.focal_length()).atan() / PI;
        assert_near(stats.instances as f64 / f64::from(count), wedge, 0.03);
        (stats.upload_bytes, stats.draw_calls)
    });
    assert_eq!(few, many);
}
