//! Both kinds of bloom.

use ashlight::Scene;
use glam::{DVec2, DVec3, UVec2, dvec2, dvec3};

use super::{Card, cards, luminance, moments};
use crate::support::{Camera, Image, Lab, Tolerance, With, assert_near, pixels};

/// Each of up to 12 passes rounds to half floats.
const PYRAMID: Tolerance = Tolerance::relative(0.006);

fn lab(width: u32, height: u32) -> Lab {
    Lab::new(Camera::front(3.0).sized(width, height))
}

/// All of the light is spread.
fn spread(scene: &mut Scene) -> &mut Scene {
    scene.with("bloom.mode", "physical").with("bloom.strength", 1).with("bloom.radius", 0.08)
}

fn spark(side: f64) -> Scene {
    cards(&[Card::new([0.21, 0.13, 0.0], [side; 2], [500.0, 200.0, 50.0])], "")
}

#[test]
fn an_even_picture_stays_as_it_is() {
    let color = dvec3(3.0, 0.5, 0.02);
    for (width, height) in [(160, 90), (97, 61), (3, 50)] {
        let image =
            lab(width, height).render(spread(&mut cards(&[Card::wall(0.0, color)], "")).with("bloom.radius", 0.5));
        image.assert_matches(PYRAMID, |_| Some(color));
    }
}

/// As Jimenez has it: five squares of four taps, of which the inner one weighs half.
#[test]
fn a_downsample_is_the_mean_of_five_overlapping_squares() {
    let (lab, scene) = (&mut lab(45, 37), &mut spark(0.3));
    let sharp = lab.render(scene);
    lab.render(spread(scene));
    let diagonals = [dvec2(-1.0, -1.0), dvec2(1.0, -1.0), dvec2(-1.0, 1.0), dvec2(1.0, 1.0)];
    let square = |middle: DVec2| diagonals.iter().map(|&step| sharp.between(middle + step - 0.5)).sum::<DVec3>() / 4.0;
    lab.image("bloom.down.0").assert_matches(PYRAMID, |texel| {
        let middle = 2.0 * texel.as_dvec2() + 1.0;
        Some(square(middle) / 2.0 + diagonals.iter().map(|&step| square(middle + step)).sum::<DVec3>() / 8.0)
    });
}

#[test]
fn firefly_suppression_dims_a_lone_pixel() {
    let (lab, scene) = (&mut lab(320, 180), &mut spark(0.015));
    let energy = lab.render(spread(scene)).sum().x;
    assert!(lab.render(scene.with("bloom.firefly_suppression", true)).sum().x < 0.1 * energy);
}

#[test]
fn the_spread_is_the_same_share_of_any_picture() {
    let widths = [120, 180, 333]
        .map(|side| moments(&lab(side, side).render(spread(&mut spark(0.05)))).1.x.sqrt() / f64::from(side));
    // Levels come in octaves, and the weights blend between two of them.
    widths.iter().for_each(|width| assert_near(width / widths[0], 1.0, 0.15));
}

#[test]
fn only_light_above_the_threshold_spreads() {
    let lab = &mut lab(160, 90);
    for (brightness, share) in [(0.9, 0.0), (4.0, 0.75)] {
        let scene = &mut cards(&[Card::new(DVec3::ZERO, [1.0; 2], [brightness; 3])], "");
        let (sharp, all) = (lab.render(scene), lab.render(spread(scene)));
        let outside =
            |image: &Image| image.map(|pixel, it| if sharp.at(pixel).x > 0.0 { DVec3::ZERO } else { it }).sum().x;
        // A tap across the card's outline is dimmer, and loses more to the threshold.
        assert_near(outside(&lab.render(scene.with("bloom.threshold", 1))) / outside(&all), share, 0.15 * share);
    }
}

fn lamp_before_a_wall(z: f64) -> Scene {
    let lamp = format!("(position: (0.4, 0.2, {z:?}), light: Point(color: (1, 0.5, 0.25), candela: 3))");
    let mut scene = cards(&[Card::wall(-1.0, [0.1; 3])], &lamp);
    scene.with("bloom.mode", "omni").with("bloom.omni.size", 0.2).with("bloom.omni.gain", 6).with("bloom.radius", 0.2);
    scene
}

#[test]
fn omni_bloom_multiplies_by_a_lamps_disc_under_a_gaussian() {
    let lab = &mut lab(160, 90);
    let image = lab.render(&mut lamp_before_a_wall(0.0));
    let (center, radius) = (lab.camera.project(dvec3(0.4, 0.2, 0.0)), 0.2 / 3.0 * lab.camera.focal_length());
    let (sigma, step) = (0.2 * 90.0 / 3.0, 2.0 * radius / 24.0);
    image.assert_matches(Tolerance::relative(0.01), |pixel| {
        let blur = pixels(UVec2::splat(24)).map(|cell| {
            let offset: DVec2 = (cell.as_dvec2() + 0.5) * step - radius;
            let gap = (center + offset).distance(pixel.as_dvec2() + 0.5);
            let gaussian = (-0.5 * (gap / sigma).powi(2)).exp() / (std::f64::consts::TAU * sigma * sigma);
            (1.0 - offset.length_squared() / (radius * radius)).max(0.0) * gaussian * step * step
        });
        Some(0.1 * (1.0 + 6.0 * blur.sum::<f64>() * dvec3(1.0, 0.5, 0.25)))
    });
    assert!(luminance(image.at(center.as_uvec2())) > 0.15);
}

#[test]
fn a_hidden_lamp_gives_no_omni_bloom() {
    lab(160, 90)
        .render(&mut lamp_before_a_wall(-1.3))
        .assert_matches(Tolerance::HALF_FLOAT, |_| Some(DVec3::splat(0.1)));
}
