//! Reads a model's files.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::cause::{Result, unreadable};
use super::job::Job;
use super::limits;
use crate::watch::FilesRead;

pub fn read(job: &Job, path: &Path) -> Result<Vec<u8>> {
    let (file, length) = open(path, &job.files_read)?;
    limits::FILE_BYTES.check(length as usize)?;
    job.reserve(length as usize)?;
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// With its length.
pub fn open(path: &Path, files_read: &FilesRead) -> Result<(File, u64)> {
    files_read.note(path);
    // Opening a pipe would wait for ever, and a device may have no end.
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err("is not a regular file".into());
    }
    Ok((File::open(path).map_err(unreadable)?, metadata.len()))
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
