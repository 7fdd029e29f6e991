//! Fits a linearly transformed cosine to each GGX lobe, and writes `assets/ltc.bin` for `lib/direct_light.glsl`.
//! The method follows Heitz et al., 2016. The error is the share of the lobe that lies elsewhere, since that
//! bounds the error under any light.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DVec3, DVec4};
use half::f16;
use rayon::prelude::*;

/// Across, the root of n.v; down, roughness.
const SIDE: usize = 32;
const LEAST_ROUGHNESS: f64 = 0.045;
const LEAST_COSINE: f64 = 0.002;

/// Along each side of a grid of samples.
const STRATA: u32 = 40;

struct Lobe {
    v: DVec3,
    alpha: f64,
    albedo: f64,
    samples: Vec<DVec3>,
}

fn main() -> std::io::Result<()> {
    let rows: Vec<_> = (0..SIDE).into_par_iter().flat_map_iter(fit_row).collect();
    let mean = rows.iter().map(|(_, error)| error).sum::<f64>() / rows.len() as f64;
    println!("in the mean, {:.1}% of a lobe lies elsewhere", 100.0 * mean);
    let numbers = rows.iter().flat_map(|(fit, _)| [fit.x.exp(), fit.y.exp(), fit.z, fit.w]);
    let bytes = Vec::from_iter(numbers.flat_map(|number| f16::from_f64(number).to_le_bytes()));
    std::fs::write("assets/ltc.bin", bytes)
}

/// From head on to grazing, each starting from the last, so that neighbours find the same minimum.
fn fit_row(row: usize) -> Vec<(DVec4, f64)> {
    let place = |index: usize| index as f64 / (SIDE - 1) as f64;
    let (mut fit, mut fits) = (DVec4::new(0.5, 0.5, 0.0, 0.0), Vec::new());
    for column in (0..SIDE).rev() {
        let lobe = Lobe::new(place(column).powi(2).max(LEAST_COSINE), place(row).max(LEAST_ROUGHNESS).powi(2));
        let together =
            [DVec4::new(1.0, 1.0, 0.0, 0.0), DVec4::new(0.0, 0.0, 1.0, 1.0), DVec4::new(0.0, 0.0, 1.0, -1.0)];
        // Head on, the lobe is round.
        let moves = if column == SIDE - 1 { &together[..1] } else { &[&together[..], &DVec4::AXES].concat() };
        let (mut error, mut step) = (lobe.error(fit), 0.1);
        while step > 1e-3 {
            let tries = moves.iter().flat_map(|way| [fit + step * way, fit - step * way]);
            match tries.map(|it| (it, lobe.error(it))).min_by(|a, b| a.1.total_cmp(&b.1)).filter(|it| it.1 < error) {
                Some(better) => (fit, error) = better,
                None => step /= 2.0,
            }
        }
        fits.push((fit, error));
    }
    fits.into_iter().rev().collect()
}

fn grid() -> impl Iterator<Item = (f64, f64)> {
    let middle = |index: u32| (f64::from(index) + 0.5) / f64::from(STRATA);
    (0..STRATA * STRATA).map(move |at| (middle(at / STRATA), TAU * middle(at % STRATA)))
}

fn on_sphere(z: f64, angle: f64) -> DVec3 {
    let radius = (1.0 - z * z).max(0.0).sqrt();
    DVec3::new(radius * angle.cos(), radius * angle.sin(), z)
}

impl Lobe {
    fn new(cosine: f64, alpha: f64) -> Self {
        let (v, stretch) = (on_sphere(cosine, 0.0), DVec3::new(alpha, alpha, 1.0));
        // The half vectors that the viewer sees.
        let seen_from = (v * stretch).normalize();
        let half = |(u, angle): (f64, f64)| {
            ((on_sphere(1.0 - u * (1.0 + seen_from.z), angle) + seen_from) * stretch).normalize()
        };
        let lobe = Self { v, alpha, albedo: 1.0, samples: grid().map(|pair| (-v).reflect(half(pair))).collect() };
        let weights = lobe.samples.iter().map(|&l| lobe.value_and_density(l)).map(|(value, density)| value / density);
        Self { albedo: weights.sum::<f64>() / f64::from(STRATA * STRATA), ..lobe }
    }

    /// The BRDF times the cosine over the albedo, and the density of `samples`.
    fn value_and_density(&self, l: DVec3) -> (f64, f64) {
        let (h, squared) = ((l + self.v).normalize(), self.alpha * self.alpha);
        let distribution = if h.z > 0.0 { squared / (PI * (1.0 + (squared - 1.0) * h.z * h.z).powi(2)) } else { 0.0 };
        let root = |cosine: f64| (squared + (1.0 - squared) * cosine * cosine).sqrt();
        let visibility = if l.z > 0.0 { 0.5 / (self.v.z * root(l.z) + l.z * root(self.v.z)) } else { 0.0 };
        (distribution * visibility * l.z / self.albedo, distribution / (2.0 * (self.v.z + root(self.v.z))))
    }

    /// As `cosine_from_ggx()`, with the logarithms of the widths.
    fn cosine_from_lobe(&self, fit: DVec4) -> DMat3 {
        let axis = DMat3::from_rotation_y(fit.w * self.alpha) * (-self.v).reflect(DVec3::Z);
        let along = DVec3::Y.cross(axis);
        DMat3::from_cols(along / fit.x.exp(), DVec3::Y / fit.y.exp(), axis * self.alpha + along * fit.z).transpose()
    }

    /// With samples of both lobes.
    fn error(&self, fit: DVec4) -> f64 {
        let to_cosine = self.cosine_from_lobe(fit);
        let (from_cosine, determinant) = (to_cosine.inverse(), to_cosine.determinant().abs());
        let own = grid().map(|(u, angle)| (from_cosine * on_sphere(u.sqrt(), angle)).normalize());
        let differences = own.chain(self.samples.iter().copied()).map(|l| {
            let (moved, (value, density)) = (to_cosine * l, self.value_and_density(l));
            let fitted = moved.z.max(0.0) * determinant / (PI * moved.length_squared().powi(2));
            (fitted - value).abs() / (fitted + density)
        });
        0.5 * differences.sum::<f64>() / f64::from(STRATA * STRATA)
    }
}
