//! What only tests ask of an image.

use glam::{DVec2, DVec3, IVec2, UVec2};

use super::reference::image::FEWEST_COMPARED;
use super::{Image, Tolerance, pixels};

impl Image {
    pub fn middle(&self) -> DVec3 {
        self.at(self.size / 2)
    }

    /// The colour of the pixel under `point`, if its eight neighbours have it too.
    pub fn flat_around(&self, point: DVec2) -> Option<DVec3> {
        let corner = UVec2::try_from(point.floor().as_ivec2() - IVec2::ONE).ok()?;
        let color = (corner + 2).cmplt(self.size).all().then(|| self.at(corner))?;
        pixels(UVec2::splat(3)).all(|step| self.at(corner + step) == color).then_some(color)
    }

    pub fn mean(&self) -> DVec3 {
        self.sum() / f64::from(self.size.element_product())
    }

    /// How many pixels differ by more than the tolerance.
    pub fn differences(&self, other: &Self, tolerance: Tolerance) -> usize {
        self.pixels().filter(|&(pixel, color)| tolerance.share_used(color, other.at(pixel)) > 1.0).count()
    }

    /// Two blank images do not pass.
    #[track_caller]
    pub fn assert_same(&self, twin: &Self, tolerance: Tolerance) {
        assert!(twin.lit().count() >= FEWEST_COMPARED, "the twin shows next to nothing");
        self.assert_matches(tolerance, |pixel| Some(twin.at(pixel)));
    }

    /// `expected` leaves a pixel out by giving `None`.
    #[track_caller]
    pub fn assert_matches(&self, tolerance: Tolerance, expected: impl FnMut(UVec2) -> Option<DVec3>) {
        let difference = self.compare(tolerance, expected);
        println!("{}", difference.summary);
        assert!(difference.worst <= 1.0, "under {tolerance:?}, {}", difference.summary);
    }
}

/// The measure that docs/path-tracing.md gives, with 9 rows of blocks.
pub fn block_error(picture: &Image, truth: &Image) -> f64 {
    let blocks = |image: &Image| {
        let side = image.size.y / 9;
        Image::of(image.size / side, |block| {
            pixels(UVec2::splat(side)).map(|it| image.at(block * side + it)).sum::<DVec3>() / f64::from(side * side)
        })
    };
    let (ours, theirs) = (blocks(picture), blocks(truth));
    let floor = 0.1 * theirs.mean().element_sum() / 3.0;
    ours.map(|block, it| (it - theirs.at(block)).abs() / (theirs.at(block) + floor)).mean().element_sum() / 3.0
}
