//! Knows which files have been read, and notices when one has been saved again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

/// Asking again by name, unlike a notification, survives an editor that replaces the file or its folder.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// `None` for a missing file.
type Stamp = Option<(SystemTime, u64)>;

/// The files that a run has read. Clones share them, since loaders read on many threads.
#[derive(Clone, Debug, Default)]
pub struct FilesRead {
    /// With links resolved.
    all: Arc<Mutex<BTreeSet<PathBuf>>>,
    /// Those of one watched load, as it named them and as they were before it read them.
    recording: Option<Arc<Mutex<BTreeMap<PathBuf, Stamp>>>>,
}

impl FilesRead {
    /// Every loader calls this before it reads a file.
    pub fn note(&self, path: &Path) {
        lock(&self.all).extend(path.canonicalize());
        if let Some(files) = &self.recording {
            lock(files).entry(path.into()).or_insert_with(|| stamp(path));
        }
    }

    pub fn contains(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| lock(&self.all).contains(&path))
    }
}

pub struct Watch {
    files: BTreeMap<PathBuf, Stamp>,
    is_stale: bool,
    polled: Instant,
}

impl Watch {
    /// Watches the files that `load` reads or fails to read. They are added to `run` as well.
    pub fn record<T>(run: &FilesRead, load: impl FnOnce(&FilesRead) -> T) -> (T, Self) {
        let recording = Arc::default();
        let loaded = load(&FilesRead { all: run.all.clone(), recording: Some(Arc::clone(&recording)) });
        let files = std::mem::take(&mut *lock(&recording));
        (loaded, Self { files, is_stale: false, polled: Instant::now() })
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

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_watch_holds_one_loads_files_and_the_run_holds_all() {
        let (run, files) = (FilesRead::default(), [(); 3].map(|()| tempfile::NamedTempFile::new().unwrap()));
        let [before, during, after] = files.each_ref().map(|file| file.path());
        run.note(before);
        let (kept, watch) = Watch::record(&run, |read| {
            read.note(during);
            read.clone()
        });
        kept.note(after);
        assert_eq!(Vec::from_iter(watch.files.keys()), [during]);
        assert!([before, during, after].iter().all(|path| run.contains(path)));
        assert!(!FilesRead::default().contains(during));
    }
}
