//! `ashlight info`.

use std::path::PathBuf;
use std::time::Instant;

use super::args::Options;
use crate::app::output;
use crate::asset::Purpose;
use crate::error::Result;
use crate::scene::{Inventory, Scene};

pub fn run(options: &Options, file: PathBuf) -> Result<()> {
    let request = options.job(Some(file), Instant::now())?.scene;
    let scene = match (&request.file, &request.map) {
        (Some(path), Some(map)) => Scene::open_map(path, Some(map))?,
        _ => Scene::load(request.opening(Purpose::Listing, &options.files_read))?,
    };
    let inventory = scene.inventory();
    output::print(&if options.json { output::to_json(&inventory) } else { table(&inventory) })
}

fn table(it: &Inventory) -> String {
    let point = |point: [f64; 3]| point.map(|number| format!("{}", (number * 1e6).round() / 1e6)).join(", ");
    let bounds = it.bounds.map(|[low, high]| {
        let size = point([0, 1, 2].map(|axis| high[axis] - low[axis])).replace(", ", " by ");
        format!("{} to {} ({size} m)", point(low), point(high))
    });
    let numbered =
        |names: &[String]| Vec::from_iter(names.iter().enumerate().map(|(index, name)| format!("{index}: {name}")));
    let counted = |count: usize| Vec::from_iter((count > 0).then(|| count.to_string()));
    let clips =
        Vec::from_iter(it.clips.iter().zip(&it.clip_seconds).map(|(name, seconds)| format!("{name} ({seconds:.2} s)")));
    let rows = [
        ("bounds", Vec::from_iter(bounds)),
        ("triangles", vec![it.triangles.to_string()]),
        ("lines", counted(it.lines)),
        ("points", counted(it.points)),
        ("scenes", numbered(&it.scenes)),
        ("cameras", numbered(&it.cameras)),
        ("lights", numbered(&it.lights)),
        ("clips", numbered(&clips)),
        ("variants", numbered(&it.variants)),
        ("materials", numbered(&it.materials)),
        ("extensions", it.extensions.clone()),
        ("credits", it.credits.iter().map(|credit| format!("{}: {}", credit.property, credit.text)).collect()),
    ];
    let lines = rows.into_iter().flat_map(|(title, values)| {
        // A file's own names must not steer the terminal.
        let line = move |(index, value): (_, String)| {
            format!("{:<12}{}\n", if index == 0 { title } else { "" }, value.replace(char::is_control, " "))
        };
        values.into_iter().enumerate().map(line)
    });
    lines.collect()
}
