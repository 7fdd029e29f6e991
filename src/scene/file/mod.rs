//! The scene file, as users write it. `docs/scene-files.md` describes it; every field here is a promise.

mod action;
mod contradictions;
mod deform;
mod effects;
pub mod emitter;
mod entity;
mod example;
mod light;
mod material;
mod mistake;
mod overlay;
mod references;
mod schema;
mod simulation;
pub mod spelling;
mod syntax;
mod text;
mod time;
mod tree;
mod water;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::Deserialize;

use crate::asset::archive::{self, Files};
use crate::asset::text::readable;
use crate::asset::{Access, AssetError};
pub use action::{Action, Effect, Trigger};
pub use deform::Deformer;
pub use effects::{Electricity, Haze};
pub use emitter::Emitter;
pub use entity::{Copies, Entity, MapSource, ModelSource, Motion, Moved, degrees_of, rotation_of};
pub use light::{Baking, Cookie, Flare, Light};
pub use material::{Height, Material};
pub use overlay::Overlay;
pub use schema::{Camera, Edit, Orthographic, SceneFile};
pub use simulation::{Cloth, Collider, Pin, RigidBody, Walk};
use syntax::from_ron;
pub use text::{Assignments, Name};
pub use time::LAST_SECOND;
pub use tree::{Edits, Node};
pub use water::Water;

/// Version 1 differs only in that its `quality` is `fast` unless it says otherwise.
pub const VERSION: u32 = 2;

/// A scene file's text, and where it came from.
pub struct Source {
    pub path: PathBuf,
    text: String,
    origin: Origin,
    /// For the files that it names.
    pub access: Access,
    files: Mutex<Files>,
}

impl Source {
    pub fn new(path: &Path, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').to_owned();
        Self { path: path.to_owned(), text, origin: Origin::Folder, access: Access::default(), files: Mutex::default() }
    }

    /// Another text in the same place, which may name the files that this one has read.
    pub fn with_text(&self, text: String) -> Self {
        let files = self.files.lock().unwrap_or_else(std::sync::PoisonError::into_inner).clone().into();
        Self { path: self.path.clone(), text, origin: self.origin, access: self.access.clone(), files }
    }

    pub fn parse(&self) -> Result<SceneFile, AssetError> {
        #[derive(Deserialize)]
        #[serde(rename = "Scene")]
        struct Header {
            version: u32,
        }
        // The version comes first, so that a newer file is not blamed for its new fields.
        let Header { version } = self.deserialize()?;
        if !(1..=VERSION).contains(&version) {
            let cause = format!("`version: {version}` is not known; this Ashlight reads 1 to {VERSION}");
            return Err(AssetError::new(&self.path, cause));
        }
        let file = self.deserialize()?;
        self.check_contradictions().map(|()| file)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Paths in a scene file start from its folder.
    pub fn resolve(&self, relative: impl AsRef<Path>) -> PathBuf {
        spelling::on_disk(self.path.parent().unwrap_or(Path::new("")).join(relative))
    }

    /// An error at the place where `name` stands.
    pub fn error_at(&self, name: &Name, cause: impl ToString) -> AssetError {
        // A name with escapes is a copy, and has to be looked for.
        match name.offset_in(&self.text).or_else(|| Some(self.text.find(&format!("{:?}", name.text))? + 1)) {
            // The name's place is that of its opening quote.
            Some(offset) => self.error_at_offset(offset.saturating_sub(1), &cause.to_string()),
            None => AssetError::new(&self.path, readable(&cause.to_string())),
        }
    }

    fn error_at_offset(&self, offset: usize, cause: &str) -> AssetError {
        let before = &self.text[..offset];
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        self.error_on(before.matches('\n').count() + 1, column, cause)
    }

    fn error_on(&self, line: usize, column: usize, cause: &str) -> AssetError {
        AssetError::new(&self.path, format!("line {line}, column {column}: {}", readable(cause)))
    }

    fn deserialize<'a, T: Deserialize<'a>>(&'a self) -> Result<T, AssetError> {
        from_ron(&self.text).map_err(|error| {
            self.error_on(error.span.start.line, error.span.start.col, &mistake::explain(&self.text, &error))
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Folder,
    /// A folder, from which only what an archive can hold may be read.
    FolderToPack,
    /// Nothing is read from the file system.
    Archive,
}

/// Or an archive of one, as opposed to a model.
pub fn is_scene_file(path: &Path) -> bool {
    is_ron(path) || archive::holds_scene(path)
}

pub fn is_ron(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
}
