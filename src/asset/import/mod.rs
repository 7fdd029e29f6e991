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
mod ply;
mod polygon;
mod scan;
mod stl;
mod tangents;
#[cfg(test)]
mod tests;

use std::path::Path;

use super::archive::{Archive, is_archive};
use super::{AssetError, Environment, ImageData, Model};
use crate::watch::FilesRead;
pub use decoding::Content;
pub use finder::{Access, Finder, Purpose};
use job::Job;

/// The files' extensions that `load_model` knows.
pub const MODELS: [&str; 7] = ["gltf", "glb", "vrm", "obj", "ply", "stl", "ashpack"];

/// With the files that it names.
pub fn load_model(path: &Path, access: &Access) -> Result<Model, AssetError> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let model = match is_archive(path) {
        true => Archive::open(path, &access.files_read)?.into_model().map_err(|cause| AssetError::new(path, cause)),
        false => Job::run_with(path, access, |job| match extension.to_lowercase().as_str() {
            "gltf" | "glb" | "vrm" => gltf::load(job),
            "obj" => obj::load(job),
            "ply" => ply::load(job),
            "stl" => stl::load(job),
            _ => Err(format!("a model's name ends in one of .{}, not `.{extension}`", MODELS.join(", ."))),
        }),
    }?;
    Ok(if access.purpose == Purpose::Packing { model } else { model.chosen(&access.choice) })
}

pub fn load_image(path: &Path, content: Content, access: &Access) -> Result<ImageData, AssetError> {
    Job::run_with(path, access, |job| decoding::decode(job, &files::name_of(path), &files::read(job, path)?, content))
}

pub fn load_environment(path: &Path, files_read: &FilesRead) -> Result<Environment, AssetError> {
    Job::run(path, files_read, |job| environment::decode(job, &files::name_of(path), &files::read(job, path)?))
}

pub fn load_text(path: &Path, files_read: &FilesRead) -> Result<String, AssetError> {
    Job::run(path, files_read, |job| Ok(super::text::decode(&files::read(job, path)?).into_owned()))
}
