//! Encodes pictures, each with the seal that marks it as Ashlight's own.

use std::io::Cursor;
use std::path::Path;

use exr::prelude::{Image, SpecificChannels, Vec2, WritableImage};
use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, ImageFormat};

use super::has_extension;
use super::provenance::{SEAL, seal};
use crate::error::{Error, Result};
use crate::render::Pixels;

const JPEG_QUALITY: u8 = 82;
/// The signature and the IHDR chunk.
const PNG_HEADER_BYTES: usize = 33;
/// The start marker and the JFIF segment.
const JPEG_HEADER_BYTES: usize = 20;

/// As PNG or JPEG, whichever the name ends in.
pub fn encode(path: &Path, Pixels { width, height, data }: &Pixels<[u8; 3]>) -> Result<Vec<u8>> {
    let (mut file, bytes, color) = (Vec::new(), data.as_flattened(), ExtendedColorType::Rgb8);
    let failure = |error| Error::in_file(path, error);
    if has_extension(path, "png") {
        image::write_buffer_with_format(&mut Cursor::new(&mut file), bytes, *width, *height, color, ImageFormat::Png)
            .map_err(failure)?;
        let text = ["Software\0", SEAL].concat();
        let chunk = [&(text.len() as u32).to_be_bytes(), &b"tEXt"[..], text.as_bytes(), &[0; 4]].concat();
        file.splice(PNG_HEADER_BYTES..PNG_HEADER_BYTES, chunk);
        let end = seal(&mut file);
        let sum = crc32fast::hash(&file[PNG_HEADER_BYTES + 4..end]);
        file[end..][..4].copy_from_slice(&sum.to_be_bytes());
    } else {
        JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY)
            .encode(bytes, *width, *height, color)
            .map_err(failure)?;
        let comment = [&[0xff, 0xfe, 0, SEAL.len() as u8 + 2], SEAL.as_bytes()].concat();
        file.splice(JPEG_HEADER_BYTES..JPEG_HEADER_BYTES, comment);
        seal(&mut file);
    }
    Ok(file)
}

/// As OpenEXR, with three channels or four.
pub fn encode_floats<const N: usize>(path: &Path, pixels: &Pixels<[f32; N]>) -> Result<Vec<u8>> {
    let (size, mut file) = ((pixels.width as usize, pixels.height as usize), Cursor::new(Vec::new()));
    let at = |Vec2(x, y): Vec2<usize>| &pixels.data[y * size.0 + x][..];
    let software = Some(SEAL.into());
    let written = if N == 3 {
        let mut image = Image::from_channels(size, SpecificChannels::rgb(|it| (at(it)[0], at(it)[1], at(it)[2])));
        image.layer_data.attributes.software_name = software;
        image.write().to_buffered(&mut file)
    } else {
        let channels = SpecificChannels::rgba(|it| (at(it)[0], at(it)[1], at(it)[2], at(it)[3]));
        let mut image = Image::from_channels(size, channels);
        image.layer_data.attributes.software_name = software;
        image.write().to_buffered(&mut file)
    };
    written.map_err(|error| Error::in_file(path, error))?;
    seal(file.get_mut());
    Ok(file.into_inner())
}
