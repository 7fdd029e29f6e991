//! Finds files as Windows would, in any letter case.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// A folder's entries in order, by their names in lower case.
type Listing = HashMap<Vec<u8>, Vec<OsString>>;

/// Each folder is listed once, however many names in it are misspelt.
#[derive(Default)]
pub struct Listings(Mutex<HashMap<PathBuf, Listing>>);

impl Listings {
    pub fn descend<'a>(&self, folder: &Path, parts: impl IntoIterator<Item = &'a [u8]>) -> Option<PathBuf> {
        parts.into_iter().try_fold(folder.to_owned(), |folder, part| self.child(&folder, part))
    }

    fn child(&self, folder: &Path, name: &[u8]) -> Option<PathBuf> {
        if let Some(exact) = str::from_utf8(name).ok().map(|name| folder.join(name)).filter(|path| path.exists()) {
            return Some(exact);
        }
        let mut listings = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let alike = listings.entry(folder.into()).or_insert_with(|| list(folder)).get(&lower_case(name))?;
        let exact = alike.iter().find(|entry| entry.as_encoded_bytes() == name);
        Some(folder.join(exact.unwrap_or(&alike[0]))).filter(|path| path.exists())
    }
}

fn list(folder: &Path) -> Listing {
    let mut names = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.file_name()));
    names.sort();
    let mut listing = Listing::new();
    for name in names {
        listing.entry(lower_case(name.as_encoded_bytes())).or_default().push(name);
    }
    listing
}

fn lower_case(name: &[u8]) -> Vec<u8> {
    str::from_utf8(name).map_or_else(|_| name.to_ascii_lowercase(), |name| name.to_lowercase().into())
}
