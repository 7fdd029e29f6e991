//! The program's log. It goes to standard error, and its last lines are kept for the window's console.

use std::collections::VecDeque;
use std::fmt::{Debug, Display};
use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

const KEPT_ENTRIES: usize = 500;

static LOG: Mutex<Log> = Mutex::new(Log { entries: VecDeque::new(), written: 0, problems: 0 });

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Logged(Level),
    /// A line typed into the console.
    Command,
    Reply,
}

pub struct Log {
    pub entries: VecDeque<(Kind, String)>,
    /// With the entries that are no longer kept, as is `problems`.
    pub written: u64,
    /// Warnings and errors.
    pub problems: u64,
}

pub fn start(verbose: bool) {
    let printed = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .without_time()
        .with_target(false)
        .log_internal_errors(false);
    tracing_subscriber::registry()
        .with(printed.with_filter(if verbose { LevelFilter::INFO } else { LevelFilter::WARN }))
        .with(Keeper.with_filter(LevelFilter::INFO))
        .init();
}

/// A line on standard error. If nobody can read it, the run goes on as before.
pub fn say(line: impl Display) {
    _ = writeln!(std::io::stderr(), "{line}");
}

/// Nothing may log while this is held.
pub fn lock() -> MutexGuard<'static, Log> {
    LOG.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn keep(kind: Kind, text: String) {
    let mut log = lock();
    if log.entries.len() == KEPT_ENTRIES {
        log.entries.pop_front();
    }
    log.entries.push_back((kind, text));
    log.written += 1;
    log.problems += u64::from(matches!(kind, Kind::Logged(level) if level <= Level::WARN));
}

struct Keeper;

impl<S: Subscriber> Layer<S> for Keeper {
    fn on_event(&self, event: &Event, _: Context<S>) {
        let mut text = String::new();
        event.record(&mut |_: &Field, value: &dyn Debug| text += &format!("{value:?}"));
        keep(Kind::Logged(*event.metadata().level()), text);
    }
}
