//! The command line.

mod args;
mod baseline;
mod bench;
mod check;
mod compare;
mod export;
mod info;
mod listing;
mod mistakes;
mod pack;

use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;

use crate::app;
use crate::error::{Error, Result};

use args::{Args, Command};

/// Runs the `ashlight` program. It is public only for that program's sake.
pub fn main() -> ExitCode {
    let started = Instant::now();
    let args = Args::parse();
    crate::log::start(args.options.verbose);
    match run(args, started) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            crate::log::say(format_args!("error: {error}"));
            ExitCode::from(if error.is_usage() { 2 } else { 1 })
        }
    }
}

fn run(args: Args, started: Instant) -> Result<()> {
    crate::atomic::finish_writes_on_signals().map_err(Error::failure)?;
    let Args { command, file, listings, options } = args;
    // `check` has a report of its own.
    if !matches!(command, Some(Command::Check { .. })) {
        crate::progress::enable();
    }
    match command {
        Some(Command::Bench { file: own_file, all, baseline }) => {
            bench::run(&options, own_file.or(file), all, baseline.as_deref(), started)
        }
        Some(Command::Compare { file: own_file, vary, truth }) => {
            compare::run(options, own_file.or(file), vary.map_or_else(Vec::new, |it| it.0), truth)
        }
        Some(Command::Check { names }) => check::run(&options, file, names),
        Some(Command::Info { file }) => info::run(&options, file),
        Some(Command::Pack { file }) => pack::run(&options, &file),
        Some(Command::Export { file: own_file }) => export::run(options, own_file.or(file)),
        Some(Command::Completions { shell }) => listing::completions(shell),
        None if listings.list => listing::scenes(options.json),
        None if listings.list_settings => listing::settings(&options, file),
        None if listings.list_devices => listing::devices(),
        None => {
            let mut job = options.job(file, started)?;
            job.reports.list_resources = listings.list_resources;
            let needs_last_frame =
                job.reports.list_resources || (job.reports.capture.is_some() && job.frames.is_none());
            if options.headless || job.output.is_some() || job.is_sequence() || needs_last_frame {
                app::run_headless(&job).map(drop)
            } else {
                app::run_windowed(job)
            }
        }
    }
}
