//! Images that were read back, and how they are compared.

use ashlight::Pixels;
use glam::{DVec2, DVec3, IVec2, UVec2};

use super::pixels;

/// A comparison that covers fewer pixels than this proves too little.
const FEWEST_COMPARED: usize = 50;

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
    fn share_used(self, found: DVec3, expected: DVec3) -> f64 {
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
    pub(super) fn read<T>(pixels: Pixels<T>, color: impl Fn(T) -> [f64; 3]) -> Self {
        let data = pixels.data.into_iter().map(|pixel| color(pixel).into()).collect();
        Self { size: UVec2::new(pixels.width, pixels.height), data }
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

    pub fn middle(&self) -> DVec3 {
        self.at(self.size / 2)
    }

    /// The colour of the pixel under `point`, if its eight neighbours have it too.
    pub fn flat_around(&self, point: DVec2) -> Option<DVec3> {
        let corner = UVec2::try_from(point.floor().as_ivec2() - IVec2::ONE).ok()?;
        let color = (corner + 2).cmplt(self.size).all().then(|| self.at(corner))?;
        pixels(UVec2::splat(3)).all(|step| self.at(corner + step) == color).then_some(color)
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

    pub fn mean(&self) -> DVec3 {
        self.sum() / self.data.len() as f64
    }

    /// How many pixels differ by more than the tolerance.
    pub fn differences(&self, other: &Self, tolerance: Tolerance) -> usize {
        self.pixels().filter(|&(pixel, color)| tolerance.share_used(color, other.at(pixel)) > 1.0).count()
    }

    /// `expected` leaves a pixel out by giving `None`.
    #[track_caller]
    pub fn assert_matches(&self, tolerance: Tolerance, mut expected: impl FnMut(UVec2) -> Option<DVec3>) {
        let compare = |(pixel, found)| expected(pixel).map(|it| (tolerance.share_used(found, it), pixel, found, it));
        let compared: Vec<_> = self.pixels().filter_map(compare).collect();
        let (count, wrong) = (compared.len(), compared.iter().filter(|(share, ..)| *share > 1.0).count());
        assert!(count >= FEWEST_COMPARED, "only {count} pixels were compared");
        let (_, pixel, found, expected) = compared.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let worst = format!("the worst of {count} pixels is {pixel}: {found:.5}, expected {expected:.5}");
        println!("{worst}");
        assert!(wrong == 0, "{wrong} are outside {tolerance:?}; {worst}");
    }

    /// Two blank images do not pass.
    #[track_caller]
    pub fn assert_same(&self, twin: &Self, tolerance: Tolerance) {
        assert!(twin.lit().count() >= FEWEST_COMPARED, "the twin shows next to nothing");
        self.assert_matches(tolerance, |pixel| Some(twin.at(pixel)));
    }
}

/// IEC 61966-2-1, from 0 to 255.
pub fn srgb_from_linear(color: DVec3) -> DVec3 {
    255.0 * color.map(|it| if it <= 0.003_130_8 { 12.92 * it } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 })
}

pub fn linear_from_srgb(bytes: [u8; 3]) -> DVec3 {
    let encoded = DVec3::from(bytes.map(f64::from)) / 255.0;
    encoded.map(|it| if it <= 0.040_45 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) })
}
