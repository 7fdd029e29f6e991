//! How the time and the memory that a model takes to load grow with its size.
//!
//! Every load runs in a new process, which has a peak of its own and no freed memory to use again.

use std::cell::LazyCell;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use ashlight::{Renderer, RendererOptions, Scene};
use serde::{Deserialize, Serialize};

use crate::Group;
use crate::terrain::Terrain;

const CHILD_FLAG: &str = "--load-once";
pub const OPEN: &str = "open";
pub const FIRST_FRAME: &str = "open and first frame";
const MIB: f64 = (1 << 20) as f64;

#[derive(Serialize, Deserialize)]
pub struct Load {
    pub time: Duration,
    /// Resident bytes. On a software driver they include the GPU's memory.
    peak: f64,
    /// The same before the model was opened.
    baseline: f64,
    /// What the renderer holds on the device.
    on_device: f64,
}

pub fn of_large_models(mut group: Group) {
    // `cargo test --benches` only checks that the benchmarks run.
    let smaller = if env::args().any(|arg| arg == "--bench") { 1_000_000 } else { 10_000 };
    let models = [smaller, 10 * smaller].map(|triangles| (triangles, LazyCell::new(move || Terrain::new(triangles))));
    for stage in [OPEN, FIRST_FRAME] {
        let medians = models.each_ref().map(|(triangles, terrain)| {
            let mut loads = Vec::new();
            group.bench_function(format!("{stage}/{triangles} triangles"), |bencher| {
                let path = terrain.file.path();
                bencher.iter_custom(|count| (0..count).map(|_| loads.push_mut(load_in_child(stage, path)).time).sum());
            });
            loads.sort_by_key(|load| load.time);
            print_memory(loads.iter().max_by(|a, b| a.peak.total_cmp(&b.peak))?, terrain);
            Some(loads[loads.len() / 2].time)
        });
        if let [Some(small), Some(large)] = medians {
            println!("{stage}: 10 times the triangles take {:.1} times as long\n", large.div_duration_f64(small));
        }
    }
}

/// Returns whether this process was started to load one model.
pub fn serve_as_child() -> bool {
    match &env::args().collect::<Vec<_>>()[..] {
        [_, flag, stage, path] if flag == CHILD_FLAG => {
            println!("{}", serde_json::to_string(&load(stage, Path::new(path))).unwrap());
            true
        }
        _ => false,
    }
}

fn print_memory(Load { peak, baseline, on_device, .. }: &Load, terrain: &Terrain) {
    let decoded = terrain.decoded_bytes as f64;
    println!(
        "peak memory: {:.0} MiB for {:.0} MiB of decoded data, {:.2} times; {:.2} without the {:.0} MiB held before; \
         {:.2} without the device's {:.0} MiB too\n",
        peak / MIB,
        decoded / MIB,
        peak / decoded,
        (peak - baseline) / decoded,
        baseline / MIB,
        (peak - baseline - on_device) / decoded,
        on_device / MIB,
    );
}

pub fn load_in_child(stage: &str, path: &Path) -> Load {
    let mut child = Command::new(env::current_exe().unwrap());
    let report = child.args([CHILD_FLAG, stage]).arg(path).stderr(Stdio::inherit()).output().unwrap().stdout;
    serde_json::from_slice(&report).expect("the child's report")
}

fn load(stage: &str, path: &Path) -> Load {
    let mut renderer = (stage == FIRST_FRAME).then(|| Renderer::new(&RendererOptions::default()).unwrap());
    let mut open = |path: &Path| {
        let mut scene = Scene::open(path).unwrap();
        if let Some(renderer) = &mut renderer {
            scene.set_plain();
            renderer.render(&mut scene, 0.0, [64, 36]).unwrap();
            renderer.wait().unwrap();
        }
        scene
    };
    // A tiny model first pays for the threads and pipelines, whose fixed cost would flatter the ratio.
    open(Terrain::new(1000).file.path());
    let (baseline, start) = (memory("VmRSS:"), Instant::now());
    let _scene = open(path);
    let (time, peak) = (start.elapsed(), memory("VmHWM:"));
    let on_device = renderer.map_or(0, |mut renderer| renderer.stats().unwrap().gpu_memory_bytes) as f64;
    Load { time, peak, baseline, on_device }
}

fn memory(field: &str) -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(field)?.strip_suffix("kB")).unwrap();
    kibibytes.trim().parse::<f64>().unwrap() * 1024.0
}
