//! Once a scene is running, frames create nothing and memory stays level.

use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use ashlight::{Renderer, RendererOptions, Scene, Stats};

use crate::process::{Folder, LIGHT_WORK, builtin_scenes, succeed};
use crate::support::{With, open_plain};

const SIZE: [u32; 2] = [32, 18];
/// Eight frames fit between two pictures of a map's flames, each of which takes a descriptor set.
const FPS: f64 = 90.0;

/// Enough for each frame in flight to have been used twice.
const SETTLING_FRAMES: u32 = 4;

const MIB: u64 = 1 << 20;

fn new_renderer() -> Renderer {
    Renderer::new(&RendererOptions::default()).unwrap()
}

/// Frames are numbered from the scene's best moment.
fn play(renderer: &mut Renderer, scene: &mut Scene, frames: std::ops::Range<u32>) -> Stats {
    renderer.set_frame_rate(FPS).unwrap();
    for frame in frames {
        renderer.render(scene, scene.best_time() + f64::from(frame) / FPS, SIZE).unwrap();
    }
    renderer.stats().unwrap()
}

/// Runs the calling test again in a process of its own, where other tests' memory does not count.
fn alone(test: impl FnOnce()) {
    const MARK: &str = "ASHLIGHT_TEST_IS_ALONE";
    if env::var_os(MARK).is_some() {
        return test();
    }
    let name = thread::current().name().expect("a test's thread has its name").to_owned();
    let report = succeed(
        Command::new(env::current_exe().unwrap())
            .args(["--exact", &name, "--include-ignored", "--nocapture"])
            .env(MARK, "1"),
    );
    println!("{report}");
    assert!(report.contains("1 passed"), "{report}");
}

fn resident_bytes() -> u64 {
    resident_bytes_of(std::process::id())
}

pub fn resident_bytes_of(process: u32) -> u64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB")).unwrap();
    kibibytes.trim().parse::<u64>().unwrap() << 10
}

/// The allocators get `slack` bytes of resident memory; the GPU gets none.
fn assert_memory_stays_level(settled: &Stats, slack: u64, work: impl FnOnce() -> Stats) {
    let before = resident_bytes();
    assert_eq!(work().gpu_memory_bytes, settled.gpu_memory_bytes, "GPU memory");
    let growth = resident_bytes().saturating_sub(before);
    assert!(growth <= slack, "resident memory grew by {} KiB", growth >> 10);
}

#[test]
#[ignore = "takes a minute"]
fn long_steady_frames_of_every_scene_create_no_vulkan_objects() {
    for name in builtin_scenes() {
        let (mut renderer, mut scene) = (new_renderer(), Scene::builtin(&name).unwrap());
        LIGHT_WORK.iter().for_each(|(key, value)| scene.set(key, value).unwrap());
        let settled = play(&mut renderer, &mut scene, 0..SETTLING_FRAMES);
        let later = play(&mut renderer, &mut scene, SETTLING_FRAMES..SETTLING_FRAMES + 4);
        assert!(settled.vulkan_objects_created > 0);
        assert_eq!(later.vulkan_objects_created, settled.vulkan_objects_created, "{name}");
    }
}

#[test]
fn memory_does_not_grow_over_2000_frames() {
    alone(|| {
        let (mut renderer, mut scene) = (new_renderer(), Scene::open(Folder::new().path("lively.ron")).unwrap());
        let settled = play(&mut renderer, &mut scene, 0..100);
        // A leak shows in every stretch. The driver's allocator and compiler take a few MiB in some.
        let growth = [100, 600, 1100, 1600].map(|first| {
            let before = resident_bytes();
            let later = play(&mut renderer, &mut scene, first..first + 500);
            assert_eq!(later.vulkan_objects_created, settled.vulkan_objects_created);
            assert_eq!(later.gpu_memory_bytes, settled.gpu_memory_bytes);
            resident_bytes().saturating_sub(before)
        });
        assert!(growth.iter().any(|&bytes| bytes <= MIB / 2), "resident memory grew by {growth:?} bytes");
    });
}

#[test]
fn memory_does_not_grow_over_100_scene_switches() {
    alone(|| {
        let (folder, mut renderer) = (Folder::new(), new_renderer());
        let mut show = |name: &str| play(&mut renderer, &mut Scene::open(folder.path(name)).unwrap(), 0..2);
        let mut switch = |times: usize| {
            let names = ["still.ron", "lively.ron"].into_iter().cycle().take(times);
            names.map(&mut show).reduce(|_, latest| latest).unwrap()
        };
        // Keeping the floor's three textures from each round would take 50 MiB.
        assert_memory_stays_level(&switch(20), 8 * MIB, || switch(100));
    });
}

#[test]
fn decoded_textures_are_freed_once_they_are_uploaded() {
    alone(|| {
        let (folder, mut renderer) = (Folder::new(), new_renderer());
        image::GrayImage::new(4096, 4096).save(folder.path("black.png")).unwrap();
        let fields =
            r#"materials: {"a": (color_map: "black.png")}, entities: [(shape: Disc(radius: 1), material: "a")]"#;
        folder.write("large.ron", &format!("Scene(version: 1, {fields})"));
        // A software driver's memory is resident too, so the texture gets next to none.
        let mut show = || {
            let mut scene = open_plain(&folder.path("large.ron"));
            play(&mut renderer, scene.with("textures.mib", 1), 0..SETTLING_FRAMES);
            (resident_bytes(), scene)
        };
        let scenes = [(); 4].map(|()| show());
        let growth = scenes[3].0.saturating_sub(scenes[0].0);
        assert!(growth < 64 * MIB, "three more scenes with 64 MiB of pixels each take {} MiB", growth / MIB);
    });
}

#[test]
#[ignore = "takes ten minutes"]
fn long_rounds_of_all_scenes_with_resizes_are_valid_and_grow_nothing() {
    alone(|| {
        let (mut options, names, started) = (RendererOptions::default(), builtin_scenes(), Instant::now());
        options.validate = true;
        let mut renderer = Renderer::new(&options).unwrap();
        let mut round = || {
            for (index, name) in (0..).zip(&names) {
                let mut scene = Scene::builtin(name).unwrap();
                LIGHT_WORK.iter().for_each(|(key, value)| scene.set(key, value).unwrap());
                for (frame, size) in (0..).zip([[96 + index, 54], [1, 1], [31, 77 + index], [31, 77 + index]]) {
                    let time = scene.best_time() + f64::from(frame) / FPS;
                    renderer.render(&mut scene, time, size).unwrap();
                }
            }
            let stats = renderer.stats().unwrap();
            let Stats { vulkan_objects_alive, gpu_memory_bytes, .. } = stats;
            let (seconds, resident) = (started.elapsed().as_secs(), resident_bytes() / MIB);
            println!(
                "{seconds} s: {vulkan_objects_alive} objects, {gpu_memory_bytes} GPU bytes, {resident} MiB resident"
            );
            assert_eq!(stats.validation_errors, 0);
            stats
        };
        // The first round makes every pipeline.
        round();
        let settled = round();
        assert_memory_stays_level(&settled, resident_bytes() / 20, || {
            loop {
                let later = round();
                assert_eq!(later.vulkan_objects_alive, settled.vulkan_objects_alive);
                if started.elapsed() > Duration::from_mins(10) {
                    return later;
                }
            }
        });
    });
}
