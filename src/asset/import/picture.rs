//! Decodes the images that materials use.

use std::io::Cursor;

use glam::UVec2;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::job::{Job, Result};
use super::{basis, limits};
use crate::asset::{Picture, Pixels};

pub fn decode(job: &Job, name: &str, bytes: &[u8]) -> Result<Picture> {
    if bytes.starts_with(&ktx2::MAGIC) {
        return basis::transcode(job, name, bytes);
    }
    Ok(from_rgba(name, decode_rgba(job, name, bytes)?))
}

/// The content decides the format. The name matters only for TGA, which has no signature.
pub fn decode_rgba(job: &Job, name: &str, bytes: &[u8]) -> Result<RgbaImage> {
    let format = image::guess_format(bytes).or_else(|_| ImageFormat::from_path(name));
    let format = format.map_err(|_| "is not a PNG, JPEG, WebP, TGA or BMP image")?;
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder();
    Ok(decode_within_limits(job, decoder, 4)?.into_rgba8())
}

pub fn from_rgba(name: &str, image: RgbaImage) -> Picture {
    Picture { name: name.into(), size: image.dimensions().into(), pixels: Pixels::Rgba8(image.into_raw()) }
}

/// Takes a decoder that has read no more than the header. `pixel_bytes` is the size of a pixel that the caller keeps.
pub fn decode_within_limits(
    job: &Job,
    decoder: image::ImageResult<impl ImageDecoder>,
    pixel_bytes: usize,
) -> Result<DynamicImage> {
    let decoder = decoder.map_err(|error| error.to_string())?;
    reserve_pixels(job, decoder.dimensions().into(), pixel_bytes)?;
    DynamicImage::from_decoder(decoder).map_err(|error| error.to_string())
}

pub fn reserve_pixels(job: &Job, size: UVec2, pixel_bytes: usize) -> Result<()> {
    if size.min_element() == 0 {
        return Err(format!("the size `{}x{}` holds no pixels", size.x, size.y));
    }
    limits::IMAGE_SIDE.check(size.max_element() as usize)?;
    job.reserve(size.element_product() as usize * pixel_bytes)
}
