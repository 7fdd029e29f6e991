//! From light to the picture: exposure, anti-aliasing and dither.

use ashlight::Scene;
use glam::{DVec3, UVec2, dvec3};

use crate::support::{
    COLORFUL, Camera, Image, Lab, Tolerance, With, assert_near, pixels, ron, scene, srgb_from_linear,
};

/// Rounding to 8 bits, and a little for single precision.
const ONE_ROUNDING: Tolerance = Tolerance::absolute(0.6);

fn lab() -> Lab {
    Lab::new(Camera::front(3.0))
}

/// A wall that fills the view, and glows.
fn glow(color: DVec3) -> Scene {
    scene(&format!(
        r#"materials: {{"it": (emissive: {})}}, entities: [(shape: Box(size: (9, 9, 0.1)), material: "it")]"#,
        ron(color)
    ))
}

fn colorful() -> Scene {
    scene(COLORFUL)
}

/// A white card at a slight angle, on black.
fn slanted_card() -> Scene {
    scene(
        r#"materials: {"it": (unlit: true)},
        entities: [(rotation: (0, 0, 8), shape: Box(size: (3, 1.5, 0.001)), material: "it")]"#,
    )
}

#[test]
fn a_fixed_exposure_is_a_factor_on_all_light() {
    let (lab, mut scene) = (&mut lab(), colorful());
    let unit = lab.render(scene.with("environment", "sky"));
    for factor in [0.3, 50.0] {
        let image = lab.render(scene.with("exposure", factor));
        image.assert_matches(Tolerance::HALF_FLOAT, |pixel| Some(unit.at(pixel) * factor));
    }
}

fn luminance(color: DVec3) -> f64 {
    color.dot(dvec3(0.2126, 0.7152, 0.0722))
}

#[test]
fn auto_exposure_brings_any_even_light_to_the_same_grey() {
    let (lab, color) = (&mut lab(), dvec3(1.0, 0.5, 0.2));
    for strength in [0.002, 1.0, 30_000.0, 1e6] {
        let image = lab.render(glow(color * strength).with("exposure", "auto"));
        image.assert_matches(Tolerance::relative(0.005), |_| Some(color * 0.22 / luminance(color)));
    }
}

#[test]
fn auto_exposure_meters_the_geometric_mean() {
    let lamp = "(position: (0.5, 0, 1), light: Point(candela: 900))";
    let mut scene = scene(&format!("entities: [(shape: Box(size: (9, 9, 0.1))), {lamp}]"));
    let image = lab().render(scene.with("exposure", "auto"));
    let stops: f64 = image.pixels().map(|(_, color)| luminance(color).log2()).sum();
    // The meter looks at a grid of samples, not at every pixel.
    assert_near((stops / f64::from(image.size.element_product())).exp2(), 0.22, 0.002);
}

#[test]
fn supersampling_is_the_mean_of_a_larger_picture() {
    let lab = &mut lab();
    for (factor, mut scene) in [(2, colorful()), (3, slanted_card()), (4, colorful())] {
        lab.camera = lab.camera.sized(80 * factor, 45 * factor);
        let large = lab.render(&mut scene);
        let mean = |pixel: UVec2, ceiling: f64| {
            let samples = pixels(UVec2::splat(factor)).map(|step| large.at(pixel * factor + step));
            samples.map(|it| it.min(DVec3::splat(ceiling))).sum::<DVec3>() / f64::from(factor * factor)
        };
        lab.camera = lab.camera.sized(80, 45);
        let small = lab.render(scene.with("supersample", factor));
        small.assert_matches(Tolerance::relative(1e-5), |pixel| Some(mean(pixel, f64::MAX)));
        // Samples are clipped first, and the mean is taken in linear light.
        lab.picture().assert_matches(ONE_ROUNDING, |pixel| Some(srgb_from_linear(mean(pixel, 1.0))));
    }
}

#[test]
fn fxaa_brings_an_edge_closer_to_the_supersampled_one() {
    let lab = &mut lab();
    let [aliased, smoothed, truth] = [("aa", "off"), ("aa", "fxaa"), ("supersample", "4")].map(|(key, value)| {
        lab.render(slanted_card().with(key, value));
        lab.picture()
    });
    let error = |image: &Image| image.pixels().map(|(pixel, it)| (it.x - truth.at(pixel).x).powi(2)).sum::<f64>();
    assert_near(error(&smoothed) / error(&aliased), 0.0, 0.5);
    smoothed.assert_matches(Tolerance::EXACT, |pixel| aliased.flat_around(pixel.as_dvec2()));
}

#[test]
fn dither_keeps_the_mean_and_leaves_black_and_white_alone() {
    let lab = &mut lab();
    for color in [dvec3(0.01, 0.2, 0.7), dvec3(0.0, 1.0, 0.4)] {
        let exact = srgb_from_linear(lab.render(glow(color).with("output.dither", true)).middle());
        let picture = lab.picture();
        // Noise of half a step, over 14,400 pixels, leaves 0.004. Plain rounding would be off by up to 0.5.
        assert_near((picture.mean() - exact).abs().max_element(), 0.0, 0.02);
        picture.assert_matches(Tolerance::absolute(1.5), |_| Some(exact));
    }
    assert!(lab.picture().pixels().all(|(_, color)| color.x == 0.0 && color.y == 255.0));
}

#[test]
fn the_vignette_follows_the_fourth_power_of_the_cosine() {
    let lab = &mut Lab::new(Camera::front(1.0));
    let wall = "(shape: Box(size: (9, 9, 0.1)), material: \"it\")";
    lab.render(crate::support::scene_with("color: (0.8, 0.4, 0.1), unlit: true", wall).with("vignette", 0.75));
    let middle = lab.camera.size.as_dvec2() / 2.0;
    lab.picture().assert_matches(Tolerance { relative: 0.0, absolute: 1.2 }, |pixel| {
        let angle = (0.75 * (pixel.as_dvec2() + 0.5).distance(middle) / middle.length()).atan();
        Some(srgb_from_linear(DVec3::new(0.8, 0.4, 0.1) * angle.cos().powi(4)))
    });
}

#[test]
fn eight_bit_light_that_needs_no_compositing_is_the_picture() {
    let lab = &mut Lab::new(Camera::front(1.0));
    let wall = "(shape: Box(size: (9, 9, 0.1)), material: \"it\")";
    let wall = &mut crate::support::scene_with("color: (0.8, 0.4, 0.1), unlit: true", wall);
    let light = DVec3::new(0.8, 0.4, 0.1);
    for (curve, expected) in [("none", light), ("reinhard", light / (1.0 + light))] {
        lab.render(wall.with("hdr", false).with("tonemap", curve));
        lab.picture().assert_matches(Tolerance { relative: 0.0, absolute: 1.2 }, |_| Some(srgb_from_linear(expected)));
        assert_eq!(lab.has_run("develop"), curve != "none");
    }
}
