//! `cargo bench`. A word after `--` picks benchmarks: `frame`, `frame/deferred`, `occlusion`, `cpu`, `load`,
//! `growth-table`, `opening-table`, `shadow-table`, `scene-table`, `scale-table`, `simulation-table`, `particle-table`,
//! `effect-table`, `time-table`, `material-table`, `ray-table`, `light-table`, `layer-table`, `gi-table`, `map-table`
//! or `archive-table`.

mod archives;
mod effects;
mod frames;
mod growth;
mod indirect;
mod lights;
mod loading;
mod maps;
mod materials;
mod opening;
mod particles;
mod rays;
mod rivals;
mod shadows;
mod simulation;
mod surfaces;
mod terrain;
mod time;

use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode};

fn main() {
    if loading::serve_as_child() {
        return;
    }
    // One iteration can take seconds on a software driver.
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_secs(1));
    let mut criterion = criterion.configure_from_args();
    frames::of_every_scene(group(&mut criterion, "frame"));
    frames::of_a_city(group(&mut criterion, "occlusion"));
    frames::of_a_crowd(group(&mut criterion, "cpu"));
    loading::of_large_models(group(&mut criterion, "load"));
    criterion.final_summary();
    // Tables, not timings, so criterion's own filter does not apply.
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let tables: [(&str, fn()); 16] = [
        ("growth-table", growth::compare),
        ("opening-table", opening::compare),
        ("material-table", materials::compare),
        ("shadow-table", shadows::compare),
        ("light-table", lights::compare_lights),
        ("layer-table", lights::compare_layers),
        ("gi-table", indirect::compare),
        ("ray-table", rays::compare),
        ("scene-table", surfaces::compare_scenes),
        ("scale-table", surfaces::compare_scales),
        ("simulation-table", simulation::compare),
        ("particle-table", particles::compare_counts),
        ("effect-table", effects::compare),
        ("time-table", time::compare),
        ("map-table", maps::time_opening),
        ("archive-table", archives::compare),
    ];
    for (name, print) in tables {
        if arguments == ["--bench"] || arguments.iter().any(|word| word == name) {
            print();
        }
    }
}

type Group<'a> = BenchmarkGroup<'a, WallTime>;

fn group<'a>(criterion: &'a mut Criterion, name: &str) -> Group<'a> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    group
}
