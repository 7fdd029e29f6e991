//! How the paths of a frame are cut into submissions. `path/wave.glsl` says what a phase is.

use std::time::{Duration, Instant};

/// A tenth of the time after which a GPU is reset.
const LONGEST_WAVE: Duration = Duration::from_millis(200);

/// A window's frame traces for as long as the rest of the frame took, within these.
const WINDOW_SHARE: [Duration; 2] = [Duration::from_millis(15), Duration::from_millis(120)];

const FIRST_WAVE_PATHS: f64 = 8192.0;

/// A wave is at most this many times the one before, whose time may have been mostly overhead.
const FASTEST_GROWTH: f64 = 4.0;

/// Sizes each wave by how long the last one took.
#[derive(Default)]
pub struct Stopwatch {
    /// Its paths and its seconds, and when it ended.
    last_wave: Option<(f64, f64, Instant)>,
}

impl Stopwatch {
    /// For a window's frame that starts now.
    pub fn deadline(&self) -> Instant {
        let elsewhere = self.last_wave.map_or(Duration::ZERO, |(.., ended)| ended.elapsed());
        Instant::now() + elsewhere.clamp(WINDOW_SHARE[0], WINDOW_SHARE[1])
    }

    pub fn next_paths(&self, deadline: Option<Instant>) -> u32 {
        let left = deadline.map_or(LONGEST_WAVE, |deadline| deadline.saturating_duration_since(Instant::now()));
        let scaled = |(paths, seconds, _): (f64, f64, _)| paths * (left.as_secs_f64() / seconds).min(FASTEST_GROWTH);
        self.last_wave.map_or(FIRST_WAVE_PATHS, scaled) as u32
    }

    pub fn note(&mut self, paths: u32, started: Instant) {
        self.last_wave = Some((paths.into(), started.elapsed().as_secs_f64().max(1e-6), Instant::now()));
    }
}
