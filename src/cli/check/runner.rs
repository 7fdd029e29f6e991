//! Runs checks on one device, so that nothing that goes wrong in one reaches the next.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Instant;

use tracing::Level;

use super::lab::Lab;
use super::list::Check;
use super::report::Outcome;
use crate::cli::args::Options;
use crate::error::{Error, Result};
use crate::log;
use crate::render::{DeviceInfo, Renderer, RendererOptions};

/// Of the validation layer's, for each check. Standard error has them all.
const REPORTED_MESSAGES: usize = 5;

pub struct Runner {
    options: RendererOptions,
    shaders: Option<PathBuf>,
    /// `None` after a failure, which may have lost the device.
    renderer: Option<Renderer>,
}

impl Runner {
    /// Under validation if the layer is there. `--validate` insists on it.
    pub fn open(options: &Options) -> Result<Self> {
        let mut chosen = RendererOptions { device: options.device.clone(), validate: true };
        let renderer = Renderer::new(&chosen).or_else(|error| {
            if options.validate {
                return Err(error);
            }
            chosen.validate = false;
            Renderer::new(&chosen).inspect(|_| tracing::warn!("checking without validation: {error}"))
        })?;
        let mut runner = Self { options: chosen, shaders: options.shaders.clone(), renderer: None };
        runner.renderer = Some(runner.with_shaders(renderer)?);
        Ok(runner)
    }

    pub fn is_validating(&self) -> bool {
        self.options.validate
    }

    pub fn device_info(&mut self) -> Result<DeviceInfo> {
        let renderer = self.take_renderer()?;
        Ok(self.renderer.insert(renderer).device_info())
    }

    pub fn run(&mut self, check: &Check) -> Outcome {
        let (mut outcome, started, logged) = (Outcome::new(&check.name), Instant::now(), log::lock().written);
        match self.take_renderer() {
            Ok(mut renderer) => {
                if let Err(error) = without_panic(|| attempt(check, &mut renderer, &mut outcome)) {
                    outcome.fail(error);
                }
                let messages = renderer.validation_errors();
                // The layer stops repeating a message, so a device that has had one would hide it in later checks.
                self.renderer = (outcome.passed && messages.load(Ordering::Relaxed) == 0).then_some(renderer);
                note_messages(&mut outcome, messages.load(Ordering::Relaxed), logged);
            }
            Err(error) => outcome.fail(error),
        }
        outcome.seconds = started.elapsed().as_secs_f64();
        outcome
    }

    /// The layer finds leaks only when the device is closed.
    pub fn shut_down(mut self) -> Outcome {
        let (mut outcome, logged) = (Outcome::new("shutdown"), log::lock().written);
        if let Some(renderer) = self.renderer.take() {
            let messages = renderer.validation_errors();
            drop(renderer);
            note_messages(&mut outcome, messages.load(Ordering::Relaxed), logged);
        }
        outcome
    }

    fn take_renderer(&mut self) -> Result<Renderer> {
        self.renderer.take().map_or_else(|| self.with_shaders(Renderer::new(&self.options)?), Ok)
    }

    fn with_shaders(&self, mut renderer: Renderer) -> Result<Renderer> {
        self.shaders.iter().try_for_each(|folder| renderer.read_shaders(folder)).map(|()| renderer)
    }
}

fn attempt(check: &Check, renderer: &mut Renderer, outcome: &mut Outcome) -> Result<()> {
    let mut lab = Lab::new(renderer, outcome);
    let result = check.run(&mut lab);
    lab.keep_picture();
    result.and_then(|()| renderer.reset())
}

fn without_panic(work: impl FnOnce() -> Result<()>) -> Result<()> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::failure(format!("Ashlight panicked: {}", cause.unwrap_or("no cause was given"))))
    })
}

/// `logged` is how many entries the log had before the check.
fn note_messages(outcome: &mut Outcome, count: u32, logged: u64) {
    if count == 0 {
        return;
    }
    outcome.fail(format_args!("the validation layer reported {count} errors or warnings"));
    let log = log::lock();
    let recent = log.entries.iter().skip(log.entries.len().saturating_sub((log.written - logged) as usize));
    let errors = recent.filter(|(kind, _)| *kind == log::Kind::Logged(Level::ERROR));
    outcome.validation_messages = errors.take(REPORTED_MESSAGES).map(|(_, text)| text.clone()).collect();
}
