//! Which pixels a light reaches, according to shadow rays.

use glam::{DVec3, IVec2, UVec2};

use super::{Camera, Image, Lamp, Solids, Tolerance, pixels};

/// A mask with fewer pixels of light, or of shadow, proves too little.
const FEWEST_OF_EACH: usize = 100;

#[derive(Clone)]
pub struct Mask {
    size: UVec2,
    /// `None` leaves a pixel out.
    lit: Vec<Option<bool>>,
}

impl Mask {
    pub fn of(size: UVec2, is_lit: impl FnMut(UVec2) -> Option<bool>) -> Self {
        Self { size, lit: pixels(size).map(is_lit).collect() }
    }

    /// On the solids themselves, without their outlines and creases.
    pub fn on_solids(solids: &Solids, camera: &Camera, lamp: Lamp) -> Self {
        Self::of(camera.size, |pixel| {
            solids.seen(camera, pixel)?.and_then(|it| lamp.reaches(solids, it.point, it.normal))
        })
    }

    /// On the plane y = 0 where the camera sees it, more than `margin` pixels from a shadow's edge.
    pub fn on_floor(solids: &Solids, camera: &Camera, lamp: Lamp, margin: u32) -> Self {
        // The hidden floor is traced too, since an edge just behind a solid still blurs into view.
        let whole = Self::of(camera.size, |pixel| lamp.reaches(solids, camera.on_plane(pixel, DVec3::Y)?, DVec3::Y));
        let inset = whole.inset(margin);
        Self::of(camera.size, |pixel| solids.floor_at(camera, pixel).and(inset.at(pixel)))
    }

    pub fn at(&self, pixel: UVec2) -> Option<bool> {
        self.lit[(pixel.y * self.size.x + pixel.x) as usize]
    }

    /// Keeps the pixels whose neighbours within `margin` are all like them, and all in the picture.
    pub fn inset(&self, margin: u32) -> Self {
        let square = pixels(UVec2::splat(2 * margin + 1)).map(|step| step.as_ivec2() - margin as i32);
        let disc: Vec<_> = square.filter(|step| step.length_squared() as u32 <= margin * margin).collect();
        let around = |place: IVec2| self.at(UVec2::try_from(place).ok().filter(|it| it.cmplt(self.size).all())?);
        Self::of(self.size, |pixel| {
            self.at(pixel).filter(|&lit| disc.iter().all(|step| around(pixel.as_ivec2() + step) == Some(lit)))
        })
    }

    /// How many pixels of a `shadow` view are on the wrong side of a half.
    pub fn errors(&self, image: &Image) -> usize {
        image.pixels().filter(|&(pixel, color)| self.at(pixel) == Some(color.x < 0.5)).count()
    }

    /// The share of the shadow that keeps over 20% of its light, and the share of the rest that has under 80%.
    #[track_caller]
    pub fn leaks_and_acne(&self, image: &Image) -> [f64; 2] {
        [false, true].map(|lit| {
            let is_wrong = |(pixel, color): (_, DVec3)| {
                (self.at(pixel) == Some(lit)).then_some((color.x - f64::from(lit)).abs() > 0.2)
            };
            image.pixels().filter_map(is_wrong).filter(|&wrong| wrong).count() as f64 / self.count(lit) as f64
        })
    }

    /// What every technique promises with no tuning.
    pub fn is_acceptable([leaks, acne]: [f64; 2]) -> bool {
        leaks < 0.01 && acne < 0.002
    }

    /// Every pixel of a `shadow` view.
    #[track_caller]
    pub fn assert_shown_by(&self, image: &Image) {
        println!("{} lit and {} shadowed", self.count(true), self.count(false));
        image.assert_matches(Tolerance::HALF_FLOAT, |pixel| self.at(pixel).map(|lit| DVec3::splat(lit.into())));
    }

    #[track_caller]
    pub fn count(&self, lit: bool) -> usize {
        let count = self.lit.iter().filter(|&&it| it == Some(lit)).count();
        assert!(count >= FEWEST_OF_EACH, "only {count} pixels are {}", if lit { "lit" } else { "shadowed" });
        count
    }
}
