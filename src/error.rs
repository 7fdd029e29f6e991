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

    pub(crate) fn is_usage(&self) -> bool {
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

/// Refuses the name `wrong`, and offers the right ones: all of them if they are few, otherwise the nearest.
pub(crate) fn unknown_name<'a>(kind: &str, wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let mut known: Vec<_> = known.into_iter().collect();
    let likeness = |name: &str| strsim::jaro_winkler(&wrong.to_lowercase(), &name.to_lowercase());
    known.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
    let offer = |lead, names: &[&str]| format!("unknown {kind} `{wrong}`; {lead} `{}`", names.join("`, `"));
    match known.len() {
        0 => format!("unknown {kind} `{wrong}`; there are none"),
        1..=6 => offer("choose from", &known),
        _ => offer("the nearest are", &known[..3]),
    }
}
