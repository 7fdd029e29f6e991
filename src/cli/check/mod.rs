//! `ashlight check`: whether Ashlight is right on this device.

mod lab;
mod list;
mod reference;
mod report;
mod runner;
mod scenes;
mod sheet;
mod techniques;

use std::path::{Path, PathBuf};

use super::args::Options;
use crate::app::output::{Guard, Kind, check_folder, picture, print, to_json, write_together};
use crate::error::{Error, Result};
use crate::progress::Progress;
use report::{Outcome, Report};
use runner::Runner;

const REPORT: &str = "report.json";
const SHEET: &str = "contact-sheet.png";

pub fn run(options: &Options, file: Option<PathBuf>, mut names: Vec<String>) -> Result<()> {
    if let Some(file) = file {
        return Err(Error::usage(format!("`check` brings its own scenes, and cannot take `{}`", file.display())));
    }
    names.extend(options.scene.iter().map(|scene| format!("scenes.{scene}")));
    let checks = list::select(&names)?;
    warn_of_idle_flags(options);
    let check_output = || options.output.iter().try_for_each(|folder| check_files(options.guard(), folder));
    check_output()?;

    let mut runner = Runner::open(options)?;
    let mut report = Report::new(runner.device_info()?, runner.is_validating());
    // Lines come as the checks end, so that a driver that crashes leaves a trail.
    let tell = |text: String| if options.json { Ok(()) } else { print(&text) };
    let mut progress = options.json.then(|| Progress::new("check", checks.len() as u32));
    tell(report.heading())?;
    let mut add = |outcome: Outcome| tell(outcome.lines()).map(|()| report.add(outcome));
    for check in &checks {
        add(runner.run(check))?;
        progress.iter_mut().for_each(Progress::advance);
    }
    add(runner.shut_down())?;
    drop(progress);

    let json = to_json(&report);
    print(&if options.json { json.clone() } else { format!("\n{}\n", report.verdict()) })?;
    if let Some(folder) = &options.output {
        let sheet = picture::encode(Path::new(SHEET), &sheet::draw(&report))?;
        check_output()?;
        write_together(folder, &[(REPORT.into(), json.into()), (SHEET.into(), sheet)])?;
    }
    if report.passed {
        return Ok(());
    }
    let advice = match &options.output {
        Some(folder) => format!("attach the files in `{}` to a bug report", folder.display()),
        None => "`--output DIR` writes the files to attach to a bug report".into(),
    };
    Err(Error::failure(format!("{}; {advice}", report.verdict())))
}

fn check_files(guard: Guard, folder: &Path) -> Result<()> {
    check_folder(folder)?;
    [(REPORT, Kind::Figures), (SHEET, Kind::Sealed)].into_iter().try_for_each(|(name, kind)| {
        let path = folder.join(name);
        if path.is_dir() { Err(Error::in_file(&path, "this is a folder")) } else { guard.check(&path, kind) }
    })
}

/// The answers hold only for the checks' own scenes, cameras and settings.
fn warn_of_idle_flags(options: &Options) {
    let flags = [
        ("--camera", options.camera.is_some()),
        ("--capture", options.capture.is_some()),
        ("--dump", !options.dump.is_empty()),
        ("--frames", options.frames.is_some()),
        ("--plain", options.plain),
        ("--set", !options.set.is_empty()),
        ("--size", options.size.is_some()),
        ("--stats", options.stats.is_some()),
        ("--time", options.time.is_some()),
    ];
    let given: Vec<_> = flags.into_iter().filter_map(|(flag, is_given)| is_given.then_some(flag)).collect();
    if !given.is_empty() {
        tracing::warn!("`check` ignores {}", given.join(", "));
    }
}
