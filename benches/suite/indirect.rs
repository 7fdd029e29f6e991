//! What each choice of `gi` and `reflections` costs in a room, how far it is from the path tracer, and what it leaks.

use std::path::PathBuf;
use std::time::Instant;

use ashlight::{Renderer, RendererOptions, Scene};
use nv_flip::{DEFAULT_PIXELS_PER_DEGREE, FlipImageRgb8};

use crate::frames::Player;
use crate::rivals::{SIZE, frame_ms, open};

/// Of the pictures that are compared.
const SMALL: [u32; 2] = [480, 270];

const GI: [&str; 3] = ["off", "probes", "rays"];
const REFLECTIONS: [&str; 3] = ["environment", "screen", "rays"];

pub fn compare() {
    let mut renderer = Renderer::new(&RendererOptions::default()).unwrap();
    let mut still = |scene: &mut Scene, size| {
        // The first makes the pipelines and the BVH.
        renderer.render(scene, scene.best_time(), [16, 9]).unwrap();
        let start = Instant::now();
        renderer.render(scene, scene.best_time(), size).unwrap();
        let picture = renderer.picture().unwrap().data;
        let seconds = start.elapsed().as_secs_f64();
        let light = renderer.radiance().unwrap().data;
        let mean = light.as_flattened().iter().copied().map(f64::from).sum::<f64>() / (3 * light.len()) as f64;
        (picture, seconds, mean)
    };
    let (truth, _, true_mean) = still(&mut room(&[("renderer", "path"), ("path.samples", "192")]), SMALL);
    let flip = |own: &[[u8; 3]]| {
        let [own, truth] = [own, &truth].map(|it| FlipImageRgb8::with_data(SMALL[0], SMALL[1], it.as_flattened()));
        let flips = nv_flip::flip(truth, own, DEFAULT_PIXELS_PER_DEGREE).to_vec();
        flips.iter().copied().map(f64::from).sum::<f64>() / flips.len() as f64
    };
    for samples in ["16", "48"] {
        let settings = [("renderer", "path"), ("path.seed", "1"), ("path.samples", samples)];
        let (picture, seconds, _) = still(&mut room(&settings), SMALL);
        println!("{samples} paths a pixel take {seconds:.1} s, and have a FLIP of {:.3}", flip(&picture));
    }

    println!("A still of `quality=fast` takes {:.2} s", still(&mut room(&[("quality", "fast")]), SIZE).1);

    println!("gi      reflections  live ms  of off  of fast  GPU MiB  still s  small s   FLIP  light   leak");
    let live = |settings: &[(&str, &str)]| Player::new(room(&[&[("settle", "0")], settings].concat()), SIZE);
    let (mut off, mut fast) = (live(&[("gi", GI[0]), ("reflections", REFLECTIONS[0])]), live(&[("quality", "fast")]));
    for (gi, reflections) in GI.into_iter().flat_map(|gi| REFLECTIONS.map(|it| (gi, it))) {
        let settings = [("gi", gi), ("reflections", reflections)];
        let mut player = live(&settings);
        let [own, without, in_fast] = frame_ms([&mut player, &mut off, &mut fast]);
        let memory = player.renderer.stats().unwrap().gpu_memory_bytes >> 20;
        let (picture, small, mean) = still(&mut room(&settings), SMALL);
        let (whole, leak) = (still(&mut room(&settings), SIZE).1, still(&mut with(sealed(), &settings), [160, 90]).2);
        print!("{gi:<8}{reflections:<11}{own:>9.0}{:>8.2}{:>9.2}{memory:>9}", own / without, own / in_fast);
        println!("{whole:>9.1}{small:>9.1}{:>7.3}{:>7.2}{leak:>7.4}", flip(&picture), mean / true_mean);
    }
    println!();
}

fn with(mut scene: Scene, settings: &[(&str, &str)]) -> Scene {
    settings.iter().for_each(|(key, value)| scene.set(key, value).unwrap());
    scene
}

/// The classroom in the folder that `ASHLIGHT_ROOMS` names, or else the built-in room.
fn room(settings: &[(&str, &str)]) -> Scene {
    let Some(folder) = std::env::var_os("ASHLIGHT_ROOMS").map(|it| PathBuf::from(it).join("classroom")) else {
        return with(Scene::builtin("global-illumination").unwrap(), settings);
    };
    let sky = folder.join("sky.exr");
    let own = [("environment", sky.to_str().unwrap()), ("environment.intensity", "1"), ("exposure", "0.4")];
    with(Scene::open(folder.join("room.gltf")).unwrap(), &[&own, settings].concat())
}

/// Walls of 3 cm under the sun and the sky. Trees widen the grid, so that probes lie outside.
fn sealed() -> Scene {
    open(
        r#"settings: {"quality": "high", "sun": true, "ground": true}, camera: (eye: (1, 1.5, 1.7), target: (0, 1.2, 0), fov: 70),
        materials: {"wall": (color: (0.7, 0.7, 0.7))}, entities: [
            (position: (0, 1.5, 0), children: [
                (shape: Box(size: (4.03, 0.03, 4.03)), material: "wall", copies: Grid(count: (1, 2, 1), step: (0, 3, 0))),
                (shape: Box(size: (0.03, 3, 4.03)), material: "wall", copies: Grid(count: (2, 1, 1), step: (4, 0, 0))),
                (shape: Box(size: (4.03, 3, 0.03)), material: "wall", copies: Grid(count: (1, 1, 2), step: (0, 0, 4))),
            ]),
            (shape: Conifer(height: 4), copies: Ring(count: 4, radius: 4)),
        ]"#,
    )
}
