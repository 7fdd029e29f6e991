//! `ashlight bench`.

use std::path::PathBuf;
use std::time::Instant;

use super::args::Options;
use crate::app::output::{print, to_json, write_json};
use crate::app::run_headless;
use crate::error::Result;
use crate::render::Stats;
use crate::scene::Builtin;

const FRAMES: u32 = 20;
const WARMUP: u32 = 3;

pub fn run(options: &Options, file: Option<PathBuf>, all: bool, started: Instant) -> Result<()> {
    let mut job = options.job(file, started)?;
    (job.frames, job.warmup) = (options.frames.or(Some(FRAMES)), options.warmup.unwrap_or(WARMUP));
    if !all {
        let stats = run_headless(&job)?;
        return print(&if options.json {
            to_json(&stats)
        } else {
            table(std::slice::from_ref(&stats)) + &passes(&stats)
        });
    }
    let (stats_path, mut results) = (job.reports.stats.take(), Vec::new());
    for scene in Builtin::ALL {
        (job.scene.builtin, job.started) = (Some(scene.name.into()), Instant::now());
        results.push(run_headless(&job)?);
    }
    stats_path.map(|path| write_json(&path, &results)).transpose()?;
    print(&if options.json { to_json(&results) } else { table(&results) })
}

fn table(results: &[Stats]) -> String {
    let Stats { device, driver, size: [width, height], frames, .. } = &results[0];
    let row =
        |name: &str, cells: [String; 7]| format!("{name:<20}{}\n", cells.map(|cell| format!("{cell:>11}")).concat());
    let mut text = format!("{device}, {driver}; {width}x{height}, {frames} frames\n\n");
    text +=
        &row("scene", ["frame ms", "p95 ms", "CPU ms", "start ms", "draws", "triangles", "GPU MiB"].map(String::from));
    for stats in results {
        let [frame, p95, cpu] =
            [stats.frame_ms.median, stats.frame_ms.p95, stats.cpu_ms.median].map(|time| format!("{time:.2}"));
        let counts = [stats.startup_ms as u64, stats.draw_calls, stats.triangles, stats.gpu_memory_bytes >> 20];
        let [startup, draws, triangles, memory] = counts.map(|count| count.to_string());
        text += &row(&stats.scene, [frame, p95, cpu, startup, draws, triangles, memory]);
    }
    text
}

fn passes(stats: &Stats) -> String {
    let rows: String = stats.passes.iter().map(|pass| format!("{:<20}{:>11.2}\n", pass.name, pass.gpu_ms)).collect();
    format!("\n{:<20}{:>11}\n{rows}", "pass", "GPU ms")
}
