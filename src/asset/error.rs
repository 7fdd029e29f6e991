use std::path::Path;

/// Why a file cannot be used. The cause names the place in the file and quotes the refused value.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct AssetError(String);

impl AssetError {
    pub fn new(path: &Path, cause: impl ToString) -> Self {
        Self(format!("{}: {}", path.display(), super::text::readable(&cause.to_string())))
    }

    /// For a message that starts with its file, as a compiler's does.
    pub fn located(message: String) -> Self {
        Self(message)
    }
}
