//! How different two pictures look, by FLIP (Andersson and others, 2020).

use nv_flip::{DEFAULT_PIXELS_PER_DEGREE, FlipImageRgb8, magma_lut};
use serde::Serialize;

use crate::render::Pixels;

/// Over all pixels. 0 is no difference, and 1 the greatest.
#[derive(Serialize)]
pub struct Flip {
    pub mean: f64,
    pub p95: f64,
    pub max: f64,
}

/// With a map of the error, from black through purple to yellow. Both pictures have the same size.
pub fn between(reference: &Pixels<[u8; 3]>, picture: &Pixels<[u8; 3]>) -> (Flip, Pixels<[u8; 3]>) {
    let Pixels { width, height, .. } = *reference;
    let [reference, picture] =
        [reference, picture].map(|it| FlipImageRgb8::with_data(width, height, it.data.as_flattened()));
    let errors = nv_flip::flip(reference, picture, DEFAULT_PIXELS_PER_DEGREE);
    let map = Pixels { width, height, data: errors.apply_color_lut(&magma_lut()).to_vec().as_chunks().0.to_vec() };
    let mut errors = errors.to_vec();
    errors.sort_unstable_by(f32::total_cmp);
    let at = |percent: usize| f64::from(errors[(errors.len() * percent).div_ceil(100) - 1]);
    let mean = errors.iter().copied().map(f64::from).sum::<f64>() / errors.len() as f64;
    (Flip { mean, p95: at(95), max: at(100) }, map)
}
