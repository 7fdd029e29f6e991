//! Mip levels for alpha-tested pictures, after Castaño, "Computing Alpha Mipmaps" (2010).
//!
//! Averaging alone pulls alpha towards its mean, so that thin things such as grass vanish with distance.

use std::sync::LazyLock;

use glam::{UVec2, Vec3, Vec4};
use rayon::prelude::*;

use super::checked::srgb_to_linear;

/// Added to every alpha, so that a wholly clear area keeps its own colour.
const LEAST_WEIGHT: f32 = 1e-6;
/// Averaged alpha is ranked in this many steps to each of a byte's.
const ALPHA_SUBSTEPS: usize = 16;
const ALPHA_STEPS: usize = 255 * ALPHA_SUBSTEPS;
/// Enough for five steps between the darkest sRGB levels.
const LIGHT_STEPS: usize = 1 << 14;

static TO_LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| srgb_to_linear(level as f32 / 255.0)));
static TO_SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let borders: Vec<f32> = (0..255).map(|level| srgb_to_linear((level as f32 + 0.5) / 255.0)).collect();
    let level = |step| borders.partition_point(|&border| border < step as f32 / LIGHT_STEPS as f32) as u8;
    (0..=LIGHT_STEPS).map(level).collect()
});

/// Every level of an sRGB picture, largest first; level n is `max(size >> n, 1)` texels. Colour is averaged in linear
/// light, weighted by alpha. Alpha is scaled so that the share of texels at or above `cutoff` stays as near as it can
/// to that of the picture.
pub fn coverage_mips(size: UVec2, rgba8: &[u8], cutoff: f32) -> Vec<Vec<u8>> {
    let (texels, to_linear): (&[[u8; 4]], _) = (rgba8.as_chunks().0, &*TO_LINEAR);
    let passing = (0..=255).take_while(|&alpha| (alpha as f32 / 255.0) < cutoff).count();
    let share = texels.par_iter().filter(|texel| usize::from(texel[3]) >= passing).count() as f64 / texels.len() as f64;
    let weighted = |index: usize| {
        let [red, green, blue, alpha] = texels[index].map(usize::from);
        Vec4::new(to_linear[red], to_linear[green], to_linear[blue], 1.0) * (alpha as f32 / 255.0 + LEAST_WEIGHT)
    };

    let mut levels = vec![rgba8.to_vec()];
    // Each level comes from the unscaled one before it, so that scales do not compound.
    let (mut size, mut level) = (size, Vec::new());
    while size.max_element() > 1 {
        (size, level) = if level.is_empty() { halve(size, weighted) } else { halve(size, |index| level[index]) };
        levels.push(encode(&level, passing, share));
    }
    levels
}

/// A box filter, whose boxes take in parts of texels where a side is odd.
fn halve(size: UVec2, texel: impl Fn(usize) -> Vec4 + Sync) -> (UVec2, Vec<Vec4>) {
    let half = (size / 2).max(UVec2::ONE);
    let (columns, rows) = (footprints(size.x, half.x), footprints(size.y, half.y));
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
    (half, level)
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

/// `passing` is the least byte of alpha that survives the cutoff, and `share` of the texels are to reach it.
fn encode(level: &[Vec4], passing: usize, share: f64) -> Vec<u8> {
    let alpha_step = |texel: &Vec4| ((texel.w * ALPHA_STEPS as f32 + 0.5) as usize).min(ALPHA_STEPS);
    let (to, from) = match passing {
        1..=255 => (passing, threshold(level.iter().map(alpha_step), share, passing * ALPHA_SUBSTEPS)),
        _ => (1, ALPHA_SUBSTEPS),
    };
    let alphas: Vec<u8> = (0..=ALPHA_STEPS).map(|step| (step * to / from).min(255) as u8).collect();
    let to_srgb = TO_SRGB.as_slice();
    let bytes = level.par_iter().map(|texel| {
        let light = (texel.truncate() / texel.w).min(Vec3::ONE) * LIGHT_STEPS as f32 + 0.5;
        [to_srgb[light.x as usize], to_srgb[light.y as usize], to_srgb[light.z as usize], alphas[alpha_step(texel)]]
    });
    bytes.collect::<Vec<_>>().into_flattened()
}

/// The step of alpha that most nearly `share` of `steps` reach. Of equally good ones, the nearest to `unscaled`.
fn threshold(steps: impl ExactSizeIterator<Item = usize>, share: f64, unscaled: usize) -> usize {
    let wanted = (share * steps.len() as f64).round() as usize;
    let mut reaching = vec![0usize; ALPHA_STEPS + 2];
    steps.for_each(|step| reaching[step] += 1);
    (0..=ALPHA_STEPS).rev().for_each(|step| reaching[step] += reaching[step + 1]);
    (1..reaching.len())
        .min_by_key(|&step| (reaching[step].abs_diff(wanted), step.abs_diff(unscaled)))
        .unwrap_or(unscaled)
}

#[cfg(test)]
mod tests {
    use glam::uvec2;

    use super::*;

    fn share(level: &[u8], least: u8) -> f32 {
        level.chunks(4).filter(|texel| texel[3] >= least).count() as f32 / (level.len() / 4) as f32
    }

    #[test]
    fn thin_lines_keep_their_coverage() {
        let size = uvec2(301, 171);
        // Curves about two texels wide, which cover a fifth of the picture: plain averages would soon fall below both.
        let line = |x: f32, y: f32| (0.5 * x + 0.0007 * x * x + 0.002 * y * y).sin() > 0.8;
        let texel = |index: u32| [40, 160, 20, 255 * u8::from(line((index % size.x) as f32, (index / size.x) as f32))];
        let picture: Vec<u8> = (0..size.x * size.y).flat_map(texel).collect();
        for (cutoff, least) in [(0.5, 128), (0.9, 230)] {
            let levels = coverage_mips(size, &picture, cutoff);
            let counts: Vec<usize> = levels.iter().map(|level| level.len() / 4).collect();
            assert_eq!(counts, [301 * 171, 150 * 85, 75 * 42, 37 * 21, 18 * 10, 9 * 5, 4 * 2, 2, 1]);
            assert_eq!(levels[0], picture);
            for level in &levels[1..6] {
                assert!((share(level, least) - share(&picture, least)).abs() < 0.02, "{}", share(level, least));
                assert!(level.chunks(4).all(|texel| texel[..3] == [40, 160, 20]));
            }
        }
    }

    #[test]
    fn colour_is_averaged_in_linear_light_by_alpha() {
        let smallest =
            |texels: &[[u8; 4]]| coverage_mips(uvec2(1, texels.len() as u32), texels.as_flattened(), 0.5)[1].clone();
        // Half and a third of white's light are 188 and 156 in sRGB.
        assert_eq!(smallest(&[[255, 0, 0, 255], [0, 0, 255, 255]]), [188, 0, 188, 255]);
        assert_eq!(smallest(&[[0, 0, 0, 255], [0, 0, 0, 255], [255; 4]]), [156, 156, 156, 255]);
        assert_eq!(smallest(&[[255, 0, 0, 255], [0, 0, 255, 0]])[..3], [255, 0, 0]);
        assert_eq!(smallest(&[[255, 0, 0, 0], [0, 0, 255, 0]]), [188, 0, 188, 0]);
    }

    #[test]
    fn a_cutoff_that_decides_nothing_leaves_alpha_unscaled() {
        for cutoff in [0.0, 1.5] {
            assert_eq!(coverage_mips(uvec2(2, 1), &[9, 9, 9, 200, 9, 9, 9, 100], cutoff)[1], [9, 9, 9, 150]);
        }
    }
}
