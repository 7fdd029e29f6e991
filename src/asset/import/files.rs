//! Finds and reads a model's files.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::job::{Job, Result};
use super::limits;
use crate::watch::Watch;

pub fn read(job: &Job, path: &Path) -> Result<Vec<u8>> {
    let (file, length) = open(path)?;
    limits::FILE_BYTES.check(length as usize)?;
    job.reserve(length as usize)?;
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// With its length.
pub fn open(path: &Path) -> Result<(File, u64)> {
    Watch::note(path);
    // Opening a pipe would wait for ever, and a device may have no end.
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err("is not a regular file".into());
    }
    Ok((File::open(path).map_err(unreadable)?, metadata.len()))
}

pub fn unreadable(error: impl Display) -> String {
    format!("cannot be read: {error}")
}

/// UTF-8, or what a byte-order mark says. Stray bytes, which comments and names often hold, become U+FFFD.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Finds the file that `referrer` calls `name`, as Windows would: with either slash and in any letter case. A path
/// that made sense only on the author's machine is looked for by its last part, beside `referrer`.
pub fn locate(referrer: &Path, name: &str) -> Option<PathBuf> {
    let folder = referrer.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let name = PathBuf::from(name.replace('\\', "/"));
    let whole = name.iter().try_fold(folder.to_owned(), |folder, part| child(&folder, part.as_ref()));
    whole.or_else(|| child(folder, name.file_name()?.as_ref()))
}

pub fn child(folder: &Path, name: &Path) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let wanted = name.to_string_lossy().to_lowercase();
    let entries = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    entries.filter(|path| name_of(path).to_lowercase() == wanted).min()
}
