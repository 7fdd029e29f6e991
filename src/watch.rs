//! Knows which files have been read, and notices when one has been saved again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

/// Asking again by name, unlike a notification, survives an editor that replaces the file or its folder.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// `None` for a missing file.
type Stamp = Option<(SystemTime, u64)>;

/// Loaders read on many threads.
static RECORDING: Mutex<Option<BTreeMap<PathBuf, Stamp>>> = Mutex::new(None);

/// All that this run has read, with links resolved.
static READ: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

pub fn has_read(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|path| READ.lock().unwrap_or_else(PoisonError::into_inner).contains(&path))
}

pub struct Watch {
    files: BTreeMap<PathBuf, Stamp>,
    is_stale: bool,
    polled: Instant,
}

impl Watch {
    /// Watches the files that `load` reads or fails to read.
    pub fn record<T>(load: impl FnOnce() -> T) -> (T, Self) {
        *recording() = Some(BTreeMap::new());
        let loaded = load();
        (loaded, Self { files: recording().take().unwrap_or_default(), is_stale: false, polled: Instant::now() })
    }

    /// Every loader calls this before it reads a file.
    pub fn note(path: &Path) {
        READ.lock().unwrap_or_else(PoisonError::into_inner).extend(path.canonicalize());
        if let Some(files) = recording().as_mut() {
            files.entry(path.into()).or_insert_with(|| stamp(path));
        }
    }

    /// A load that fails may not get as far as the file whose repair will end the failure.
    pub fn include(&mut self, other: Self) {
        self.files.extend(other.files);
    }

    /// True once, when files have changed and then stood still for one interval, so that none is read half written.
    pub fn has_changed(&mut self) -> bool {
        if self.polled.elapsed() < POLL_INTERVAL {
            return false;
        }
        self.polled = Instant::now();
        let mut is_changing = false;
        for (path, known) in &mut self.files {
            is_changing |= std::mem::replace(known, stamp(path)) != *known;
        }
        std::mem::replace(&mut self.is_stale, is_changing) && !is_changing
    }
}

fn recording() -> MutexGuard<'static, Option<BTreeMap<PathBuf, Stamp>>> {
    RECORDING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
