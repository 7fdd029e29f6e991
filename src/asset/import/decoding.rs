//! Decodes images of every format.

use std::io::Cursor;

use glam::{UVec2, Vec3};
use image::codecs::hdr::HdrDecoder;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::cause::Result;
use super::finder::Purpose;
use super::job::{Job, reserve_pixels};
use super::{basis, openexr};
use crate::asset::checked::linear_to_srgb;
use crate::asset::{ImageData, Map, PixelStore, Pixels};

/// What an image is used for. Floats are linear, so as colours they have to be encoded like those of any other image.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Content {
    Color,
    Data,
}

impl From<Map> for Content {
    fn from(map: Map) -> Self {
        if Map::COLORS.contains(&map) { Self::Color } else { Self::Data }
    }
}

pub fn decode(job: &Job, name: &str, bytes: &[u8], content: Content) -> Result<ImageData> {
    let (size, pixels) = decode_pixels(job, name, bytes, content)?;
    let (own_name, file) = (name.to_owned(), bytes.to_vec());
    let again = move || Job::repeat(|job| decode_pixels(job, &own_name, &file, content).ok()).1;
    Ok(ImageData { name: name.into(), size, pixels: PixelStore::releasable(pixels, bytes.len(), again) })
}

fn decode_pixels(job: &Job, name: &str, bytes: &[u8], content: Content) -> Result<(UVec2, Pixels)> {
    if bytes.starts_with(&ktx2::MAGIC) && job.purpose != Purpose::Listing {
        return basis::transcode(job, bytes);
    }
    decode_rgba(job, name, bytes, content).map(|image| (image.dimensions().into(), Pixels::Rgba8(image.into_raw())))
}

pub fn decode_rgba(job: &Job, name: &str, bytes: &[u8], content: Content) -> Result<RgbaImage> {
    if job.purpose == Purpose::Listing {
        return Ok(RgbaImage::from_pixel(1, 1, [255; 4].into()));
    }
    let image = decode_any(job, name, bytes, 4)?;
    if content == Content::Data || !is_linear(&image) {
        return Ok(image.into_rgba8());
    }
    let mut floats = image.into_rgba32f();
    floats.pixels_mut().flat_map(|pixel| &mut pixel.0[..3]).for_each(|channel| *channel = linear_to_srgb(*channel));
    Ok(DynamicImage::from(floats).into_rgba8())
}

pub fn is_linear(image: &DynamicImage) -> bool {
    matches!(image.color(), ColorType::Rgb32F | ColorType::Rgba32F)
}

/// The bytes decide the format. The name matters only for TGA, which has no signature. `pixel_bytes` is the size of a
/// pixel that the caller keeps.
pub fn decode_any(job: &Job, name: &str, bytes: &[u8], pixel_bytes: usize) -> Result<DynamicImage> {
    // Any program's name may follow the `#?`.
    if bytes.starts_with(b"#?") {
        return radiance(job, bytes, pixel_bytes);
    }
    // Some TGA files start as an icon does.
    let named_tga = ImageFormat::from_path(name).ok().filter(|format| *format == ImageFormat::Tga);
    let signed = image::guess_format(bytes).ok().filter(|format| *format != ImageFormat::Ico || named_tga.is_none());
    // Its third byte says whether it has a palette, colours or greys, and whether they are compressed.
    let likely_tga = matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..]).then_some(ImageFormat::Tga);
    match signed.or(named_tga).or(likely_tga) {
        Some(ImageFormat::OpenExr) => openexr::decode(job, bytes, pixel_bytes).map(Into::into),
        Some(format) => {
            let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder();
            decode_within_limits(job, decoder.map_err(|error| error.to_string())?, pixel_bytes)
        }
        None => Err("is not a PNG, JPEG, WebP, TGA, BMP, GIF, TIFF, DDS, PNM, QOI, ICO, HDR or EXR image".into()),
    }
}

/// The header says what the stored values have been multiplied by.
fn radiance(job: &Job, bytes: &[u8], pixel_bytes: usize) -> Result<DynamicImage> {
    let decoder = HdrDecoder::new_nonstrict(bytes).map_err(|error| error.to_string())?;
    let header = decoder.metadata();
    let gains = header.color_correction.map_or(Vec3::ONE, Vec3::from) * header.exposure.unwrap_or(1.0);
    let gains = gains.map(|gain| if gain.is_normal() && gain > 0.0 { gain } else { 1.0 });
    let mut image = decode_within_limits(job, decoder, pixel_bytes)?.into_rgb32f();
    image.pixels_mut().for_each(|pixel| pixel.0 = (Vec3::from(pixel.0) / gains).into());
    Ok(image.into())
}

pub fn from_rgba(name: &str, image: RgbaImage) -> ImageData {
    ImageData { name: name.into(), size: image.dimensions().into(), pixels: Pixels::Rgba8(image.into_raw()).into() }
}

/// Takes a decoder that has read no more than the header.
fn decode_within_limits(job: &Job, decoder: impl ImageDecoder, pixel_bytes: usize) -> Result<DynamicImage> {
    reserve_pixels(job, decoder.dimensions().into(), pixel_bytes)?;
    DynamicImage::from_decoder(decoder).map_err(|error| error.to_string())
}
