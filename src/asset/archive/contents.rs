//! What an archive holds, once it is read.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::table::Main;
use crate::asset::{Environment, ImageData, Model};

/// By the names that a scene file gives them. In an archive these are only keys, and never reach the file system.
pub type Named<T> = BTreeMap<String, Arc<T>>;

/// Files that have been read and decoded.
#[derive(Clone, Debug, Default)]
pub struct Files {
    pub models: Named<Model>,
    pub images: Named<ImageData>,
    pub environments: Named<Environment>,
    pub texts: Named<String>,
}

#[derive(Debug)]
pub struct Archive {
    /// It is among the files.
    pub main: Main,
    pub files: Files,
}
