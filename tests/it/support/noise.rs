//! The renderer's simplex noise in double precision.

use glam::{DVec3, IVec3};

/// It adds up every lattice point in reach, and so picks no simplex and can have no seam.
pub fn simplex(point: DVec3) -> f64 {
    let cell = (point + point.element_sum() / 3.0).floor().as_ivec3();
    let share = |index: i32| {
        let corner = cell + IVec3::new(index % 4, index / 4 % 4, index / 16) - 1;
        let offset = point - (corner.as_dvec3() - f64::from(corner.element_sum()) / 6.0);
        let kernel = 0.5 - offset.length_squared();
        if kernel > 0.0 { kernel.powi(4) * slope(corner).dot(offset) } else { 0.0 }
    };
    85.0 * (0..64).map(share).sum::<f64>()
}

pub fn fractal(point: DVec3, octaves: i32) -> f64 {
    let term = |octave| 0.6 * 0.5_f64.powi(octave) * simplex(2.03_f64.powi(octave) * point + 17.0 * f64::from(octave));
    (0..octaves).map(term).sum()
}

/// Three times ten bits of the PCG hash.
fn slope(corner: IVec3) -> DVec3 {
    let key = corner.as_i64vec3().dot([1, 7919, 15_485_863].into()) as u32;
    let state = key.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
    let word = ((state >> ((state >> 28) + 4)) ^ state).wrapping_mul(277_803_737);
    let bits = (word >> 22) ^ word;
    [0, 10, 20].map(|shift| f64::from((bits >> shift) & 1023) / 511.5 - 1.0).into()
}
