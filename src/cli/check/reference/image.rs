//! Images that were read back, and how they are compared.

use glam::{DVec2, DVec3, IVec2, UVec2};

use super::pixels;

/// A comparison that covers fewer pixels than this proves too little.
pub const FEWEST_COMPARED: usize = 50;

/// A channel may be off by `absolute`, plus `relative` times its expected value.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    pub relative: f64,
    pub absolute: f64,
}

impl Tolerance {
    pub const EXACT: Self = Self::absolute(0.0);
    /// Two steps of the half floats that hold light, and room for values near 0.
    pub const HALF_FLOAT: Self = Self::relative(0.002);
    /// Half floats, and a colour that has been through 8-bit sRGB, where a step is about 1%.
    pub const ALBEDO: Self = Self::relative(0.01);

    pub const fn absolute(absolute: f64) -> Self {
        Self { relative: 0.0, absolute }
    }

    pub const fn relative(relative: f64) -> Self {
        Self { relative, absolute: 2e-4 }
    }

    /// The largest error in a channel, as a share of what is allowed.
    pub fn share_used(self, found: DVec3, expected: DVec3) -> f64 {
        let allowed = expected.abs() * self.relative + self.absolute + f64::MIN_POSITIVE;
        if expected.is_finite() { ((found - expected).abs() / allowed).max_element() } else { f64::INFINITY }
    }
}

#[derive(Clone)]
pub struct Image {
    pub size: UVec2,
    data: Vec<DVec3>,
}

impl Image {
    /// From rows of pixels. Alpha is dropped.
    pub fn read<T: Copy + Into<f64>, const N: usize>(width: u32, height: u32, data: &[[T; N]]) -> Self {
        let data = data.iter().map(|pixel| DVec3::from([0, 1, 2].map(|channel| pixel[channel].into()))).collect();
        Self { size: UVec2::new(width, height), data }
    }

    pub fn of(size: UVec2, color: impl FnMut(UVec2) -> DVec3) -> Self {
        Self { size, data: pixels(size).map(color).collect() }
    }

    pub fn map(&self, color: impl Fn(UVec2, DVec3) -> DVec3) -> Self {
        Self::of(self.size, |pixel| color(pixel, self.at(pixel)))
    }

    /// Bilinear, with each pixel at a whole number. The image repeats.
    pub fn between(&self, place: DVec2) -> DVec3 {
        let (corner, weight) = (place.floor().as_ivec2(), place - place.floor());
        let at = |x, y| self.at((corner + IVec2::new(x, y)).rem_euclid(self.size.as_ivec2()).as_uvec2());
        at(0, 0).lerp(at(1, 0), weight.x).lerp(at(0, 1).lerp(at(1, 1), weight.x), weight.y)
    }

    pub fn at(&self, pixel: UVec2) -> DVec3 {
        self.data[(pixel.y * self.size.x + pixel.x) as usize]
    }

    pub fn pixels(&self) -> impl Iterator<Item = (UVec2, DVec3)> {
        pixels(self.size).zip(self.data.iter().copied())
    }

    /// The pixels that are not black.
    pub fn lit(&self) -> impl Iterator<Item = (UVec2, DVec3)> {
        self.pixels().filter(|(_, color)| *color != DVec3::ZERO)
    }

    pub fn sum(&self) -> DVec3 {
        self.data.iter().sum()
    }

    /// `expected` leaves a pixel out by giving `None`.
    pub fn compare(&self, tolerance: Tolerance, mut expected: impl FnMut(UVec2) -> Option<DVec3>) -> Difference {
        let (mut shares, mut worst) = (Vec::new(), None::<(f64, UVec2, DVec3, DVec3)>);
        for (pixel, found) in self.pixels() {
            let compared = expected(pixel).map(|it| (tolerance.share_used(found, it), it));
            if let Some((share, expected)) = compared
                && worst.is_none_or(|(most, ..)| share >= most)
            {
                worst = Some((share, pixel, found, expected));
            }
            shares.push(compared.map(|(share, _)| share));
        }
        let count = shares.iter().flatten().count();
        let (worst, summary) = match worst.filter(|_| count >= FEWEST_COMPARED) {
            Some((share, pixel, found, expected)) => {
                let wrong = shares.iter().flatten().filter(|&&share| share > 1.0).count();
                let worst = format!("the worst, {pixel}, is {found:.5} for {expected:.5}");
                (share, format!("{wrong} of {count} pixels are wrong; {worst}"))
            }
            None => (f64::INFINITY, format!("only {count} pixels were compared")),
        };
        Difference { shares, worst, summary }
    }
}

/// How much of its tolerance a comparison used. Over 1 is wrong.
pub struct Difference {
    /// For each pixel that was compared.
    pub shares: Vec<Option<f64>>,
    pub worst: f64,
    pub summary: String,
}

/// The centre of the red light in pixels from the corner, and its variance along each axis.
pub fn moments(image: &Image) -> (DVec2, DVec2) {
    let mean = |of: &dyn Fn(DVec2) -> DVec2| {
        image.pixels().map(|(pixel, color)| of(pixel.as_dvec2() + 0.5) * color.x).sum::<DVec2>() / image.sum().x
    };
    let center = mean(&|place| place);
    (center, mean(&|place| (place - center).powf(2.0)))
}

/// IEC 61966-2-1, from 0 to 255.
pub fn srgb_from_linear(color: DVec3) -> DVec3 {
    255.0 * color.map(|it| if it <= 0.003_130_8 { 12.92 * it } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 })
}

pub fn linear_from_srgb(bytes: [u8; 3]) -> DVec3 {
    let encoded = DVec3::from(bytes.map(f64::from)) / 255.0;
    encoded.map(|it| if it <= 0.040_45 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) })
}
