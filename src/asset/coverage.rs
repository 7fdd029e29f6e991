//! Mip levels for alpha-tested images, after Castaño, "Computing Alpha Mipmaps" (2010).
//!
//! Averaging alone pulls alpha towards its mean, so that thin things such as grass vanish with distance.

use glam::{DVec2, FloatExt, UVec2, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::mips::{LIGHT_STEPS, TO_LINEAR, TO_SRGB, downsample};

/// Added to every alpha, so that a wholly clear area keeps its own colour.
const LEAST_WEIGHT: f32 = 1e-6;
/// Averaged alpha is ranked in this many steps to each of a byte's.
const ALPHA_SUBSTEPS: usize = 16;
const ALPHA_STEPS: usize = 255 * ALPHA_SUBSTEPS;
/// Coverage is measured in at most this many places of a level, which finds it to about 0.002.
const MOST_CELLS: usize = 1 << 16;
/// With no more cells than this, each is sampled more finely, since their errors do not average out.
const FEW_CELLS: usize = 1 << 10;
/// A mix of two levels is measured in this many places, which the R2 sequence spreads (Roberts, 2018).
const MIXED_SAMPLES: u32 = 1 << 13;
const SPREAD: DVec2 = DVec2::new(0.754_877_666_246_693, 0.569_840_290_998_053);
/// How far a level's own coverage may be off for the sake of the mix, as a share of it.
const MOST_ALLOWANCE: f64 = 0.07;
/// A prime above any count of texels, so that its multiples visit each once.
const SCATTER: u64 = 2_654_435_761;

/// Every level of an sRGB image, largest first; level n is `max(size >> n, 1)` texels. Colour is averaged in linear
/// light, weighted by alpha. Alpha is scaled so that the share of the filtered level at or above `cutoff` stays as
/// near as it can to that of the image.
pub fn coverage_mips(size: UVec2, rgba8: &[u8], cutoff: f32) -> Vec<Vec<u8>> {
    let (texels, to_linear): (&[[u8; 4]], _) = (rgba8.as_chunks().0, &*TO_LINEAR);
    let cells = Cells::of(size, |index| usize::from(texels[index][3]) * ALPHA_SUBSTEPS);
    let share = cells.coverage(&scaled_alphas(ALPHA_STEPS, 255), cutoff);
    let weighted = |index: usize| {
        let [red, green, blue, alpha] = texels[index].map(usize::from);
        Vec4::new(to_linear[red], to_linear[green], to_linear[blue], 1.0) * (alpha as f32 / 255.0 + LEAST_WEIGHT)
    };

    let mut levels = vec![rgba8.to_vec()];
    // Each level comes from the unscaled one before it, so that scales do not compound.
    let (mut size, mut level) = (size, Vec::new());
    while size.max_element() > 1 {
        let finer_size = size;
        (size, level) =
            if level.is_empty() { downsample(size, 1, weighted) } else { downsample(size, 1, |index| level[index]) };
        let cells = Cells::of(size, |index| alpha_step(&level[index]));
        let alphas = cells.alphas_covering(share, cutoff);
        // Between two levels a sampler mixes them, which flattens alpha again. The level makes up half of that.
        let finer = levels.last().expect("the image");
        let mixed = mixed_coverage(cutoff, |uv| {
            bilinear(finer_size, uv, |index| finer[4 * index + 3])
                + bilinear(size, uv, |it| alphas[alpha_step(&level[it])])
        });
        let allowance = MOST_ALLOWANCE * share.min(1.0 - share);
        let aim = share + (0.5 * (share - mixed)).clamp(-allowance, allowance);
        levels.push(encode(&level, &cells.alphas_covering(aim, cutoff)));
    }
    levels
}

/// `sum` is that of the two levels' alphas, as bytes.
fn mixed_coverage(cutoff: f32, sum: impl Fn(Vec2) -> f32) -> f64 {
    let places = (0..MIXED_SAMPLES).map(|index| (SPREAD * f64::from(index)).fract().as_vec2());
    places.filter(|&uv| sum(uv) >= 2.0 * 255.0 * cutoff).count() as f64 / f64::from(MIXED_SAMPLES)
}

/// The image repeats.
fn bilinear(size: UVec2, uv: Vec2, alpha: impl Fn(usize) -> u8) -> f32 {
    let place = (uv + 1.0) * size.as_vec2() - 0.5;
    let (UVec2 { x, y }, weight) = (place.as_uvec2(), place.fract());
    let at = |x: u32, y: u32| f32::from(alpha((y % size.y * size.x + x % size.x) as usize));
    let [above, below] = [y, y + 1].map(|y| at(x, y).lerp(at(x + 1, y), weight.x));
    above.lerp(below, weight.y)
}

fn alpha_step(texel: &Vec4) -> usize {
    ((texel.w * ALPHA_STEPS as f32 + 0.5) as usize).min(ALPHA_STEPS)
}

/// The byte for each step of alpha, scaled so that step `from` becomes `to`.
fn scaled_alphas(from: usize, to: usize) -> Vec<u8> {
    (0..=ALPHA_STEPS).map(|step| (step * to / from).min(255) as u8).collect()
}

fn encode(level: &[Vec4], alphas: &[u8]) -> Vec<u8> {
    let to_srgb = TO_SRGB.as_slice();
    let bytes = level.par_iter().map(|texel| {
        let light = (texel.truncate() / texel.w).min(Vec3::ONE) * LIGHT_STEPS as f32 + 0.5;
        [to_srgb[light.x as usize], to_srgb[light.y as usize], to_srgb[light.z as usize], alphas[alpha_step(texel)]]
    });
    bytes.collect::<Vec<_>>().into_flattened()
}

/// Squares between the middles of four texels, as the steps of alpha around each. The image repeats.
struct Cells(Vec<[u16; 4]>);

impl Cells {
    fn of(size: UVec2, step: impl Fn(usize) -> usize) -> Self {
        let (width, height) = (size.x as usize, size.y as usize);
        let cell = |number: usize| {
            let index = (number as u64 * SCATTER % (width * height) as u64) as usize;
            let (x, y) = (index % width, index / width);
            let (right, below) = ((x + 1) % width, (y + 1) % height);
            [(x, y), (right, y), (right, below), (x, below)].map(|(x, y)| step(y * width + x) as u16)
        };
        Self((0..MOST_CELLS.min(width * height)).map(cell).collect())
    }

    /// The share that passes of a grid of bilinear samples in each cell. Texels alone would count one that just passes
    /// in full, though a sampler shows it as a dot.
    fn coverage(&self, alphas: &[u8], cutoff: f32) -> f64 {
        let side: u32 = if self.0.len() <= FEW_CELLS { 8 } else { 2 };
        // The samples lie at odd multiples of 1 / `whole`.
        let whole = 2 * side;
        let least = ((whole * whole * 255) as f32 * cutoff).ceil() as u32;
        let mix = |from: u32, to: u32, sample: u32| from * (whole - 2 * sample - 1) + to * (2 * sample + 1);
        let passing = |cell: &[u16; 4]| {
            let [a, b, c, d] = cell.map(|step| u32::from(alphas[usize::from(step)]));
            let in_column = |x| (0..side).filter(|&y| mix(mix(a, b, x), mix(d, c, x), y) >= least).count();
            (0..side).map(in_column).sum::<usize>()
        };
        self.0.iter().map(passing).sum::<usize>() as f64 / (f64::from(side * side) * self.0.len() as f64)
    }

    /// The bytes of alpha with which the coverage is nearest to `wanted`, and which are scaled no more than that needs.
    fn alphas_covering(&self, wanted: f64, cutoff: f32) -> Vec<u8> {
        let passing = (255.0 * cutoff).ceil() as usize;
        if !(1..=255).contains(&passing) {
            return scaled_alphas(ALPHA_STEPS, 255);
        }
        // Each threshold is a step that is scaled to just pass. The higher it is, the less is covered.
        let excess = |threshold: usize| self.coverage(&scaled_alphas(threshold, passing), cutoff) - wanted;
        let unscaled = passing * ALPHA_SUBSTEPS;
        let at_first = excess(unscaled);
        let farther: Vec<_> =
            if at_first < 0.0 { (1..=unscaled).rev().collect() } else { (unscaled..=ALPHA_STEPS + 1).collect() };
        let crossing = farther.partition_point(|&threshold| excess(threshold) * at_first > 0.0);
        let candidates = [0, crossing.saturating_sub(1), crossing.min(farther.len() - 1)].map(|index| farther[index]);
        let errors = candidates.map(|threshold| (excess(threshold).abs(), threshold));
        let (_, best) = errors.into_iter().reduce(|best, next| if next.0 < best.0 { next } else { best }).unwrap();
        scaled_alphas(best, passing)
    }
}

#[cfg(test)]
mod tests {
    use glam::uvec2;

    use super::*;

    /// As a repeating bilinear sampler sees it, at 25 places in each texel.
    fn share(level: &[u8], size: UVec2, cutoff: f32) -> f32 {
        let alpha = |x: u32, y: u32| f32::from(level[4 * (y % size.y * size.x + x % size.x) as usize + 3]) / 255.0;
        let passes = |index: &u32| {
            let place = (uvec2(index % (5 * size.x), index / (5 * size.x)).as_vec2() + 0.5) / 5.0;
            let (UVec2 { x, y }, weight) = (place.as_uvec2(), place.fract());
            let [above, below] = [y, y + 1].map(|y| alpha(x, y) + (alpha(x + 1, y) - alpha(x, y)) * weight.x);
            above + (below - above) * weight.y >= cutoff
        };
        (0..25 * size.x * size.y).filter(passes).count() as f32 / (25 * size.x * size.y) as f32
    }

    #[test]
    fn thin_lines_keep_their_coverage() {
        let size = uvec2(301, 171);
        // Curves about two texels wide, which cover a fifth of the image: plain averages would soon fall below both.
        let line = |x: f32, y: f32| (0.5 * x + 0.0007 * x * x + 0.002 * y * y).sin() > 0.8;
        let texel = |index: u32| [40, 160, 20, 255 * u8::from(line((index % size.x) as f32, (index / size.x) as f32))];
        let image: Vec<u8> = (0..size.x * size.y).flat_map(texel).collect();
        // Samples half a texel apart place the image's hard edges to within a tenth of a texel at these.
        for cutoff in [0.4, 0.5, 0.6] {
            let levels = coverage_mips(size, &image, cutoff);
            let counts: Vec<usize> = levels.iter().map(|level| level.len() / 4).collect();
            assert_eq!(counts, [301 * 171, 150 * 85, 75 * 42, 37 * 21, 18 * 10, 9 * 5, 4 * 2, 2, 1]);
            assert_eq!(levels[0], image);
            let wanted = share(&image, size, cutoff);
            for (number, level) in (1..6u32).zip(&levels[1..]) {
                let found = share(level, size >> number, cutoff);
                assert!((found - wanted).abs() < 0.03, "level {number} covers {found} at {cutoff}, not {wanted}");
                assert!(level.chunks(4).all(|texel| texel[..3] == [40, 160, 20]));
            }
        }
    }

    #[test]
    fn a_large_image_with_regular_bars_is_measured_fairly() {
        let size = uvec2(1024, 1024);
        // Bars on a grid of 64, whose widths swell from 0 to 16 texels down the image.
        let is_bar = |index: u32| index % 64 < index / size.x / 61;
        let image: Vec<u8> = (0..size.x * size.y).flat_map(|index| [255 * u8::from(is_bar(index)); 4]).collect();
        let (levels, wanted) = (coverage_mips(size, &image, 0.5), share(&image, size, 0.5));
        for number in 1..5u32 {
            let found = share(&levels[number as usize], size >> number, 0.5);
            assert!((found - wanted).abs() < 0.02, "level {number} covers {found}, not {wanted}");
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
