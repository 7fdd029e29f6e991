//! The one rule for replacing a file: never one that this run reads, and a user's only with `--force`.

use std::path::Path;

use super::provenance::{self, Kind};
use crate::atomic;
use crate::error::{Error, Result};
use crate::watch::FilesRead;

#[derive(Clone)]
pub struct Guard {
    pub force: bool,
    pub files_read: FilesRead,
}

impl Guard {
    /// Call it once the scene is loaded, and before any long work.
    pub fn check(&self, path: &Path, kind: Kind) -> Result<()> {
        if self.files_read.contains(path) {
            return Err(Error::in_file(path, "this run reads the file, so it is not replaced; choose another name"));
        }
        self.check_owner(path, kind)
    }

    /// For `save`, which may replace the scene file that it read.
    pub fn check_owner(&self, path: &Path, kind: Kind) -> Result<()> {
        let holds_something = !atomic::is_stream(path) && path.metadata().is_ok_and(|file| file.len() > 0);
        if holds_something && !self.force && !kind.made(path) {
            let cause = "this file is not Ashlight's own output; choose another name, or give --force to replace it";
            return Err(Error::in_file(path, cause));
        }
        Ok(())
    }

    /// Checks again, since a file may have come meanwhile.
    pub fn write(&self, path: &Path, kind: Kind, bytes: &[u8]) -> Result<()> {
        self.check(path, kind)?;
        atomic::write(path, bytes)?;
        if kind == Kind::Listed {
            provenance::list(bytes);
        }
        Ok(())
    }
}
