//! Reads users' files. What comes out meets the contract on the asset types, whatever went in.

pub(super) mod basis;
pub(super) mod cause;
pub(super) mod decoding;
mod distinct;
mod environment;
pub(super) mod files;
mod finder;
mod flaws;
mod gltf;
pub(super) mod job;
pub(super) mod limits;
pub(super) mod listings;
mod normals;
mod obj;
mod openexr;
mod origin;
mod tangents;
#[cfg(test)]
mod tests;

use std::path::Path;

use super::archive::{Archive, is_archive};
use super::{AssetError, Environment, ImageData, Model};
use crate::watch::FilesRead;
pub use decoding::Content;
pub use finder::{Access, Finder};
use job::Job;

/// Loads a `.gltf`, `.glb`, `.vrm` or `.obj` file, with the files that it names, or an archive of one.
pub fn load_model(path: &Path, access: &Access) -> Result<Model, AssetError> {
    if is_archive(path) {
        return Archive::open(path, &access.files_read)?.into_model().map_err(|cause| AssetError::new(path, cause));
    }
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    Job::run_with(path, access, |job| match extension.to_lowercase().as_str() {
        "gltf" | "glb" | "vrm" => gltf::load(job),
        "obj" => obj::load(job),
        _ => Err(format!("a model's name ends in .gltf, .glb, .vrm, .obj or .ashpack, not `.{extension}`")),
    })
}

pub fn load_image(path: &Path, content: Content, files_read: &FilesRead) -> Result<ImageData, AssetError> {
    Job::run(path, files_read, |job| decoding::decode(job, &files::name_of(path), &files::read(job, path)?, content))
}

pub fn load_environment(path: &Path, files_read: &FilesRead) -> Result<Environment, AssetError> {
    Job::run(path, files_read, |job| environment::decode(job, &files::name_of(path), &files::read(job, path)?))
}

pub fn load_text(path: &Path, files_read: &FilesRead) -> Result<String, AssetError> {
    Job::run(path, files_read, |job| Ok(super::text::decode(&files::read(job, path)?).into_owned()))
}
