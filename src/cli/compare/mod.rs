//! `ashlight compare`.

mod flip;
mod page;
mod results;

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::args::{MOST_VALUES, Options};
use super::bench::{FRAMES, WARMUP};
use crate::app::output::{Kind, check_folder, print, provenance, to_json, write_json, write_together};
use crate::app::run_for_picture;
use crate::error::{Error, Result};
use crate::settings::Assignment;
use flip::Flip;
use results::{COLUMNS, Comparison, Outcome, Png};

/// FLIP holds many float images of this size at once.
const MOST_PIXELS: u32 = 4096 * 4096;

/// Characters of a value that go into a file's name.
const LONGEST_STEM: usize = 40;

const PAGE: &str = "index.html";
const FIGURES: &str = "compare.json";

/// The reference's noise is its difference from a picture with this seed.
const OTHER_SEED: &str = "2654435769";

/// One line of the table.
struct Row {
    name: String,
    settings: Vec<Assignment>,
}

/// With `truth`, `values` may be empty.
pub fn run(mut options: Options, file: Option<PathBuf>, mut values: Vec<Assignment>, truth: bool) -> Result<()> {
    if values.len() < 2 && !truth {
        return Err(Error::usage(format!("--vary: give 2 to {MOST_VALUES} values, not 1; or one and --truth")));
    }
    values.extend(values.is_empty().then(|| setting("renderer", "raster")));
    let path_traced =
        Row { name: "truth".into(), settings: vec![setting("renderer", "path"), setting("view", "final")] };
    let varied = values.iter().map(|value| Row { name: value.value().into(), settings: vec![value.clone()] });
    let rows = Vec::from_iter(truth.then_some(path_traced).into_iter().chain(varied));
    let folder = options.output.take().ok_or_else(|| Error::usage("`compare` needs --output DIR"))?;
    let [width, height] = options.size();
    if width * height > MOST_PIXELS {
        return Err(Error::usage(format!("the size `{width}x{height}` is over the limit of {MOST_PIXELS} pixels")));
    }
    check_folder(&folder)?;
    let check = || check_files(&options, &folder, &rows);
    let (results, noise) = measure(&options, file, &rows, truth, check)?;
    check()?;
    let stats: Vec<_> = results.iter().map(|outcome| &outcome.stats).collect();
    options.stats.iter().try_for_each(|path| write_json(&options.guard(), path, &stats))?;

    let comparison = Comparison { version: 1, scene: stats[0].scene.clone(), key: values[0].key(), noise, results };
    let (json, table, page) = (to_json(&comparison), table(&comparison), page::html(&comparison));
    let mut page = page.into_bytes();
    provenance::seal(&mut page);
    let pictures = comparison.results.into_iter().flat_map(|outcome| [outcome.picture, outcome.error_map]);
    let mut files: Vec<_> = pictures.map(|png| (png.name, png.bytes)).collect();
    files.extend([(FIGURES.into(), json.clone().into()), (PAGE.into(), page)]);
    write_together(&folder, &files)?;
    print(&if options.json { json } else { table })
}

fn setting(key: &str, value: &str) -> Assignment {
    Assignment::new(key, value).expect("a valid setting")
}

fn check_files(options: &Options, folder: &Path, rows: &[Row]) -> Result<()> {
    let pictures = rows.iter().enumerate().flat_map(|(index, row)| picture_names(index, &row.name));
    let sealed = pictures.chain([PAGE.into()]).map(|name| (folder.join(name), Kind::Sealed));
    let figures = options.stats.iter().filter(|path| *path != "-").cloned().chain([folder.join(FIGURES)]);
    sealed.chain(figures.map(|path| (path, Kind::Figures))).try_for_each(|(path, kind)| match path.is_dir() {
        true => Err(Error::in_file(&path, "this is a folder")),
        false => options.guard().check(&path, kind),
    })
}

/// Each value gets a renderer of its own, so that it pays for no memory but its own.
/// Also returns the noise of the `truth`.
fn measure<'a>(
    options: &Options,
    file: Option<PathBuf>,
    rows: &'a [Row],
    truth: bool,
    check_files: impl Fn() -> Result<()>,
) -> Result<(Vec<Outcome<'a>>, Option<Flip>)> {
    let mut job = options.job(file, Instant::now())?;
    (job.frames, job.warmup) = (options.frames.or(Some(FRAMES)), options.warmup.unwrap_or(WARMUP));
    job.reports.stats = None;
    // A map that is drawn once would seem to cost nothing.
    let common = [setting("shadows.cache", "false")].into_iter().chain(options.set.iter().cloned());
    let mut render = |own: &[Assignment]| {
        (job.scene.settings, job.started) = (common.clone().chain(own.iter().cloned()).collect(), Instant::now());
        run_for_picture(&job, &check_files)
    };
    let other_truth =
        truth.then(|| render(&[&rows[0].settings[..], &[setting("path.seed", OTHER_SEED)]].concat())).transpose()?;
    let (mut reference, mut results) = (None, Vec::new());
    for (index, Row { name, settings }) in rows.iter().enumerate() {
        let (stats, picture) = render(settings)?;
        let (flip, map) = flip::between(reference.get_or_insert_with(|| picture.clone()), &picture);
        let [picture_name, map_name] = picture_names(index, name);
        let (picture, error_map) = (Png::new(picture_name, &picture)?, Png::new(map_name, &map)?);
        results.push(Outcome { value: name, picture, error_map, flip, stats });
    }
    Ok((results, reference.zip(other_truth).map(|(reference, (_, other))| flip::between(&reference, &other).0)))
}

/// Harmless whatever the value, and different for each index.
fn picture_names(index: usize, value: &str) -> [String; 2] {
    let harmless = value.chars().take(LONGEST_STEM).map(|it| if it.is_ascii_alphanumeric() { it } else { '_' });
    let stem = String::from_iter(harmless);
    ["png", "flip.png"].map(|ending| format!("{index}-{stem}.{ending}"))
}

impl Outcome<'_> {
    /// Under `COLUMNS`.
    fn cells(&self) -> Vec<String> {
        let Self { stats, flip, .. } = self;
        let times = [stats.frame_ms.median, stats.passes.iter().map(|pass| pass.gpu_ms).sum(), stats.cpu_ms.median];
        let mut cells = times.map(|time| format!("{time:.2}")).to_vec();
        cells.push(format!("{:.1}", stats.gpu_memory_bytes as f64 / f64::from(1 << 20)));
        cells.extend([flip.mean, flip.p95, flip.max].map(|error| format!("{error:.4}")));
        cells
    }
}

fn table(comparison: &Comparison) -> String {
    let names = comparison.results.iter().map(|outcome| outcome.value).chain([comparison.key]);
    let width = names.map(|name| name.chars().count()).max().unwrap_or(0);
    let row = |name: &str, cells: Vec<String>| {
        let cells: String = cells.iter().map(|cell| format!("{cell:>11}")).collect();
        format!("{:<width$}{cells}\n", name.replace(char::is_control, " "))
    };
    let rows: String = comparison.results.iter().map(|outcome| row(outcome.value, outcome.cells())).collect();
    format!("{}\n\n{}{rows}", comparison.conditions(), row(comparison.key, COLUMNS.map(String::from).into()))
}
