use std::path::{Path, PathBuf};

/// Why a file cannot be used. The cause names the place in the file and quotes the refused value.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct AssetError {
    path: PathBuf,
    cause: String,
}

impl AssetError {
    pub fn new(path: &Path, cause: impl ToString) -> Self {
        Self { path: path.to_owned(), cause: cause.to_string() }
    }
}
