//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::error::{Error, Result};

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || -> io::Result<()> {
        // A device or a pipe must not be replaced by a file.
        if path.metadata().is_ok_and(|target| !target.is_file()) {
            return fs::write(path, bytes);
        }
        // Nor must a link, which /dev/stdout is too.
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let mut file = tempfile::Builder::new().make_in(folder_of(&target), |name| File::create_new(name))?;
        file.write_all(bytes)?;
        Ok(file.persist(target).map(drop)?)
    };
    attempt().map_err(|error| Error::in_file(path, error))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
