//! What only tests ask of a mask.

use glam::DVec3;

use super::{Camera, Image, Lamp, Mask, Solids, Tolerance};

impl Mask {
    /// On the solids themselves, without their outlines and creases.
    pub fn on_solids(solids: &Solids, camera: &Camera, lamp: Lamp) -> Self {
        Self::of(camera.size, |pixel| {
            solids.seen(camera, pixel)?.and_then(|it| lamp.reaches(solids, it.point, it.normal))
        })
    }

    /// How many pixels of a `shadow` view are on the wrong side of a half.
    pub fn errors(&self, image: &Image) -> usize {
        image.pixels().filter(|&(pixel, color)| self.at(pixel) == Some(color.x < 0.5)).count()
    }

    /// Every pixel of a `shadow` view.
    #[track_caller]
    pub fn assert_shown_by(&self, image: &Image) {
        println!("{} lit and {} shadowed", self.count(true), self.count(false));
        image.assert_matches(Tolerance::HALF_FLOAT, |pixel| self.at(pixel).map(|lit| DVec3::splat(lit.into())));
    }

    pub fn is_acceptable([leaks, acne]: [f64; 2]) -> bool {
        leaks < Self::ACCEPTABLE[0] && acne < Self::ACCEPTABLE[1]
    }
}
