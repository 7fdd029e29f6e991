//! `ashlight bench`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::Serialize;

use super::args::Options;
use super::baseline::{self, Baseline, SceneChange};
use crate::app::output::{Kind, print, to_json, write_json};
use crate::app::{Job, run_headless};
use crate::error::Result;
use crate::progress::Progress;
use crate::render::Stats;
use crate::scene::Builtin;

pub const FRAMES: u32 = 20;
pub const WARMUP: u32 = 3;

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    stats: &'a Stats,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<&'a SceneChange>,
}

pub fn run(options: &Options, file: Option<PathBuf>, all: bool, old: Option<&Path>, started: Instant) -> Result<()> {
    let mut job = options.job(file, started)?;
    let baseline = old.map(|path| Baseline::read(path, &options.files_read)).transpose()?;
    (job.frames, job.warmup) = (options.frames.or(Some(FRAMES)), options.warmup.unwrap_or(WARMUP));
    job.is_live = true;
    let results = if all { run_all(job)? } else { vec![run_headless(&job)?] };
    let changes: Vec<_> = baseline.iter().flat_map(|old| results.iter().map(|stats| old.change_to(stats))).collect();
    let reports: Vec<_> =
        results.iter().enumerate().map(|(index, stats)| Report { stats, change: changes.get(index) }).collect();
    print(&match (options.json, all) {
        (true, true) => to_json(&reports),
        (true, false) => to_json(&reports[0]),
        _ if baseline.is_some() => table(&results) + &baseline::table(&changes),
        (false, true) => table(&results),
        (false, false) => table(&results) + &passes(&results[0]),
    })
}

fn run_all(mut job: Job) -> Result<Vec<Stats>> {
    let (stats_path, mut results) = (job.reports.stats.take(), Vec::new());
    stats_path.iter().filter(|path| *path != "-").try_for_each(|path| job.guard.check(path, Kind::Figures))?;
    let mut progress = Progress::new("scene", Builtin::ALL.len() as u32);
    for scene in Builtin::ALL {
        (job.scene.builtin, job.started) = (Some(scene.name.into()), Instant::now());
        results.push(run_headless(&job)?);
        progress.advance();
    }
    stats_path.iter().try_for_each(|path| write_json(&job.guard, path, &results)).map(|()| results)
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
