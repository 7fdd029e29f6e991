//! `aa=taa` and `render.scale`, against 16 samples a pixel.

use ashlight::Scene;
use glam::{DVec3, UVec2};
use serde_json::json;

use super::{error, play};
use crate::support::{Camera, FRAME, Gltf, Image, Lab, Tolerance, With, assert_near, linear_from_srgb, moments, scene};

const FRAMES: u32 = 30;

fn lab() -> Lab {
    Lab::new(Camera::front(3.0).sized(96, 54))
}

fn shown_light(picture: &Image) -> Image {
    picture.map(|_, color| linear_from_srgb(color.as_u8vec3().into()))
}

/// Dark spokes and bars, under half a pixel wide, before a pale wall. Something moves out of sight.
fn wires(motion: &str) -> Scene {
    scene(&format!(
        r#"materials: {{"wire": (unlit: true, color: (0.02, 0.02, 0.02)), "wall": (unlit: true, color: (0.5, 0.6, 0.7))}},
        entities: [
            (shape: Plane(size: (40, 40)), material: "wall", position: (0, 0, -3), rotation: (90, 0, 0)),
            (shape: Sphere(radius: 0.1), position: (0, 0, -9), motion: [Spin(axis: (0, 1, 0), period: 1)]),
            (motion: [{motion}], children: [
                (position: (-0.9, 0, 0), rotation: (90, 0, 0), children: [(
                    shape: Plane(size: (0.02, 0.8)), material: "wire", rotation: (0, 3, 0),
                    copies: Ring(count: 11, radius: 0.6),
                )]),
                (
                    shape: Plane(size: (0.017, 2)), material: "wire", position: (1, 0, 0.4), rotation: (90, 0, 2),
                    copies: Grid(count: (5, 1, 1), step: (0.27, 0, 0)),
                ),
            ]),
        ]"#
    ))
}

#[test]
fn wires_are_far_nearer_to_the_truth_than_under_fxaa_still_or_moving_and_nearer_at_two_thirds_of_the_size() {
    let lab = &mut lab();
    for (motion, turntable) in [("", 0), ("Sway(offset: (0.5, 0.2, 0), period: 5)", 0), ("", 20)] {
        let last = FRAMES - 1..FRAMES;
        let mut render = |settings: &[(&str, &str)], frames| {
            let mut scene = wires(motion);
            settings.iter().for_each(|(key, value)| scene.set(key, value).unwrap());
            play(lab, scene.with("turntable", turntable), frames)
        };
        let truth = render(&[("supersample", "4")], last.clone());
        let fxaa = error(&render(&[("aa", "fxaa")], last.clone()), &truth);
        for (scale, settle, most) in [("1", "auto", 0.33), ("1", "0", 0.66), ("0.67", "auto", 0.66), ("0.67", "0", 0.9)]
        {
            let frames = if settle == "0" { 0..FRAMES } else { last.clone() };
            let ratio =
                error(&render(&[("aa", "taa"), ("render.scale", scale), ("settle", settle)], frames), &truth) / fxaa;
            println!("{motion} turntable={turntable} scale={scale} settle={settle}: {ratio:.2}");
            assert!(ratio < most, "{ratio} with {motion} turntable={turntable} render.scale={scale} settle={settle}");
        }
    }
    assert_eq!(lab.image("gbuffer.depth").size, UVec2::new(64, 36), "it draws smaller");
}

#[test]
fn a_still_picture_comes_to_rest_and_starts_again_when_it_is_spoilt() {
    let (lab, scene) = (&mut lab(), &mut wires(""));
    let at_rest =
        |lab: &mut Lab, scene: &mut Scene, frames: u32| (0..frames).map(|_| lab.render_at(scene, 1.0)).last().unwrap();
    let first = at_rest(lab, scene.with("aa", "taa").with("settle", 0), 1);
    let finished = at_rest(lab, scene, 40);
    at_rest(lab, scene, 3).assert_same(&finished, Tolerance::EXACT);
    assert!(first.differences(&finished, Tolerance::absolute(0.05)) > 100);

    type Spoil = fn(&mut Lab, &mut Scene);
    let spoilers: [(_, Spoil); 6] = [
        ("a setting", |lab, scene| drop((lab.render_at(scene.with("vsync", false), 1.0), scene.with("vsync", true)))),
        ("an edit", |_, scene| scene.set_material("wire", "roughness", "0.2").unwrap()),
        ("a resize", |lab, scene| lab.renderer.render(scene, 1.0, [9, 9]).unwrap()),
        ("a cut", |lab, scene| {
            scene.set_camera([3.0, 0.0, 0.0], [0.0; 3], 45.0).unwrap();
            lab.render_own_view(scene, 1.0);
        }),
        ("a seek back", |lab, scene| drop(lab.render_at(scene, 1.0 + FRAME))),
        ("a seek forwards", |lab, scene| drop(lab.render_at(scene, 0.5))),
    ];
    for (name, spoil) in spoilers {
        at_rest(lab, scene, 3);
        spoil(lab, scene);
        assert_eq!(at_rest(lab, scene, 1).differences(&first, Tolerance::EXACT), 0, "after {name}");
    }
}

#[test]
fn a_picture_at_rest_follows_an_edit_of_a_lights_shadows() {
    let scene = &mut scene(
        r#"entities: [(shape: Plane(size: (9, 9)), rotation: (90, 0, 0)), (shape: Box(size: (1, 1, 1))),
            (name: "key", position: (3, 2, 2), look_at: (0, 0, 0), light: Directional(lux: 2))]"#,
    );
    let lab = &mut lab();
    let unshadowed = play(lab, scene.with("aa", "taa"), 0..1);
    let shadowed =
        play(lab, scene.with("settle", 0).with("shadows.technique", "hard").with("shadows.size", 128), 0..40);
    scene.set_light("key", "shadows", "false").unwrap();
    assert!(error(&play(lab, scene, 40..43), &unshadowed) < 0.2 * error(&shadowed, &unshadowed));
}

#[test]
fn edges_have_their_coverage_under_an_automatic_exposure_far_from_the_guess() {
    // The guess goes by the lights, and there are none, so light is stored far brighter than it is shown.
    let scene = &mut scene(
        r#"materials: {"it": (color: (0, 0, 0), specular: 0, emissive: (1, 1, 1), emissive_strength: 50)},
        entities: [(shape: Plane(size: (0.3, 9)), material: "it", rotation: (90, 0, 8),
            copies: Grid(count: (8, 1, 1), step: (0.6, 0, 0)))]"#,
    );
    let lab = &mut lab();
    let coverage = |image: Image| {
        let light = shown_light(&image);
        light.mean().x / light.pixels().map(|(_, color)| color.x).fold(0.0, f64::max)
    };
    let truth =
        coverage(play(lab, scene.with("exposure", "auto").with("exposure.seconds", 0).with("supersample", 4), 0..1));
    for (settle, frames) in [("auto", 1), ("0", 36)] {
        scene.with("supersample", 1).with("aa", "taa").with("settle", settle);
        assert_near(coverage(play(lab, scene, 0..frames)), truth, 0.01);
    }
}

#[test]
fn still_wires_barely_flicker_while_something_else_moves() {
    let (lab, scene) = (&mut lab(), &mut wires(""));
    let before = play(lab, scene.with("aa", "taa").with("settle", 0), 0..40);
    let worst = (40..48).map(|frame| error(&play(lab, scene, frame..frame + 1), &before)).fold(0.0, f64::max);
    let wires = error(&before, &before.map(|_, _| before.at(UVec2::ZERO)));
    assert!(worst < 0.2 * wires, "{worst} beside {wires}");
}

#[test]
fn textures_keep_their_contrast() {
    let grey = |x: u32, y: u32| {
        128.0 + [0.9, 0.37, 0.13].map(|it| 40.0 * (it * f64::from(x + y / 2)).sin()).iter().sum::<f64>()
    };
    let contrast = |image: Image| error(&image, &image.map(|pixel, _| image.at(pixel.max(UVec2::ONE) - 1)));
    let lab = &mut lab();
    // About half a texel to a pixel, and about three.
    for side in [64, 400] {
        let (mut gltf, mut material) = (Gltf::default(), Gltf::unlit([1.0; 4]));
        let texture = gltf.texture(side, json!({}), |x, y| [grey(x, y) as u8, grey(y, x) as u8, 0, 255]);
        material["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": texture});
        gltf.show_square(material, json!({"scale": [3, 3, 3]}));
        for (scale, settle, turntable, least) in
            [(1.0, "auto", 0, 0.95), (1.0, "0", 0, 0.95), (1.0, "0", 30, 0.9), (0.67, "auto", 0, 0.85)]
        {
            let scene = &mut gltf.open();
            let without = contrast(play(lab, scene.with("turntable", turntable), FRAMES - 1..FRAMES));
            scene.with("aa", "taa").with("render.scale", scale).with("settle", settle);
            let ratio = contrast(play(lab, scene, if settle == "0" { 0 } else { FRAMES - 1 }..FRAMES)) / without;
            println!("{side} texels, scale={scale} settle={settle} turntable={turntable}: {ratio:.2}");
            assert!(
                ratio > least,
                "{ratio} of {side} texels with render.scale={scale} settle={settle} turntable={turntable}"
            );
        }
    }
}

/// A square of radiance 50 that is `pixels` wide.
fn speck(lab: &Lab, pixels: f64, motion: &str) -> Scene {
    let side = pixels * lab.camera.eye.z / lab.camera.focal_length();
    let mut scene = scene(&format!(
        r#"materials: {{"it": (color: (0, 0, 0), specular: 0, emissive: (1, 1, 1), emissive_strength: 50)}},
        entities: [(position: (0.013, 0.02, 0), motion: [{motion}], children: [
            (shape: Plane(size: ({side}, {side})), material: "it", rotation: (90, 0, 20))])]"#
    ));
    scene.with("aa", "taa");
    scene
}

#[test]
fn a_settled_speck_has_all_of_its_light_in_the_radiance_and_only_its_area_in_the_picture() {
    let lab = &mut lab();
    let light = lab.render(speck(lab, 1.5, "").with("settle", 64));
    assert_near(light.sum().x, 50.0 * 1.5 * 1.5, 4.0);
    let shown = shown_light(&lab.picture());
    assert_near(shown.sum().x, 1.5 * 1.5, 0.4);
}

#[test]
fn a_live_speck_that_moves_neither_smears_nor_pulses() {
    let lab = &mut lab();
    let scene = &mut speck(lab, 1.5, "Sway(offset: (1.5, 0.4, 0), period: 6)");
    play(lab, scene.with("settle", 0), 0..10);
    let shown = Vec::from_iter((10..30).map(|frame| {
        let picture = play(lab, scene, frame..frame + 1);
        let light = shown_light(&picture);
        let (center, variance) = moments(&light);
        let sway = (std::f64::consts::TAU * f64::from(frame) * FRAME / 6.0).sin();
        assert!(
            center.distance(lab.camera.project(DVec3::new(0.013, 0.02, 0.0) + DVec3::new(1.5, 0.4, 0.0) * sway)) < 0.4
        );
        assert!(variance.max_element() < 0.8, "{variance}");
        light.sum().x
    }));
    let steps = shown.array_windows().map(|[a, b]| (b / a).ln().abs()).fold(0.0, f64::max);
    assert!(steps < 0.25, "{shown:?}");
}
