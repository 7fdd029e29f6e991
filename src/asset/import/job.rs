//! What the threads that load one file share: its path, what it may read, its memory allowance and its warnings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use glam::UVec2;

use super::cause::{Result, quoted};
use super::finder::{Access, Finder, Purpose};
use super::limits;
use crate::asset::{AssetError, Choice};
use crate::watch::FilesRead;

pub struct Job<'a> {
    pub path: &'a Path,
    pub files_read: FilesRead,
    pub purpose: Purpose,
    pub choice: Choice,
    finder: Finder,
    reserved_bytes: AtomicUsize,
    warnings: Mutex<BTreeSet<String>>,
}

impl<'a> Job<'a> {
    pub fn run<T>(
        path: &'a Path,
        files_read: &FilesRead,
        load: impl FnOnce(&Self) -> Result<T>,
    ) -> std::result::Result<T, AssetError> {
        Self::run_with(path, &Access { files_read: files_read.clone(), ..Access::default() }, load)
    }

    /// Warnings are logged at the end, so that each comes once and their order does not depend on threads.
    pub fn run_with<T>(
        path: &'a Path,
        access: &Access,
        load: impl FnOnce(&Self) -> Result<T>,
    ) -> std::result::Result<T, AssetError> {
        let job = Self::new(path, access);
        let loaded = load(&job).map_err(|cause| AssetError::new(path, cause))?;
        for warning in job.warnings.into_inner().unwrap_or_else(PoisonError::into_inner) {
            tracing::warn!("{}: {warning}", path.display());
        }
        Ok(loaded)
    }

    /// For work that has succeeded on the same bytes, and has given its warnings.
    pub fn repeat<T>(work: impl FnOnce(&Self) -> Option<T>) -> T {
        work(&Self::new(Path::new(""), &Access::default())).expect("it has succeeded before")
    }

    fn new(path: &'a Path, access: &Access) -> Self {
        Self {
            path,
            files_read: access.files_read.clone(),
            purpose: access.purpose,
            choice: access.choice.clone(),
            finder: Finder::beside(path, access),
            reserved_bytes: AtomicUsize::new(0),
            warnings: Mutex::default(),
        }
    }

    pub fn warn(&self, warning: impl Into<String>) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).insert(warning.into());
    }

    /// The file that `name` means, from the first of `referrers` beside which there is one. The error follows the name.
    pub fn locate(&self, referrers: &[&Path], name: &str) -> Result<Option<PathBuf>> {
        let mut outcome = Ok(None);
        let link_targets = referrers.iter().filter(|it| it.is_symlink()).flat_map(|link| link.canonicalize());
        for referrer in referrers.iter().map(PathBuf::from).chain(link_targets) {
            match self.finder.locate(&referrer, name) {
                Ok(Some(path)) => return Ok(Some(path)),
                other => outcome = outcome.and(other),
            }
        }
        outcome
    }

    /// For a file that the model can do without, such as a "texture". `None` comes with a warning.
    pub fn locate_optional(&self, kind: &str, referrers: &[&Path], name: &str) -> Result<Option<PathBuf>> {
        match self.locate(referrers, name) {
            Ok(Some(path)) => return Ok(Some(path)),
            Ok(None) => self.warn(format!("the {kind} {} is missing, and is left out", quoted(name))),
            Err(cause) if self.purpose == Purpose::Packing => {
                return Err(format!("the {kind} {} {cause}", quoted(name)));
            }
            Err(cause) => self.warn(format!("the {kind} {} is left out: it {cause}", quoted(name))),
        }
        Ok(None)
    }

    /// Call this before an allocation whose size the file chooses.
    pub fn reserve(&self, bytes: usize) -> Result<()> {
        limits::LOADED_BYTES.check(self.reserved_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes)
    }

    /// Reserves at once for many items, since a small file can name the same data any number of times.
    pub fn reserve_declared(&self, bytes: usize) -> Result<()> {
        limits::DECLARED_BYTES.check(bytes)?;
        self.reserve(bytes)
    }
}

pub fn reserve_pixels(job: &Job, size: UVec2, pixel_bytes: usize) -> Result<()> {
    if size.min_element() == 0 {
        return Err(format!("the size `{}x{}` holds no pixels", size.x, size.y));
    }
    limits::IMAGE_SIDE.check(size.max_element() as usize)?;
    job.reserve(size.element_product() as usize * pixel_bytes)
}
