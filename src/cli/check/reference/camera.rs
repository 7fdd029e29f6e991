//! A pinhole camera in double precision.

use glam::{DMat3, DVec2, DVec3, UVec2};

use super::Image;

/// The near plane's distance, as a share of the target's.
const NEAR_SHARE: f64 = 0.001;

/// Y is up, so it cannot look straight up or down.
#[derive(Clone, Copy)]
pub struct Camera {
    pub eye: DVec3,
    pub target: DVec3,
    /// Vertical.
    pub fov_degrees: f64,
    pub size: UVec2,
}

impl Camera {
    pub fn new(eye: impl Into<DVec3>, target: impl Into<DVec3>) -> Self {
        Self { eye: eye.into(), target: target.into(), fov_degrees: 45.0, size: UVec2::new(160, 90) }
    }

    /// Looks at the origin from +Z.
    pub fn front(distance: f64) -> Self {
        Self::new(DVec3::Z * distance, DVec3::ZERO)
    }

    pub fn sized(self, width: u32, height: u32) -> Self {
        Self { size: UVec2::new(width, height), ..self }
    }

    pub fn forward(&self) -> DVec3 {
        (self.target - self.eye).normalize()
    }

    /// The unit direction through a pixel's centre.
    pub fn ray(&self, pixel: UVec2) -> DVec3 {
        let from_middle = pixel.as_dvec2() + 0.5 - self.size.as_dvec2() / 2.0;
        (self.axes() * from_middle.extend(self.focal_length())).normalize()
    }

    /// Where a pixel's ray meets the plane through the origin that has this normal.
    pub fn on_plane(&self, pixel: UVec2, normal: DVec3) -> Option<DVec3> {
        let ray = self.ray(pixel);
        let distance = -self.eye.dot(normal) / ray.dot(normal);
        (distance > 0.0 && distance.is_finite()).then(|| self.eye + ray * distance)
    }

    /// In pixels, from the picture's top left corner.
    pub fn project(&self, point: DVec3) -> DVec2 {
        let seen = self.axes().transpose() * (point - self.eye);
        seen.truncate() / seen.z * self.focal_length() + self.size.as_dvec2() / 2.0
    }

    /// Where in the world each pixel of a reversed depth buffer lies. The background is 0.
    pub fn unproject(&self, depths: &Image) -> Image {
        let near = NEAR_SHARE * self.eye.distance(self.target);
        depths.map(|pixel, depth| {
            let ray = self.ray(pixel);
            if depth.x > 0.0 { self.eye + ray * near / (depth.x * ray.dot(self.forward())) } else { DVec3::ZERO }
        })
    }

    /// In pixels.
    pub fn focal_length(&self) -> f64 {
        f64::from(self.size.y) / 2.0 / (self.fov_degrees.to_radians() / 2.0).tan()
    }

    /// Right, down and ahead.
    pub fn axes(&self) -> DMat3 {
        let right = self.forward().cross(DVec3::Y).normalize();
        DMat3::from_cols(right, self.forward().cross(right), self.forward())
    }
}
