//! What the threads that load one file share: its path, what it may read, its memory allowance and its warnings.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use super::finder::{Access, Finder};
use super::limits;
use crate::asset::{AssetError, text};

/// The error is a cause, which gains its place in the file on the way up.
pub type Result<T> = std::result::Result<T, String>;

pub trait Place<T> {
    /// Puts a place, such as "accessor 3", before the cause.
    fn at(self, kind: &str, which: impl Display) -> Result<T>;
}

impl<T, E: Display> Place<T> for std::result::Result<T, E> {
    fn at(self, kind: &str, which: impl Display) -> Result<T> {
        self.map_err(|cause| format!("{kind} {which}: {cause}"))
    }
}

/// A value from a file as a message shows it: in backticks, on one line, and cut short if it is long.
pub fn quoted(text: &str) -> String {
    let text = text::readable(text);
    let mut letters = text.chars().map(|letter| if letter.is_control() { '?' } else { letter });
    let start: String = letters.by_ref().take(120).collect();
    format!("`{start}{}`", if letters.next().is_some() { "..." } else { "" })
}

pub struct Job<'a> {
    pub path: &'a Path,
    finder: Finder,
    is_strict: bool,
    reserved_bytes: AtomicUsize,
    warnings: Mutex<BTreeSet<String>>,
}

impl<'a> Job<'a> {
    pub fn run<T>(path: &'a Path, load: impl FnOnce(&Self) -> Result<T>) -> std::result::Result<T, AssetError> {
        Self::run_with(path, &Access::default(), load)
    }

    /// Warnings are logged at the end, so that each comes once and their order does not depend on threads.
    pub fn run_with<T>(
        path: &'a Path,
        access: &Access,
        load: impl FnOnce(&Self) -> Result<T>,
    ) -> std::result::Result<T, AssetError> {
        let (finder, is_strict) = (Finder::beside(path, access), access.is_strict);
        let job = Self { path, finder, is_strict, reserved_bytes: AtomicUsize::new(0), warnings: Mutex::default() };
        let loaded = load(&job).map_err(|cause| AssetError::new(path, cause))?;
        for warning in job.warnings.into_inner().unwrap_or_else(PoisonError::into_inner) {
            tracing::warn!("{}: {warning}", path.display());
        }
        Ok(loaded)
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
            Err(cause) if self.is_strict => return Err(format!("the {kind} {} {cause}", quoted(name))),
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
