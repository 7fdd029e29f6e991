//! Writes files whole or not at all.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use bytemuck::Pod;
use image::codecs::jpeg::JpegEncoder;
use image::{ColorType, ImageFormat};
use serde::Serialize;

pub use crate::atomic::write;
use crate::atomic::{folder_of, uninterrupted};
use crate::error::{Error, Result};
use crate::render::{Pixels, Renderer};

const JPEG_QUALITY: u8 = 82;

/// Checks that the folder exists and that the name ends in one of `extensions`, if there are any.
pub fn check_target(path: &Path, extensions: &[&str]) -> Result<()> {
    if !extensions.is_empty() && !extensions.iter().any(|extension| has_extension(path, extension)) {
        return Err(Error::usage(format!("`{}` has to end in .{}", path.display(), extensions.join(" or ."))));
    }
    if path.is_dir() {
        return Err(Error::in_file(path, "this is a folder"));
    }
    let folder = folder_of(path);
    folder
        .is_dir()
        .then_some(())
        .ok_or_else(|| Error::in_file(path, format!("there is no folder `{}`", folder.display())))
}

/// The last frame: linear light for `.exr`, otherwise the finished picture.
pub fn write_frame(path: &Path, renderer: &mut Renderer) -> Result<()> {
    if has_extension(path, "exr") {
        write_image(path, &renderer.radiance()?, ColorType::Rgb32F)
    } else {
        write_image(path, &renderer.picture()?, ColorType::Rgb8)
    }
}

pub fn write_image(path: &Path, pixels: &Pixels<impl Pod>, color: ColorType) -> Result<()> {
    write(path, &encode_image(path, pixels, color)?)
}

/// In the format that the name ends in.
pub fn encode_image(path: &Path, pixels: &Pixels<impl Pod>, color: ColorType) -> Result<Vec<u8>> {
    let (mut encoded, Pixels { width, height, data }) = (Cursor::new(Vec::new()), pixels);
    let bytes = bytemuck::cast_slice(data);
    ImageFormat::from_path(path)
        .and_then(|format| match format {
            ImageFormat::Jpeg => {
                JpegEncoder::new_with_quality(&mut encoded, JPEG_QUALITY).encode(bytes, *width, *height, color.into())
            }
            _ => image::write_buffer_with_format(&mut encoded, bytes, *width, *height, color, format),
        })
        .map_err(|error| Error::in_file(path, error))?;
    Ok(encoded.into_inner())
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
    if let Some(path) = files.iter().map(|(name, _)| folder.join(name)).find(|path| path.is_dir()) {
        return Err(Error::in_file(&path, "this is a folder"));
    }
    let attempt = || -> io::Result<()> {
        std::fs::create_dir_all(folder)?;
        let staging = tempfile::tempdir_in(folder)?;
        files.iter().try_for_each(|(name, bytes)| std::fs::write(staging.path().join(name), bytes))?;
        files.iter().try_for_each(|(name, _)| std::fs::rename(staging.path().join(name), folder.join(name)))
    };
    uninterrupted(attempt).map_err(|error| Error::in_file(folder, error))
}

/// `-` is standard output.
pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    if path == "-" { print(&to_json(value)) } else { write(path, to_json(value).as_bytes()) }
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

/// `NAME.EXTENSION` in the working folder, or with a number if that is taken.
pub fn unused_path(name: &str, extension: &str) -> PathBuf {
    let suffix = |number| if number == 1 { String::new() } else { format!("-{number}") };
    let candidate = |number| PathBuf::from(format!("{name}{}.{extension}", suffix(number)));
    (1u64..).map(candidate).find(|path| !path.exists()).expect("a free name")
}

/// Replaces `%04d`, or another width, in the file's name. `None` if it has no such place.
pub fn numbered(pattern: &Path, number: u64) -> Option<PathBuf> {
    let name = pattern.file_name()?.to_str()?;
    name.match_indices("%0").find_map(|(start, _)| {
        let (width, rest) = name[start + 2..].split_once('d')?;
        let width = usize::from(width.parse::<u8>().ok()?);
        Some(pattern.with_file_name(format!("{}{number:0width$}{rest}", &name[..start])))
    })
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
