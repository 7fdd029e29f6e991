//! Where a scene comes from. It is read again when another of its models' scenes or variants is chosen.

use std::path::PathBuf;
use std::sync::Arc;

use super::description::SceneDescription;
use super::file::{Source, is_scene_file};
use super::load::{Builtin, DEFAULT_SCENE};
use crate::asset::archive::is_archive;
use crate::asset::{Access, Choice, load_model, load_text};
use crate::error::Result;
use crate::settings::Settings;

#[derive(Clone, Default)]
pub struct Opening {
    /// With both, the file is the built-in scene's subject.
    pub builtin: Option<String>,
    pub file: Option<PathBuf>,
    pub access: Access,
}

impl Opening {
    /// With the scene's name.
    pub(super) fn describe(&self) -> Result<(String, SceneDescription)> {
        let access = &self.access;
        let Some(path) = self.file.as_deref().filter(|_| self.builtin.is_none()) else {
            let builtin = Builtin::find(self.builtin.as_deref().unwrap_or(DEFAULT_SCENE))?;
            let source = builtin.source().with_access(access);
            return Ok((builtin.name.into(), SceneDescription::from_source(&source, self.file.as_deref())?));
        };
        let description = if is_archive(path) {
            SceneDescription::from_archive(path, access)?
        } else if is_scene_file(path) {
            let source = Source::new(path, &load_text(path, &access.files_read)?).with_access(access);
            SceneDescription::from_source(&source, None)?
        } else {
            SceneDescription::from_model(path, Arc::new(load_model(path, access)?))?
        };
        Ok((path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), description))
    }
}

pub fn choice_of(settings: &Settings) -> Choice {
    let given = |text: &String| (text != "auto").then(|| text.clone());
    Choice { scene: given(&settings.file_scene), variant: given(&settings.file_variant) }
}
