//! The files that a scene file names. They come from beside it, or from the archive that it is in.

use std::path::{Path, PathBuf};
use std::sync::{Arc, MutexGuard, PoisonError};

use super::{Name, Origin, Source};
use crate::asset::archive::{Files, Named};
use crate::asset::{
    Access, AssetError, Choice, Content, Environment, Finder, ImageData, Model, load_environment, load_image,
    load_model, load_text,
};
use crate::names::check_escapes;

type Result<T> = std::result::Result<T, AssetError>;

impl Source {
    /// The scene file `text`, which is in the archive at `path` together with `files`.
    pub fn packed(path: &Path, text: &str, files: Files, choice: &Choice) -> Self {
        let chosen = |(name, model)| (name, Arc::new(Arc::<Model>::unwrap_or_clone(model).chosen(choice)));
        let files = Files { models: files.models.into_iter().map(chosen).collect(), ..files };
        Self { origin: Origin::Archive, files: files.into(), ..Self::new(path, text) }
    }

    /// `files` stand for those of their names. Others are looked for from the working folder.
    pub fn in_memory(name: &str, text: &str, files: Files) -> Self {
        Self { files: files.into(), ..Self::new(Path::new(name), text) }
    }

    pub fn to_pack(path: &Path, text: &str, access: &Access) -> Self {
        Self { origin: Origin::FolderToPack, ..Self::new(path, text).with_access(access) }
    }

    pub fn with_access(self, access: &Access) -> Self {
        Self { access: access.clone(), ..self }
    }

    pub fn text_of(&self, name: &Name) -> Result<Arc<String>> {
        let load = |path: &Path| load_text(path, &self.access.files_read);
        self.fetch(&name.text, |files| &mut files.texts, load).map_err(|cause| self.error_at(name, cause))
    }

    /// Where a Quake 3 map is to be looked for.
    pub fn map_path(&self, name: &Name) -> Result<PathBuf> {
        match self.origin {
            Origin::Folder => Ok(self.resolve(&name.text)),
            _ => Err(self.error_at(name, "an archive cannot hold a Quake 3 map")),
        }
    }

    pub fn model(&self, name: &Name) -> Result<Arc<Model>> {
        let load = |path: &Path| load_model(path, &self.access);
        self.fetch(&name.text, |files| &mut files.models, load).map_err(|cause| self.error_at(name, cause))
    }

    pub fn image(&self, name: &Name, content: Content) -> Result<Arc<ImageData>> {
        let load = |path: &Path| load_image(path, content, &self.access);
        self.fetch(&name.text, |files| &mut files.images, load).map_err(|cause| self.error_at(name, cause))
    }

    pub fn environment(&self, name: &str) -> Result<Arc<Environment>> {
        let load = |path: &Path| load_environment(path, &self.access.files_read);
        let fetched = self.fetch(name, |files| &mut files.environments, load);
        fetched.map_err(|cause| AssetError::new(&self.path, format!("setting `environment`: {cause}")))
    }

    /// Takes all that has been asked for.
    pub fn take_files(&self) -> Files {
        std::mem::take(&mut self.files())
    }

    /// Each file is kept, so that all who name it share it.
    fn fetch<T>(
        &self,
        name: &str,
        of_its_kind: fn(&mut Files) -> &mut Named<T>,
        load: impl FnOnce(&Path) -> Result<T>,
    ) -> std::result::Result<Arc<T>, String> {
        if let Some(known) = of_its_kind(&mut self.files()).get(name) {
            return Ok(known.clone());
        }
        if self.origin == Origin::Archive {
            return Err(format!("`{name}` is not in the archive"));
        }
        check_escapes(name)?;
        let path = self.resolve(name);
        if self.origin == Origin::FolderToPack {
            Finder::beside(&self.path, &self.access).check(&path).map_err(|cause| format!("`{name}` {cause}"))?;
        }
        let loaded = Arc::new(load(&path).map_err(|error| error.to_string())?);
        Ok(of_its_kind(&mut self.files()).entry(name.into()).or_insert(loaded).clone())
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
