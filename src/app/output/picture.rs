//! Encodes pictures, each with the seal that marks it as Ashlight's own.

use std::io::Cursor;
use std::path::Path;

use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, WritableImage};
use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, ImageFormat};

use super::has_extension;
use super::layers::{self, Layer};
use super::provenance::{SEAL, seal};
use crate::error::{Error, Result};
use crate::render::{Layers, Pixels};

const JPEG_QUALITY: u8 = 82;
/// The signature and the IHDR chunk.
const PNG_HEADER_BYTES: usize = 33;
/// The start marker and the JFIF segment.
const JPEG_HEADER_BYTES: usize = 20;

/// As PNG or JPEG, whichever the name ends in. Only PNG takes a fourth channel.
pub fn encode<const N: usize>(path: &Path, Pixels { width, height, data }: &Pixels<[u8; N]>) -> Result<Vec<u8>> {
    let (mut file, bytes) = (Vec::new(), data.as_flattened());
    let color = if N == 4 { ExtendedColorType::Rgba8 } else { ExtendedColorType::Rgb8 };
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

/// As OpenEXR, with three channels or four, and those of the layers that are wanted.
pub fn encode_floats<const N: usize>(
    path: &Path,
    pixels: &Pixels<[f32; N]>,
    layers: Option<(&Layers, &[Layer])>,
) -> Result<Vec<u8>> {
    let (size, mut file) = ((pixels.width as usize, pixels.height as usize), Cursor::new(Vec::new()));
    let channel =
        |(place, name)| AnyChannel::new(name, FlatSamples::F32(pixels.data.iter().map(|it| it[place]).collect()));
    let colors = (0..N).zip(["R", "G", "B", "A"]).map(channel);
    let more = layers.into_iter().flat_map(|(layers, wanted)| layers::channels(layers, wanted));
    let mut image = Image::from_channels(size, AnyChannels::sort(colors.chain(more).collect()));
    image.layer_data.attributes.software_name = Some(SEAL.into());
    layers.iter().for_each(|(layers, _)| layers::describe(layers, &mut image.layer_data.attributes));
    image.write().to_buffered(&mut file).map_err(|error| Error::in_file(path, error))?;
    seal(file.get_mut());
    Ok(file.into_inner())
}
