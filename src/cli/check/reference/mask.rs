//! Which pixels a light reaches, according to shadow rays.

use glam::{DVec3, IVec2, UVec2};

use super::{Camera, Image, Lamp, Solids, pixels};

/// A mask with fewer pixels of light, or of shadow, proves too little.
const FEWEST_OF_EACH: usize = 100;

#[derive(Clone)]
pub struct Mask {
    size: UVec2,
    /// `None` leaves a pixel out.
    lit: Vec<Option<bool>>,
}

impl Mask {
    /// The `leaks_and_acne` that every technique promises to stay under with no tuning.
    pub const ACCEPTABLE: [f64; 2] = [0.01, 0.002];

    pub fn of(size: UVec2, is_lit: impl FnMut(UVec2) -> Option<bool>) -> Self {
        Self { size, lit: pixels(size).map(is_lit).collect() }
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

    #[track_caller]
    pub fn count(&self, lit: bool) -> usize {
        let count = self.lit.iter().filter(|&&it| it == Some(lit)).count();
        assert!(count >= FEWEST_OF_EACH, "only {count} pixels are {}", if lit { "lit" } else { "shadowed" });
        count
    }
}
