//! Shows how far a long job has got: as a bar on a terminal, and as a line now and then in a log.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

const LOG_INTERVAL: Duration = Duration::from_secs(2);

pub struct Progress {
    bar: ProgressBar,
    last_line: Instant,
}

impl Progress {
    /// For `count` of what `unit` names.
    pub fn new(unit: &'static str, count: u32) -> Self {
        let style =
            ProgressStyle::with_template("{bar:40} {msg} {pos} of {len}, {eta} left").expect("a valid template");
        Self { bar: ProgressBar::new(count.into()).with_style(style).with_message(unit), last_line: Instant::now() }
    }

    pub fn advance(&mut self) {
        self.reach(self.bar.position() as u32 + 1);
    }

    pub fn reach(&mut self, done: u32) {
        self.bar.set_position(done.into());
        let (done, count) = (self.bar.position(), self.bar.length().unwrap_or(0));
        if self.bar.is_hidden() && done < count && self.last_line.elapsed() > LOG_INTERVAL {
            self.last_line = Instant::now();
            crate::log::say(format_args!("{} {done} of {count}", self.bar.message()));
        }
    }
}
