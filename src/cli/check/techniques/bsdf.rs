//! Each lobe's sampler against its density, by Pearson's chi-square test, and each lobe in a white furnace.

use std::f64::consts::{PI, TAU};

use glam::{Vec3, vec3};

use crate::cli::check::lab::{Lab, scene};
use crate::error::Result;
use crate::render::{BsdfProbe, PROBE_SIDE, ProbedSurface};

/// Along each side of the probe's grid.
const BINS: usize = 16;

/// Bins that expect fewer draws are pooled, as the test requires.
const FEWEST_DRAWS: f64 = 10.0;

/// Standard deviations of the statistic.
const CHANCE: f64 = 6.0;

/// The probe's.
const IOR: f64 = 1.5;

/// Each with how far its albedo may be from 1. The table of albedos is coarse, and a clearcoat loses what its
/// microfacets hide from each other.
fn lobes() -> [(&'static str, ProbedSurface, f64); 11] {
    let white = ProbedSurface { clearcoat_normal: Vec3::Z, roughness: 0.5, specular: 1.0, ..Default::default() };
    let (glass, tilted) = (ProbedSurface { transmission: 1.0, ..white }, vec3(0.1, 0.15, 1.0).normalize());
    [
        ("diffuse", ProbedSurface { specular: 0.0, ..white }, 0.005),
        ("metal", ProbedSurface { metallic: 1.0, ..white }, 0.01),
        ("rough metal", ProbedSurface { metallic: 1.0, roughness: 1.0, ..white }, 0.01),
        ("brushed metal", ProbedSurface { metallic: 1.0, anisotropy: 0.8, ..white }, 0.02),
        ("paper", ProbedSurface { diffuse_transmission: 0.6, ..white }, 0.01),
        ("plastic", white, 0.01),
        ("sheen", ProbedSurface { sheen: 1.0, ..white }, 0.02),
        ("clearcoat", ProbedSurface { clearcoat: 1.0, clearcoat_normal: tilted, ..white }, 0.04),
        ("thin glass", glass, 0.01),
        ("into glass", ProbedSurface { is_solid: 1, roughness: 0.7, ..glass }, 0.01),
        ("out of glass", ProbedSurface { is_solid: 1, is_viewer_inside: 1, ..glass }, 0.01),
    ]
}

pub fn sampling(lab: &mut Lab) -> Result<()> {
    let brushed = r#"materials: {"it": (anisotropy: 1)}, entities: [(shape: Sphere(radius: 1), material: "it")]"#;
    let mut scene = scene(brushed, &[("environment", "sky"), ("view", "normal")])?;
    lab.renderer.render(&mut scene, 0.0, [160, 90])?;
    for (name, surface, tolerance) in lobes() {
        for cosine in [0.85f32, 0.3] {
            let to_viewer = vec3((1.0 - cosine * cosine).sqrt(), 0.0, cosine);
            let probes = lab.renderer.probe_bsdf(&mut scene, ProbedSurface { to_viewer, ..surface })?;
            let case = format!("{name} at a cosine of {cosine}");
            lab.expect_near(format!("{case}, deviations of chi-square"), chi_square(&probes).max(0.0), 0.0, CHANCE);

            // Radiance changes with the medium, and energy does not.
            let gain = [1.0, IOR.powi(2), IOR.powi(-2)][(surface.is_solid + surface.is_viewer_inside) as usize];
            let energy = |value: f32, is_behind: bool| f64::from(value) * if is_behind { gain } else { 1.0 };
            let (count, half) = (probes.len() as f64, probes.len() / 2);
            let drawn = probes.iter().map(|it| energy(it.weight, it.drawn.z < 0.0)).sum::<f64>() / count;
            let cells = probes.iter().enumerate().map(|(cell, it)| energy(it.value, cell < half));
            lab.expect_near(format!("{case}, drawn albedo"), drawn, 4.0 * PI * cells.sum::<f64>() / count, 0.01);
            lab.expect_near(format!("{case}, albedo"), drawn, 1.0, tolerance);
        }
    }
    Ok(())
}

/// In standard deviations above what chance gives.
fn chi_square(probes: &[BsdfProbe]) -> f64 {
    let (side, mut bins) = (PROBE_SIDE as usize, [[0.0; 2]; BINS * BINS]);
    let bin = |across: f64, down: f64| [across, down].map(|it| ((it * BINS as f64) as usize).min(BINS - 1));
    for (cell, BsdfProbe { drawn, density, .. }) in probes.iter().enumerate() {
        let drawn = drawn.as_dvec3();
        let [x, y] = bin((drawn.y.atan2(drawn.x) / TAU).rem_euclid(1.0), 0.5 + 0.5 * drawn.z);
        bins[y * BINS + x][0] += 1.0;
        // There are as many draws as cells.
        let [x, y] = [cell % side, cell / side].map(|place| place * BINS / side);
        bins[y * BINS + x][1] += 4.0 * PI * f64::from(*density);
    }
    let (mut kept, rare): (Vec<_>, Vec<_>) = bins.into_iter().partition(|[_, expected]| *expected >= FEWEST_DRAWS);
    kept.push(rare.into_iter().fold([FEWEST_DRAWS; 2], |sum, bin| [sum[0] + bin[0], sum[1] + bin[1]]));
    let statistic: f64 = kept.iter().map(|[found, expected]| (found - expected).powi(2) / expected).sum();
    let freedom = kept.len() as f64 - 1.0;
    (statistic - freedom) / (2.0 * freedom).sqrt()
}
