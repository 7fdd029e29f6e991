//! Reads users' files. What comes out meets the contract on the asset types, whatever went in.

pub(super) mod basis;
mod distinct;
mod environment;
pub(super) mod files;
mod gltf;
pub(super) mod job;
pub(super) mod limits;
mod normals;
mod obj;
pub(super) mod picture;
mod tangents;
#[cfg(test)]
mod tests;

use std::path::Path;

use super::archive::{Archive, is_archive};
use super::{AssetError, Environment, Model, Picture};
use job::Job;

/// Loads a `.gltf`, `.glb` or `.obj` file, with the files that it names, or an archive of one.
pub fn load_model(path: &Path) -> Result<Model, AssetError> {
    if is_archive(path) {
        return Archive::open(path)?.into_model().map_err(|cause| AssetError::new(path, cause));
    }
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    Job::run(path, |job| match extension.to_lowercase().as_str() {
        "gltf" | "glb" => gltf::load(job),
        "obj" => obj::load(job),
        _ => Err(format!("a model's name ends in .gltf, .glb, .obj or .ashpack, not `.{extension}`")),
    })
}

/// Loads a PNG, JPEG, WebP, TGA, BMP or KTX2 image.
pub fn load_picture(path: &Path) -> Result<Picture, AssetError> {
    Job::run(path, |job| picture::decode(job, &files::name_of(path), &files::read(job, path)?))
}

/// Loads a Radiance or OpenEXR panorama.
pub fn load_environment(path: &Path) -> Result<Environment, AssetError> {
    Job::run(path, |job| environment::decode(job, &files::read(job, path)?))
}

pub fn load_text(path: &Path) -> Result<String, AssetError> {
    Job::run(path, |job| Ok(super::text::decode(&files::read(job, path)?)))
}
