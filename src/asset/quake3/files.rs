//! The game's file system: loose files over `.pk3` archives, of which later names win. Letter case does not count.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use zip::ZipArchive;

use super::limits;
use crate::asset::import::cause::{Place, Result, quoted, unreadable};
use crate::asset::import::files::{name_of, open};
use crate::asset::import::job::Job;
use crate::asset::import::listings::Listings;
use crate::watch::FilesRead;

pub struct Files {
    /// The one that wins comes first.
    layers: Vec<Layer>,
    listings: Listings,
    unpacked_bytes: AtomicUsize,
    files_read: FilesRead,
}

enum Layer {
    Folder(PathBuf),
    Archive { path: PathBuf, zip: Mutex<ZipArchive<BufReader<File>>>, entries: HashMap<String, usize> },
    Memory(BTreeMap<String, Vec<u8>>),
}

impl Files {
    pub fn in_memory(files: BTreeMap<String, Vec<u8>>) -> Self {
        Self::of(vec![Layer::Memory(files)], &FilesRead::default())
    }

    pub fn of_folder(folder: &Path, files_read: &FilesRead) -> Result<Self> {
        let archives =
            archives_in(folder).into_iter().map(|path| Layer::archive(&path, files_read).at("archive", name_of(&path)));
        [Ok(Layer::Folder(folder.into()))]
            .into_iter()
            .chain(archives)
            .collect::<Result<_>>()
            .map(|layers| Self::of(layers, files_read))
    }

    pub fn of_archive(path: &Path, files_read: &FilesRead) -> Result<Self> {
        Ok(Self::of(vec![Layer::archive(path, files_read)?], files_read))
    }

    pub fn empty(files_read: &FilesRead) -> Self {
        Self::of(Vec::new(), files_read)
    }

    /// Falls back on a folder and its archives, for a map that uses the game's textures.
    pub fn over(mut self, job: &Job, folder: &Path) -> Self {
        self.layers.push(Layer::Folder(folder.into()));
        for path in archives_in(folder).into_iter().filter(|path| path.file_name() != job.path.file_name()) {
            match Layer::archive(&path, &self.files_read) {
                Ok(layer) => self.layers.push(layer),
                Err(cause) => job.warn(format!("archive {}: {cause}; it is left out", name_of(&path))),
            }
        }
        self
    }

    /// The files directly in `folder` that end in `suffix`, each once, in the order in which the game finds them.
    pub fn list(&self, folder: &str, suffix: &str) -> Vec<String> {
        let mut seen = HashSet::new();
        let names = self.layers.iter().flat_map(|layer| layer.names(&self.listings, folder));
        names
            .filter(|name| name.rsplit_once('/').is_some_and(|(path, file)| path == folder && file.ends_with(suffix)))
            .filter(|name| seen.insert(name.clone()))
            .collect()
    }

    /// `None` if there is no such file.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let name = canonical(name);
        self.layers.iter().find_map(|layer| self.read_from(layer, &name)).transpose().at("file", quoted(&name))
    }

    pub fn read_loose(&self, path: &Path) -> Result<Vec<u8>> {
        let (file, length) = open(path, &self.files_read)?;
        self.take(length, file)
    }

    fn of(layers: Vec<Layer>, files_read: &FilesRead) -> Self {
        Self {
            layers,
            listings: Listings::default(),
            unpacked_bytes: AtomicUsize::new(0),
            files_read: files_read.clone(),
        }
    }

    fn read_from(&self, layer: &Layer, name: &str) -> Option<Result<Vec<u8>>> {
        Some(match layer {
            Layer::Folder(folder) => {
                self.read_loose(&inside(&self.listings, folder, name).filter(|path| path.is_file())?)
            }
            Layer::Memory(files) => Ok(files.get(name)?.clone()),
            Layer::Archive { path, zip, entries } => {
                let (index, mut zip) = (*entries.get(name)?, zip.lock().unwrap_or_else(PoisonError::into_inner));
                let bytes = zip.by_index(index).map_err(unreadable).and_then(|entry| self.take(entry.size(), entry));
                bytes.at("in", name_of(path))
            }
        })
    }

    /// An archive may lie about the size, so no more than that is ever unpacked.
    fn take(&self, size: u64, reader: impl Read) -> Result<Vec<u8>> {
        let size = usize::try_from(size).unwrap_or(usize::MAX);
        limits::FILE_BYTES.check(size)?;
        limits::UNPACKED_BYTES.check(self.unpacked_bytes.fetch_add(size, Ordering::Relaxed) + size)?;
        let mut bytes = Vec::with_capacity(size + 1);
        reader.take(size as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.len() != size {
            return Err(format!("does not hold the `{size}` bytes that it declares"));
        }
        Ok(bytes)
    }
}

impl Layer {
    fn archive(path: &Path, files_read: &FilesRead) -> Result<Self> {
        let zip = ZipArchive::new(BufReader::new(open(path, files_read)?.0)).map_err(unreadable)?;
        let entry = |index| Some((canonical(zip.name_for_index(index)?), index));
        let entries = (0..zip.len()).filter_map(entry).collect();
        Ok(Self::Archive { path: path.into(), zip: Mutex::new(zip), entries })
    }

    /// At least those in `folder`.
    fn names(&self, listings: &Listings, folder: &str) -> Vec<String> {
        match self {
            Self::Folder(root) => {
                let paths = inside(listings, root, folder).map(|folder| sorted_entries(&folder)).unwrap_or_default();
                paths.iter().map(|path| canonical(&format!("{folder}/{}", name_of(path)))).collect()
            }
            Self::Memory(files) => files.keys().cloned().collect(),
            Self::Archive { entries, .. } => {
                let mut names: Vec<_> = entries.iter().filter(|(name, _)| name.starts_with(folder)).collect();
                names.sort_by_key(|(_, index)| **index);
                names.into_iter().map(|(name, _)| name.clone()).collect()
            }
        }
    }
}

pub fn canonical(name: &str) -> String {
    name.to_lowercase().replace('\\', "/").trim_start_matches('/').into()
}

pub fn without_extension(name: &str) -> &str {
    name.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(name, |(stem, _)| stem)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// No name leads out of the folder.
fn inside(listings: &Listings, folder: &Path, name: &str) -> Option<PathBuf> {
    let is_plain = name.split('/').all(|part| part != ".." && !part.contains(':'));
    listings.descend(folder, name.split('/').map(str::as_bytes)).filter(|_| is_plain)
}

/// The last name comes first.
fn archives_in(folder: &Path) -> Vec<PathBuf> {
    sorted_entries(folder).into_iter().rev().filter(|path| has_extension(path, "pk3")).collect()
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort_by_cached_key(|path| name_of(path).to_lowercase());
    paths
}
