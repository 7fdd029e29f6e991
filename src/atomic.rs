//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::error::{Error, Result};

static MAY_STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
static WAITING_SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on, Ctrl+C and a request to terminate wait for a write to finish, so that no temporary file stays behind.
pub fn finish_writes_on_signals() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, WAITING_SIGNAL.clone(), signal as usize)?;
        flag::register_conditional_default(signal, MAY_STOP.clone())?;
    }
    Ok(())
}

pub fn uninterrupted(write: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    MAY_STOP.store(false, SeqCst);
    let result = write();
    MAY_STOP.store(true, SeqCst);
    match WAITING_SIGNAL.load(SeqCst) {
        0 => result,
        signal => low_level::emulate_default_handler(signal as i32),
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || -> io::Result<()> {
        // A device or a pipe must not be replaced by a file.
        if path.metadata().is_ok_and(|target| !target.is_file()) {
            return fs::write(path, bytes);
        }
        // Nor must a link, which /dev/stdout is too.
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        uninterrupted(|| {
            let mut file = tempfile::Builder::new().make_in(folder_of(&target), |name| File::create_new(name))?;
            file.write_all(bytes)?;
            Ok(file.persist(target).map(drop)?)
        })
    };
    attempt().map_err(|error| Error::in_file(path, error))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
