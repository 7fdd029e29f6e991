//! What a steady frame costs.

use std::cell::LazyCell;
use std::process::Command;
use std::time::Duration;

use ashlight::{Renderer, RendererOptions, Scene};

use crate::Group;

const FPS: f64 = 60.0;

/// Drivers compile pipelines at their first use.
const WARM_UP_FRAMES: u64 = 3;

/// Wall time at the default size, with the GPU's work.
pub fn of_every_scene(mut group: Group) {
    let listing = Command::new(env!("CARGO_BIN_EXE_ashlight")).arg("--list").output().unwrap().stdout;
    for name in String::from_utf8(listing).unwrap().lines().filter_map(|line| line.split(' ').next()) {
        let mut player = LazyCell::new(|| {
            let mut scene = Scene::builtin(name).unwrap();
            // As `ashlight bench` has it.
            scene.set("settle", "0").unwrap();
            Player::new(scene, [1280, 720])
        });
        group.bench_function(name, |bencher| {
            let player = &mut *player;
            bencher.iter(|| player.play(1));
        });
    }
}

/// The same frames without occlusion culling, with queries and with a depth pyramid.
pub fn of_a_city(mut group: Group) {
    for culling in ["frustum", "occlusion", "pyramid"] {
        let mut player = LazyCell::new(|| {
            let mut scene = Scene::builtin("occlusion-culling").unwrap();
            scene.set("quality", "fast").unwrap();
            scene.set("culling", culling).unwrap();
            Player::new(scene, [1280, 720])
        });
        group.bench_function(culling, |bencher| {
            let player = &mut *player;
            bencher.iter(|| player.play(1));
        });
    }
}

/// Only the time spent updating and recording, which does not depend on the picture's size.
pub fn of_a_crowd(mut group: Group) {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/scenes/crowd.ron");
    let mut player = LazyCell::new(|| Player::new(Scene::open(path).unwrap(), [160, 90]));
    group.bench_function("200 characters", |bencher| {
        player.renderer.reset_timings().unwrap();
        bencher.iter_custom(|frames| {
            player.play(frames);
            Duration::from_secs_f64(player.renderer.stats().unwrap().cpu_ms.median / 1e3 * frames as f64)
        });
    });
}

pub struct Player {
    pub renderer: Renderer,
    scene: Scene,
    time: f64,
    size: [u32; 2],
}

impl Player {
    pub fn new(scene: Scene, size: [u32; 2]) -> Self {
        let renderer = Renderer::new(&RendererOptions::default()).unwrap();
        let mut player = Self { renderer, time: scene.best_time(), scene, size };
        player.play(WARM_UP_FRAMES);
        player
    }

    /// Waits for each frame, so that a software driver does not compete with the next for the processor.
    pub fn play(&mut self, frames: u64) {
        for _ in 0..frames {
            self.renderer.render(&mut self.scene, self.time, self.size).unwrap();
            self.renderer.wait().unwrap();
            self.time += 1.0 / FPS;
        }
    }
}
