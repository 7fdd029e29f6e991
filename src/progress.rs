//! Shows how far a job has got once it has taken a second: as a bar on a terminal, and as a line now and then in a log.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

const QUIET_TIME: Duration = Duration::from_secs(1);
const LOG_INTERVAL: Duration = Duration::from_secs(2);

/// Whether a job may show itself. One does at a time, so a film's frames take over from its first frame's sub-frames.
static IS_FREE: AtomicBool = AtomicBool::new(false);

/// The library prints nothing, so only the program calls this.
pub fn enable() {
    IS_FREE.store(true, Ordering::Relaxed);
}

pub struct Progress {
    unit: &'static str,
    count: u32,
    done: u32,
    shown: Option<Shown>,
}

struct Shown {
    /// When the first step ended, and how many that made. It may have waited for pipelines, and so sets no pace.
    start: (Instant, u32),
    next_line: Instant,
    bar: Option<ProgressBar>,
}

impl Progress {
    /// For `count` of what `unit` names.
    pub fn new(unit: &'static str, count: u32) -> Self {
        Self { unit, count, done: 0, shown: None }
    }

    pub fn advance(&mut self) {
        self.reach(self.done + 1);
    }

    pub fn reach(&mut self, done: u32) {
        let (unit, count, now) = (self.unit, self.count, Instant::now());
        self.done = done;
        if done >= count {
            self.shown = None;
        } else if self.shown.is_none() && IS_FREE.swap(false, Ordering::Relaxed) {
            self.shown = Some(Shown { start: (now, done), next_line: now + QUIET_TIME, bar: None });
        }
        let Some(Shown { start: (started, first), next_line, bar }) = &mut self.shown else { return };
        if now < *next_line || done <= *first {
            return;
        }
        let left = (now - *started).mul_f64(f64::from(count - done) / f64::from(done - *first));
        if bar.is_none() && left < QUIET_TIME {
            return;
        }
        let line = format!("{unit} {done} of {count}, {} left", indicatif::HumanDuration(left));
        let style = || ProgressStyle::with_template("{bar:40} {msg}").expect("a valid template");
        let bar = bar.get_or_insert_with(|| ProgressBar::new(count.into()).with_style(style()));
        if bar.is_hidden() {
            *next_line = now + LOG_INTERVAL;
            // If nobody can read it, the run goes on as before.
            _ = writeln!(std::io::stderr(), "{line}");
        } else {
            bar.set_position(done.into());
            bar.set_message(line);
        }
    }
}

impl Drop for Shown {
    fn drop(&mut self) {
        IS_FREE.store(true, Ordering::Relaxed);
    }
}
