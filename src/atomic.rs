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
        if is_stream(path) {
            return File::options().append(true).open(path)?.write_all(bytes);
        }
        // A link must not be replaced by a file.
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        uninterrupted(|| {
            let mut file = tempfile::Builder::new().make_in(folder_of(&target), |name| File::create_new(name))?;
            inherit_permissions(file.path(), &target)?;
            file.write_all(bytes)?;
            Ok(file.persist(target).map(drop)?)
        })
    };
    attempt().map_err(|error| Error::in_file(path, error))
}

/// Moves a finished file into place.
pub fn replace(new: &Path, target: &Path) -> io::Result<()> {
    inherit_permissions(new, target).and_then(|()| fs::rename(new, target))
}

fn inherit_permissions(new: &Path, old: &Path) -> io::Result<()> {
    let old = old.symlink_metadata().ok().filter(|old| old.is_file());
    old.map_or(Ok(()), |old| fs::set_permissions(new, old.permissions()))
}

/// A device, a pipe, or whatever a descriptor such as standard output leads to.
pub fn is_stream(path: &Path) -> bool {
    let is_descriptor =
        ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|it| path.starts_with(it));
    is_descriptor || path.metadata().is_ok_and(|target| !target.is_file())
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
