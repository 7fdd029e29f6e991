//! Output files' names.

use std::path::{Path, PathBuf};

use crate::atomic::folder_of;

/// The same for every spelling of a path, whether or not the file exists yet.
pub fn resolved(path: &Path) -> PathBuf {
    let in_folder = |_| folder_of(path).canonicalize().map(|folder| folder.join(path.file_name().unwrap_or_default()));
    path.canonicalize().or_else(in_folder).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}

/// `NAME.EXTENSION` in the working folder, or with a number if that is taken.
pub fn unused_path(name: &str, extension: &str) -> PathBuf {
    let suffix = |number| if number == 1 { String::new() } else { format!("-{number}") };
    let candidate = |number| PathBuf::from(format!("{name}{}.{extension}", suffix(number)));
    (1u64..).map(candidate).find(|path| path.symlink_metadata().is_err()).expect("a free name")
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
