//! What temporal anti-aliasing, upscaling and motion blur cost, live and settled.

use ashlight::Scene;

use crate::frames::Player;
use crate::rivals::{SIZE, frame_ms};

type Row = (&'static str, &'static [(&'static str, &'static str)]);

const ROWS: [Row; 6] = [
    ("taa", &[("aa", "taa"), ("settle", "0")]),
    ("taa at 0.67", &[("aa", "taa"), ("settle", "0"), ("render.scale", "0.67")]),
    ("taa at 0.5", &[("aa", "taa"), ("settle", "0"), ("render.scale", "0.5")]),
    ("fxaa and blur", &[("motion_blur.shutter", "0.5"), ("settle", "0")]),
    ("supersample=2", &[("aa", "off"), ("supersample", "2")]),
    ("taa, settled", &[("aa", "taa")]),
];

pub fn compare() {
    for name in ["temporal", "deferred", "lights"] {
        let player = |settings: &[(&str, &str)]| {
            let path = format!("{}/benches/scenes/{name}.ron", env!("CARGO_MANIFEST_DIR"));
            let mut scene = Scene::builtin(name).or_else(|_| Scene::open(path)).unwrap();
            let base = [("quality", "fast"), ("aa", "fxaa"), ("motion_blur.shutter", "0")];
            base.iter().chain(settings).for_each(|(key, value)| scene.set(key, value).unwrap());
            Player::new(scene, SIZE)
        };
        println!("{name:<16}  frame ms  x fxaa's");
        let mut fxaa = player(&[]);
        for (row, settings) in ROWS {
            let [base, frame] = frame_ms([&mut fxaa, &mut player(settings)]);
            println!("{row:<16}{frame:>10.0}{:>10.2}", frame / base);
        }
        println!();
    }
}
