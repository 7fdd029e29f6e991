//! Why a file cannot be loaded, and where in it.

use std::fmt::Display;

use crate::asset::text;

/// The error is a cause, which gains its place in the file on the way up.
pub type Result<T> = std::result::Result<T, String>;

pub trait Place<T> {
    /// Puts a place, such as "accessor 3", before the cause.
    fn at(self, kind: &str, which: impl Display) -> Result<T>;
}

impl<T, E: Display> Place<T> for std::result::Result<T, E> {
    fn at(self, kind: &str, which: impl Display) -> Result<T> {
        self.map_err(|cause| format!("{kind} {which}: {cause}"))
    }
}

/// A value from a file as a message shows it: in backticks, on one line, and cut short if it is long.
pub fn quoted(text: &str) -> String {
    let text = text::readable(text);
    let mut letters = text.chars().map(|letter| if letter.is_control() { '?' } else { letter });
    let start: String = letters.by_ref().take(120).collect();
    format!("`{start}{}`", if letters.next().is_some() { "..." } else { "" })
}

pub fn unreadable(error: impl Display) -> String {
    format!("cannot be read: {error}")
}
