//! The one error type that callers see.

use std::path::Path;

use crate::asset::AssetError;
use crate::gpu::GpuError;

pub type Result<T> = std::result::Result<T, Error>;

/// A few lines for a person: the file, the place in it, and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    is_usage: bool,
}

impl Error {
    pub(crate) fn failure(message: impl ToString) -> Self {
        Self { message: message.to_string(), is_usage: false }
    }

    /// The caller asked for something that does not exist or makes no sense.
    pub(crate) fn usage(message: impl ToString) -> Self {
        Self { message: message.to_string(), is_usage: true }
    }

    pub(crate) fn in_file(path: &Path, cause: impl ToString) -> Self {
        AssetError::new(path, cause).into()
    }

    /// Whether the caller asked for something wrong, as opposed to a file or the device failing.
    pub fn is_usage(&self) -> bool {
        self.is_usage
    }
}

impl From<AssetError> for Error {
    fn from(error: AssetError) -> Self {
        Self::failure(error)
    }
}

impl From<GpuError> for Error {
    fn from(error: GpuError) -> Self {
        Self::failure(error)
    }
}
