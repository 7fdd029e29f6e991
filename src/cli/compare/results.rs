//! What a comparison finds.

use std::path::Path;

use serde::Serialize;

use super::flip::Flip;
use crate::app::output::picture;
use crate::error::Result;
use crate::render::{Pixels, Stats};

pub const COLUMNS: [&str; 7] = ["frame ms", "GPU ms", "CPU ms", "GPU MiB", "mean FLIP", "p95 FLIP", "max FLIP"];

/// What `compare.json` holds.
#[derive(Serialize)]
pub struct Comparison<'a> {
    pub version: u32,
    pub scene: String,
    pub key: &'a str,
    /// Between two path-traced references that differ in their seed alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub noise: Option<Flip>,
    /// The first is the reference.
    pub results: Vec<Outcome<'a>>,
}

#[derive(Serialize)]
pub struct Outcome<'a> {
    pub value: &'a str,
    pub picture: Png,
    pub error_map: Png,
    pub flip: Flip,
    pub stats: Stats,
}

#[derive(Serialize)]
#[serde(transparent)]
pub struct Png {
    pub name: String,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

impl Png {
    pub fn new(name: String, pixels: &Pixels<[u8; 3]>) -> Result<Self> {
        Ok(Self { bytes: picture::encode(Path::new(&name), pixels)?, name })
    }
}

impl Comparison<'_> {
    pub fn conditions(&self) -> String {
        let Stats { device, driver, size: [width, height], frames, .. } = &self.results[self.results.len() - 1].stats;
        let truth = self.noise.as_ref().zip(self.results[0].stats.path_samples).map(|(noise, samples)| {
            format!("; the truth has {samples} paths a pixel, and its own noise is a mean FLIP of {:.4}", noise.mean)
        });
        format!("{device}, {driver}; {width}x{height}, {frames} frames{}", truth.unwrap_or_default())
    }
}
