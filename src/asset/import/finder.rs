//! Finds the files that a model names, and keeps it from reading the rest of the user's disk.

use std::path::{Path, PathBuf};

use super::cause::{Result, quoted, unreadable};
use super::listings::Listings;
use crate::asset::{Choice, text};
use crate::atomic::folder_of;
use crate::watch::FilesRead;

/// What is wanted of a file, what it may read besides its own folder, and where its reads are noted.
#[derive(Clone, Debug, Default)]
pub struct Access {
    pub root: Option<PathBuf>,
    pub purpose: Purpose,
    pub choice: Choice,
    pub files_read: FilesRead,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Purpose {
    /// A texture or material library that lies outside is left out, with a warning.
    #[default]
    Showing,
    /// That is an error, and a model keeps all of its scenes and variants.
    Packing,
    /// Images are not decoded.
    Listing,
}

pub struct Finder {
    /// With links resolved.
    allowed: Vec<PathBuf>,
    listings: Listings,
}

impl Finder {
    /// If `file` is a link, it has two folders of its own.
    pub fn beside(file: &Path, access: &Access) -> Self {
        let target = file.canonicalize().unwrap_or_else(|_| file.into());
        let folders = [folder_of(file), folder_of(&target)].into_iter().chain(access.root.as_deref());
        Self { allowed: folders.flat_map(Path::canonicalize).collect(), listings: Listings::default() }
    }

    /// The error is a cause that follows the file's name.
    pub fn check(&self, path: &Path) -> Result<()> {
        let target = path.canonicalize().map_err(unreadable)?;
        if self.allowed.iter().any(|folder| target.starts_with(folder)) {
            return Ok(());
        }
        Err(format!(
            "leads to {}, outside the folder that may be read; to allow it, give --root a folder that holds it",
            quoted(&target.to_string_lossy())
        ))
    }

    /// Finds the file that `referrer` calls `name`, with either slash and in any letter case. A path that made sense
    /// only on the author's machine is looked for by its last part, beside `referrer`. It is an error if all that is
    /// found lies outside.
    pub fn locate(&self, referrer: &Path, name: &str) -> Result<Option<PathBuf>> {
        let folder = folder_of(referrer);
        let start = if name.starts_with(['/', '\\']) { Path::new("/") } else { folder };
        let spellings = [text::encode(name), text::readable(name).into_bytes()];
        let mut readings = Vec::from_iter(spellings.iter().flat_map(|path| [false, true].map(|it| parts(path, it))));
        readings.dedup();
        let whole = readings.iter().filter_map(|parts| self.listings.descend(start, parts.iter().copied()));
        let by_last_part = readings.iter().filter_map(|parts| self.listings.descend(folder, [*parts.last()?]));
        let mut outcome = Ok(None);
        for path in whole.chain(by_last_part) {
            match self.check(&path) {
                Ok(()) => return Ok(Some(path)),
                Err(cause) => outcome = outcome.and(Err(cause)),
            }
        }
        outcome
    }
}

/// In Shift JIS, GBK and Big5, a letter's second byte may be that of a backslash.
fn parts(path: &[u8], has_two_byte_letters: bool) -> Vec<&[u8]> {
    let mut is_in_letter = false;
    let is_slash = move |&byte: &u8| {
        let is_second_byte = is_in_letter;
        is_in_letter = has_two_byte_letters && !is_second_byte && !byte.is_ascii();
        byte == b'/' || (byte == b'\\' && !is_second_byte)
    };
    path.split(is_slash).filter(|part| !part.is_empty()).collect()
}
