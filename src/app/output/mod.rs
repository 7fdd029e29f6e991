//! Writes what a run makes: whole or not at all, and never over a user's file.

mod guard;
mod layers;
mod paths;
pub mod picture;
pub mod provenance;
mod sequence;

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use crate::atomic::{self, folder_of, uninterrupted};
use crate::error::{Error, Result};
use crate::render::Renderer;
pub use guard::Guard;
pub use layers::Layer;
pub use paths::{has_extension, resolved, unused_path};
pub use provenance::Kind;
pub use sequence::Sequence;

pub const PICTURES: [&str; 4] = ["png", "jpg", "jpeg", "exr"];

/// Checks that the folder exists, or can be made for a sequence, and that the name ends in one of `extensions`, if
/// there are any.
pub fn check_target(path: &Path, extensions: &[&str]) -> Result<()> {
    if !extensions.is_empty() && !extensions.iter().any(|extension| has_extension(path, extension)) {
        return Err(Error::usage(format!("`{}` has to end in .{}", path.display(), extensions.join(" or ."))));
    }
    if path.is_dir() {
        return Err(Error::in_file(path, "this is a folder"));
    }
    let folder = folder_of(path);
    if Sequence::of(path).is_some() {
        return check_folder(folder);
    }
    folder
        .is_dir()
        .then_some(())
        .ok_or_else(|| Error::in_file(path, format!("there is no folder `{}`", folder.display())))
}

/// The last frame: linear light for `.exr`, otherwise the finished picture.
pub fn write_frame(guard: &Guard, path: &Path, renderer: &mut Renderer, wanted: &[Layer]) -> Result<()> {
    let layers = (!wanted.is_empty()).then(|| renderer.layers()).transpose()?;
    let layers = layers.as_ref().map(|layers| (layers, wanted));
    let bytes = match (has_extension(path, "exr"), renderer.is_transparent()) {
        (true, true) => picture::encode_floats(path, &renderer.radiance_with_alpha()?, layers),
        (true, false) => picture::encode_floats(path, &renderer.radiance()?, layers),
        (false, true) if has_extension(path, "png") => picture::encode(path, &renderer.picture_with_alpha()?),
        (false, _) => picture::encode(path, &renderer.picture()?),
    };
    guard.write(path, Kind::Sealed, &bytes?)
}

/// Checks that the folder exists or could be made.
pub fn check_folder(folder: &Path) -> Result<()> {
    match folder.ancestors().find(|above| above.symlink_metadata().is_ok()) {
        Some(existing) if !existing.is_dir() => Err(Error::in_file(existing, "this is not a folder")),
        _ => Ok(()),
    }
}

/// Makes the folder if need be. No file in it is replaced until all are written, and no link in it is followed.
pub fn write_together(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    let attempt = || -> io::Result<()> {
        std::fs::create_dir_all(folder)?;
        let staging = tempfile::tempdir_in(folder)?;
        files.iter().try_for_each(|(name, bytes)| std::fs::write(staging.path().join(name), bytes))?;
        files.iter().try_for_each(|(name, _)| atomic::replace(&staging.path().join(name), &folder.join(name)))
    };
    uninterrupted(attempt).map_err(|error| Error::in_file(folder, error))
}

/// `-` is standard output.
pub fn write_json(guard: &Guard, path: &Path, value: &impl Serialize) -> Result<()> {
    if path == "-" { print(&to_json(value)) } else { guard.write(path, Kind::Figures, to_json(value).as_bytes()) }
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("plain data") + "\n"
}

/// A reader that has stopped listening, such as `head`, is no error.
pub fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::failure(format!("standard output: {error}")))
        }
        _ => Ok(()),
    }
}
