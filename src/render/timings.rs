//! Keeps the times of frames as they finish.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::graph::FinishedFrame;

/// Timings cover at most this many frames, so that a window can stay open for ever.
const KEPT_FRAMES: usize = 4096;

/// The overlay plots this many frames, and takes its means over the last few of them.
pub const PLOTTED_FRAMES: usize = 128;
const AVERAGED_FRAMES: usize = 16;

#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Percentiles {
    pub median: f64,
    pub p95: f64,
    pub p99: f64,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PassTime {
    pub name: String,
    /// The median over the frames in which it ran.
    pub gpu_ms: f64,
}

/// Milliseconds of the latest frames.
pub struct RecentTimes {
    /// Oldest first.
    pub frames: Vec<f64>,
    pub frame: f64,
    pub cpu: f64,
    pub overlay_cpu: f64,
    /// Those of the latest finished frame, in its order.
    pub passes: Vec<PassTime>,
}

pub(super) struct Timings {
    pub origin: Instant,
    /// By frames, which leaves out those made for reading back.
    pub objects_created: u64,
    first_finish: Option<Instant>,
    last_finish: Instant,
    frames: u64,
    frame: Samples,
    cpu: Samples,
    overlay_cpu: Samples,
    /// In the order in which they first ran.
    passes: Vec<(String, Samples)>,
    /// The indices of those that ran in the latest frame.
    latest_passes: Vec<usize>,
}

impl Timings {
    pub fn new(origin: Instant) -> Self {
        let (frame, cpu, overlay_cpu, passes, latest_passes) = Default::default();
        Self {
            origin,
            objects_created: 0,
            first_finish: None,
            last_finish: origin,
            frames: 0,
            frame,
            cpu,
            overlay_cpu,
            passes,
            latest_passes,
        }
    }

    pub fn reset(&mut self) {
        (self.frames, self.frame, self.cpu, self.overlay_cpu, self.passes, self.latest_passes) = Default::default();
    }

    pub fn add_cpu(&mut self, time: Duration) {
        self.cpu.push(milliseconds(time));
    }

    pub fn add_overlay_cpu(&mut self, time: Duration) {
        self.overlay_cpu.push(milliseconds(time));
    }

    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub fn startup_ms(&self) -> f64 {
        self.first_finish.map_or(0.0, |first| milliseconds(first - self.origin))
    }

    /// Of whole frames, of the CPU's part, and of the overlay if it has shown.
    pub fn percentiles(&self) -> (Percentiles, Percentiles, Option<Percentiles>) {
        let overlay = (!self.overlay_cpu.0.is_empty()).then(|| self.overlay_cpu.percentiles());
        (self.frame.percentiles(), self.cpu.percentiles(), overlay)
    }

    pub fn median_passes(&self) -> Vec<PassTime> {
        let median =
            |(name, times): &(String, Samples)| PassTime { name: name.clone(), gpu_ms: times.percentiles().median };
        self.passes.iter().map(median).collect()
    }

    pub fn recent(&self) -> RecentTimes {
        let pass_time =
            |(name, times): &(String, Samples)| PassTime { name: name.clone(), gpu_ms: times.recent_mean() };
        RecentTimes {
            frames: self.frame.last(PLOTTED_FRAMES).collect(),
            frame: self.frame.recent_mean(),
            cpu: self.cpu.recent_mean(),
            overlay_cpu: self.overlay_cpu.recent_mean(),
            passes: self.latest_passes.iter().map(|&index| pass_time(&self.passes[index])).collect(),
        }
    }

    pub fn add(&mut self, frames: Vec<FinishedFrame>) {
        for FinishedFrame { started, finished, mut passes } in frames {
            // A frame that started after the one before it had finished does not pay for the pause.
            self.frame.push(milliseconds(finished - started.max(self.last_finish)));
            self.first_finish.get_or_insert(finished);
            self.last_finish = finished;
            self.frames += 1;
            self.latest_passes.clear();
            while let Some((name, _)) = passes.first().cloned() {
                let total = passes.extract_if(.., |(other, _)| *other == name).map(|(_, time)| time).sum();
                let index = self.passes.iter().position(|(known, _)| *known == name).unwrap_or(self.passes.len());
                if index == self.passes.len() {
                    self.passes.push((name, Samples::default()));
                }
                self.passes[index].1.push(total);
                self.latest_passes.push(index);
            }
        }
    }
}

#[derive(Default)]
struct Samples(VecDeque<f64>);

impl Samples {
    fn push(&mut self, value: f64) {
        if self.0.len() == KEPT_FRAMES {
            self.0.pop_front();
        }
        self.0.push_back(value);
    }

    fn last(&self, count: usize) -> impl ExactSizeIterator<Item = f64> {
        self.0.range(self.0.len().saturating_sub(count)..).copied()
    }

    fn recent_mean(&self) -> f64 {
        self.last(AVERAGED_FRAMES).sum::<f64>() / self.last(AVERAGED_FRAMES).len().max(1) as f64
    }

    /// By nearest rank.
    fn percentiles(&self) -> Percentiles {
        let mut sorted = Vec::from(self.0.clone());
        sorted.sort_by(f64::total_cmp);
        let at = |percent: usize| {
            sorted.get((sorted.len() * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or(0.0)
        };
        Percentiles { median: at(50), p95: at(95), p99: at(99) }
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
