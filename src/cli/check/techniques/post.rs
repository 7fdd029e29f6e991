//! From light to the picture: tone curves and bloom.

use glam::{DMat3, DVec3};

use crate::cli::check::lab::{Lab, scene};
use crate::cli::check::reference::{COLORFUL, Camera, Tolerance, moments, srgb_from_linear};
use crate::error::{Error, Result};

/// The Khronos PBR Neutral specification, in its symbols.
fn neutral(color: DVec3) -> DVec3 {
    let (f90, k_s, k_d) = (0.04, 0.76, 0.15);
    let x = color.min_element();
    let f = if x <= 2.0 * f90 { x - x * x / (4.0 * f90) } else { f90 };
    let p = (color - f).max_element();
    if p <= k_s {
        return color - f;
    }
    let p_n = 1.0 - (1.0 - k_s) * (1.0 - k_s) / (p + 1.0 - 2.0 * k_s);
    let g = 1.0 / (k_d * (p - p_n) + 1.0);
    (color - f) * p_n / p * g + p_n * (1.0 - g)
}

fn from_rows(rows: [[f64; 3]; 3]) -> DMat3 {
    DMat3::from_cols_array_2d(&rows).transpose()
}

/// From 10 stops under middle grey to 6.5 over it, through Wrensch's polynomial.
fn agx(color: DVec3) -> DVec3 {
    let inset = from_rows([
        [0.842_479, 0.078_434, 0.079_224],
        [0.042_328, 0.878_469, 0.079_166],
        [0.042_376, 0.078_434, 0.879_143],
    ]);
    let contrast = |light: f64| {
        let x = (((light / 0.18).log2() + 10.0) / 16.5).clamp(0.0, 1.0);
        (0..).zip([-0.00232, 0.1191, 0.4298, -6.868, 31.96, -40.14, 15.5]).map(|(n, factor)| factor * x.powi(n)).sum()
    };
    (inset.inverse() * (inset * color).map(contrast)).max(DVec3::ZERO).powf(2.2)
}

/// Hill's fit.
fn aces(color: DVec3) -> DVec3 {
    let input = from_rows([[0.59719, 0.35458, 0.04823], [0.07600, 0.90834, 0.01566], [0.02840, 0.13383, 0.83777]]);
    let output =
        from_rows([[1.60475, -0.53108, -0.07367], [-0.10208, 1.10813, -0.00605], [-0.00327, -0.07276, 1.07602]]);
    let curve = |x: f64| (x * x + 0.024_578_6 * x - 0.000_090_537) / (0.983_729 * x * x + 0.432_951 * x + 0.238_081);
    output * (input * color).map(curve)
}

pub fn tone_curves(lab: &mut Lab) -> Result<()> {
    type Curve = fn(DVec3) -> DVec3;
    let curves: [(_, Curve); 5] =
        [("none", |it| it), ("neutral", neutral), ("agx", agx), ("aces", aces), ("reinhard", |it| it / (1.0 + it))];
    for (name, curve) in curves {
        let light = lab.render(&mut scene(COLORFUL, &[("tonemap", name)])?, Camera::front(3.0), 0.0)?;
        if !light.pixels().any(|(_, color)| color.min_element() > 10.0) {
            return Err(Error::failure("light far above white is lost before tone mapping"));
        }
        // Rounding to 8 bits, and a little for single precision.
        let (picture, tolerance) = (lab.picture()?, lab.rounding(Tolerance::absolute(0.6)));
        lab.expect_image(name, &picture, tolerance, |pixel| {
            Some(srgb_from_linear(curve(light.at(pixel)).clamp(DVec3::ZERO, DVec3::ONE)))
        });
    }
    Ok(())
}

/// A spark is spread wide, and keeps its energy and its centre.
pub fn bloom(lab: &mut Lab) -> Result<()> {
    let spark = r#"materials: {"it": (color: (0, 0, 0), specular: 0, emissive: (500.0, 200.0, 50.0))}, entities: [
        (position: (0.21, 0.13, 0), rotation: (90, 0, 0), shape: Plane(size: (0.015, 0.015)), material: "it")]"#;
    // Each of up to 12 passes rounds to half floats.
    let [energy, mix] = [0.01, 0.006].map(|share| lab.rounding(Tolerance::relative(share)));
    for (width, height) in [(320, 180), (211, 173)] {
        let (camera, case) = (Camera::front(3.0).sized(width, height), |what| format!("{width}x{height}, {what}"));
        let spread = |strength| {
            scene(spark, &[("bloom.mode", "physical"), ("bloom.strength", strength), ("bloom.radius", "0.08")])
        };
        let sharp = lab.render(&mut scene(spark, &[])?, camera, 0.0)?;
        let bloomed = lab.render(&mut spread("1")?, camera, 0.0)?;
        let (before, after) = (sharp.lit().count(), bloomed.lit().count());
        if before > 4 || after <= 1000 {
            return Err(Error::failure(format!("a spark of {before} pixels was spread over {after}")));
        }
        lab.expect_near(case("share of the energy"), bloomed.sum().x / sharp.sum().x, 1.0, energy.relative);
        lab.expect_near(case("pixels off centre"), moments(&bloomed).0.distance(moments(&sharp).0), 0.0, 0.05);
        let part = lab.render(&mut spread("0.25")?, camera, 0.0)?;
        lab.expect_image(case("a quarter"), &part, mix, |pixel| Some(sharp.at(pixel).lerp(bloomed.at(pixel), 0.25)));
    }
    Ok(())
}
