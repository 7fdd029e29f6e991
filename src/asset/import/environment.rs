//! Decodes high-dynamic-range panoramas.

use std::io::Cursor;

use image::codecs::hdr::HdrDecoder;
use image::codecs::openexr::OpenExrDecoder;

use super::job::{Job, Result};
use super::limits::LARGEST_FACTOR;
use super::picture::decode_within_limits;
use crate::asset::Environment;

const PIXEL_BYTES: usize = size_of::<[f32; 3]>();

pub fn decode(job: &Job, bytes: &[u8]) -> Result<Environment> {
    let image = match bytes {
        // The strict decoder takes `#?RADIANCE` alone, but any program's name may follow the `#?`.
        [b'#', b'?', ..] => decode_within_limits(job, HdrDecoder::new_nonstrict(bytes), PIXEL_BYTES)?,
        [0x76, 0x2f, 0x31, 0x01, ..] => {
            let without_alpha = OpenExrDecoder::with_alpha_preference(Cursor::new(bytes), Some(false));
            decode_within_limits(job, without_alpha, PIXEL_BYTES)?
        }
        _ => return Err("is not a Radiance (.hdr) or OpenEXR (.exr) image".into()),
    };
    let size = (image.width(), image.height()).into();
    let mut channels = image.into_rgb32f().into_raw();
    channels.iter_mut().for_each(|channel| *channel = radiance(*channel));
    Ok(Environment { size, pixels: bytemuck::cast_vec(channels) })
}

fn radiance(stored: f32) -> f32 {
    match stored {
        // A sun that overflowed the half floats of an OpenEXR file.
        f32::INFINITY => half::f16::MAX.to_f32(),
        0.0.. => stored.min(LARGEST_FACTOR),
        _ => 0.0,
    }
}
