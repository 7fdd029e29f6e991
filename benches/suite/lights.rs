//! What casting lights and transparent layers cost as they grow in number, and their errors against the path tracer.

use std::fmt::Write;

use ashlight::{Renderer, RendererOptions, Scene};
use nv_flip::{DEFAULT_PIXELS_PER_DEGREE, FlipImageRgb8};

use crate::frames::Player;
use crate::rivals::{SIZE, frame_ms, open};

/// Of the pictures that are compared.
const SMALL: [u32; 2] = [480, 270];

/// Direct light alone, over the area of each pixel.
const DIRECT: [(&str, &str); 4] =
    [("environment", "none"), ("path.bounces", "0"), ("path.samples", "128"), ("aa", "taa")];

const OTHER_SEED: [(&str, &str); 2] = [("renderer", "path"), ("path.seed", "1")];

pub fn compare_lights() {
    println!(
        "lamps  technique  no shadows ms  still  one box moves  all lamps move  CPU ms then  GPU MiB  error %    FLIP"
    );
    for side in [1, 8, 32] {
        let truth = picture(&yard(side, "", ""), &[("renderer", "path")]);
        let errors_under = |settings: &[(&str, &str)]| errors(&picture(&yard(side, "", ""), settings), &truth);
        println!("{:>5}  {:<78}{}", side * side, "the truth, with another seed", errors_under(&OTHER_SEED));
        println!("{:>5}  {:<78}{}", side * side, "off", errors_under(&[("shadows.technique", "off")]));
        for technique in ["pcf", "rays"] {
            let player = |technique, lamps: &str, box_fields: &str| {
                play(&yard(side, lamps, box_fields), &[("shadows.technique", technique)])
            };
            let errors = errors_under(&[("shadows.technique", technique)]);
            let sway = "motion: [Sway(offset: (0.2, 0, 0.1), period: 3)]";
            let (mut still, mut moving) = (player(technique, "", ""), player(technique, sway, ""));
            let [off, kept, one, all] =
                frame_ms([&mut player("off", "", ""), &mut still, &mut player(technique, "", sway), &mut moving]);
            let (cpu, memory) = (moving.renderer.stats().unwrap().cpu_ms.median, mebibytes(&mut still));
            println!(
                "{:>5}  {technique:<9}{off:>15.0}{kept:>7.0}{one:>15.0}{all:>16.0}{cpu:>13.1}{memory:>9}{errors}",
                side * side
            );
        }
    }
    println!();
}

pub fn compare_layers() {
    println!("layers  transparency  frame ms  GPU MiB  error %    FLIP");
    for count in [0, 1, 4, 16] {
        let (fields, modes) = (fan(count), ["sorted", "exact"]);
        let truth = picture(&fields, &[("renderer", "path")]);
        println!(
            "{count:>6}  {:<31}{}",
            "the truth, with another seed",
            errors(&picture(&fields, &OTHER_SEED), &truth)
        );
        let [mut sorted, mut exact] = modes.map(|mode| play(&fields, &[("transparency", mode)]));
        let times = frame_ms([&mut sorted, &mut exact]);
        for ((mode, time), player) in modes.into_iter().zip(times).zip([&mut sorted, &mut exact]) {
            let errors = errors(&picture(&fields, &[("transparency", mode)]), &truth);
            println!("{count:>6}  {mode:<12}{time:>10.0}{:>9}{errors}", mebibytes(player));
        }
    }
    println!();
}

/// A grid of lamps over 1,024 boxes. However many lamps there are, about seven reach each point, or the only one.
fn yard(side: u32, lamp_fields: &str, box_fields: &str) -> String {
    let step = 32.0 / f64::from(side);
    let (height, range, candela) = (0.6 + 0.3 * step, 1.6 * step, 0.8 * step * step);
    format!(
        r##"camera: (eye: (0, 15, 21), target: (0, 0, 3)), materials: {{"it": (color: "#d0c0a8", roughness: 0.8)}},
        entities: [
            (shape: Plane(size: (60, 60)), material: "it"),
            (shape: Box(size: (0.25, 0.8, 0.25)), material: "it", position: (0.4, 0.4, 0.45),
                copies: Grid(count: (32, 1, 32), step: (1, 0, 1))),
            (shape: Box(size: (0.4, 0.4, 0.4)), material: "it", position: (0, 0.2, 8), {box_fields}),
            (position: (0, {height}, 0), copies: Grid(count: ({side}, 1, {side}), step: ({step}, 0, {step})),
                light: Point(candela: {candela}, range: {range}, shadows: true), {lamp_fields}),
        ]"##
    )
}

/// Lit panes that fill the picture and cross in its middle. They cast no shadows, and the lamp is at the camera, so
/// that nothing but their order differs from the truth.
fn fan(count: u32) -> String {
    let (mut materials, mut entities) = (String::new(), String::new());
    for pane in 0..count {
        let (color, turn) =
            (["#e04020", "#20c060", "#3060f0"][pane as usize % 3], 30.0 * (f64::from(pane) / f64::from(count) - 0.5));
        write!(materials, r#""{pane}": (color: "{color}", alpha: 0.3),"#).unwrap();
        let shape = "shape: Plane(size: (12, 12)), casts_shadow: false";
        write!(entities, r#"({shape}, rotation: (90, {turn}, 0), material: "{pane}"),"#).unwrap();
    }
    format!(
        "camera: (eye: (0, 0, 3), target: (0, 0, 0)), materials: {{{materials}}}, entities: [{entities}
            (shape: Box(size: (30, 30, 1)), position: (0, 0, -3)), (position: (0, 0, 3), light: Point(candela: 30))]"
    )
}

fn with(fields: &str, settings: &[(&str, &str)]) -> Scene {
    let mut scene = open(fields);
    [("environment", "none")].iter().chain(settings).for_each(|(key, value)| scene.set(key, value).unwrap());
    scene
}

fn play(fields: &str, settings: &[(&str, &str)]) -> Player {
    let mut player = Player::new(with(fields, &[&[("settle", "0")], settings].concat()), SIZE);
    player.renderer.reset_timings().unwrap();
    player
}

fn mebibytes(player: &mut Player) -> u64 {
    player.renderer.stats().unwrap().gpu_memory_bytes >> 20
}

/// Its light, and its sRGB.
type Picture = (Vec<[f32; 3]>, Vec<[u8; 3]>);

fn picture(fields: &str, settings: &[(&str, &str)]) -> Picture {
    let mut renderer = Renderer::new(&RendererOptions::default()).unwrap();
    renderer.render(&mut with(fields, &[&DIRECT, settings].concat()), 0.0, SMALL).unwrap();
    (renderer.radiance().unwrap().data, renderer.picture().unwrap().data)
}

/// The mean difference in light as a share of the truth's, and the mean FLIP.
fn errors(own: &Picture, truth: &Picture) -> String {
    let pairs = || own.0.as_flattened().iter().zip(truth.0.as_flattened()).map(|(&a, &b)| (f64::from(a), f64::from(b)));
    let share = pairs().map(|(a, b)| (a - b).abs()).sum::<f64>() / pairs().map(|(_, b)| b).sum::<f64>();
    let [own, truth] = [own, truth].map(|it| FlipImageRgb8::with_data(SMALL[0], SMALL[1], it.1.as_flattened()));
    let flips = nv_flip::flip(truth, own, DEFAULT_PIXELS_PER_DEGREE).to_vec();
    format!("{:>9.2}{:>8.4}", 100.0 * share, flips.iter().copied().map(f64::from).sum::<f64>() / flips.len() as f64)
}
