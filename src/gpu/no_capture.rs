//! Stands in for `capture.rs` on macOS, where there is no RenderDoc.

use std::path::Path;

use super::{GpuError, Result};

pub enum Capture {}

impl Capture {
    pub fn connect() -> Result<Self> {
        Err(GpuError::Unsupported("a capture needs RenderDoc, which does not run on macOS".into()))
    }

    pub fn record<T>(&mut self, _: &Path, _: impl FnOnce() -> T) -> std::io::Result<T> {
        match *self {}
    }
}
