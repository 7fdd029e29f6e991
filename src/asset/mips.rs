//! Smaller levels of an image, made on the CPU.

use std::sync::LazyLock;

use glam::{UVec2, Vec4};
use rayon::prelude::*;

use super::checked::srgb_to_linear;

/// Enough for five steps between the darkest sRGB levels.
pub(super) const LIGHT_STEPS: usize = 1 << 14;

pub(super) static TO_LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| srgb_to_linear(level as f32 / 255.0)));
pub(super) static TO_SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let borders: Vec<f32> = (0..255).map(|level| srgb_to_linear((level as f32 + 0.5) / 255.0)).collect();
    let level = |step| borders.partition_point(|&border| border < step as f32 / LIGHT_STEPS as f32) as u8;
    (0..=LIGHT_STEPS).map(level).collect()
});

pub fn mip_size(size: UVec2, level: u32) -> UVec2 {
    (size >> level).max(UVec2::ONE)
}

/// With `is_srgb`, colour is averaged in linear light.
pub fn mip_level(size: UVec2, rgba8: &[u8], level: u32, is_srgb: bool) -> Vec<u8> {
    let (texels, to_linear, to_srgb) = (rgba8.as_chunks::<4>().0, &*TO_LINEAR, TO_SRGB.as_slice());
    let is_encoded = |channel| is_srgb && channel < 3;
    let decode = |channel, byte: u8| if is_encoded(channel) { to_linear[usize::from(byte)] } else { f32::from(byte) };
    let encode = |channel, value: f32| match is_encoded(channel) {
        true => to_srgb[(value.min(1.0) * LIGHT_STEPS as f32 + 0.5) as usize],
        false => (value + 0.5) as u8,
    };
    let texel = |index: usize| Vec4::from([0, 1, 2, 3].map(|channel| decode(channel, texels[index][channel])));
    let (_, means) = downsample(size, level, texel);
    let bytes = means.par_iter().map(|mean| [0, 1, 2, 3].map(|channel| encode(channel, mean[channel])));
    Vec::from_par_iter(bytes).into_flattened()
}

/// A box filter, whose boxes take in parts of texels where a side is odd.
pub(super) fn downsample(size: UVec2, halvings: u32, texel: impl Fn(usize) -> Vec4 + Sync) -> (UVec2, Vec<Vec4>) {
    let reduced = mip_size(size, halvings);
    let (columns, rows) = (footprints(size.x, reduced.x), footprints(size.y, reduced.y));
    let mut level = vec![Vec4::ZERO; columns.len() * rows.len()];
    level.par_chunks_mut(columns.len()).zip(rows).for_each(|(line, rows)| {
        for (sum, columns) in line.iter_mut().zip(&columns) {
            for &(y, height) in &rows {
                for &(x, width) in columns {
                    *sum += texel(y * size.x as usize + x) * (width * height);
                }
            }
        }
    });
    (reduced, level)
}

/// For each of `to` texels in a line, those of the `from` that lie under it, and their shares of it.
fn footprints(from: u32, to: u32) -> Vec<Vec<(usize, f32)>> {
    let (from, to) = (from as usize, to as usize);
    let footprint = |index: usize| {
        let (start, end) = (index * from, (index + 1) * from);
        let share = |source: usize| (end.min((source + 1) * to) - start.max(source * to)) as f32 / from as f32;
        (start / to..end.div_ceil(to)).map(|source| (source, share(source))).collect()
    };
    (0..to).map(footprint).collect()
}
