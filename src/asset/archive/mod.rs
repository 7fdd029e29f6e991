//! `.ashpack` archives: a model or a scene file, with all that it names already decoded.
//!
//! `docs/archives.md` has the layout. An archive has to open in every later release, so nothing in it follows from the
//! layout or the order of the asset types: `table` spells out every name and default.

mod container;
mod contents;
pub mod contract;
mod levels;
mod read;
mod table;
mod write;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::import::cause::quoted;
use super::{AssetError, Model};
use crate::watch::FilesRead;
use container::Reader;
pub use contents::{Archive, Files, Named};
pub use table::Main;

pub const EXTENSION: &str = "ashpack";

impl Archive {
    pub fn of_model(name: &str, model: Model) -> Self {
        let models = [(name.into(), Arc::new(model))].into();
        Self { main: Main::Model(name.into()), files: Files { models, ..Files::default() } }
    }

    /// Reads and checks all of it. What comes out meets the contract on the asset types.
    pub fn open(path: &Path, files_read: &FilesRead) -> Result<Self, AssetError> {
        let opened = Reader::open(path, files_read).and_then(|(reader, table)| read::archive(&reader, &table));
        opened.map_err(|cause| AssetError::new(path, cause))
    }

    /// The same archive always gives the same bytes. One that is over a limit gives the cause.
    pub fn to_bytes(&self) -> Result<Vec<u8>, String> {
        write::archive(self)
    }

    pub fn into_model(mut self) -> Result<Model, String> {
        match self.main {
            Main::Model(name) => Ok(Arc::unwrap_or_clone(self.files.models.remove(&name).expect("the main file"))),
            Main::Scene(name) => Err(format!("holds the scene {}, where a model is needed", quoted(&name))),
        }
    }
}

pub fn is_archive(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

/// Reads only the table. A broken archive holds no scene.
pub fn holds_scene(path: &Path) -> bool {
    is_archive(path)
        && Reader::open(path, &FilesRead::default()).is_ok_and(|(_, table)| matches!(table.main, Main::Scene(_)))
}

pub fn has_signature(path: &Path) -> bool {
    let mut start = [0; container::MAGIC.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == container::MAGIC
}
