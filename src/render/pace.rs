//! Whether a frame is settled or live, and where its sub-frames lie in time and within a pixel.

use std::ops::Range;
use std::time::Duration;

use glam::Vec2;

use crate::settings::{Settings, Settle};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Pace {
    /// Each frame starts afresh, and has all of its sub-frames.
    #[default]
    Settled,
    /// The same, but with only those that exposure and focus adapt to.
    Unseen,
    /// Each frame adds one sub-frame to its history.
    Live,
    /// The same, but a path tracer adds as much or as little as keeps a window responsive.
    Interactive,
    /// The same, but it adds for so long.
    Within(Duration),
    /// As `Interactive`, without bounced light and traced reflections, whose pipelines take longest to compile.
    Sketch,
}

impl Pace {
    pub fn is_settled(self) -> bool {
        matches!(self, Self::Settled | Self::Unseen)
    }

    /// What it comes to under these settings.
    pub(super) fn under(self, settings: &Settings) -> Self {
        match self {
            Self::Settled | Self::Unseen if settings.settle == Settle::Live => Self::Live,
            Self::Unseen if settings.traces_paths() || !settings.is_temporal() => Self::Settled,
            pace => pace,
        }
    }
}

/// One of the moments at which a frame sees the scene. There are several only while a settled frame's shutter is open.
#[derive(Clone, Copy)]
pub struct Slice {
    pub pace: Pace,
    index: u32,
    count: u32,
}

impl Slice {
    pub fn whole(pace: Pace) -> Self {
        Self { pace, index: 0, count: 1 }
    }

    pub fn first(settings: &Settings, pace: Pace) -> Self {
        let most = if settings.shows_paths() { settings.path_samples } else { u32::MAX };
        let count = if pace.is_settled() && settings.has_shutter() { settings.sub_frames().min(most) } else { 1 };
        Self { pace, index: 0, count }
    }

    pub fn next(self) -> Self {
        Self { index: self.index + 1, ..self }
    }

    pub fn is_first(self) -> bool {
        self.index == 0
    }

    pub fn is_last(self) -> bool {
        self.index + 1 == self.count || self.pace == Pace::Unseen
    }

    /// From 0, when the shutter opens, to 1.
    pub fn place_in_shutter(self) -> f64 {
        f64::from(self.index) / f64::from(self.count)
    }

    /// Those of a frame's sub-frames that see this moment.
    pub fn share_of(self, sub_frames: u32) -> Range<u32> {
        match self.pace {
            Pace::Unseen => 0..1,
            _ => sub_frames * self.index / self.count..sub_frames * (self.index + 1) / self.count,
        }
    }
}

/// One view of the scene among those that make a picture.
#[derive(Clone, Copy, Default)]
pub struct SubFrame {
    pub number: u32,
    /// From the middle of each pixel to where it is sampled. `None` is for a picture that is not made of such samples.
    pub jitter: Option<Vec2>,
}

impl SubFrame {
    /// Jitter repeats after `period` sub-frames, which cover the pixel evenly.
    pub fn new(settings: &Settings, number: u32, period: u32) -> Self {
        let stratum = (period.next_power_of_two() as f32).recip();
        Self { number, jitter: settings.jitters().then(|| sobol(number % period) + 0.5 * stratum - 0.5) }
    }
}

/// The first two dimensions of Sobol's sequence. Any 2^k points from a multiple of 2^k on have one each in every grid
/// of 2^k cells, from rows to columns, which a nearly level wire needs.
fn sobol(index: u32) -> Vec2 {
    let directions = std::iter::successors(Some(1u32 << 31), |direction| Some(direction ^ direction >> 1));
    let second = (0..u32::BITS).zip(directions).filter(|(bit, _)| index >> bit & 1 == 1).fold(0, |sum, it| sum ^ it.1);
    Vec2::new(index.reverse_bits() as f32, second as f32) / 2f32.powi(32)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn sixteen_jitters_have_one_each_in_every_grid_of_sixteen_cells_and_centre_on_the_pixel() {
        let jitters = Vec::from_iter((0..16).filter_map(|it| SubFrame::new(&Settings::default(), it, 16).jitter));
        for columns in [1.0, 2.0, 4.0, 8.0, 16.0] {
            let cell = |jitter: &Vec2| ((jitter + 0.5) * Vec2::new(columns, 16.0 / columns)).as_uvec2();
            assert_eq!(HashSet::<_>::from_iter(jitters.iter().map(cell)).len(), 16, "{columns} columns");
        }
        assert_eq!(jitters.iter().sum::<Vec2>(), Vec2::ZERO);
    }
}
