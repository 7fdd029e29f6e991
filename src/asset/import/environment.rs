//! Decodes panoramas.

use super::cause::Result;
use super::decoding::{decode_any, is_linear};
use super::job::Job;
use crate::asset::Environment;
use crate::asset::LARGEST_FACTOR;
use crate::asset::checked::srgb_to_linear;

pub fn decode(job: &Job, name: &str, bytes: &[u8]) -> Result<Environment> {
    let image = decode_any(job, name, bytes, size_of::<[f32; 3]>())?;
    let size = (image.width(), image.height()).into();
    let light = if is_linear(&image) { radiance } else { srgb_to_linear };
    let mut channels = image.into_rgb32f().into_raw();
    channels.iter_mut().for_each(|channel| *channel = light(*channel));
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
