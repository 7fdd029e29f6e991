//! Paths that were written on Windows.

use std::path::PathBuf;

use crate::asset::text;

/// The file that a scene file's `path` means: it may have backslashes, and letters of a legacy code page.
pub fn on_disk(path: PathBuf) -> PathBuf {
    let Some(written) = path.to_str().filter(|_| !path.exists()).map(|it| it.replace('\\', "/")) else { return path };
    let spellings = [same_bytes(&written), text::readable(&written).into()];
    spellings.into_iter().find(|spelling| spelling.exists()).unwrap_or(path)
}

#[cfg(unix)]
fn same_bytes(written: &str) -> PathBuf {
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(text::encode(written)).into()
}

#[cfg(not(unix))]
fn same_bytes(written: &str) -> PathBuf {
    written.into()
}
