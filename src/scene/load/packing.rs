//! Puts a model or a scene file into an archive, and opens one.

use std::path::Path;
use std::sync::Arc;

use crate::asset::archive::{Archive, Main, is_archive};
use crate::asset::{Access, AssetError, Model, Purpose, load_model, load_text};
use crate::scene::description::{Origin, SceneDescription};
use crate::scene::file::{Source, is_scene_file};
use crate::watch::FilesRead;

type Result<T> = std::result::Result<T, AssetError>;

/// The bytes of an archive of the file at `path`. A scene is built for it, which finds and checks all that it names.
pub fn pack(path: &Path, root: Option<&Path>, files_read: &FilesRead) -> Result<Vec<u8>> {
    let access = Access {
        root: root.map(Into::into),
        purpose: Purpose::Packing,
        files_read: files_read.clone(),
        ..Access::default()
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let archive = if is_archive(path) {
        Archive::open(path, files_read)?
    } else if is_scene_file(path) {
        let text = load_text(path, files_read)?;
        let source = Source::to_pack(path, &text, &access);
        for environment in SceneDescription::from_source(&source, None)?.environment_names() {
            source.environment(&environment)?;
        }
        let mut files = source.take_files();
        files.texts.insert(name.clone().into(), text.into());
        Archive { main: Main::Scene(name.into()), files }
    } else {
        Archive::of_model(&name, load_model(path, &access)?)
    };
    archive.to_bytes().map_err(|cause| AssetError::new(path, cause))
}

impl SceneDescription {
    pub fn from_archive(path: &Path, Access { files_read, choice, .. }: &Access) -> Result<Self> {
        let Archive { main, files } = Archive::open(path, files_read)?;
        let text = match &main {
            Main::Model(name) => {
                return Self::from_model(path, Arc::new(Model::clone(&files.models[name]).chosen(choice)));
            }
            Main::Scene(name) => files.texts[name].clone(),
        };
        let source = Source::packed(path, &text, files, choice);
        // Its files are then known as `x.ashpack/sky.hdr`, apart from any `sky.hdr` that the user sets.
        let mut description =
            Self { folder: path.into(), origin: Origin::Archive, ..Self::from_source(&source, None)? };
        for name in description.environment_names() {
            description.packed_environments.insert(path.join(&name), source.environment(&name)?);
        }
        Ok(description)
    }
}
